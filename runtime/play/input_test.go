package play

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/input"
	"github.com/galley/galley/runtime/render/scene"
)

func TestAGhostGoesWithItsWorkersEvenInAPause(t *testing.T) {
	s := sit(t, Options{})
	s.key("Space")
	s.drag(input.Event{Button: input.Left}, vec.Vec2{300, 100}, vec.Vec2{1000, 550})
	ground := input.Event{Kind: input.ButtonDown, Button: input.Left, At: vec.Vec2{700, 560}}
	s.Handle(ground)
	s.key("F")
	if s.placing == nil {
		t.Fatal("there is no ghost")
	}
	ground.Kind = input.ButtonUp
	s.Handle(ground)
	if len(s.selection) != 0 || s.placing != nil {
		t.Errorf("%d are selected, and the ghost is %v", len(s.selection), s.placing)
	}
}

func TestThePointerDoesNothingBeforeTheFirstFrame(t *testing.T) {
	g := must(game.Open(assets, ""))
	s := table{New(assets, g, must(g.Start(1, 0)), Options{}), t}
	home := s.camera.place()
	s.Handle(input.Event{Kind: input.Wheel, Notches: 1, At: vec.Vec2{600, 300}})
	s.drag(input.Event{Button: input.Middle}, vec.Vec2{600, 300}, vec.Vec2{500, 200})
	if got := s.frame().Camera; got != home {
		t.Errorf("the camera is %v, not %v", got, home)
	}
}

func TestAnyInputLeavesTheCameraOnTheMap(t *testing.T) {
	keys := []string{"Space", ".", "Escape", "Home", "Tab", "F", "B", "W", "X", "1", "2", "Left", "Up", "F2", "F3", "F4", "F5", "F9", "F10", "F11", "F12"}
	kinds := []input.Kind{input.KeyDown, input.KeyDown, input.KeyUp, input.ButtonDown, input.ButtonUp, input.Motion, input.Wheel, input.FocusLost}
	sizes := [][2]int{{1280, 720}, {1280, 720}, {330, 440}, {1, 1}, {4000, 20}}
	random, s := rand.New(rand.NewPCG(1, 2)), sit(t, Options{})
	for i := range 2000 {
		s.Handle(input.Event{
			Kind: kinds[random.IntN(len(kinds))], Key: keys[random.IntN(len(keys))], Button: []input.Button{input.Left, input.Left, input.Middle, input.Right}[random.IntN(4)],
			At:      vec.Vec2{(1.2*random.Float32() - 0.1) * s.view.Size[0], (1.2*random.Float32() - 0.1) * s.view.Size[1]},
			Notches: float32(random.IntN(7) - 3), Shift: random.IntN(4) == 0, Control: random.IntN(4) == 0, Repeat: random.IntN(8) == 0,
		})
		if i%20 == 0 {
			size := sizes[random.IntN(len(sizes))]
			s.Advance(50 * time.Millisecond)
			s.Scene(size[0], size[1], scene.Stats{})
		}
		if !(scene.Rect{Max: vec.Vec2{193, 193}}).Contains(s.camera.target) {
			t.Fatalf("after event %d the camera is at %v", i, s.camera.target)
		}
	}
}
