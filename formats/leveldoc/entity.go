package leveldoc

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/tomldoc"
)

// Ref names an asset in a source.
type Ref struct {
	// Name is a uuid, or a path relative to assets/. Empty names nothing.
	Name string
	Line int
}

// Entity is one [[entity]] of a source. A field's zero value is an absent key.
type Entity struct {
	ID level.EntityID
	// Line is that of its header when it was parsed.
	Line int
	Name string

	Position vec.Vec3
	// OnGround says that the position was given as x and z, and stands on the terrain.
	OnGround bool
	// Euler is in degrees about x, y and z, applied as z, x and then y.
	// Rotation takes its place unless that is zero.
	Euler    vec.Vec3
	Rotation vec.Quat
	Scale    vec.Vec3

	Model Ref
	// Class and Type come from the key unit, building or deposit.
	Class  level.Class
	Type   string
	Amount int32
	// Owner counts players from 1.
	Owner uint8
	// Obstacle is the side of the square of cells that it closes.
	Obstacle int32
	Light    *level.Lamp
	Custom   []Custom
}

// Custom is a declared component of an entity.
type Custom struct {
	Name string
	// Values holds the fields that the source sets.
	Values []Value
}

// Value is one field of a declared component.
type Value struct {
	FieldSpec
	// Int holds a BoolField as 0 or 1, an IntField, and an EntityField's id.
	Int int64
	// Floats holds a FloatField or a vector.
	Floats vec.Vec4
	// Text holds a TextField, and an AssetField's path or uuid.
	Text string
	Line int
}

// Transform returns where the entity is, on the given terrain.
func (e *Entity) Transform(terrain *level.Heightfield) vec.Transform {
	t := vec.Transform{Translation: e.Position, Rotation: e.Rotation, Scale: e.Scale}
	if e.OnGround {
		t.Translation[1] = terrain.At(e.Position[0], e.Position[2])
	}
	if t.Scale == (vec.Vec3{}) {
		t.Scale = vec.Vec3{1, 1, 1}
	}
	// One that is already of unit length keeps its bits, so an export cooks to the same blob.
	if square := t.Rotation.Dot(t.Rotation); square == 0 {
		t.Rotation = turn(1, e.Euler[1]).Mul(turn(0, e.Euler[0])).Mul(turn(2, e.Euler[2]))
	} else if square < 1-1e-5 || square > 1+1e-5 {
		t.Rotation = t.Rotation.Normalize()
	}
	return t
}

func turn(axis int, degrees float32) vec.Quat {
	q := vec.Quat{3: 1}
	if degrees != 0 {
		q[axis], q[3] = vec.SinCos(float32(degrees * (math.Pi / 360)))
	}
	return q
}

var entityKeys = []string{"id", "name", "unit", "building", "deposit", "amount", "owner", "model", "position", "rotation", "scale", "obstacle", "light"}

func (d *decoder) entity(n *tomldoc.Node, schema Schema) *Entity {
	e := &Entity{Line: n.Line}
	n.Key = "this entity"
	for key, value := range d.table(n, "id") {
		switch key {
		case "id":
			e.ID = level.EntityID(d.integer(value, 1, level.MaxEntityID))
		case "name":
			e.Name = d.text(value)
		case "unit":
			d.piece(value, level.Unit, e)
		case "building":
			d.piece(value, level.Building, e)
		case "deposit":
			d.piece(value, level.Deposit, e)
		case "amount":
			e.Amount = int32(d.integer(value, 1, math.MaxInt32))
		case "owner":
			e.Owner = uint8(d.integer(value, 1, level.MaxPlayers))
		case "model":
			e.Model = d.ref(value)
		case "position":
			d.position(value, e)
		case "rotation":
			d.rotation(value, e)
		case "scale":
			e.Scale = d.scale(value)
		case "obstacle":
			e.Obstacle = int32(d.integer(value, 1, level.MaxObstacle))
		case "light":
			e.Light = d.lamp(value)
		default:
			e.Custom = append(e.Custom, d.custom(value, schema))
		}
	}
	switch {
	case e.Amount != 0 && e.Class != level.Deposit:
		d.fail(n.Find("amount"), "only a deposit has an amount")
	case e.Owner != 0 && e.Class == level.Deposit:
		d.fail(n.Find("owner"), "a deposit has no owner")
	}
	return e
}

func (d *decoder) piece(n *tomldoc.Node, class level.Class, e *Entity) {
	if e.Class != level.NoClass {
		d.fail(n, "an entity cannot be both a %s and a %s", e.Class, class)
	}
	e.Class, e.Type = class, d.name(n)
}

func (d *decoder) position(n *tomldoc.Node, e *Entity) {
	values, count := d.numbers(n, "[x, y, z], or [x, z] to stand on the ground", 2, 3, level.MaxCoordinate)
	e.Position, e.OnGround = vec.Vec3(values[:3]), count == 2
	if e.OnGround {
		e.Position = vec.Vec3{values[0], 0, values[1]}
	}
}

func (d *decoder) rotation(n *tomldoc.Node, e *Entity) {
	const tenTurns = 3600
	values, count := d.numbers(n, "[x, y, z] in degrees, or a quaternion [x, y, z, w]", 3, 4, tenTurns)
	if count == 3 {
		e.Euler = vec.Vec3(values[:3])
	} else if e.Rotation = vec.Quat(values); e.Rotation.Dot(e.Rotation) < 1e-12 {
		d.fail(n, "a quaternion cannot be zero; [0, 0, 0, 1] is no rotation")
	}
}

func (d *decoder) scale(n *tomldoc.Node) vec.Vec3 {
	var values vec.Vec4
	if n.Type == tomldoc.Array {
		values, _ = d.numbers(n, "a number or [x, y, z]", 3, 3, level.MaxCoordinate)
	} else {
		factor := d.number(n, -level.MaxCoordinate, level.MaxCoordinate)
		values = vec.Vec4{factor, factor, factor}
	}
	if slices.Contains(values[:3], 0) {
		d.fail(n, "a scale cannot be zero")
	}
	return vec.Vec3(values[:3])
}

func (d *decoder) lamp(n *tomldoc.Node) *level.Lamp {
	lamp := &level.Lamp{Color: level.Color{255, 255, 255, 255}, Intensity: 1, Angle: 45}
	for key, value := range d.table(n, "type") {
		switch key {
		case "type":
			lamp.Type = choose(d, value, []level.LightType{level.Sun, level.Point, level.Spot}, level.LightType.String)
		case "color":
			lamp.Color = d.color(value)
		case "intensity":
			lamp.Intensity = d.number(value, 0, 1e9)
		case "range":
			lamp.Range = d.number(value, 0, level.MaxCoordinate)
		case "angle":
			lamp.Angle = d.number(value, 0, 90)
		default:
			d.unknown(value, "a light", "type", "color", "intensity", "range", "angle")
		}
	}
	if lamp.Type != level.Spot {
		lamp.Angle = 0
	}
	return lamp
}

func (d *decoder) custom(n *tomldoc.Node, schema Schema) Custom {
	custom, spec := Custom{Name: n.Key}, schema.Find(n.Key)
	if spec == nil && (n.Key == removeKey || n.Key == unsetKey) {
		d.fail(n, "%q is for a mod's level that has only its changes, with patch = true at its top", n.Key)
		return custom
	}
	if spec == nil {
		known := slices.Clone(entityKeys)
		for _, declared := range schema {
			known = append(known, declared.Name)
		}
		d.unknown(n, "an entity (components of your own are declared in cook.toml)", known...)
		return custom
	}
	for key, value := range d.table(n) {
		if at := slices.IndexFunc(spec.Fields, func(f FieldSpec) bool { return f.Name == key }); at >= 0 {
			custom.Values = append(custom.Values, d.value(value, spec.Fields[at]))
			continue
		}
		var known []string
		for _, field := range spec.Fields {
			known = append(known, field.Name)
		}
		d.unknown(value, spec.Name, known...)
	}
	return custom
}

func (d *decoder) value(n *tomldoc.Node, field FieldSpec) Value {
	v := Value{FieldSpec: field, Line: n.Line}
	switch size := field.Type.Words(); field.Type {
	case level.BoolField:
		if d.flag(n) {
			v.Int = 1
		}
	case level.IntField:
		v.Int = d.integer(n, math.MinInt32, math.MaxInt32)
	case level.EntityField:
		v.Int = d.integer(n, 1, level.MaxEntityID)
	case level.FloatField:
		v.Floats[0] = d.number(n, -math.MaxFloat32, math.MaxFloat32)
	case level.TextField:
		v.Text = d.text(n)
	case level.AssetField:
		v.Text = d.ref(n).Name
	default:
		v.Floats, _ = d.numbers(n, [...]string{2: "[x, y]", "[x, y, z]", "[x, y, z, w]"}[size], size, size, math.MaxFloat32)
	}
	return v
}
