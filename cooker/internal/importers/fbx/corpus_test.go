package fbx_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/importers/fbx"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/corpus"
)

func corpusFiles(t *testing.T) fs.FS { return os.DirFS(corpus.Path(t, ".")) }

func glob(t *testing.T, pattern string) []string {
	t.Helper()
	names, _ := fs.Glob(corpusFiles(t), pattern)
	return names
}

func TestCorpusCooksOrIsTooOld(t *testing.T) {
	for _, name := range corpus.Files(t, "fbx/ufbx", ".fbx") {
		_, err := tryCook(fbx.Importer{}, os.DirFS(corpus.Path(t, "fbx/ufbx")), path.Base(name))
		if old := strings.Contains(name, "_6100_"); old != (err != nil) || old && !strings.Contains(err.Error(), "FBX 6.1") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// shaded returns the vertices of a rigid model, each moved by its normal and its UVs.
func (c *cooked) shaded() (points []vec.Vec3) {
	world := c.world(c.atRest())
	for i, node := range c.Nodes {
		if node.Mesh == model.None {
			continue
		}
		for _, p := range model.Slice(c.Primitives, c.Meshes[node.Mesh].Primitives) {
			vertices := c.Vertices(&p)
			uvs, _ := c.Column(p.Vertices, model.UV, 0)
			for v := range int(p.VertexCount) {
				uv := uvs.At(v)
				points = append(points, world[i].Point(vertices.Position(v).Add(vertices.Normal(v).Scale(0.05))).Add(vec.Vec3{uv[0], uv[1]}))
			}
		}
	}
	return points
}

func TestKitsMatchTheirTwins(t *testing.T) {
	for _, kit := range []string{"kaykit-hexagon", "kaykit-hexagon-unity", "kaykit-adventurers"} {
		twins := map[string]string{}
		for _, name := range corpus.Files(t, "kits/"+strings.TrimSuffix(kit, "-unity"), ".gltf") {
			twins[strings.TrimSuffix(path.Base(name), ".gltf")] = name
		}
		total, noLODs := 0, setting(t, "lods", "0")
		for _, name := range corpus.Files(t, "fbx/"+kit, ".fbx") {
			got := mustCook(t, corpusFiles(t), name, noLODs)
			want, err := tryCook(gltf.Importer{}, corpusFiles(t), twins[strings.TrimSuffix(path.Base(name), ".fbx")], noLODs)
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			triangles, _ := got.Drawn(0)
			wanted, _ := want.Drawn(0)
			off := max(got.Bounds.Min.Sub(want.Bounds.Min).Length(), got.Bounds.Max.Sub(want.Bounds.Max).Length())
			if triangles != wanted || off > 0.001 || len(got.Warnings) > 0 || len(got.Refs) != len(want.Refs) {
				t.Errorf("%s: %d triangles in %v, and its twin has %d in %v; %v %v", name, triangles, got.Bounds, wanted, want.Bounds, got.Warnings, got.Refs)
			}
			// The adventurers' twins were exported with other shading.
			if off := apart(got.shaded(), want.shaded()); off > 0.002 && kit != "kaykit-adventurers" {
				t.Errorf("%s: its normals or UVs are %v from its twin's", name, off)
			}
			total += triangles
		}
		t.Logf("%s: %d triangles", kit, total)
	}
}

// referenceName is a file's own, then perhaps a take's, then perhaps a frame.
var referenceName = regexp.MustCompile(`^(.*?)(?:_(base|spin|wiggle|deform))?(?:_(\d+))?\.obj$`)

// referencePoints reads the vertices that an exporter's OBJ uses, in metres with +Y up.
func referencePoints(t *testing.T, name string, unit float32) (points []vec.Vec3) {
	var all []vec.Vec3
	for line := range strings.Lines(string(corpus.Read(t, name))) {
		words := append(strings.Fields(line), "")
		switch words[0] {
		case "v":
			var p vec.Vec3
			for axis := range p {
				x, _ := strconv.ParseFloat(words[1+axis], 32)
				p[axis] = float32(x) * unit
			}
			all = append(all, p)
		case "f":
			for _, corner := range words[1 : len(words)-1] {
				index, _ := strconv.Atoi(strings.Split(corner, "/")[0])
				points = append(points, all[index-1])
			}
		}
	}
	return points
}

// atFrame plays the take whose name ends so, at a frame of the file's own timeline.
func atFrame(t *testing.T, c *cooked, s *scene.Scene, take, frame string) clip.Pose {
	rate := map[int64]float64{6: 30, 11: 24}[s.Settings.Int("TimeMode", 0)]
	if s.Blender {
		rate = s.Settings.Number("CustomFrameRate", 0)
	}
	for stack := range s.All("AnimationStack") {
		for _, part := range c.Parts {
			if part.Name == "clip/"+stack.Label() && strings.HasSuffix(strings.ToLower(part.Name), take) {
				number, _ := strconv.ParseFloat(frame, 64)
				start := float64(stack.Int("LocalStart", 0)) / 46186158000
				if take != "" && take != "wiggle" && s.Maya { // These references count from their take's start.
					start = 0
				}
				return c.posed(t, part, float32(number/rate-start))
			}
		}
	}
	t.Errorf("no clip is named %q", take)
	return c.atRest()
}

func TestExporterFilesMatchTheirReferences(t *testing.T) {
	compared := 0
	for _, reference := range corpus.Files(t, "fbx/ufbx", ".obj") {
		parts := referenceName.FindStringSubmatch(reference)
		for _, name := range glob(t, parts[1]+"_7?00_*.fbx") {
			c := mustCook(t, os.DirFS(corpus.Path(t, "fbx/ufbx")), path.Base(name), setting(t, "max_error", "0.000001"))
			s, _ := scene.Open(corpus.Read(t, name))
			pose, unit := c.atRest(), float32(s.Settings.Number("UnitScaleFactor", 1)/100)
			if parts[3] != "" {
				pose = atFrame(t, &c, s, parts[2], parts[3])
			}
			if s.Blender {
				unit = 1
			}
			if strings.Contains(name, "nested_meshes") {
				unit = 0.01
			}
			want := referencePoints(t, reference, unit)
			if s.Max || strings.Contains(name, "340_y_up") { // These references have +Z up.
				for i, p := range want {
					want[i] = vec.Vec3{p[0], p[2], -p[1]}
				}
			}
			got := c.points(pose)
			if strings.Contains(name, "340_z_up") { // Its reference has the cube, and not the cone on top.
				got = slices.DeleteFunc(got, func(p vec.Vec3) bool { return p[1] > 3.001 || farthest([]vec.Vec3{p}, want) > 0.001 && p[1] > 2.999 })
			}
			if off := apart(got, want); off > 0.002 {
				t.Errorf("%s is %.4f of its size from %s", name, off, reference)
			}
			compared++
		}
	}
	t.Logf("%d references match", compared)
}

func TestKenneysClipsPlayOnHisCharacter(t *testing.T) {
	character := mustCook(t, corpusFiles(t), glob(t, "fbx/kenney-animated/Model/*.fbx")[0])
	rest := character.points(character.atRest())
	for _, name := range corpus.Files(t, "fbx/kenney-animated/Animations", ".fbx") {
		own := mustCook(t, corpusFiles(t), name)
		var part importer.Part
		for _, part = range own.Parts {
			// Each joint must go where it does on the skeleton in the clip's own file.
			got, want := character.world(character.posed(t, part, 0.2)), own.world(own.posed(t, part, 0.2))
			for _, joint := range character.Joints {
				label := character.Name(character.Nodes[joint].Name)
				if off := got[joint].Column(3).Sub(want[own.FindNode(label)].Column(3)).Length(); off > 0.001 {
					t.Errorf("%s %s: %s is %v m off", name, part.Name, label, off)
				}
			}
		}
		if moved := apart(character.points(character.posed(t, part, 0.2)), rest); moved < 0.05 || moved > 0.6 {
			t.Errorf("%s %s moves the character by %v of its size", name, part.Name, moved)
		}
	}
}

func TestRobotMovesAsInBlender(t *testing.T) {
	got := mustCook(t, corpusFiles(t), "fbx/quaternius-animated/Robot.fbx")
	want, err := tryCook(gltf.Importer{}, corpusFiles(t), "fbx/quaternius-animated/blender-glb/Robot.glb")
	if err != nil || len(got.Parts) != len(want.Parts) {
		t.Fatal(len(got.Parts), len(want.Parts), err)
	}
	for i, part := range got.Parts {
		// Blender starts a clip at its frame 1.
		const frame = 1.0 / 24
		if off := apart(got.points(got.posed(t, part, 6*frame)), want.points(want.posed(t, want.Parts[i], 7*frame))); off > 0.002 {
			t.Errorf("%s is %.4f of its size from Blender's", part.Name, off)
		}
	}
}
