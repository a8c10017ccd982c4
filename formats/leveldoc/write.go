package leveldoc

import (
	"strconv"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/tomldoc"
)

// assignment is a key, and its value as TOML.
type assignment struct{ key, value string }

func (a assignment) String() string { return tomldoc.Key(a.key) + " = " + a.value }

type assignments []assignment

func (list *assignments) add(key, value string) { *list = append(*list, assignment{key, value}) }

func (list *assignments) addIf(present bool, key, value string) {
	if present {
		list.add(key, value)
	}
}

// lines returns the assignments one to a line, with no end after the last.
func (list assignments) lines() string {
	text := make([]byte, 0, 256)
	for i, a := range list {
		if i > 0 {
			text = append(text, '\n')
		}
		text = append(append(append(text, tomldoc.Key(a.key)...), " = "...), a.value...)
	}
	return string(text)
}

func (list assignments) inline() string { return tomldoc.Inline(list, assignment.String) }

// assignments returns the entity as a source writes it.
func (e *Entity) assignments() assignments {
	list := make(assignments, 0, 8)
	list.add("id", whole(e.ID))
	list.addIf(e.Name != "", "name", tomldoc.Quote(e.Name))
	list.addIf(e.Class != level.NoClass, e.Class.String(), tomldoc.Quote(e.Type))
	list.addIf(e.Amount != 0, "amount", whole(e.Amount))
	list.addIf(e.Owner != 0, "owner", whole(e.Owner))
	list.addIf(e.Model.Name != "", "model", tomldoc.Quote(e.Model.Name))
	if e.OnGround {
		list.add("position", numbers(e.Position[0], e.Position[2]))
	} else {
		list.addIf(e.Position != vec.Vec3{}, "position", numbers(e.Position[:]...))
	}
	if e.Rotation != (vec.Quat{}) {
		list.add("rotation", numbers(e.Rotation[:]...))
	} else {
		list.addIf(e.Euler != vec.Vec3{}, "rotation", numbers(e.Euler[:]...))
	}
	if factor := e.Scale[0]; e.Scale == (vec.Vec3{factor, factor, factor}) {
		list.addIf(factor != 0, "scale", number(factor))
	} else {
		list.add("scale", numbers(e.Scale[:]...))
	}
	list.addIf(e.Obstacle != 0, "obstacle", whole(e.Obstacle))
	if e.Light != nil {
		list.add("light", lampAssignments(e.Light).inline())
	}
	for _, custom := range e.Custom {
		var fields assignments
		for _, value := range custom.Values {
			fields.add(value.Name, value.toml())
		}
		list.add(custom.Name, fields.inline())
	}
	return list
}

func lampAssignments(l *level.Lamp) assignments {
	list := assignments{{"type", tomldoc.Quote(l.Type.String())}, {"color", tomldoc.Quote(l.Color.String())}, {"intensity", number(l.Intensity)}}
	list.addIf(l.Range != 0, "range", number(l.Range))
	list.addIf(l.Type == level.Spot, "angle", number(l.Angle))
	return list
}

func (v *Value) toml() string {
	switch v.Type {
	case level.BoolField:
		return strconv.FormatBool(v.Int != 0)
	case level.IntField, level.EntityField:
		return whole(v.Int)
	case level.FloatField:
		return number(v.Floats[0])
	case level.TextField, level.AssetField:
		return tomldoc.Quote(v.Text)
	}
	return numbers(v.Floats[:v.Type.Words()]...)
}

func whole[T ~uint8 | ~uint16 | ~int32 | ~int64 | ~uint64](n T) string {
	return strconv.FormatInt(int64(n), 10)
}

// number writes the fewest digits that read back as the same value.
func number(x float32) string { return strconv.FormatFloat(float64(x), 'g', -1, 32) }

func numbers(values ...float32) string {
	text := append(make([]byte, 0, 64), '[')
	for i, x := range values {
		if i > 0 {
			text = append(text, ", "...)
		}
		text = strconv.AppendFloat(text, float64(x), 'g', -1, 32)
	}
	return string(append(text, ']'))
}
