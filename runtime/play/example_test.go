package play

import (
	"fmt"
	"time"

	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/input"
	"github.com/galley/galley/runtime/render/scene"
)

// A session takes input and time, and gives scenes. None of that needs a window.
func Example() {
	g := must(game.Open(assets, game.DefaultLevel))
	m := must(g.Start(1, Computers))
	session := New(assets, g, m, Options{})
	session.Advance(time.Second / 10)
	session.Handle(input.Event{Kind: input.KeyDown, Key: "Space"})
	session.Advance(time.Second)
	frame := session.Scene(1280, 720, scene.Stats{})
	fmt.Println("paused at tick", m.World().Tick(), "with models to draw:", len(frame.Instances) > 0)
	// Output: paused at tick 3 with models to draw: true
}
