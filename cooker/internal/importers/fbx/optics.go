package fbx

import (
	"math"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/motion"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// A model's cameras and lights face along -Z. These turn that to where FBX has
// them: a camera along +X, and a light along -Y.
var (
	cameraTurn = motion.Euler(motion.Triple{1: -90})
	lightTurn  = motion.Euler(motion.Triple{0: -90})
)

const radiansPerDegree = math.Pi / 180

// hangFacing adds the node that holds a camera or a light.
func (f *file) hangFacing(n *node, turn vec.Quat) *modelbuild.Node {
	t := n.geometric()
	t.Rotation, t.Scale = t.Rotation.Mul(turn), vec.Vec3{1, 1, 1}
	n.facing = f.add("", n.inner, t)
	return &f.raw.Nodes[n.facing]
}

func (f *file) addLight(n *node, o *scene.Object) {
	const point, directional, spot = 0, 1, 2
	light := model.Light{Type: model.Point, Color: colorOf(o.Triple("Color", 1)), Intensity: nonNegative(o.Number("Intensity", 100) / 100)}
	if o.Int("EnableFarAttenuation", 0) != 0 {
		light.Range = nonNegative(o.Number("FarAttenuationEnd", 0) * f.space.unit)
	}
	switch o.Int("LightType", point) {
	case point:
	case directional:
		light.Type, light.Range = model.Directional, 0
	case spot:
		// The file has the angles across the whole cone. Before FBX 2012 they had other names.
		light.Type = model.Spot
		light.OuterCone = min(nonNegative(o.Number("OuterAngle", o.Number("Cone angle", 45))*radiansPerDegree/2), math.Pi/2)
		light.InnerCone = min(nonNegative(o.Number("InnerAngle", o.Number("HotSpot", 0))*radiansPerDegree/2), light.OuterCone)
	default:
		f.warnings.Add(codes.UnknownValue, "an area or volume light becomes a point light", n.place())
	}
	holder := f.hangFacing(n, lightTurn)
	holder.Light = int32(len(f.raw.Lights))
	if o.Int("CastLightOnObject", 1) == 0 {
		holder.Hidden, holder.Invisible = true, true
	}
	f.raw.Lights = append(f.raw.Lights, modelbuild.Light{Name: n.name, Light: light, Extras: extrasOf(o)})
}

func (f *file) addCamera(n *node, o *scene.Object) {
	camera := model.Camera{Near: nonNegative(o.Number("NearPlane", 10) * f.space.unit), Far: nonNegative(o.Number("FarPlane", 4000) * f.space.unit)}
	aspect := o.Number("FilmWidth", 0.816) / o.Number("FilmHeight", 0.612)
	if !(aspect > 0) || math.IsInf(aspect, 0) {
		aspect = 1
	}
	if o.Int("CameraProjectionType", 0) == 0 {
		camera.FieldOfView, camera.Aspect = fieldOfView(o, aspect), nonNegative(aspect)
	} else {
		// A zoom of one is 30 units across. Blender writes the width itself, in metres.
		width := o.Number("OrthoZoom", 1)
		if !f.scene.Blender {
			width *= 30 * f.space.unit
		}
		camera.Projection, camera.HalfSize = model.Orthographic, vec.Vec2{nonNegative(width / 2), nonNegative(width / 2 / aspect)}
	}
	f.hangFacing(n, cameraTurn).Camera = &modelbuild.Camera{Name: n.name, Camera: camera, Extras: extrasOf(o)}
}

// fieldOfView returns the angle from top to bottom.
func fieldOfView(o *scene.Object, aspect float64) float32 {
	const both, horizontal, vertical = 0, 1, 2
	const millimetresPerInch = 25.4
	tangent := o.Number("FilmHeight", 0.612) * millimetresPerInch / 2 / o.Number("FocalLength", 34.89)
	angle := nonNegative(o.Number("FieldOfView", 25.115) * radiansPerDegree)
	switch o.Int("ApertureMode", vertical) {
	case both:
		return nonNegative(o.Number("FieldOfViewY", 40) * radiansPerDegree)
	case vertical:
		return angle
	case horizontal:
		sin, cos := vec.SinCos(angle / 2)
		tangent = float64(sin/cos) / aspect
	}
	return 2 * motion.Arctangent(nonNegative(tangent), 1)
}

// aimAtTargets turns each camera and light that has a target toward it, at rest.
func (f *file) aimAtTargets() error {
	var world []vec.Mat4
	for _, n := range f.nodes {
		if n.facing == 0 {
			continue
		}
		for _, link := range n.Object.Sources {
			if target := f.byObject[link.Object]; string(link.To) == "LookAtProperty" && target != nil && target.needed {
				if world == nil {
					world = f.worldMatrices()
				}
				toOwn, _ := world[n.inner].Inverse()
				aim(&f.raw.Nodes[n.facing].Rest, toOwn.Point(world[target.inner].Column(3)), toOwn.Column(1))
			}
		}
	}
	return nil
}

func (f *file) worldMatrices() []vec.Mat4 {
	world := make([]vec.Mat4, len(f.raw.Nodes))
	for i := range f.raw.Nodes {
		world[i] = f.raw.Nodes[i].Rest.Matrix()
		if parent := f.raw.Nodes[i].Parent; parent != model.None {
			local := world[i]
			world[i] = world[parent].Mul(&local)
		}
	}
	return world
}

// aim turns -Z toward a point, with +Y as near to up as it can be.
func aim(t *vec.Transform, at, up vec.Vec3) {
	back := t.Translation.Sub(at).Normalize()
	right := up.Cross(back).Normalize()
	if back == (vec.Vec3{}) {
		return
	}
	axes := vec.IdentityMatrix()
	for i, axis := range [...]vec.Vec3{right, back.Cross(right), back} {
		copy(axes[4*i:], axis[:])
	}
	t.Rotation = axes.Decompose().Rotation
}

// nonNegative makes zero of what is negative, or not a finite float32.
func nonNegative(x float64) float32 {
	if x > 0 && x < math.MaxFloat32 {
		return float32(x)
	}
	return 0
}

func colorOf(t scene.Triple) vec.Vec3 {
	return vec.Vec3{nonNegative(t[0]), nonNegative(t[1]), nonNegative(t[2])}
}
