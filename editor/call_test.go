package editor_test

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/galley/galley/editor"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

func TestAnEmptyValueIsNotAnAbsentOne(t *testing.T) {
	s := open(t, handWritten)
	s.do("create", `{}`)
	for _, key := range []string{"name", "model", "type"} {
		s.refuse("delete", `{"where":{"`+key+`":""}}`, "names nothing")
	}
	s.refuse("save", `{"copy":""}`, "names nothing")
	s.refuse("recover", `{"name":"","discard":true}`, "names nothing")
	s.refuse("create", `{"items":"[{}]"}`, `"items" is a list`)
	s.refuse("query", `{"name":3}`, `"name" cannot be`)
	s.expect("query", `{"name":null}`, `"count":4`)
	s.expect("undo", `{"steps":0}`, `"undo":1`)
}

func TestTouchingGoesByTheBounds(t *testing.T) {
	// The wall covers x from -40 to 40, and z from -0.4 to 0.4.
	s := open(t, "[[entity]]\nid = 1\nmodel = 'props/crate.glb'\nscale = [100, 1, 1]\n")
	for area, count := range map[string]string{
		`{"path":[[-60,-20],[-60,20],[60,20]],"width":2}`:           "0",
		`{"polygon":[[-60,-20],[-60,21],[60,21],[60,20],[-59,20]]}`: "0",
		`{"min":[1,-5],"max":[2,5]}`:                                "1",
		`{"center":[41,1.4],"radius":1.2}`:                          "0",
		`{"center":[10,1.4],"radius":1.2}`:                          "1",
		`{"path":[[10,-20],[20,20]],"width":0.1}`:                   "1",
		`{"path":[[41,-20],[41,20]],"width":3}`:                     "1",
		`{"polygon":[[-99,-9],[99,-9],[0,99]]}`:                     "1",
		`{"polygon":[[5,0],[6,0],[6,0.1]]}`:                         "1",
	} {
		s.expect("query", `{"touching":true,"area":`+area+`}`, `"count":`+count)
	}
}

func TestRebuildSavesAnUndoOfTextAlone(t *testing.T) {
	s := open(t, handWritten)
	s.do("set", `[{"id":1,"position":[1,2]},{"id":1,"position":[44,9,20]}]`)
	s.do("save", "")
	s.do("undo", "")
	s.do("rebuild", "")
	if s.onDisk() != handWritten {
		t.Errorf("the file is\n%s", s.onDisk())
	}
}

func TestASlowCallIsStoppedAndTakenBack(t *testing.T) {
	s := open(t, hills)
	s.do("scatter", `{"entities":[{}],"count":1000}`)
	editor.LimitCalls(t, 50*time.Millisecond)
	s.refuse("transform", "["+strings.Repeat(`{"where":{},"turn":1},`, 9999)+`{"id":1}]`, "ask for less at a time")
}

func TestADropOntoAHeapIsBoundedByItsWork(t *testing.T) {
	const heap = `{"entities":[{"model":"props/%s.glb"}],"count":500,"spacing":0,"over_entities":true,"area":{"center":[44,20],"radius":1},"seed":%d}`
	const upper = `{"where":{"id_range":[501,1000]}`
	editor.LimitDrops(t, 10_000) // of the 250,000 pairs
	for _, model := range []string{"crate", "rock"} {
		s := open(t, hills)
		s.do("scatter", fmt.Sprintf("["+heap+","+heap+"]", model, 1, model, 2))
		s.do("transform", upper+`,"move":[0,5,0]}`)
		if model == "crate" { // The first flat top hides all the others.
			s.expect("drop", upper+`,"onto_models":true}`, `"count":500`, `"above_ground":0.8`)
		} else {
			s.refuse("drop", upper+`,"onto_models":true}`, "drop fewer at a time")
		}
	}
}

func TestAMisspeltTypeOrKindIsAnError(t *testing.T) {
	s := open(t, hills)
	s.refuse("query", `{"type":"soldeir"}`, `did you mean "soldier"`)
	s.refuse("search_assets", `{"kind":"modle"}`, `did you mean "model"`)
	s.expect("query", `{"type":"soldier"}`, `"count":0`)
}

func drawNothing(_ *vfs.Snapshot, _ *scene.Scene, width, height int) (*image.NRGBA, error) {
	return image.NewNRGBA(image.Rect(0, 0, width, height)), nil
}

func TestARefusedScreenshotWritesNoFile(t *testing.T) {
	project := newProject(t, "")
	project.options.Draw = drawNothing
	s := project.another()
	s.refuse("screenshot", `[{"file":"a.png","width":8,"height":8},"b.jpg"]`, "ends in .png")
	s.refuse("raycast", `{"pixel":[1,1]}`, "there has been none")
	if _, err := os.Stat(filepath.Join(s.options.Dir, "a.png")); err == nil {
		t.Error("the first picture was written")
	}
}

func TestOthersGoOnAndCloseDuringACook(t *testing.T) {
	for _, verb := range []string{"rebuild", "screenshot"} {
		project := newProject(t, hills)
		var s *session
		project.options.Draw = drawNothing
		project.options.Cook = func(context.Context) (editor.Cooked, error) {
			s.do("status", "")
			return editor.Cooked{}, s.Close()
		}
		s = project.another()
		if _, err := s.Call(t.Context(), verb, nil); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("%s: got %v", verb, err)
		}
	}
}
