package editor_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/galley/galley/editor"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

func TestAssets(t *testing.T) {
	s := open(t, "")
	s.expect("search_assets", `["CRATE glb"]`, `"count":1`, `"bounds":{"min":[-0.4,0,-0.4],"max":[0.4,0.8,0.4]}`)
	s.expect("search_assets", `{"text":"worker","kind":"clip"}`, `"count":4`)
	s.expect("describe_assets", `["units/worker.glb","tables/units.csv","palette.png"]`, `"Walk"`, `"keys":["worker","soldier","archer"]`, `"pixels":[`)
}

func TestQueries(t *testing.T) {
	s := open(t, hills)
	s.do("create", `[{"name":"Old Oak","model":"props/oak.glb","position":[10,10]},{"deposit":"wood","position":[20,10]},
		{"model":"props/pine.glb","position":[30,30],"door":{}},{"building":"hall","owner":1,"position":[44,20]}]`)
	for params, want := range map[string]string{
		``: "1 2 3 4", `{"ids":[]}`: "", `{"name":"*oak"}`: "1", `{"model":"props/pine.glb"}`: "2 3", `{"has":["door"]}`: "3",
		`{"type":"hall","owner":1}`: "4", `{"near":[31,29],"limit":2}`: "3 4", `{"offset":3}`: "4",
		`{"area":{"min":[25,0],"max":[0,15]}}`:                   "1 2",
		`{"area":{"min":[0,20,0],"max":[64,30,64]}}`:             "",
		`{"area":{"polygon":[[0,0],[64,0],[64,63]]}}`:            "2 4",
		`{"area":{"path":[[0,0],[64,64]],"width":1}}`:            "1 3",
		`{"area":{"center":[48,20],"radius":2}}`:                 "",
		`{"area":{"center":[48,20],"radius":2},"touching":true}`: "4",
	} {
		var ids []string
		for _, entity := range first[group](s, "query", params).Entities {
			ids = append(ids, fmt.Sprint(entity.ID))
		}
		if got := strings.Join(ids, " "); got != want {
			t.Errorf("%s: got %q, want %q", params, got, want)
		}
	}
}

func TestEachWayToTurn(t *testing.T) {
	s := open(t, "")
	s.do("create", `[{"model":"props/crate.glb"},{"light":{"type":"spot"},"position":[0,3,0]}]`)
	for params, want := range map[string]vec.Vec3{
		`{"id":1,"euler":[0,90,0]}`:                    {1, 0, 0},
		`{"id":1,"euler":[0,90,0],"turn":90}`:          {0, 0, -1},
		`{"id":1,"quaternion":[0,1,0,0],"turn":90}`:    {-1, 0, 0},
		`{"id":1,"aim":[0,3,4]}`:                       {0, 0.6, 0.8},
		`{"id":2,"aim":[0,-1,0]}`:                      {0, -1, 0},
		`{"id":2,"look_at":[4,0]}`:                     {0.8, -0.6, 0},
		`{"id":1,"position":[0,5,0],"look_at":[-4,0]}`: {-1, 0, 0},
	} {
		if got := first[state](s, "transform", params).World.Forward; !near(got, want) {
			t.Errorf("%s: faces %v, want %v", params, got, want)
		}
		s.do("undo", "")
	}
}

type hit struct {
	Hit           bool
	Point, Normal vec.Vec3
	Entity        state
}

func TestRaysMeetTrianglesAndNotBoxes(t *testing.T) {
	s := open(t, hills)
	s.do("create", `[{"model":"props/crate.glb","position":[44,20],"scale":[2,3,2],"rotation":[0,45,0]},{"model":"props/crate.glb","position":[40,20]}]`)
	for params, want := range map[string]hit{
		`{"origin":[44,50,20],"direction":[0,-2,0]}`:              {true, vec.Vec3{44, 9.4, 20}, vec.Vec3{0, 1, 0}, state{ID: 1}},
		`{"origin":[45,50,21],"direction":[0,-1,0]}`:              {true, vec.Vec3{45, 7, 21}, vec.Vec3{0, 1, 0}, state{}},
		`{"origin":[44,50,20],"direction":[0,-1,0],"ignore":[1]}`: {true, vec.Vec3{44, 7, 20}, vec.Vec3{0, 1, 0}, state{}},
		`{"origin":[37,7.5,20.1],"direction":[1,0,0]}`:            {true, vec.Vec3{39.6, 7.5, 20.1}, vec.Vec3{-1, 0, 0}, state{ID: 2}},
		`{"origin":[37,7.5,20],"to":[39,20]}`:                     {},
		`{"origin":[44,50,20],"direction":[0,1,0]}`:               {},
	} {
		if got := first[hit](s, "raycast", params); got.Hit != want.Hit || !near(got.Point, want.Point) || !near(got.Normal, want.Normal) || got.Entity.ID != want.Entity.ID {
			t.Errorf("%s: got %+v, want %+v", params, got, want)
		}
	}
}

func TestDrop(t *testing.T) {
	s := open(t, hills)
	s.do("create", `[{"model":"props/oak.glb","position":[40,30,20]},{"model":"props/crate.glb","position":[44,0,20],"rotation":[180,0,0]},{"model":"props/crate.glb","position":[44,30,20]}]`)
	s.expect("drop", `[1]`, `"position":[40,20]`)
	s.expect("drop", `[2]`, `"position":[44,7.8,20]`)
	s.expect("drop", `{"id":3,"onto_models":true}`, `"position":[44,7.8,20]`)
}

func TestWarnings(t *testing.T) {
	s := open(t, hills)
	const crate = `"model":"props/crate.glb",`
	for params, want := range map[string]string{
		`{"light":{"type":"sun"},"rotation":[50,0,0]}`:                          "sun points up",
		`{"light":{"type":"sun"}}`:                                              "along the horizon",
		`[{"light":{"type":"sun"}},{"light":{"type":"sun"}}]`:                   "more than one sun",
		`{` + crate + `"position":[44,0,20]}`:                                   "sunk",
		`{` + crate + `"position":[44,9,20]}`:                                   "floats",
		`{` + crate + `"position":[-4,20]}`:                                     "outside the terrain",
		`{` + crate + `"position":[44,20],"euler":[0,1.5708,0]}`:                "radians",
		`{` + crate + `"position":[44,20],"scale":1000}`:                        "200 metres",
		`[{` + crate + `"position":[44,20]},{` + crate + `"position":[44,20]}]`: "same place",
		`{"unit":"wroker","position":[44,20]}`:                                  `did you mean \"worker\"`,
		`{"unit":"worker","position":[44,20]}`:                                  "needs an owner",
	} {
		s.expect("create", params, want)
		s.do("undo", "")
	}
	if result := s.do("create", `[{"light":{"type":"sun"},"aim":[1,-2,1]},{`+crate+`"position":[44,20]},{`+crate+`"position":[44,7.8,20]}]`); strings.Contains(result, "warnings") {
		t.Errorf("sound values gave %s", result)
	}
}

type spot struct {
	Position vec.Vec3
	Slope    float32
	Water    bool
}

func TestFindClear(t *testing.T) {
	s := open(t, hills)
	type found struct{ Patches []struct{ Center vec.Vec2 } }
	const params = `{"radius":3,"near":[44,20],"max_slope":1}`
	s.expect("find_clear", params, `"center":[44,20]`, `"rise":0`)
	s.do("create", `{"model":"props/crate.glb","position":[44,20]}`)
	center := first[found](s, "find_clear", params).Patches[0].Center
	if distance := math.Hypot(float64(center[0]-44), float64(center[1]-20)); distance < 3.4 || distance > 4.01 {
		t.Errorf("the patch is %v from the crate", distance)
	}
	s.expect("find_clear", `{"radius":20,"max_slope":1}`, `"patches":[]`, "found 0 of 1")
	open(t, "").expect("find_clear", `{"radius":5,"count":2}`, `"center":[0,0]`)
}

func TestScatterKeepsItsRules(t *testing.T) {
	const params = `{"entities":[{"model":"props/crate.glb"}],"count":150,"seed":%d,"spacing":2,"max_slope":15,
		"area":{"center":[32,32],"radius":30},"exclude":[{"path":[[0,32],[64,32]],"width":6}]}`
	s := open(t, hills)
	s.do("create", `{"building":"hall","owner":1,"position":[44,20]}`)
	s.do("scatter", fmt.Sprintf(params, 1))
	crates := first[group](s, "query", `{"model":"props/crate.glb","limit":1000}`).Entities
	if len(crates) != 150 {
		t.Fatalf("%d were placed", len(crates))
	}
	apart := func(a, b vec.Vec3) float64 { return math.Hypot(float64(a[0]-b[0]), float64(a[2]-b[2])) }
	for i, crate := range crates {
		p := crate.World.Position
		ground := first[spot](s, "heights", fmt.Sprintf(`[[%v,%v]]`, p[0], p[2]))
		if !near(ground.Position, p) || ground.Water || ground.Slope > 15.01 ||
			apart(p, vec.Vec3{32, 0, 32}) > 30 || math.Abs(float64(p[2]-32)) < 3.39 || apart(p, vec.Vec3{44, 0, 20}) < 3.3 {
			t.Errorf("%v is on %+v", p, ground)
		}
		for _, other := range crates[:i] {
			if apart(p, other.World.Position) < 1.999 {
				t.Errorf("%v is beside %v", p, other.World.Position)
			}
		}
	}
	for seed, same := range map[int]bool{1: true, 2: false} {
		again := open(t, hills)
		again.do("create", `{"building":"hall","owner":1,"position":[44,20]}`)
		again.do("scatter", fmt.Sprintf(params, seed))
		if bytes.Equal(again.Source(), s.Source()) != same {
			t.Errorf("seed %d: the same as seed 1 should be %v", seed, same)
		}
	}
}

func ramp(t *testing.T, top uint16) string {
	picture := image.NewGray16(image.Rect(0, 0, 9, 9))
	for i := range 81 {
		picture.SetGray16(i%9, i/9, color.Gray16{Y: top / 8 * uint16(i%9)})
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestHeightmap(t *testing.T) {
	project := newProject(t, "[terrain]\nheightmap = \"ramp.png\"\nheight = 8\n")
	if _, err := editor.Open(t.Context(), project.options); err == nil || !strings.Contains(err.Error(), `"ramp.png" not found`) {
		t.Errorf("without the image: %v", err)
	}
	project.write("ramp.png", ramp(t, 65535))
	s := project.another()
	s.expect("heights", `[[2.5,3]]`, `"position":[2.5,2.5,3]`, `"slope":44.99`)
	s.expect("heights", `{"area":{"min":[0,0],"max":[4,2]},"step":2}`, `"rows":[[0,2,4],[0,2,4]]`, `"highest":[4,4,0]`)
	s.do("create", `{"position":[4,4]}`)
	s.write("ramp.png", ramp(t, 32768))
	s.do("rebuild", "")
	s.expect("query", "", `"position":[4,2,4]`)
}

func TestNewAndMovedModels(t *testing.T) {
	s := open(t, "[[entity]]\nid = 1\nmodel = \"props/rock.glb\"\n")
	s.do("rebuild", "")
	pine, err := os.ReadFile(s.file("props/pine.glb"))
	s.check(err)
	s.write("props/fir.glb", string(pine))
	s.check(os.Rename(s.file("props/rock.glb"), s.file("props/stone.glb")))
	s.expect("create", `{"model":"props/fir.glb"}`, "call rebuild")
	s.do("rebuild", "")
	s.expect("query", `{"ids":[2]}`, `3.366`)
	s.another().expect("query", `{"model":"props/stone.glb"}`, `"count":1`, `0.702`)
}

func TestScreenshotShowsUnsavedEdits(t *testing.T) {
	project := newProject(t, hills)
	var drawn *scene.Scene
	project.options.Draw = func(assets *vfs.Snapshot, frame *scene.Scene, width, height int) (*image.NRGBA, error) {
		if _, cooked := assets.Find(frame.Terrain); !cooked {
			t.Error("the terrain is not in the build")
		}
		drawn = frame
		return image.NewNRGBA(image.Rect(0, 0, width, height)), nil
	}
	s := project.another()
	s.do("create", `{"building":"hall","owner":1,"position":[44,20]}`)
	s.do("camera", `{"frame":{"type":"hall"},"yaw":30}`)
	s.expect("screenshot", `{"width":64,"height":32}`, `a-1.png`)
	if len(drawn.Instances) != 1 || !near(drawn.Instances[0].Transform.Column(3), vec.Vec3{44, 7, 20}) || s.onDisk() != hills {
		t.Errorf("drew %+v of\n%s", drawn.Instances, s.onDisk())
	}
	if got := first[hit](s, "raycast", `{"pixel":[32,16]}`); got.Entity.ID != 1 {
		t.Errorf("the middle of the picture has %+v", got)
	}
	s.refuse("screenshot", `["assets/palette.png"]`, "under assets/")
	s.refuse("screenshot", `["cook.toml"]`, "ends in .png")
}
