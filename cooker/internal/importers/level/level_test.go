package level_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	levelimporter "github.com/galley/galley/cooker/internal/importers/level"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

const components = `
[door]
open = "bool"
speed = "float"
label = "text"
leads_to = "entity"
sound = "raw"
push = "vec3"
[solid]
`

const everything = `
[tables]
units = "tables/units.csv"

[terrain]
size = [9, 7]
water = 3
noise = { seed = 5, scale = 6 }
flat = [{ at = [4, 4], radius = 3, blend = 1, height = 6 }]
ground = [{ name = "mud", below = 4, walk = false }, { name = "grass", texture = "grass.png" }]

[[player]]
start = [1, 2]

[[entity]]
id = 40
model = "oak.glb"
deposit = "wood"
amount = 9
position = [3.5, 3.5]
rotation = [10, 20, 30]
door = { speed = 0.1, label = "in", leads_to = 2, push = [1, 2, 3], sound = "creak.wav" }

[[entity]]
id = 2
name = "Rock"
model = "oak.glb"
obstacle = 2
position = [5, 9, 5]
scale = [1, 2, 3]
solid = {}
door.open = true

[[entity]]
id = 3
owner = 1
unit = "worker"
model = "6ba7b810-9dad-11d1-80b4-00c04fd430c8"
light = { type = "spot", angle = 12 }
`

func cook(text string, files fstest.MapFS) (importer.Job, []byte, error) {
	if files == nil {
		files = fstest.MapFS{}
	}
	files["levels/a.level.toml"] = &fstest.MapFile{Data: []byte(text)}
	source, err := importertest.Source(levelimporter.Importer{}, files, "levels/a.level.toml")
	if err != nil {
		return importer.Job{}, nil, err
	}
	inputs := source.Inputs
	source.Inputs = func(input importer.Input) ([]byte, error) {
		if input.Space == importer.Config {
			return []byte(components), nil
		}
		return inputs(input)
	}
	job, result, err := importertest.Cook(context.Background(), levelimporter.Importer{}, source)
	return job, result.Data, err
}

func cooked(t testing.TB, text string, files fstest.MapFS) (importer.Job, *level.Level) {
	t.Helper()
	job, data, err := cook(text, files)
	if err != nil {
		t.Fatal(err)
	}
	l, err := level.Open(data)
	if err == nil {
		err = l.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return job, &l
}

func Example() {
	_, data, _ := cook("[[entity]]\nid = 12\ndoor = { speed = 2.5 }", nil)
	l, err := level.Open(data)
	if err != nil {
		panic(err)
	}
	doors := l.Component("door")
	speeds, err := level.Column[float32](&l, doors, "speed")
	fmt.Println(l.IDs[l.Entities(doors)[0]], speeds, err)
	// Output: 12 [2.5] <nil>
}

func TestEntitiesCookToArrays(t *testing.T) {
	job, l := cooked(t, everything, nil)
	want := []importer.Ref{
		{Path: "/tables/units.csv", Kind: asset.Table, Line: 3},
		{Path: "/grass.png", Kind: asset.Texture, Line: 10, Use: asset.Variant{Role: asset.RoleColor, Wrap: asset.RepeatU | asset.RepeatV, Flags: asset.NoCoverage}},
		{Path: "/oak.glb", Kind: asset.Model, Line: 17},
		{ID: asset.MustParseID("6ba7b810-9dad-11d1-80b4-00c04fd430c8"), Kind: asset.Model, Line: 38},
		{Path: "/creak.wav", Kind: asset.Raw, Line: 22},
	}
	if !slices.Equal(job.Refs, want) || !slices.Equal(l.Models, []level.Slot{2, 2, 3}) || l.Table("units") != 0 {
		t.Errorf("references %+v, models %v", job.Refs, l.Models)
	}
	if y := l.Transforms[0].Translation[1]; y < 5.999 || y > 6.001 || l.Transforms[1].Translation[1] != 9 {
		t.Errorf("transforms %v", l.Transforms)
	}
	doors := l.Component("door")
	leads, _ := level.Column[level.Index](l, doors, "leads_to")
	open, _ := level.Column[level.Flag](l, doors, "open")
	pushes, _ := level.Column[vec.Vec3](l, doors, "push")
	labels, _ := level.Column[blob.Text](l, doors, "label")
	if !slices.Equal(leads, []level.Index{1, level.None}) || !slices.Equal(open, []level.Flag{0, 1}) ||
		!slices.Equal(pushes, []vec.Vec3{{1, 2, 3}, {}}) || l.String(labels[0]) != "in" || !slices.Equal(l.Entities(l.Component("solid")), []uint32{1}) {
		t.Errorf("doors: %v %v %v %v", leads, open, pushes, labels)
	}
	if _, err := level.Column[int32](l, doors, "speed"); err == nil {
		t.Error("a float is read as an int")
	}
	// An obstacle closes its cells. A deposit only marks its own, since its size is in a table.
	if tree := l.Cells[3*9+3]; tree != level.Occupied|0x11 || !l.Grid.IsOpen(3, 3) || l.Grid.IsOpen(4, 4) || l.Grid.IsOpen(5, 5) || !l.Grid.IsOpen(5, 3) {
		t.Errorf("the tree's cell is %#x, and the grid %x", tree, l.Grid.Open)
	}
}

func nameOf(job importer.Job) func(level.Slot) string {
	return func(slot level.Slot) string {
		if ref := job.Refs[slot]; ref.Path != "" {
			return ref.Path[1:]
		}
		return job.Refs[slot].ID.String()
	}
}

func TestAnExportCooksToTheSameBlob(t *testing.T) {
	for _, text := range []string{everything, "", "[terrain]\nsize = [1, 1]"} {
		job, l := cooked(t, text, nil)
		source := string(leveldoc.Source(l, nameOf(job)))
		if _, again := cooked(t, source, nil); !bytes.Equal(again.Encode(), l.Encode()) {
			t.Errorf("another blob comes from\n%s", source)
		}
	}
}

func TestTheMeshIsWholeAndMatchesTheHeightfield(t *testing.T) {
	_, l := cooked(t, "[terrain]\nsize = [70, 41]\nnoise = { seed = 2, scale = 12, symmetric = true }", nil)
	terrain := l.Heightfield()
	edges := map[[2]level.Vertex]int{}
	for _, chunk := range l.Chunks {
		for triangle := range slices.Chunk(l.Indices[chunk.FirstIndex:][:chunk.Indices], 3) {
			var p [3]vec.Vec3
			for i, index := range triangle {
				v := l.Vertices[chunk.FirstVertex+uint32(index)]
				p[i] = vec.Vec3{float32(v.X), float32(v.Y) / 65535 * l.Height, float32(v.Z)}
				edges[[2]level.Vertex{v, l.Vertices[chunk.FirstVertex+uint32(triangle[(i+1)%3])]}]++
			}
			inside := p[0].Scale(0.5).Add(p[1].Scale(0.3)).Add(p[2].Scale(0.2))
			if miss := terrain.At(inside[0], inside[2]) - inside[1]; miss*miss > 1e-8 || p[1].Sub(p[0]).Cross(p[2].Sub(p[0]))[1] <= 0 {
				t.Fatalf("triangle %v faces down, or At misses it by %g", p, miss)
			}
		}
	}
	unshared := 0
	for edge := range edges {
		unshared += 1 - edges[[2]level.Vertex{edge[1], edge[0]}]
	}
	if len(l.Chunks) != 6 || unshared != 2*(70+41) {
		t.Errorf("%d chunks, and %d edges with one triangle", len(l.Chunks), unshared)
	}
	turned := slices.Clone(l.Heights)
	slices.Reverse(turned)
	if !slices.Equal(turned, l.Heights) || slices.Max(turned)-slices.Min(turned) < 30000 {
		t.Error("the noise is flat, or not symmetric")
	}
}

func TestDiagonalsFollowARidge(t *testing.T) {
	_, l := cooked(t, "[terrain]\nsize = [2, 1]\nheights = [[0, 65535, 0], [65535, 9, 65535]]", nil)
	if terrain := l.Heightfield(); terrain.At(0.5, 0.5) != 10 || terrain.At(1.5, 0.5) != 10 {
		t.Errorf("the ridge dips to %g and %g", terrain.At(0.5, 0.5), terrain.At(1.5, 0.5))
	}
}

func TestHeightmapsKeepSixteenBits(t *testing.T) {
	picture := image.NewGray16(image.Rect(0, 0, 3, 2))
	want := []uint16{0, 1001, 65535, 2, 1003, 40000}
	for i, value := range want {
		picture.SetGray16(i%3, i/3, color.Gray16{Y: value})
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	files := fstest.MapFS{"maps/h.png": {Data: file.Bytes()}}
	if _, l := cooked(t, "[terrain]\nheightmap = 'maps/h.png'", files); !slices.Equal(l.Heights, want) || l.Cells[0] != 0 || l.Cells[1] != level.Steep {
		t.Errorf("heights %v, cells %v", l.Heights, l.Cells)
	}
	if _, l := cooked(t, "[terrain]\nheightmap = 'maps/h.png'\nsize = [2, 2]", files); !slices.Equal(l.Heights[3:5], []uint16{1, 1002}) {
		t.Errorf("stretched heights %v", l.Heights)
	}
}

func TestOtherSpellingsCookAlike(t *testing.T) {
	_, want, _ := cook("[[entity]]\nid = 10\nname = \"caf\u00e9\"\nlight = { type = \"sun\" }\nscale = 2\n", nil)
	_, got, err := cook("\ufeff[[entity]]\r\nscale = [2.0, 2, 2e0]\r\n'id' = 1_0\r\nname = 'cafe\u0301'\r\n[entity.light]\r\ntype = 'sun'", nil)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("another blob, or %v", err)
	}
}

func TestErrorsHaveLines(t *testing.T) {
	for text, want := range map[string]string{
		"[terrain]\nheightmap = 'no.png'":              `line 2: heightmap "no.png" not found`,
		"[terrain]\nheightmap = 'levels/a.level.toml'": `line 2: heightmap "levels/a.level.toml": `,
		"[[entity]]\nid = 1\ndoor.leads_to = 5":        `line 3: "leads_to" names entity 5, and no entity has that id`,
	} {
		if _, _, err := cook(text, nil); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// use does all that a valid level promises is safe.
func use(data []byte) bool {
	l, err := level.Open(blob.Clone(data))
	if err != nil || l.Validate() != nil {
		return false
	}
	for _, chunk := range l.Chunks {
		for _, index := range l.Indices[chunk.FirstIndex:][:chunk.Indices] {
			_ = l.Grounds[l.Vertices[chunk.FirstVertex+uint32(index)].Ground]
		}
	}
	return leveldoc.Source(&l, func(level.Slot) string { return "a" }) != nil
}

func TestDamagedBlobsAreRefusedOrHarmless(t *testing.T) {
	_, data, _ := cook(everything, nil)
	if allocations := testing.AllocsPerRun(10, func() { _, _ = level.Open(data) }); allocations != 0 || !use(data) {
		t.Errorf("Open allocates %g times, or refuses a whole blob", allocations)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range data {
		if use(data[:i]) {
			t.Errorf("a prefix of %d bytes is accepted", i)
		}
		damaged := slices.Clone(data)
		damaged[i] ^= 1 << random.IntN(8)
		use(damaged)
	}
}

func FuzzOpen(f *testing.F) {
	_, data, _ := cook(everything, nil)
	f.Add(data)
	f.Fuzz(func(_ *testing.T, data []byte) { use(data) })
}

func FuzzCook(f *testing.F) {
	f.Add(everything)
	f.Fuzz(func(t *testing.T, text string) {
		if _, data, err := cook(text, nil); err == nil && !use(data) {
			t.Error("the cooker wrote an invalid level")
		}
	})
}
