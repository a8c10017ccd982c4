package shader

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/shader"
)

// cook cooks fx/main.wgsl beside other files, given as names and texts in turn.
func cook(t testing.TB, main string, others ...string) ([]byte, error) {
	files := fstest.MapFS{"fx/main.wgsl": {Data: []byte(main)}}
	for i := 0; i < len(others); i += 2 {
		files[others[i]] = &fstest.MapFile{Data: []byte(others[i+1])}
	}
	source, err := importertest.Source(Importer{}, files, "fx/main.wgsl")
	if err != nil {
		t.Fatal(err)
	}
	_, result, err := importertest.Cook(t.Context(), Importer{}, source)
	return result.Data, err
}

func mustCook(t testing.TB, main string, others ...string) shader.Shader {
	t.Helper()
	data, err := cook(t, main, others...)
	if err != nil {
		t.Fatal(err)
	}
	cooked, err := shader.Open(data)
	if err == nil {
		err = cooked.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return cooked
}

const textured = `
@group(0) @binding(0) var<uniform> view: mat4x4f;
@group(0) @binding(1) var filtering: sampler;
@group(0) @binding(2) var picture: texture_2d<f32>;
@group(0) @binding(3) var<storage, read> offsets: array<vec4f>;
@group(1) @binding(0) var unused: texture_2d<f32>;
struct Corner { @builtin(position) clip: vec4f, @location(2) uv: vec2f }
@vertex fn place(@location(0) at: vec3f, @location(1) number: u32) -> Corner {
    return Corner(view * vec4f(at, 1.0) + offsets[number], at.xy);
}
@fragment fn main(corner: Corner) -> @location(0) vec4f { return textureSample(picture, filtering, corner.uv); }

@group(2) @binding(0) var<storage, read_write> sums: array<vec4f>;
@compute @workgroup_size(8, 2) fn add(@builtin(global_invocation_id) id: vec3u) { sums[id.x] += offsets[id.y]; }
`

func TestEachEntryPointBindsOnlyWhatItUses(t *testing.T) {
	cooked := mustCook(t, textured)
	for name, want := range map[string]shader.Counts{
		"place": {StorageBuffers: 1, Uniforms: 1}, "main": {Samplers: 1}, "add": {StorageBuffers: 1, WritableBuffers: 1},
	} {
		if got := cooked.Find(name).Counts; got != want {
			t.Errorf("%s binds %+v, not %+v", name, got, want)
		}
	}
	place := cooked.Find("place")
	if place.Inputs[0] != shader.Float+3 || place.Inputs[1] != shader.Unsigned+1 || place.Outputs[2] != shader.Float+2 {
		t.Errorf("the ports are %v", place.Ports)
	}
	if size := cooked.Find("add").Workgroup; size != [3]uint32{8, 2, 1} {
		t.Errorf("the workgroup is %v", size)
	}
}

func TestMetalSourceUsesTheSlotsOfSDL(t *testing.T) {
	cooked := mustCook(t, textured)
	for name, wants := range map[string][]string{
		"place": {"view [[buffer(0)]]", "offsets [[buffer(1)]]", "= offsets.inner[number];"},
		"main":  {"picture [[texture(0)]]", "filtering [[sampler(0)]]"},
		"add":   {"offsets [[buffer(0)]]", "sums [[buffer(1)]]"},
	} {
		entry := cooked.Find(name)
		metal := cooked.String(entry.Metal)
		for _, want := range append(wants, " "+cooked.String(entry.MetalName)+"(") {
			if !strings.Contains(metal, want) {
				t.Errorf("%s lacks %q:\n%s", name, want, metal)
			}
		}
		if strings.Contains(metal, "_buffer_sizes") {
			t.Errorf("%s wants the sizes of its buffers, which SDL does not bind:\n%s", name, metal)
		}
	}
}

func TestTheSameBytesHoweverItWasSaved(t *testing.T) {
	want, _ := cook(t, textured)
	for _, text := range []string{textured, textured, textured, "\ufeff" + textured, strings.ReplaceAll(textured, "\n", "\r\n"), "/* é /* { */ */ // (\n" + textured} {
		if got, err := cook(t, text); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%.20q cooks differently: %v", text, err)
		}
	}
}

const usesGrey = "\n@fragment fn main() -> @location(0) vec4f { return grey(); }\n"

func TestIncludesAreReadOnceFromTheirOwnFolders(t *testing.T) {
	main := "#include \"lib/grey.wgsl\"\n#include \"/shared/half.wgsl\" // twice\n// #include \"absent.wgsl\"" + usesGrey
	cooked := mustCook(t, main,
		"fx/lib/grey.wgsl", "#include \"..\\..\\shared\\half.wgsl\"\n#include \"../main.wgsl\"\nfn grey() -> vec4f { return later(); }\nfn later() -> vec4f { return vec4f(HALF); }",
		"shared/half.wgsl", "const HALF = 0.5;")
	if len(cooked.Entries) != 1 {
		t.Errorf("there are %d entry points", len(cooked.Entries))
	}
}

func TestAFileThatIsOnlyIncludedCooks(t *testing.T) {
	for _, text := range []string{"", "fn twice() -> f32 { return 2.0 * declared_elsewhere; }"} {
		if cooked := mustCook(t, text); len(cooked.Entries) != 0 {
			t.Errorf("%q has an entry point", text)
		}
	}
}

func TestFaultsArePlacedInTheRightFile(t *testing.T) {
	for statement, want := range map[string]string{
		"let b = a +;":                          "unexpected",
		"let b = missing;":                      "missing",
		"let b = nothing(a);":                   "nothing",
		"let b = (a;":                           "never closed",
		"a = a + vec3f(a.x);":                   "",
		"a = a.xyz;":                            "vec3<f32>",
		"return a.xyz;":                         "vec3<f32>",
		"if a.x { a.y = 1.0; }":                 "bool",
		"a = vec4f(a.xy, a.x);":                 "",
		"a.x = dot(a, a.xy);":                   "",
		"a.x = a.y * f32(1) + u32(a.z);":        "",
		"a = mix(a, a.xyz, a.x);":               "",
		"a.x = half(a.xy);":                     "",
		"a = mat3x3f(a.xyz, a.xyz, a.xyz) * a;": "",
		"/* open":                               "never closed",
		"#define X":                             "directive",
		`#include "absent.wgsl"`:                "not found",
	} {
		library := "// A library.\nfn half(x: f32) -> f32 { return x / 2.0; }\nfn grey() -> vec4f {\n    var a = vec4f(0.5);\n" +
			"    for (var i = 0; i < 2; i++) {\n        " + statement + "\n    }\n    a.w = 1.0;\n    return a;\n}\n"
		_, err := cook(t, `#include "lib/grey.wgsl"`+usesGrey, "fx/lib/grey.wgsl", library)
		faults := problem.From("assets/fx/main.wgsl", err)
		if len(faults) != 1 || faults[0].Path != "assets/fx/lib/grey.wgsl" || faults[0].Line != 6 || !strings.Contains(faults[0].Message, want) {
			t.Errorf("%s gives: %v", statement, faults)
		}
	}
}

func TestWhatNoDeviceCanRunIsRefused(t *testing.T) {
	var many, sum strings.Builder
	for i := range 5 {
		fmt.Fprintf(&many, "@group(0) @binding(%d) var<uniform> u%[1]d: vec4f;\n", i)
		fmt.Fprintf(&sum, " + u%d", i)
	}
	for want, text := range map[string]string{
		"at most 4":      many.String() + "fn grey() -> vec4f { return u0" + sum.String() + "; }" + usesGrey,
		"only a compute": "@group(0) @binding(0) var<storage, read_write> s: vec4f;\nfn grey() -> vec4f { return s; }" + usesGrey,
		"f16":            "enable f16;\nfn grey() -> vec4f { var h = vec4h(1.0h); return vec4f(h); }" + usesGrey,
		"must return":    "fn grey() -> vec4f { }" + usesGrey,
		"call itself":    "fn grey() -> vec4f { return other(); }\nfn other() -> vec4f { return grey(); }" + usesGrey,
		"1024 operators": "const a = " + strings.Repeat("1 + ", 5000) + "1;",
		"128 deep":       "const a = " + strings.Repeat("(", 200),
		"1024 KiB":       strings.Repeat(" ", maxSize+1),
	} {
		if _, err := cook(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("wanted %q in: %v", want, err)
		}
	}
}

func TestDamagedBlobsAreRefusedOrSafe(t *testing.T) {
	data, _ := cook(t, textured)
	for size := range data {
		if _, err := shader.Open(data[:size]); err == nil {
			t.Fatalf("%d of %d bytes open", size, len(data))
		}
	}
	for name, damage := range map[string]func(s *shader.Shader, e *shader.Entry){
		"a count":      func(_ *shader.Shader, e *shader.Entry) { e.Counts.Samplers = 0 },
		"a slot":       func(s *shader.Shader, e *shader.Entry) { s.ResourcesOf(e)[0].Slot = 3 },
		"a kind":       func(s *shader.Shader, e *shader.Entry) { s.ResourcesOf(e)[1].Kind = shader.DepthTexture },
		"hidden use":   func(_ *shader.Shader, e *shader.Entry) { e.Resources.Count, e.Counts = 0, shader.Counts{} },
		"the stage":    func(_ *shader.Shader, e *shader.Entry) { e.Stage = shader.Vertex },
		"a port":       func(_ *shader.Shader, e *shader.Entry) { e.Inputs[2] = 0 },
		"the name":     func(_ *shader.Shader, e *shader.Entry) { e.Name.Size-- },
		"the range":    func(_ *shader.Shader, e *shader.Entry) { e.Code.Count = 1 << 30 },
		"the id bound": func(s *shader.Shader, e *shader.Entry) { s.SPIRV(e)[3] = 1 << 30 },
		"a capability": func(s *shader.Shader, e *shader.Entry) { s.SPIRV(e)[6] = 5347 },
	} {
		cooked, _ := shader.Open(blob.Clone(data))
		damage(&cooked, cooked.Find("main"))
		if cooked.Validate() == nil {
			t.Errorf("damage to %s passes", name)
		}
	}
}

func TestNoWordOfABlobMakesValidatePanic(t *testing.T) {
	data, _ := cook(t, textured)
	words, refused := blob.Cast[uint32](data), 0
	for i, word := range words {
		for _, words[i] = range []uint32{0, word + 1, word - 1<<16, ^uint32(0), word} {
			if cooked, err := shader.Open(data); words[i] != word && (err != nil || cooked.Validate() != nil) {
				refused++
			}
		}
	}
	if refused < len(words) {
		t.Errorf("only %d changes to %d words were refused", refused, len(words))
	}
}

func FuzzBlob(f *testing.F) {
	data, _ := cook(f, textured)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		cooked, err := shader.Open(blob.Clone(data))
		if err != nil || cooked.Validate() != nil {
			return
		}
		for _, entry := range cooked.Entries {
			for _, r := range cooked.ResourcesOf(&entry) {
				if set, _ := entry.Descriptor(r); set > 3 || len(cooked.SPIRV(&entry)) == 0 {
					t.Errorf("%+v passed", r)
				}
			}
		}
	})
}

func FuzzSource(f *testing.F) {
	f.Add(textured)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := cook(t, text); err == nil {
			mustCook(t, text)
		}
	})
}
