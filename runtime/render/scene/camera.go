package scene

import (
	"cmp"
	"math"

	"github.com/galley/galley/formats/vec"
)

// Camera looks from Eye at Target, with +Y up.
type Camera struct {
	Eye, Target vec.Vec3
	// FieldOfView is from the top of the picture to its bottom, in degrees. Zero means 45.
	FieldOfView float32
}

// Orbit places a camera around a target.
type Orbit struct {
	Target vec.Vec3
	// At a Yaw of zero the eye is toward +Z, and at 90 toward +X. Pitch raises it. Both are in degrees.
	Yaw, Pitch  float32
	Distance    float32
	FieldOfView float32
}

const degree = math.Pi / 180

// Camera returns the camera that o places.
func (o Orbit) Camera() Camera {
	sinYaw, cosYaw := vec.SinCos(o.Yaw * degree)
	sinPitch, cosPitch := vec.SinCos(o.Pitch * degree)
	away := vec.Vec3{sinYaw * cosPitch, sinPitch, cosYaw * cosPitch}
	return Camera{Eye: o.Target.Add(away.Scale(o.Distance)), Target: o.Target, FieldOfView: o.FieldOfView}
}

// View is a camera with a size of picture. Pixels count from the top left.
type View struct {
	Camera
	Size               vec.Vec2
	Right, Up, Forward vec.Vec3
	// Distance is from the eye to the target.
	Distance float32
	// Spread is half the picture's width and height, a metre from the eye.
	Spread vec.Vec2
}

// View returns c for a picture of a size in pixels.
func (c Camera) View(width, height int) View {
	v := View{Camera: c, Size: vec.Vec2{float32(max(width, 1)), float32(max(height, 1))}, Forward: vec.Vec3{0, 0, -1}, Distance: 1}
	if line := c.Target.Sub(c.Eye); line.Length() > 0 {
		v.Forward, v.Distance = line.Normalize(), line.Length()
	}
	v.Right = v.Forward.Cross(vec.Vec3{0, 1, 0}).Normalize()
	if v.Right == (vec.Vec3{}) {
		v.Right = vec.Vec3{1, 0, 0}
	}
	v.Up = v.Right.Cross(v.Forward)
	sin, cos := vec.SinCos(min(max(cmp.Or(c.FieldOfView, 45), 1), 170) * degree / 2)
	v.Spread = vec.Vec2{sin / cos * v.Size[0] / v.Size[1], sin / cos}
	return v
}

// Near is the least depth that is drawn. There is no greatest.
func (v *View) Near() float32 { return min(v.Distance/100, 0.25) }

// Depth returns how far a point is in front of the eye.
func (v *View) Depth(p vec.Vec3) float32 { return p.Sub(v.Eye).Dot(v.Forward) }

// Matrix takes the world to clip space, with a depth of 1 at Near and 0 at infinity.
func (v *View) Matrix() vec.Mat4 {
	x, y, w := v.Right.Scale(1/v.Spread[0]), v.Up.Scale(1/v.Spread[1]), v.Forward
	return vec.Mat4{x[0], y[0], 0, w[0], x[1], y[1], 0, w[1], x[2], y[2], 0, w[2], -x.Dot(v.Eye), -y.Dot(v.Eye), v.Near(), -w.Dot(v.Eye)}
}

// Project returns the pixel of a point, and false for one behind the eye.
func (v *View) Project(p vec.Vec3) (vec.Vec2, bool) {
	offset, scale := p.Sub(v.Eye), v.PixelsPerMetre(v.Depth(p))
	return vec.Vec2{v.Size[0]/2 + offset.Dot(v.Right)*scale, v.Size[1]/2 - offset.Dot(v.Up)*scale}, v.Depth(p) > 0
}

// PixelsPerMetre returns the scale of the picture at a depth.
func (v *View) PixelsPerMetre(depth float32) float32 {
	return v.Size[1] / (2 * v.Spread[1] * max(depth, v.Near()))
}

// Ray returns the line of sight through a pixel.
func (v *View) Ray(pixel vec.Vec2) Ray {
	x, y := (2*pixel[0]/v.Size[0]-1)*v.Spread[0], (1-2*pixel[1]/v.Size[1])*v.Spread[1]
	return Ray{v.Eye, v.Forward.Add(v.Right.Scale(x)).Add(v.Up.Scale(y)).Normalize()}
}

// Sees reports whether any of a sphere may be in the picture.
func (v *View) Sees(centre vec.Vec3, radius float32) bool {
	offset, depth := centre.Sub(v.Eye), v.Depth(centre)
	inside := func(across, spread float32) bool {
		return max(across, -across)-depth*spread <= radius*vec.Sqrt(1+spread*spread)
	}
	return depth >= -radius && inside(offset.Dot(v.Right), v.Spread[0]) && inside(offset.Dot(v.Up), v.Spread[1])
}
