package world

import (
	"errors"
	"math"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
)

// Orientation is one of the ways to give a rotation, or none.
type Orientation struct {
	Euler      *param.Triple `json:"euler,omitempty" jsonschema:"degrees about x, y and z, applied as z, x and then y"`
	Aim        *param.Triple `json:"aim,omitempty" jsonschema:"the direction to face or to shine in"`
	LookAt     *param.Place  `json:"look_at,omitempty" jsonschema:"a place to face; toward [x, z] a model stays upright"`
	Quaternion *param.Quad   `json:"quaternion,omitempty" jsonschema:"[x, y, z, w]"`
}

// Count returns how many ways were given.
func (o Orientation) Count() int {
	return param.Given(o.Euler != nil, o.Aim != nil, o.LookAt != nil, o.Quaternion != nil)
}

// ErrTwoRotations is the error for more than one.
var ErrTwoRotations = errors.New("give only one of rotation, euler, aim, look_at and quaternion")

// Orient turns an entity that is already in its place.
func (w *World) Orient(entity *leveldoc.Entity, o Orientation) error {
	switch {
	case o.Count() > 1:
		return ErrTwoRotations
	case o.Euler != nil:
		entity.Euler, entity.Rotation = vec.Vec3(*o.Euler), vec.Quat{}
	case o.Quaternion != nil && *o.Quaternion == param.Quad{}:
		return errors.New("a quaternion cannot be zero; [0, 0, 0, 1] is no rotation")
	case o.Quaternion != nil:
		entity.Euler, entity.Rotation = vec.Vec3{}, vec.Quat(*o.Quaternion)
	case o.Aim != nil:
		return aim(entity, vec.Vec3(*o.Aim))
	case o.LookAt != nil:
		toward := w.Point(*o.LookAt).Sub(entity.Transform(&w.Terrain).Translation)
		if o.LookAt.OnGround && frontOf(entity)[2] > 0 {
			toward[1] = 0
		}
		return aim(entity, toward)
	}
	return nil
}

// aim writes a direction as angles, which a person can read in the file.
func aim(entity *leveldoc.Entity, direction vec.Vec3) error {
	if direction == (vec.Vec3{}) {
		return errors.New("there is no direction to aim in: the vector is zero, or the place is the entity's own")
	}
	ahead := direction.Scale(frontOf(entity)[2])
	x, y, z := float64(ahead[0])+0, float64(ahead[1]), float64(ahead[2])+0
	entity.Euler, entity.Rotation = space.RoundedVector(vec.Vec3{float32(math.Atan2(-y, math.Hypot(x, z)) / degree), float32(math.Atan2(x, z) / degree)}), vec.Quat{}
	return nil
}

// Move shifts an entity. By [x, z] it keeps its height above the ground.
func (w *World) Move(entity *leveldoc.Entity, by param.Place) {
	from := entity.Transform(&w.Terrain).Translation
	to := from.Add(by.Vec3)
	if by.OnGround {
		to[1] += w.Terrain.At(to[0], to[2]) - w.Terrain.At(from[0], from[2])
	}
	entity.OnGround = entity.OnGround && by.Vec3[1] == 0
	entity.Position = to
}

// Turn adds degrees about the vertical.
func Turn(entity *leveldoc.Entity, degrees float32) {
	switch {
	case degrees == 0:
	case entity.Rotation == (vec.Quat{}):
		entity.Euler[1] = space.Rounded(float32(math.Remainder(float64(entity.Euler[1])+float64(degrees), 360)))
	default:
		entity.Rotation = vec.Exp(vec.Vec3{0, float32(math.Remainder(float64(degrees), 360) * degree), 0}).Mul(entity.Rotation)
	}
}
