package play

import (
	"math"
	"time"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
)

// The camera looks along a diagonal of the map, through a lens so long that sizes hardly change with depth.
const (
	cameraYaw, cameraPitch, cameraLens = 45, 38, 18

	nearest, usualDistance, farthest = 28, 80, 220
	// glideSpeed is in distances of the camera a second.
	glideSpeed = 0.55
)

// glideKeys has the way that each key moves the camera, rightward and downward.
var glideKeys = map[string]vec.Vec2{"Left": {-1, 0}, "Right": {1, 0}, "Up": {0, -1}, "Down": {0, 1}}

type camera struct {
	// target is x and z. height follows the ground there, slowly.
	target   vec.Vec2
	height   float32
	distance float32
	held     map[string]bool
}

func (c *camera) place() scene.Camera {
	return scene.Orbit{Target: vec.Vec3{c.target[0], c.height, c.target[1]}, Yaw: cameraYaw, Pitch: cameraPitch, Distance: c.distance, FieldOfView: cameraLens}.Camera()
}

// jump centres a place on the map at once.
func (c *camera) jump(to vec.Vec2, terrain *level.Heightfield) {
	c.move(to, terrain)
	c.height = terrain.At(c.target[0], c.target[1])
}

func (c *camera) move(to vec.Vec2, terrain *level.Heightfield) {
	c.target = vec.Vec2{min(max(to[0], 0), float32(terrain.Width)), min(max(to[1], 0), float32(terrain.Depth))}
}

func (c *camera) glide(elapsed time.Duration, terrain *level.Heightfield) {
	seconds := float32(min(elapsed.Seconds(), 0.25))
	for key := range c.held {
		way, step := glideKeys[key], glideSpeed*c.distance*seconds/math.Sqrt2
		c.move(vec.Vec2{c.target[0] + (way[1]+way[0])*step, c.target[1] + (way[1]-way[0])*step}, terrain)
	}
	c.height += (terrain.At(c.target[0], c.target[1]) - c.height) * 2 * seconds
}

// hold moves the camera so that what was under one pixel, at the target's height, is under another.
func (s *Session) hold(before scene.View, from, to vec.Vec2) {
	s.look()
	was, is := before.Ray(from).Level(s.camera.height), s.view.Ray(to).Level(s.camera.height)
	s.camera.move(vec.Vec2{s.camera.target[0] + was[0] - is[0], s.camera.target[1] + was[2] - is[2]}, &s.stage.terrain)
	s.look()
}

// zoom moves the camera nearer by notches of the wheel.
func (s *Session) zoom(notches float32, about vec.Vec2) {
	const perNotch = 1.15
	s.camera.distance = min(max(s.camera.distance*float32(math.Pow(perNotch, -float64(notches))), nearest), farthest)
	s.hold(s.view, about, about)
}

// look brings the view up to date with the camera.
func (s *Session) look() { s.view = s.camera.place().View(int(s.view.Size[0]), int(s.view.Size[1])) }

func (s *Session) goHome() { s.camera.jump(s.stage.Level.Players[Person].Start, &s.stage.terrain) }

// FindBattle centres the camera on the thickest of the person's fighting, and reports whether there is any.
func (s *Session) FindBattle() bool {
	const square = 12 * sim.Metre
	type crowd struct {
		sum   vec.Vec2
		count float32
	}
	crowds, best := map[sim.Point]crowd{}, crowd{}
	for _, e := range s.world().Entities() {
		target := s.world().Get(e.Target)
		if !e.Alive() || e.Activity != sim.Fighting || target == nil || e.Owner != Person && target.Owner != Person {
			continue
		}
		key, at := sim.Point{X: target.Position.X / square, Z: target.Position.Z / square}, flat(target.Position)
		c := crowds[key]
		c = crowd{vec.Vec2{c.sum[0] + at[0], c.sum[1] + at[1]}, c.count + 1}
		crowds[key] = c
		if c.count > best.count {
			best = c
		}
	}
	if best.count > 0 {
		s.camera.jump(vec.Vec2{best.sum[0] / best.count, best.sum[1] / best.count}, &s.stage.terrain)
	}
	return best.count > 0
}
