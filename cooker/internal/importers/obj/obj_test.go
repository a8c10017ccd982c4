package obj_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/obj"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/corpus"
)

const square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

// source makes a source of OBJ text, beside files that are given as names and texts.
func source(text string, others ...string) *importer.Source {
	files := fstest.MapFS{"a.obj": {Data: []byte(text)}}
	for pair := range slices.Chunk(others, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	s, _ := importertest.Source(obj.Importer{}, files, "a.obj")
	return s
}

func read(t *testing.T, text string, others ...string) *modelbuild.Model {
	t.Helper()
	raw, err := obj.Read(t.Context(), source(text, others...))
	if err != nil {
		t.Fatalf("%.200q: %v", text, err)
	}
	return raw
}

func cook(t *testing.T, s *importer.Source) (importer.Job, importer.Result) {
	t.Helper()
	job, result, err := importertest.Cook(t.Context(), obj.Importer{}, s)
	if err != nil {
		t.Fatal(err)
	}
	return job, result
}

func TestSpellingsOfOneFile(t *testing.T) {
	const clean = "o Old door\n" + square + "vt 0.25 0\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1 4/1/1\n"
	want := read(t, clean)
	if p := want.Meshes[0].Primitives[0]; want.Meshes[0].Name != "Old door" || !slices.Equal(p.Indices, []uint32{0, 1, 2, 0, 2, 3}) || p.UVs[0][0] != (vec.Vec2{0.25, 1}) {
		t.Fatalf("got %+v", want.Meshes)
	}
	wide := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return text
	}
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, text := range map[string]string{
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16 LE":        wide(unicode.LittleEndian),
		"UTF-16 BE":        wide(unicode.BigEndian),
		"CRLF":             swap("\n", "\r\n"),
		"CR":               swap("\n", "\r"),
		"no last newline":  strings.TrimSpace(clean),
		"blanks":           swap("\nv ", "\n\n \tv\t ", "\n", " \n"),
		"comments":         swap("\n", " # note\n#v 9 9 9\n"),
		"legacy comments":  "# cr\xe9\xe9 \x95\\\n# C:\\art\\\n" + clean,
		"continued lines":  swap(" 3/", " \\\n3/", "v 1 1", "v 1\\\r\n1"),
		"negative indices": swap("1/1/1 2/1/1", "-4/-1/-1 +2/1/-1"),
		"numbers":          swap("v 1 1 0", "v +1. 10E-1 .0 1.0", "0.25 0", "0.250000000000000000000001 0 0"),
		"one UV":           swap("0.25 0", "2.5e-1"),
		"capitals":         swap("\nv", "\nV", "f ", "F "),
		"faces first":      "o Old door\nf 1/1/1 2/1/1 3/1/1 4/1/1\n" + square + "vt 0.25 0\nvn 0 0 1\n",
		"no-break spaces":  swap("o Old d", "o\u00a0Old\u00a0d"),
		"a group":          swap("o Old", "g Old"),
		"DOS ending":       clean + "\x1a",
	} {
		if got := read(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got.Meshes)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		square + "f 1 2 5":                    "line 5: there is no vertex 5: the file has 4",
		square + "f 1 2 18446744073709551617": "line 5: there is no vertex 18446744073709551617",
		square + "f 1 \\\n2 3\nf -5 1 2":      "line 7: there is no vertex -5: 4 come before",
		square + "f 1/1 2/1 3/1":              "line 5: there is no texture coordinate 1",
		square + "f 0 1 2":                    `line 5: "0" is not a corner`,
		square + "f 1 2 3.5":                  `line 5: "3.5" is not a corner`,
		square + "f 1 2 3///":                 `line 5: "3///" is not a corner`,
		"v 0,5 1,0 0":                         `line 1: "0,5" is not a number: decimals take a point`,
		"\nv 1 2":                             "line 2: a vertex needs three numbers",
		"v 1 nan 0":                           "line 1: a vertex's position is not a finite number",
		"v 1 1e39 0":                          "line 1: a vertex's position is not a finite number",
		square + "v\u00a01 2 3":               `line 5: "v" does not start an OBJ statement, or an odd space`,
		"d\x86\x03\x00\x01":                   "line 1: this is not UTF-8 text",
		"# nothing":                           "the file has no vertices",
		"mtllib caf\xe9.mtl\n" + square:       "is not UTF-8",
		strings.Repeat(square, 20_000) + "vn": "line 80001: a normal needs three numbers",
	} {
		if _, err := obj.Read(t.Context(), source(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for text, want := range map[string]string{
		"f 1 2":                            "too few corners are dropped (line 6)",
		"curv 0 1 1 2":                     "curves and free-form surfaces are dropped",
		"usemap x":                         `unknown statements are ignored ("usemap")`,
		"mtllib gone.mtl":                  `a material library is missing, so its materials are plain white ("gone.mtl")`,
		"usemtl Oak\nf 1 3 4":              `no library defines are plain white ("Oak")`,
		"o caf\xe9\nf 1 3 4":               "not UTF-8 are replaced (caf\ufffd)",
		"vn -1.#IND 0 0\nf 1//1 3//1 4//1": "normals",
	} {
		if _, result := cook(t, source(square+"f 1 2 3\n"+text)); len(result.Warnings) != 1 || !strings.Contains(result.Warnings[0].Message, want) {
			t.Errorf("%q: got %v, want %q", text, result.Warnings, want)
		}
	}
}

func TestSmoothingGroups(t *testing.T) {
	// Two faces meet at a right angle along the first two vertices.
	const hinge = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\n%s\nf 1 2 3\n%s\nf 2/1 1/1 4/1\n"
	flat, smooth := vec.Vec3{0, 0, 1}, vec.Vec3{0, 1, 1}.Normalize()
	for statements, want := range map[[2]string]vec.Vec3{
		{"", ""}: flat, {"s 1", ""}: smooth, {"s on", "usemtl other"}: smooth, {"s 1", "s 2"}: flat, {"s 1", "s off"}: flat, {"s 0", ""}: flat, {"s 3", "s 03"}: smooth,
	} {
		p := read(t, fmt.Sprintf(hinge, statements[0], statements[1])).Meshes[0].Primitives[0]
		if len(p.Normals) == 0 {
			p.FlatNormals() // as modelbuild would
		}
		if got := p.Normals[0]; got.Sub(want).Length() > 1e-6 {
			t.Errorf("%q: got %v, want %v", statements, got, want)
		}
	}
}

func TestObjectsMaterialsAndTopologies(t *testing.T) {
	raw := read(t, square+"o A\nusemtl x\nf 1 2 3\no Empty\no B\ng part\nl 1 2 3\np 4 1\no A\nusemtl y\nf 1 2 4\nusemtl x\nf 1 3 4\n")
	var got []string
	for _, m := range raw.Meshes {
		for _, p := range m.Primitives {
			got = append(got, fmt.Sprint(m.Name, " ", raw.Materials[p.Material].Name, " ", p.Topology, p.Indices))
		}
	}
	if want := []string{"A x 0 [0 1 2 0 2 3]", "A y 0 [0 1 2]", "B x 1 [0 1 1 2]", "B x 2 [0 1]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestColoredPointCloud(t *testing.T) {
	for _, text := range []string{"v 0 0 0 1 0.2 0\nv 1 0 0", "v 0 0 0 255 51 0 255\nv 1 0 0"} {
		p := read(t, text).Meshes[0].Primitives[0]
		if got := p.Colors[0]; p.Topology != mesh.Points || vec.Vec3(got[0][:3]).Sub(vec.Vec3{1, 0.033105, 0}).Length() > 1e-5 || got[0][3] != 1 || got[1] != (vec.Vec4{1, 1, 1, 1}) {
			t.Errorf("%q: got %+v", text, p)
		}
	}
}

func TestChunksAgreeWithTheWhole(t *testing.T) {
	scan := meshtest.Scan(8000)
	var text bytes.Buffer
	if err := meshtest.WriteOBJ(&text, scan); err != nil {
		t.Fatal(err)
	}
	p := read(t, text.String()).Meshes[0].Primitives[0]
	for c, v := range scan.Indices {
		if got := p.Indices[c]; p.Positions[got].Sub(scan.Positions[v]).Length() > 1e-6 || p.Normals[got].Sub(scan.Normals[v]).Length() > 1e-4 {
			t.Fatalf("corner %d differs", c)
		}
	}
	s := source(text.String() + strings.Repeat("v 2 0 0\nv 3 0 0\nv 3 1 0\nf -3 -2 -1\n", 9000))
	_, alone := cook(t, s)
	s.Pool = work.NewPool(4)
	if _, together := cook(t, s); !bytes.Equal(alone.Data, together.Data) {
		t.Error("the bytes depend on the number of cores")
	}
}

func cookFile(t *testing.T, folder, name string) model.Model {
	t.Helper()
	s, err := importertest.Source(obj.Importer{}, os.DirFS(folder), name)
	if err != nil {
		t.Fatal(err)
	}
	job, result := cook(t, s)
	cooked, err := model.Open(result.Data)
	if err != nil || cooked.Validate() != nil || len(result.Warnings) > 0 || len(job.Refs) != 1 {
		t.Fatalf("%s: %v, %v, refs %v", name, err, result.Warnings, job.Refs)
	}
	return cooked
}

func TestLowPolyArtGetsLODs(t *testing.T) {
	if cooked := cookFile(t, corpus.Path(t, "kits/kaykit-hexagon/Assets/obj/buildings/red"), "building_castle_red.obj"); cooked.Levels() < 2 {
		t.Errorf("the castle has %d levels", cooked.Levels())
	}
}

func FuzzImport(f *testing.F) {
	text := "mtllib m.mtl\no a\n" + square + "v 2 2 0 1 0 0\nvt 0 1\nvn 0 0 1\nusemtl Old oak\ns 1\nf 1/1 2/1 \\\n3/1 5/1 -2/1\nl 1 2\nf 1//1 2//1 3//1\n"
	for size := range len(text) + 1 {
		f.Add(text[:size], library[:size*len(library)/len(text)])
	}
	f.Fuzz(func(t *testing.T, text, library string) {
		if _, result, err := importertest.Cook(t.Context(), obj.Importer{}, source(text, "m.mtl", library)); err == nil {
			if cooked, err := model.Open(result.Data); err != nil || cooked.Validate() != nil {
				t.Fatal(err, cooked.Validate())
			}
		}
	})
}

func ExampleRead() {
	text := "o Tile\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"
	raw, _ := obj.Read(context.Background(), &importer.Source{Data: []byte(text)})
	fmt.Println(raw.Meshes[0].Name, raw.Meshes[0].Primitives[0].Indices)
	// Output: Tile [0 1 2 0 2 3]
}

// One stray vertex stops the file's lists from serving as the vertices.
func TestListsOfOneLengthGiveTheSameCorners(t *testing.T) {
	var text strings.Builder
	if err := meshtest.WriteOBJ(&text, meshtest.Scan(400)); err != nil {
		t.Fatal(err)
	}
	for _, more := range []string{"", "f 1/2/1 2/2/2 3/3/3\n", "f 1/1/1 2/2/2 3/3/4\n", "f 1//1 2//2 3//3\n"} {
		got, want := read(t, text.String()+more).Meshes[0].Primitives[0].Mesh, read(t, text.String()+more+"v 9 9 9\n").Meshes[0].Primitives[0].Mesh
		got.OrderForFetch()
		want.OrderForFetch()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("after %q the meshes differ", more)
		}
	}
}
