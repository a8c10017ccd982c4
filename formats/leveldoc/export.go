package leveldoc

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/tomldoc"
)

// Source returns a .level.toml that cooks to the same level. The level must be
// valid, and name must return the path or uuid of each slot. Comments are not
// kept, and the terrain comes back as its heights.
func Source(l *level.Level, name func(level.Slot) string) []byte {
	var out bytes.Buffer
	section := func(header string, list assignments) { fmt.Fprintf(&out, "\n%s\n%s\n", header, list.lines()) }
	writeDeclarations(l, &out)
	fmt.Fprintf(&out, "version = %d\n", sourceVersion)
	if len(l.Tables) > 0 {
		var list assignments
		for _, table := range l.Tables {
			list.add(l.String(table.Name), tomldoc.Quote(name(table.Slot)))
		}
		section("[tables]", list)
	}
	if l.Width > 0 {
		section("[terrain]", terrainAssignments(l))
	}
	for _, ground := range l.Grounds {
		list := assignments{{"name", tomldoc.Quote(l.String(ground.Name))}, {"color", tomldoc.Quote(ground.Color.String())}}
		list.addIf(ground.Below != level.Topless, "below", number(ground.Below))
		list.addIf(ground.Walkable == 0, "walk", strconv.FormatBool(false))
		if ground.Texture != level.None {
			list.add("texture", tomldoc.Quote(name(ground.Texture)))
		}
		section("[[terrain.ground]]", list)
	}
	for _, p := range l.Players {
		section("[[player]]", assignments{{"name", tomldoc.Quote(l.String(p.Name))}, {"color", tomldoc.Quote(p.Color.String())}, {"start", numbers(p.Start[:]...)}})
	}
	for _, e := range sourceEntities(l, name) {
		section("[[entity]]", e.assignments())
	}
	return out.Bytes()
}

func writeDeclarations(l *level.Level, out *bytes.Buffer) {
	if len(l.Components) == 0 {
		return
	}
	out.WriteString("# This level needs these components in cook.toml:\n#   [components]\n")
	for _, c := range l.Components {
		var fields assignments
		for _, field := range l.FieldsOf(c) {
			fields.add(l.String(field.Name), tomldoc.Quote(fieldSpec(l, field).TypeName()))
		}
		fmt.Fprintf(out, "#   %s\n", assignment{l.String(c.Name), fields.inline()})
	}
}

func fieldSpec(l *level.Level, f level.Field) FieldSpec {
	return FieldSpec{l.String(f.Name), f.Type, f.Kind}
}

func terrainAssignments(l *level.Level) assignments {
	list := assignments{{"size", tomldoc.List([]int32{l.Width, l.Depth}, whole)}, {"height", number(l.Height)}, {"max_slope", number(l.MaxSlope)}}
	list.addIf(l.Water != 0, "water", number(l.Water))
	rows := []byte("[\n")
	for row := range slices.Chunk(l.Heights, int(l.Width+1)) {
		rows = fmt.Appendf(rows, "  %s,\n", tomldoc.List(row, whole))
	}
	list.add("heights", string(rows)+"]")
	return list
}

func sourceEntities(l *level.Level, name func(level.Slot) string) []Entity {
	entities, terrain := make([]Entity, len(l.IDs)), l.Heightfield()
	for i, t := range l.Transforms {
		e := &entities[i]
		*e = Entity{ID: l.IDs[i], Name: l.String(l.Names[i]), Owner: l.Owners[i], Position: t.Translation}
		e.OnGround = l.Width > 0 && t.Translation[1] == terrain.At(t.Translation[0], t.Translation[2])
		if t.Rotation != vec.Identity().Rotation {
			e.Rotation = t.Rotation
		}
		if t.Scale != vec.Identity().Scale {
			e.Scale = t.Scale
		}
		if l.Models[i] != level.None {
			e.Model.Name = name(l.Models[i])
		}
	}
	for _, piece := range l.Pieces {
		e := &entities[piece.Entity]
		e.Class, e.Type, e.Amount = piece.Class, l.String(piece.Type), piece.Amount
	}
	for _, obstacle := range l.Obstacles {
		entities[obstacle.Entity].Obstacle = obstacle.Size
	}
	for _, light := range l.Lights {
		entities[light.Entity].Light = &light.Lamp
	}
	for _, c := range l.Components {
		for row, entity := range l.Entities(c) {
			custom := Custom{Name: l.String(c.Name)}
			for _, field := range l.FieldsOf(c) {
				if value, set := sourceValue(l, field, row, name); set {
					custom.Values = append(custom.Values, value)
				}
			}
			entities[entity].Custom = append(entities[entity].Custom, custom)
		}
	}
	return entities
}

func sourceValue(l *level.Level, field level.Field, row int, name func(level.Slot) string) (Value, bool) {
	size := field.Type.Words()
	words := l.Words[int(field.Values)+row*size:][:size]
	value := Value{FieldSpec: fieldSpec(l, field)}
	word := int32(words[0])
	if word == level.None && (field.Type == level.EntityField || field.Type == level.AssetField) {
		return value, false
	}
	switch field.Type {
	case level.BoolField, level.IntField:
		value.Int = int64(word)
	case level.EntityField:
		value.Int = int64(l.IDs[word])
	case level.AssetField:
		value.Text = name(level.Slot(word))
	case level.TextField:
		value.Text = l.String(blob.Cast[blob.Text](blob.Bytes(words))[0])
	default:
		copy(value.Floats[:], blob.Cast[float32](blob.Bytes(words)))
	}
	return value, true
}
