package level

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/levelbake"
)

// baker turns a document into a level.
type baker struct {
	level.Level
	doc      *leveldoc.Document
	entities []*leveldoc.Entity
	problems problem.List

	texts levelbake.Texts
	refs  []importer.Ref
	slots map[importer.Ref]level.Slot
	// indices is made when a field first refers to an entity.
	indices map[level.EntityID]level.Index
}

// newBaker lays out all that does not depend on the terrain's heights, which
// includes every reference.
func newBaker(doc *leveldoc.Document) *baker {
	b := &baker{doc: doc, entities: slices.Collect(doc.Entities()), slots: map[importer.Ref]level.Slot{}}
	b.Summary = &level.Summary{}
	for _, table := range slices.SortedFunc(slices.Values(doc.Tables), func(a, b leveldoc.TableSpec) int { return cmp.Compare(a.Name, b.Name) }) {
		b.Tables = append(b.Tables, level.Table{Name: b.texts.Place(table.Name), Slot: b.slot(table.Ref, asset.Table, asset.Variant{})})
	}
	for _, player := range doc.Players {
		b.Players = append(b.Players, level.Player{Name: b.texts.Place(player.Name), Color: player.Color, Start: player.Start})
	}
	if doc.Terrain != nil {
		b.addGrounds(doc.Terrain.Grounds)
	}
	for i, e := range b.entities {
		b.addEntity(uint32(i), e)
	}
	for _, component := range doc.Schema() {
		b.addComponent(component)
	}
	return b
}

// slot returns the one slot of all references that are spelt alike. The link
// step reports a bad one at the line of the first.
func (b *baker) slot(named leveldoc.Ref, kind asset.Kind, use asset.Variant) level.Slot {
	if named.Name == "" {
		return level.None
	}
	key := importer.Ref{Path: named.Name, Kind: kind, Use: use}
	slot, known := b.slots[key]
	if known {
		return slot
	}
	ref := importer.Ref{Path: rooted(named.Name), Kind: kind, Use: use, Line: named.Line}
	if id, err := asset.ParseID(named.Name); err == nil && !id.IsZero() {
		ref.Path, ref.ID = "", id
	}
	slot = level.Slot(len(b.refs))
	b.refs, b.slots[key] = append(b.refs, ref), slot
	return slot
}

func (b *baker) fail(line int, format string, args ...any) {
	b.problems = append(b.problems, problem.Problem{Line: line, Message: fmt.Sprintf(format, args...)})
}

func (b *baker) addGrounds(specs []leveldoc.GroundSpec) {
	tiled := asset.Variant{Role: asset.RoleColor, Wrap: asset.RepeatU | asset.RepeatV, Flags: asset.NoCoverage}
	for _, spec := range specs {
		ground := level.Ground{Name: b.texts.Place(spec.Name), Below: spec.Below, Color: spec.Color, Texture: b.slot(spec.Texture, asset.Texture, tiled)}
		if spec.Walkable {
			ground.Walkable = 1
		}
		b.Grounds = append(b.Grounds, ground)
	}
}

func (b *baker) addEntity(index uint32, e *leveldoc.Entity) {
	b.IDs, b.Names, b.Owners = append(b.IDs, e.ID), append(b.Names, b.texts.Place(e.Name)), append(b.Owners, e.Owner)
	b.Models = append(b.Models, b.slot(e.Model, asset.Model, asset.Variant{}))
	if e.Class != level.NoClass {
		b.Pieces = append(b.Pieces, level.Piece{Entity: index, Class: e.Class, Type: b.texts.Place(e.Type), Amount: e.Amount})
	}
	if e.Class == level.Deposit && len(b.Resources) <= level.MaxResources && !slices.Contains(b.Resources, b.texts.Place(e.Type)) {
		b.Resources = append(b.Resources, b.texts.Place(e.Type))
		if len(b.Resources) > level.MaxResources {
			b.fail(e.Line, "a level has deposits of at most %d resources", level.MaxResources)
		}
	}
	if e.Obstacle != 0 {
		b.Obstacles = append(b.Obstacles, level.Obstacle{Entity: index, Size: e.Obstacle})
	}
	if e.Light != nil {
		b.Lights = append(b.Lights, level.Light{Entity: index, Lamp: *e.Light})
	}
}

func (b *baker) addComponent(spec leveldoc.ComponentSpec) {
	component := level.Component{Entities: uint32(len(b.Words)), FirstField: uint32(len(b.Fields)), Fields: uint32(len(spec.Fields))}
	var rows [][]leveldoc.Value
	for index, e := range b.entities {
		if at := slices.IndexFunc(e.Custom, func(c leveldoc.Custom) bool { return c.Name == spec.Name }); at >= 0 {
			b.Words, rows = append(b.Words, uint32(index)), append(rows, e.Custom[at].Values)
		}
	}
	if rows == nil {
		return
	}
	component.Name, component.Count = b.texts.Place(spec.Name), uint32(len(rows))
	b.Components = append(b.Components, component)
	for _, field := range spec.Fields {
		b.Fields = append(b.Fields, level.Field{Name: b.texts.Place(field.Name), Type: field.Type, Kind: field.Kind, Values: uint32(len(b.Words))})
		for _, row := range rows {
			value := leveldoc.Value{FieldSpec: field}
			if at := slices.IndexFunc(row, func(v leveldoc.Value) bool { return v.Name == field.Name }); at >= 0 {
				value = row[at]
			}
			b.addValue(value)
		}
	}
}

func (b *baker) addValue(v leveldoc.Value) {
	switch v.Type {
	case level.BoolField, level.IntField:
		b.Words = append(b.Words, uint32(v.Int))
	case level.EntityField:
		b.Words = append(b.Words, uint32(b.index(v)))
	case level.AssetField:
		b.Words = append(b.Words, uint32(b.slot(leveldoc.Ref{Name: v.Text, Line: v.Line}, v.Kind, asset.Variant{})))
	case level.TextField:
		text := b.texts.Place(v.Text)
		b.Words = append(b.Words, text.Offset, text.Size)
	default:
		for _, x := range v.Floats[:v.Type.Words()] {
			b.Words = append(b.Words, math.Float32bits(x))
		}
	}
}

func (b *baker) index(v leveldoc.Value) level.Index {
	if v.Int == 0 {
		return level.None
	}
	if b.indices == nil {
		b.indices = make(map[level.EntityID]level.Index, len(b.IDs))
		for index, id := range b.IDs {
			b.indices[id] = level.Index(index)
		}
	}
	index, found := b.indices[level.EntityID(v.Int)]
	if !found {
		b.fail(v.Line, "%q names entity %d, and no entity has that id", v.Name, v.Int)
	}
	return index
}

// finish places the entities on the terrain, and bakes both.
func (b *baker) finish(terrain *level.Heightfield) {
	b.Transforms = make([]vec.Transform, len(b.entities))
	for i, e := range b.entities {
		b.Transforms[i] = e.Transform(terrain)
	}
	if b.doc.Terrain != nil {
		b.Width, b.Depth = terrain.Width, terrain.Depth
		b.Height, b.Heights = terrain.Height, terrain.Values
		b.Water, b.MaxSlope = b.doc.Terrain.Water, b.doc.Terrain.MaxSlope
		levelbake.Terrain(&b.Level)
	}
	levelbake.Entities(&b.Level)
	b.Text, b.Slots = b.texts.Section, int32(len(b.refs))
}
