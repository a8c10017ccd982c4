package level

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// Validate checks every index, range and number, so that a level from a
// stranger is safe to play and to draw. Slots are checked against Summary.Slots.
func (l *Level) Validate() error {
	for _, check := range [...]struct {
		part  string
		valid func() bool
	}{
		{"summary", l.validSummary}, {"terrain", l.validTerrain}, {"terrain mesh", l.validMesh},
		{"entities", l.validEntities}, {"components", l.validComponents},
	} {
		if !check.valid() {
			return fmt.Errorf("%w: a level has bad %s", blob.ErrMalformed, check.part)
		}
	}
	return nil
}

func all[T any](list []T, valid func(T) bool) bool {
	return !slices.ContainsFunc(list, func(element T) bool { return !valid(element) })
}

func (l *Level) validText(text blob.Text) bool { return text.Within(l.Text) }

func (l *Level) validSlot(slot Slot) bool { return slot >= None && int32(slot) < l.Slots }

func (l *Level) validEntity(entity uint32) bool { return uint64(entity) < uint64(len(l.IDs)) }

func within(first uint32, count uint64, length int) bool {
	return uint64(first)+count <= uint64(length)
}

func (l *Level) validSummary() bool {
	return utf8.Valid(l.Text) && l.Slots >= 0 && len(l.Players) <= MaxPlayers && len(l.Resources) <= MaxResources &&
		vec.Finite(l.Height, l.Water, l.MaxSlope) && vec.Finite(l.Min[:]...) && vec.Finite(l.Max[:]...) &&
		all(l.Resources, l.validText) &&
		all(l.Tables, func(t Table) bool { return l.validText(t.Name) && t.Slot != None && l.validSlot(t.Slot) }) &&
		all(l.Players, func(p Player) bool { return l.validText(p.Name) && vec.Finite(p.Start[:]...) })
}

func (l *Level) validTerrain() bool {
	if l.Width == 0 && l.Depth == 0 {
		return len(l.Grounds)+len(l.Heights)+len(l.Cells)+len(l.Grid.Open)+len(l.Chunks) == 0
	}
	return l.Grid.Validate() == nil && len(l.Grounds) <= MaxGrounds && l.Height >= 0 && l.Height <= MaxCoordinate &&
		len(l.Heights) == int((l.Width+1)*(l.Depth+1)) && len(l.Cells) == int(l.Width*l.Depth) &&
		all(l.Grounds, func(g Ground) bool { return l.validText(g.Name) && l.validSlot(g.Texture) && vec.Finite(g.Below) }) &&
		all(l.Cells, func(c Cell) bool { return c.Ground() < len(l.Grounds) && c.Resource() < len(l.Resources) })
}

// validMesh has chunks lie end to end, so that checking them takes linear time.
func (l *Level) validMesh() bool {
	indices := l.Indices
	for _, c := range l.Chunks {
		if int(c.FirstIndex) != len(l.Indices)-len(indices) || !within(0, uint64(c.Indices), len(indices)) || c.Indices%3 != 0 ||
			!within(c.FirstVertex, uint64(c.Vertices), len(l.Vertices)) || !vec.Finite(c.Min[:]...) || !vec.Finite(c.Max[:]...) ||
			c.Indices > 0 && uint32(slices.Max(indices[:c.Indices])) >= c.Vertices {
			return false
		}
		indices = indices[c.Indices:]
	}
	return len(indices) == 0 && all(l.Vertices, func(v Vertex) bool { return int(v.Ground) < len(l.Grounds) })
}

func (l *Level) validEntities() bool {
	count := len(l.IDs)
	return len(l.Names) == count && len(l.Transforms) == count && len(l.Models) == count && len(l.Owners) == count &&
		all(l.Names, l.validText) && all(l.Models, l.validSlot) &&
		all(l.Owners, func(owner uint8) bool { return int(owner) <= len(l.Players) }) &&
		all(l.Transforms, func(t vec.Transform) bool {
			return all(t.Translation[:], func(x float32) bool { return x >= -2*MaxCoordinate && x <= 2*MaxCoordinate }) &&
				vec.Finite(t.Rotation[:]...) && vec.Finite(t.Scale[:]...)
		}) &&
		all(l.Pieces, func(p Piece) bool {
			return l.validEntity(p.Entity) && p.Class >= Unit && p.Class <= Deposit && l.validText(p.Type) && p.Amount >= 0
		}) &&
		all(l.Origins, func(o Origin) bool { return l.validEntity(o.Entity) && l.validText(o.Mod) }) &&
		all(l.Obstacles, func(o Obstacle) bool { return l.validEntity(o.Entity) && o.Size >= 1 && o.Size <= MaxObstacle }) &&
		all(l.Lights, func(light Light) bool {
			return l.validEntity(light.Entity) && light.Type <= Spot && vec.Finite(light.Intensity, light.Range, light.Angle)
		})
}

// validComponents has their fields and arrays lie end to end, for the same reason.
func (l *Level) validComponents() bool {
	var words, fields uint64
	take := func(first uint32, count uint64) bool {
		follows := uint64(first) == words
		words += count
		return follows && words <= uint64(len(l.Words))
	}
	for _, c := range l.Components {
		if !l.validText(c.Name) || uint64(c.FirstField) != fields || !within(c.FirstField, uint64(c.Fields), len(l.Fields)) ||
			!take(c.Entities, uint64(c.Count)) || !all(l.Entities(c), l.validEntity) {
			return false
		}
		fields += uint64(c.Fields)
		for _, f := range l.FieldsOf(c) {
			if !l.validText(f.Name) || !take(f.Values, uint64(c.Count)*uint64(f.Type.Words())) || !l.validValues(c, f) {
				return false
			}
		}
	}
	return fields == uint64(len(l.Fields))
}

func (l *Level) validValues(c Component, f Field) bool {
	switch f.Type {
	case BoolField, IntField:
		return true
	case FloatField, Vec2Field, Vec3Field, Vec4Field:
		return vec.Finite(column[float32](l, c, f)...)
	case TextField:
		return all(column[blob.Text](l, c, f), l.validText)
	case EntityField:
		return all(column[Index](l, c, f), func(i Index) bool { return i == None || l.validEntity(uint32(i)) })
	case AssetField:
		return all(column[Slot](l, c, f), l.validSlot)
	}
	return false
}
