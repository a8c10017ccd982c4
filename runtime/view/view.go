// Package view shows one cooked asset: a model, a clip, a texture or a level.
// It turns input into scenes, and needs no GPU.
package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/runtime/input"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

// Viewer is an asset, and how it is being looked at. It keeps no view of the asset's bytes.
type Viewer struct {
	// Bare leaves out the caption.
	Bare bool
	// Seconds is the time in the clip, which repeats.
	Seconds float64

	subject
	// level is the mip of a texture, or the LOD of models.
	level int
	// clip is an index into subject.clips, or -1 for the rest pose.
	clip   int
	paused bool
	mode   scene.Mode

	// The camera, relative to the one that frames the subject. For a texture, shift is in pixels.
	yaw, pitch, zoom float32
	shift            vec.Vec3

	pointer vec.Vec2
	held    input.Button
	view    scene.View
	canvas  scene.Canvas
}

// Automatic is the level that suits the size on the screen. All but a model starts with it.
const Automatic = -1

// Open frames the asset at a path or a uuid. A clip is shown on its model.
func Open(assets *vfs.Snapshot, name string) (*Viewer, error) {
	entry, err := load.Entry(assets, name)
	if err != nil {
		return nil, err
	}
	v, id := &Viewer{level: Automatic, clip: -1}, entry.ID()
	if entry.Kind() == asset.Clip {
		id = entry.Parent()
	}
	if v.subject, err = read(assets, id); err != nil {
		return nil, err
	}
	v.frame()
	if v.kind == asset.Model {
		v.level = 0
	}
	if _, part, _ := strings.Cut(entry.Path(), asset.PartSeparator+clipPrefix); entry.Kind() == asset.Clip {
		return v, v.Play(part)
	}
	return v, nil
}

// Play starts the model's clip of a name, such as "Walk".
func (v *Viewer) Play(name string) error {
	name = strings.TrimPrefix(name, clipPrefix)
	names := make([]string, len(v.clips))
	for i, c := range v.clips {
		names[i] = c.name
	}
	found := slices.IndexFunc(names, func(other string) bool { return asset.FoldPath(other) == asset.FoldPath(name) })
	if found < 0 && len(names) == 0 {
		return fmt.Errorf("%s has no clips", v.path)
	} else if found < 0 {
		return fmt.Errorf("%s has no clip %q%s", v.path, name, suggest.Among(name, names))
	}
	v.clip, v.Seconds = found, 0
	return nil
}

// Borrow starts a clip of another file, given its path, such as "moves.glb#clip/Walk".
func (v *Viewer) Borrow(assets *vfs.Snapshot, path string) error {
	if err := v.borrow(assets, path); err != nil {
		return err
	}
	v.clip, v.Seconds = len(v.clips)-1, 0
	return nil
}

// SetLevel chooses a texture's mip, or the LOD of models.
func (v *Viewer) SetLevel(level int) error {
	if level < Automatic || level >= v.levels {
		return fmt.Errorf("%s has levels 0 to %d, and not %d", v.path, v.levels-1, level)
	}
	v.level = level
	return nil
}

// Duration returns the length of the clip that is playing, in seconds, or zero.
func (v *Viewer) Duration() float64 {
	if v.clip < 0 {
		return 0
	}
	return float64(v.clips[v.clip].seconds)
}

// Path returns that of the asset on show.
func (v *Viewer) Path() string { return v.path }

// Doubt says why a part of a level may be missing from the picture, or is nil.
func (v *Viewer) Doubt() error { return v.doubt }

// Reload reads the asset again, and keeps the camera. After an error the old version stays.
func (v *Viewer) Reload(assets *vfs.Snapshot) error {
	fresh, err := read(assets, v.id)
	if err != nil {
		return err
	}
	for _, path := range v.borrowed {
		_ = fresh.borrow(assets, path) // A clip that has gone, or no longer fits, leaves the list.
	}
	if v.clip >= 0 {
		v.clip = slices.IndexFunc(fresh.clips, func(c clipFacts) bool { return c.name == v.clips[v.clip].name })
	}
	v.subject, v.level = fresh, min(v.level, fresh.levels-1)
	return nil
}

// Advance lets time pass.
func (v *Viewer) Advance(elapsed time.Duration) bool {
	if !v.paused {
		v.Seconds += elapsed.Seconds()
	}
	return true
}

// Still reports whether no clip is playing.
func (v *Viewer) Still() bool { return v.paused || v.clip < 0 }

func (v *Viewer) frame() { v.yaw, v.pitch, v.zoom, v.shift = v.home.Yaw, v.home.Pitch, 1, vec.Vec3{} }

// Handle answers the mouse and the keys.
func (v *Viewer) Handle(e input.Event) {
	const zoomPerNotch, closest, farthest = 1.15, 0.002, 20
	switch e.Kind {
	case input.ButtonDown:
		v.held, v.pointer = e.Button, e.At
	case input.ButtonUp, input.FocusLost:
		v.held = 0
	case input.Motion:
		v.drag(e.At[0]-v.pointer[0], e.At[1]-v.pointer[1])
		v.pointer = e.At
	case input.Wheel:
		v.zoom = min(max(v.zoom*float32(math.Pow(zoomPerNotch, -float64(e.Notches))), closest), farthest)
	case input.KeyDown:
		v.press(e)
	}
}

func (v *Viewer) drag(x, y float32) {
	const degreesPerPicture = 240
	switch {
	case v.held == 0 || v.view.Size[1] == 0:
	case v.kind == asset.Texture:
		v.shift = v.shift.Add(vec.Vec3{x, y}.Scale(v.zoom))
	case v.held == input.Left:
		v.yaw, v.pitch = v.yaw-x*degreesPerPicture/v.view.Size[1], min(max(v.pitch+y*degreesPerPicture/v.view.Size[1], -89), 89)
	default:
		v.shift = v.shift.Add(v.view.Up.Scale(y).Sub(v.view.Right.Scale(x)).Scale(1 / v.view.PixelsPerMetre(v.view.Distance)))
	}
}

func (v *Viewer) press(e input.Event) {
	// cycle steps through -1 to count-1, or back with Shift.
	cycle := func(at, count int) int {
		if e.Shift {
			return (at+count+1)%(count+1) - 1
		}
		return (at+2)%(count+1) - 1
	}
	switch e.Key {
	case "C":
		v.clip, v.Seconds = cycle(v.clip, len(v.clips)), 0
	case "L", "M":
		v.level = cycle(v.level, v.levels)
	case "Space":
		v.paused = !v.paused
	case ".":
		v.paused, v.Seconds = true, v.Seconds+1.0/30
	case "O":
		v.mode = (v.mode + 1) % (scene.Overdraw + 1)
	case "F":
		v.frame()
	case "H":
		v.Bare = !v.Bare
	}
}

// Scene describes a frame. A caller may give it another Camera.
func (v *Viewer) Scene(width, height int, last scene.Stats) *scene.Scene {
	s := &scene.Scene{Sun: v.sun, Instances: v.instances, Mode: v.mode, Camera: v.camera(width, height)}
	v.view = s.Camera.View(width, height)
	switch v.kind {
	case asset.Texture:
		s.Picture = scene.Picture{Texture: v.id, Mip: v.mip(), Place: v.picturePlace()}
	case asset.Level:
		s.Terrain = v.id
	case asset.Model:
		s.Instances[0].Pose = scene.Pose{}
		if v.clip >= 0 {
			s.Instances[0].Pose = scene.Pose{Clip: v.clips[v.clip].name, Seconds: v.Seconds, Loop: true}
		}
		s.Sun.Reach = 1.2*v.radius() + v.shift.Length()
	}
	if v.level != Automatic {
		s.LOD = new(v.level)
	}
	if !v.Bare {
		s.Canvas = v.caption(width, height, last)
	}
	return s
}

// framed holds the subject, all through the clip that is playing.
func (v *Viewer) framed() model.Box {
	if v.clip >= 0 {
		return v.clips[v.clip].bounds
	}
	return v.bounds
}

func (v *Viewer) radius() float32 { return max(v.framed().Max.Sub(v.framed().Min).Length()/2, 1e-6) }

// camera backs away from the middle of the bounds until, from home, their corners are in the picture.
func (v *Viewer) camera(width, height int) scene.Camera {
	const margin = 1.05
	orbit := v.home
	orbit.Distance = 1
	from, distance := orbit.Camera().View(width, height), float32(0)
	orbit.Target = v.framed().Min.Lerp(v.framed().Max, 0.5)
	for _, corner := range corners(v.framed()) {
		offset := corner.Sub(orbit.Target)
		x, y := offset.Dot(from.Right)/from.Spread[0], offset.Dot(from.Up)/from.Spread[1]
		distance = max(distance, margin*max(x, -x, y, -y)-offset.Dot(from.Forward))
	}
	orbit.Target, orbit.Yaw, orbit.Pitch, orbit.Distance = orbit.Target.Add(v.shift), v.yaw, v.pitch, max(distance, v.radius())*v.zoom
	return orbit.Camera()
}

func (v *Viewer) picturePlace() scene.Rect {
	screen, size := v.view.Size, v.bounds.Max
	scale := min(screen[0]/size[0], screen[1]/size[1]) / v.zoom
	x, y := (screen[0]-size[0]*scale)/2+v.shift[0]/v.zoom, (screen[1]-size[1]*scale)/2+v.shift[1]/v.zoom
	return scene.Box(x, y, size[0]*scale, size[1]*scale)
}

func (v *Viewer) mip() int {
	if v.level != Automatic {
		return v.level
	}
	return min(max(int(math.Log2(float64(v.bounds.Max[0]/v.picturePlace().Size()[0]))), 0), v.levels-1)
}

func (v *Viewer) caption(width, height int, last scene.Stats) *scene.Canvas {
	c, lines, keys := &v.canvas, []string{v.path, v.facts}, "drag: turn    right drag: move    wheel: zoom    F: frame    L: LOD    O: overlay    H: hide"
	switch {
	case v.kind == asset.Texture:
		mip := v.mip()
		lines = append(lines, fmt.Sprintf("mip %d: %d × %d", mip, max(int(v.bounds.Max[0])>>mip, 1), max(int(v.bounds.Max[1])>>mip, 1)))
		keys = "drag: move    wheel: zoom    F: frame    M: mip    H: hide"
	case v.level == Automatic:
		lines = append(lines, fmt.Sprintf("LOD by distance, %d draws", last.Draws))
	default:
		lines = append(lines, fmt.Sprintf("LOD %d, %d draws", v.level, last.Draws))
	}
	if v.clip >= 0 {
		lines = append(lines, fmt.Sprintf("%s: %.2f of %.2f s", v.clips[v.clip].name, math.Mod(v.Seconds, max(v.Duration(), 1e-6)), v.Duration()))
	}
	if len(v.clips) > 0 {
		keys += "    C: clip    Space: pause    . step"
	}
	c.Reset(width, height)
	c.Note(vec.Vec2{}, vec.Vec2{}, scene.White, lines...)
	c.Note(vec.Vec2{0, float32(height)}, vec.Vec2{0, 1}, scene.Faint, keys)
	return c
}
