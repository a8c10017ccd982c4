package gltf_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// sign is one textured triangle. Tests change it by replacing text.
const sign = `{"asset":{"version":"2.0"},
"scenes":[{"nodes":[0]}],
"nodes":[{"name":"Sign","mesh":0}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1,"material":0}]}],
"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],
"textures":[{"source":0}],
"images":[{"uri":"old%20wood.png"}],
"accessors":[{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"},{"bufferView":1,"componentType":5121,"count":3,"type":"SCALAR"}],
"bufferViews":[{"buffer":0,"byteLength":36},{"buffer":0,"byteOffset":36,"byteLength":4}],
"buffers":[{"uri":"sign.bin","byteLength":40}]}`

var signData = append(blob.Bytes([]vec.Vec3{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}), 0, 1, 2, 9)

func signFiles(text string) fs.FS {
	return fstest.MapFS{"props/sign.gltf": {Data: []byte(text)}, "props/sign.bin": {Data: signData}, "data/100% a.bin": {Data: signData}}
}

func changed(t *testing.T, pairs ...string) string {
	t.Helper()
	text := sign
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			t.Fatalf("the file has no %s", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return text
}

// cooked is an import that succeeded, and whose blob is valid.
type cooked struct {
	importer.Job
	importer.Result
	model.Model
}

func cookFile(files fs.FS, name string) (c cooked, err error) {
	source, err := importertest.Source(gltf.Importer{}, files, name)
	if err != nil {
		return c, err
	}
	if c.Job, c.Result, err = importertest.Cook(context.Background(), gltf.Importer{}, source); err != nil {
		return c, err
	}
	if c.Model, err = model.Open(c.Data); err == nil {
		err = c.Validate()
	}
	if err != nil || int(c.Slots) != len(c.Refs) {
		panic(fmt.Sprint("the importer wrote a bad blob: ", err))
	}
	return c, nil
}

func cookSign(text string) (cooked, error) { return cookFile(signFiles(text), "props/sign.gltf") }

func ExampleImporter() {
	source, _ := importertest.Source(gltf.Importer{}, signFiles(sign), "props/sign.gltf")
	job, _ := gltf.Importer{}.Probe(context.Background(), source)
	result, _ := job.Cook(context.Background())
	cooked, _ := model.Open(result.Data)
	fmt.Println(job.Refs[0].Path, job.Refs[0].Use.Role, cooked.Bounds)
	// Output: old wood.png color {[0 0 0] [1 2 0]}
}

func asGLB(text string, data []byte) string {
	chunk := func(kind string, content []byte) []byte {
		return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(content))), []byte(kind), content)
	}
	return string(slices.Concat([]byte("glTF\x02\x00\x00\x00\x00\x00\x00\x00"), chunk("JSON", []byte(text)), chunk("BIN\x00", data)))
}

func TestSpellingsOfOneFileCookAlike(t *testing.T) {
	want, err := cookSign(sign)
	if err != nil {
		t.Fatal(err)
	}
	var utf16 []byte
	for _, letter := range "\ufeff" + sign {
		utf16 = binary.LittleEndian.AppendUint16(utf16, uint16(letter))
	}
	embedded := base64.StdEncoding.EncodeToString(signData)
	const sparse = `"sparse":{"count":3,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":0}}`
	for name, text := range map[string]string{
		"mark":             "\ufeff" + sign,
		"UTF-16":           string(utf16),
		"decimal integers": changed(t, `"count":3`, `"count":3.0`, `"mesh":0`, `"mesh":0e0`),
		"GLB":              asGLB(changed(t, `"uri":"sign.bin",`, ""), signData),
		"GLB, NUL padding": asGLB("\ufeff"+changed(t, `"uri":"sign.bin",`, "")+"\x00\x00\x00", signData),
		"data URI":         changed(t, "sign.bin", "data:application/gltf-buffer;base64,"+embedded),
		"unpadded base64":  changed(t, "sign.bin", "data:;base64,"+strings.TrimRight(embedded, "=")),
		"escaped path":     changed(t, "sign.bin", "../data/100%25%20a.bin"),
		"unescaped path":   changed(t, "sign.bin", `..\\data\\100% a.bin`),
		"wrong length":     changed(t, `"byteLength":40`, `"byteLength":4`),
		"unused buffer":    changed(t, `"byteLength":40}`, `"byteLength":40},{"uri":"gone.bin"},null`),
		"unused material":  changed(t, `{"index":0}}}`, `{"index":0}}},{"normalTexture":{"index":7}}`),
		"no scene":         changed(t, `"scenes":[{"nodes":[0]}],`, ""),
		"root twice":       changed(t, `"nodes":[0]`, `"nodes":[0,0]`),
		"no indices":       changed(t, `"indices":1,`, ""),
		"strip":            changed(t, `"indices":1`, `"indices":1,"mode":5`),
		"sparse on zeros":  changed(t, `"bufferView":0`, sparse),
		"identity matrix":  changed(t, `"mesh":0`, `"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"extras":{}`),
		"version 2.1":      changed(t, `"2.0"`, `"2.1","minVersion":"2.0"`),
	} {
		got, err := cookSign(text)
		if err != nil || !bytes.Equal(got.Data, want.Data) || !slices.Equal(got.Refs, want.Refs) || got.Warnings != nil {
			t.Errorf("%s: %v, with warnings %v", name, err, got.Warnings)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	required := func(name string) string { return changed(t, `"scenes"`, `"extensionsRequired":["`+name+`"],"scenes"`) }
	for want, text := range map[string]string{
		"it is empty":                     "",
		"line 3:":                         changed(t, `"mesh":0`, `"mesh":0,`),
		`"nodes.0.mesh" cannot be a JSON`: changed(t, `"mesh":0`, `"mesh":"0"`),
		"not a glTF file":                 "{}",
		"this is glTF 1.0":                `{"nodes":{"root":{}},"asset":{"version":"1.0"}}`,
		"export it again as glTF 2.0":     `{"accessors":{"a":{"type":"VEC3"}},"asset":{"version":1}}`,
		`needs glTF "2.1"`:                changed(t, `"2.0"`, `"2.1","minVersion":"2.1"`),
		"cut short":                       asGLB(sign, signData)[:200],
		`extension "EXT_texture_avif"`:    required("EXT_texture_avif"),
		`buffer "gone.bin" not found`:     changed(t, "sign.bin", "gone.bin"),
		`"/props/sign.bin" is an abs`:     changed(t, "sign.bin", "/props/sign.bin"),
		`"C:\\art\\wood.png" is an abs`:   changed(t, "old%20wood.png", `C:\\art\\wood.png`),
		`"https://example.com/a.png" is`:  changed(t, "old%20wood.png", "https://example.com/a.png"),
		"data URI is damaged":             changed(t, "sign.bin", "data:;base64,*"),
		"outside buffer 0, which has 40":  changed(t, `"byteOffset":36`, `"byteOffset":38`),
		"run past the 36 bytes":           changed(t, `"count":3`, `"count":4`),
		"count of -3 is not valid":        changed(t, `"count":3`, `"count":-3`),
		"stride of 4 bytes":               changed(t, `"byteLength":36`, `"byteLength":36,"byteStride":4`),
		"vertex 9 is used":                changed(t, `{"bufferView":1,`, `{"bufferView":1,"byteOffset":1,`),
		"index 9 is past the 3 elements":  changed(t, `"bufferView":0`, `"sparse":{"count":1,"indices":{"bufferView":1,"byteOffset":3,"componentType":5121},"values":{"bufferView":0}}`),
		`node "Sign": mesh 0.5 does not`:  changed(t, `"mesh":0`, `"mesh":0.5`),
		"texture 3 does not exist":        changed(t, `"index":0`, `"index":3`),
		"form a cycle":                    changed(t, `"mesh":0}`, `"mesh":0,"children":[1]},{"children":[0]}`),
		"2 numbers where 3 belong":        changed(t, `"mesh":0`, `"mesh":0,"scale":[1,1]`),
		"decodes to more than 128 MiB":    changed(t, `"bufferView":0,"componentType":5126,"count":3`, `"componentType":5126,"count":2000000000`),
		"more than 4194304 instances": changed(t, `"mesh":0`, `"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":2}}}`,
			`"SCALAR"}`, `"SCALAR"},{"componentType":5126,"count":5000000,"type":"VEC3"}`),
		"its image only as AVIF":        changed(t, `{"source":0}`, `{"extensions":{"EXT_texture_avif":{"source":0}}}`),
		"reads UV set 8":                changed(t, `"index":0`, `"index":0,"texCoord":8`),
		`not start with "DRACO"`:        changed(t, `"bufferView":0,`, "", `"indices":1`, `"indices":1,"extensions":{"KHR_draco_mesh_compression":{"bufferView":0}}`),
		"both a skin and GPU instances": changed(t, `"mesh":0`, `"mesh":0,"skin":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":0}}}`, `"scenes"`, `"skins":[{"joints":[0]}],"scenes"`),
		"nested deeper than the limit":  changed(t, `"mesh":0`, `"mesh":0,"extras":`+strings.Repeat("[", 20000)+strings.Repeat("]", 20000)),
		"more than 8388608 value":       asGLB(`{"nodes":[`+strings.Repeat(",", 1<<23+1), nil),
	} {
		if _, err := cookSign(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestWhatIsDroppedGetsOneWarning(t *testing.T) {
	for want, text := range map[string]string{
		`"KHR_materials_fuzz" is not`:   changed(t, `"scenes"`, `"extensionsRequired":["KHR_materials_fuzz"],"extensionsUsed":["KHR_materials_fuzz"],"scenes"`),
		`"_BATCH" is dropped (mesh 0)`:  changed(t, `"POSITION":0`, `"POSITION":0,"_BATCH":1`),
		`morphing of "COLOR_0"`:         changed(t, `"indices":1`, `"indices":1,"targets":[{"COLOR_0":0}]`),
		"are in no scene":               changed(t, `"mesh":0}`, `"mesh":0},{"mesh":0}`),
		"several parents":               changed(t, `"mesh":0}`, `"mesh":0,"children":[1,2]},{"children":[2]},{}`),
		"XMP metadata of":               changed(t, `"scenes"`, `"extensions":{"KHR_xmp_json_ld":{"packets":[{}]}},"scenes"`),
		"no whole triangle or line":     changed(t, `"indices":1`, `"indices":1,"mode":1`),
		"no positions":                  changed(t, `"POSITION"`, `"NORMAL"`),
		"normals of no length":          changed(t, `"POSITION":0`, `"POSITION":0,"NORMAL":0`),
		"a texture with no image":       changed(t, `{"source":0}`, `{}`),
		"approximated as metallic-roug": changed(t, `"pbrM`, `"extensions":{"KHR_materials_pbrSpecularGlossiness":{}},"pbrM`),
	} {
		if got, err := cookSign(text); err != nil || len(got.Warnings) != 1 || !strings.Contains(got.Warnings[0].Message, want) {
			t.Errorf("got %v and %v, want %s", err, got.Warnings, want)
		}
	}
}

func TestEmbeddedImagesBecomeParts(t *testing.T) {
	got, err := cookSign(changed(t, `{"source":0}`, `{"source":1}`, `{"uri":"old%20wood.png"}`, `{"name":"Wood","bufferView":0},{"name":"Wood","uri":"data:image/png;base64,UE5H"}`))
	if err != nil || len(got.Images) != 1 || got.Images[0].Part != "texture/Wood.2" || string(got.Images[0].Data) != "PNG" || got.Refs[0].Part != "texture/Wood.2" {
		t.Errorf("%v: %+v for %+v", err, got.Images, got.Refs)
	}
}

func TestShearIsKept(t *testing.T) {
	for _, matrix := range []vec.Mat4{
		{1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
		{-2, 1, 0.5, 0, 0.25, 3, 1, 0, 1, -1, 0.1, 0, 5, 6, 7, 1},
		{1, 1, 0, 0, 2, 2, 0, 0, 0, 3, 0, 0, 0, 0, 0, 1},
	} {
		numbers, _ := json.Marshal(matrix)
		got, err := cookSign(changed(t, `"mesh":0`, `"mesh":0,"matrix":`+string(numbers)))
		if err != nil || got.Warnings != nil {
			t.Fatal(err, got.Warnings)
		}
		placed := make([]vec.Mat4, len(got.Rest))
		vec.Compose(placed, got.Rest, got.Parents)
		if sign := placed[got.FindNode("Sign")]; !near(sign[:], matrix[:], 1e-5) {
			t.Errorf("%v became %v", matrix, sign)
		}
	}
}

func near(got, want []float32, tolerance float32) bool {
	return slices.EqualFunc(got, want, func(a, b float32) bool { return max(a-b, b-a) <= tolerance })
}

func TestEveryPrefixOfAGLBIsAnError(t *testing.T) {
	file := asGLB(changed(t, `"uri":"sign.bin",`, ""), signData)
	for size := range len(file) {
		if _, err := cookSign(file[:size]); err == nil {
			t.Fatalf("%d of %d bytes cook", size, len(file))
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add(sign)
	f.Add(asGLB(sign, signData))
	f.Add(string(animatedFile(keyedChannel{0, "weights", "STEP", []float32{0}, []float32{1, 0}})))
	f.Fuzz(func(_ *testing.T, text string) { _, _ = cookSign(text) })
}

func TestSlipsThatOtherToolsLoad(t *testing.T) {
	for name, pairs := range map[string][]string{
		"-1 for none":   {`"index":0`, `"index":0,"texCoord":-1`, `"mesh":0`, `"mesh":0,"skin":-1,"camera":-1`, `"POSITION":0},"indices":1`, `"POSITION":0,"NORMAL":-1},"indices":-1,"mode":-1`, `{"source":0}`, `{"source":0,"sampler":-1}`, `{"pbrM`, `{"normalTexture":{"index":-1},"pbrM`},
		"no such scene": {`"scenes"`, `"scene":1,"scenes"`},
		"no alpha":      {`"baseColorTexture"`, `"baseColorFactor":[1,1,1],"baseColorTexture"`},
		"empty factors": {`"baseColorTexture":{`, `"baseColorFactor":[],"baseColorTexture":{"extensions":{"KHR_texture_transform":{"scale":[]}},`},
	} {
		want, _ := cookSign(sign)
		if got, err := cookSign(changed(t, pairs...)); err != nil || !bytes.Equal(got.Data, want.Data) {
			t.Errorf("%s: it differs from the clean file, with error %v", name, err)
		}
	}
}
