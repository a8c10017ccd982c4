// Package scene says what one frame shows, in plain values that name assets by
// reference. A game fills a Scene and a renderer reads it, so neither knows the
// other, and all that is here works without a GPU.
package scene

import (
	"image"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

// Color is red, green, blue and alpha, in sRGB.
type Color = level.Color

// Scene is one frame.
type Scene struct {
	Camera Camera
	Sun    Sun
	// Terrain is the level whose ground and water are drawn, or zero.
	Terrain asset.ID
	// KeepsTerrain draws the terrain as it was last drawn, even if its level has changed.
	KeepsTerrain bool
	Instances    []Instance
	// Sight, if set, darkens the world by the square metre, from 255 for what is
	// seen down to 0. Its bounds are the x and z that it covers.
	Sight *image.Gray
	// Marks lie in the world, unlit.
	Marks Marks
	// Picture, if it names a texture, is drawn in place of the sky, over the world.
	Picture Picture
	// Canvas, if set, lies over everything.
	Canvas *Canvas
	// Seconds moves the water.
	Seconds float32
	Mode    Mode
	// LOD, if set, is the level at which every model is drawn.
	LOD *int
}

// Mode is a way to draw for a developer.
type Mode uint8

// The modes.
const (
	Shaded Mode = iota
	// LODs paints each model by its level of detail.
	LODs
	// Overdraw is brighter the more often a pixel is shaded.
	Overdraw
)

// Sun is the one light that is drawn.
type Sun struct {
	// Toward points at the sun.
	Toward    vec.Vec3
	Color     Color
	Intensity float32
	// Reach is how far from the camera's target shadows fall, in metres. Zero covers the view.
	Reach float32
}

// DefaultSun lights what has no sun of its own, from the front left.
var DefaultSun = Sun{Toward: vec.Vec3{-0.4, 0.72, 0.57}, Color: Color{255, 246, 230, 255}, Intensity: 3}

// SunOf returns a level's first sun.
func SunOf(l *level.Level) Sun {
	for _, light := range l.Lights {
		if light.Type == level.Sun {
			return Sun{Toward: l.Transforms[light.Entity].Rotation.Rotate(vec.Vec3{0, 0, 1}), Color: light.Color, Intensity: light.Intensity}
		}
	}
	return DefaultSun
}

// Instance is a model in a place.
type Instance struct {
	Model     asset.ID
	Transform vec.Mat4
	// Team, unless zero, colours the materials that are named "team".
	Team Color
	// Tint, unless zero, multiplies all colours. Its alpha can make a ghost.
	Tint Color
	// Pose is mixed with a share of Previous, from 0 to 1.
	Pose, Previous Pose
	Share          float32
}

// Pose is a moment of a clip. A model that lacks the clip is at rest.
type Pose struct {
	// Clip is a name such as "Walk", or a path such as "moves.glb#clip/Walk".
	Clip    string
	Seconds float64
	Loop    bool
}

// Picture is one level of a texture, flat on the screen.
type Picture struct {
	Texture asset.ID
	Mip     int
	Place   Rect
}

// Stats say what a frame cost.
type Stats struct {
	// Draws and Triangles count the shadow pass too.
	Draws, Triangles int
	// Models counts the instances that were in view.
	Models int
}
