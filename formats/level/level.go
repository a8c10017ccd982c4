// Package level is the layout of a cooked level. docs/formats/level.md describes
// every byte of the blob, and package leveldoc reads the source.
//
// A [Level] is a view of cooked bytes. Open is enough for a blob that the game's
// own cooker made; call Validate on any other.
package level

import (
	"encoding/hex"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/vec"
)

// Layout names this version of the format.
var Layout = blob.Layout{Kind: asset.Level, Version: 1, Sections: sectionCount, Optional: 1}

const (
	sectionSummary = iota
	sectionText
	sectionTables
	sectionPlayers
	sectionGrounds
	sectionHeights
	sectionCells
	sectionCollision
	sectionRegions
	sectionFirstRegions
	sectionChunks
	sectionVertices
	sectionIndices
	sectionResources
	sectionIDs
	sectionNames
	sectionTransforms
	sectionModels
	sectionOwners
	sectionPieces
	sectionObstacles
	sectionLights
	sectionComponents
	sectionFields
	sectionWords
	sectionOrigins
	sectionCount
)

// Level is a cooked level. An entity is an index into the arrays from IDs to
// Owners. The lists after those are in order of entity.
type Level struct {
	*Summary
	Text    []byte
	Tables  []Table
	Players []Player

	// The terrain's sections are empty in a level without one.
	Grounds []Ground
	// Heights has a value for each corner of a cell, and Cells one for each
	// cell, both row by row.
	Heights []uint16
	Cells   []Cell
	// Grid is open where the terrain can be walked. What depends on tables,
	// such as a building's footprint, is not in it.
	Grid     grid.Grid
	Chunks   []Chunk
	Vertices []Vertex
	Indices  []uint16
	// Resources names the resources that cells refer to.
	Resources []blob.Text

	IDs        []EntityID
	Names      []blob.Text
	Transforms []vec.Transform
	Models     []Slot
	// Owners counts players from 1. Zero is nobody.
	Owners []uint8

	Pieces    []Piece
	Obstacles []Obstacle
	Lights    []Light

	// Components, Fields and Words hold what cook.toml declares; see Column.
	Components []Component
	Fields     []Field
	Words      []uint32

	// Origins lists the entities that mods' patches have added.
	Origins []Origin
}

// Summary holds a level's single values.
type Summary struct {
	// The terrain covers x from 0 to Width and z from 0 to Depth, in cells of a
	// metre. Both are zero in a level without one.
	Width, Depth int32
	// Height is that of the value 65535 in Heights, and Water that of the
	// water's surface, or zero for none. Both are in metres.
	Height, Water float32
	// MaxSlope is the steepest ground that can be walked, in degrees.
	MaxSlope float32
	// Min and Max bound the terrain and the entities' positions.
	Min, Max vec.Vec3
	// Slots is the number of reference slots.
	Slots int32
}

// Slot is a reference slot, which the index resolves to an asset, or None.
type Slot int32

// None stands where a slot or an index names nothing.
const None = -1

// EntityID names an entity for as long as it stays in the source.
type EntityID uint64

// MaxEntityID is the largest whole number that every JSON reader keeps exactly.
const MaxEntityID = 1<<53 - 1

// Origin says which mod added an entity.
type Origin struct {
	// ID is the one in the mod's source. The entity has another if that was taken.
	ID     EntityID
	Mod    blob.Text
	Entity uint32
	_      uint32
}

// Color is red, green, blue and alpha, in sRGB.
type Color [4]uint8

// String returns the colour as a source writes it, such as "#80c040".
func (c Color) String() string { return "#" + hex.EncodeToString(c[:3]) }

// Table is a table that the level is played by, under a name that the game knows.
type Table struct {
	Name blob.Text
	Slot Slot
}

// Player is a side.
type Player struct {
	Name  blob.Text
	Color Color
	// Start is the x and z at which the player's camera begins.
	Start vec.Vec2
}

// Class says which table a piece's type is in.
type Class uint32

// The classes.
const (
	NoClass Class = iota
	Unit
	Building
	Deposit
)

var classNames = []string{"", "unit", "building", "deposit"}

func (c Class) String() string { return nameOf(classNames, c) }

func nameOf[T ~uint32](names []string, value T) string {
	if uint64(value) < uint64(len(names)) {
		return names[value]
	}
	return ""
}

// Piece is an entity that takes part in the game.
type Piece struct {
	Entity uint32
	Class  Class
	// Type is a key in the class's table. A deposit's is its resource.
	Type blob.Text
	// Amount, unless zero, is what a deposit holds.
	Amount int32
}

// Obstacle is an entity that closes a square of cells around it.
type Obstacle struct {
	Entity uint32
	Size   int32
}

// LightType is the shape of a light.
type LightType uint32

// The types. Sun and Spot shine along their entity's -Z.
const (
	Sun LightType = iota
	Point
	Spot
)

var lightNames = []string{"sun", "point", "spot"}

func (t LightType) String() string { return nameOf(lightNames, t) }

// Lamp is what a light is, apart from where.
type Lamp struct {
	Type      LightType
	Color     Color
	Intensity float32
	// Range is in metres. Zero has no limit.
	Range float32
	// Angle is from a spot's axis to its edge, in degrees.
	Angle float32
}

// Light is an entity that shines.
type Light struct {
	Entity uint32
	Lamp
}

// Open views a blob. It checks only the header and the sections' bounds.
func Open(data []byte) (Level, error) {
	view, err := Layout.Open(data)
	if err != nil {
		return Level{}, err
	}
	l := Level{
		Summary: blob.Record[Summary](&view, sectionSummary),
		Text:    blob.Section[byte](&view, sectionText),
		Tables:  blob.Section[Table](&view, sectionTables),
		Players: blob.Section[Player](&view, sectionPlayers),
		Grounds: blob.Section[Ground](&view, sectionGrounds),
		Heights: blob.Section[uint16](&view, sectionHeights),
		Cells:   blob.Section[Cell](&view, sectionCells),
		Grid: grid.Grid{
			Open:    blob.Section[uint64](&view, sectionCollision),
			Regions: blob.Section[uint64](&view, sectionRegions),
			First:   blob.Section[uint32](&view, sectionFirstRegions),
		},
		Chunks:     blob.Section[Chunk](&view, sectionChunks),
		Vertices:   blob.Section[Vertex](&view, sectionVertices),
		Indices:    blob.Section[uint16](&view, sectionIndices),
		Resources:  blob.Section[blob.Text](&view, sectionResources),
		IDs:        blob.Section[EntityID](&view, sectionIDs),
		Names:      blob.Section[blob.Text](&view, sectionNames),
		Transforms: blob.Section[vec.Transform](&view, sectionTransforms),
		Models:     blob.Section[Slot](&view, sectionModels),
		Owners:     blob.Section[uint8](&view, sectionOwners),
		Pieces:     blob.Section[Piece](&view, sectionPieces),
		Obstacles:  blob.Section[Obstacle](&view, sectionObstacles),
		Lights:     blob.Section[Light](&view, sectionLights),
		Components: blob.Section[Component](&view, sectionComponents),
		Fields:     blob.Section[Field](&view, sectionFields),
		Words:      blob.Section[uint32](&view, sectionWords),
		Origins:    blob.Section[Origin](&view, sectionOrigins),
	}
	if err := view.Err(); err != nil {
		return Level{}, err
	}
	l.Grid.Width, l.Grid.Depth = l.Width, l.Depth
	return l, nil
}

// Encode returns the blob.
func (l *Level) Encode() []byte {
	return Layout.Encode(
		blob.Bytes([]Summary{*l.Summary}), l.Text, blob.Bytes(l.Tables), blob.Bytes(l.Players), blob.Bytes(l.Grounds),
		blob.Bytes(l.Heights), blob.Bytes(l.Cells), blob.Bytes(l.Grid.Open), blob.Bytes(l.Grid.Regions), blob.Bytes(l.Grid.First),
		blob.Bytes(l.Chunks), blob.Bytes(l.Vertices), blob.Bytes(l.Indices), blob.Bytes(l.Resources),
		blob.Bytes(l.IDs), blob.Bytes(l.Names), blob.Bytes(l.Transforms), blob.Bytes(l.Models), l.Owners,
		blob.Bytes(l.Pieces), blob.Bytes(l.Obstacles), blob.Bytes(l.Lights),
		blob.Bytes(l.Components), blob.Bytes(l.Fields), blob.Bytes(l.Words), blob.Bytes(l.Origins),
	)
}

// String returns a piece of the text section, as a view of the blob.
func (l *Level) String(text blob.Text) string { return text.In(l.Text) }

// Table returns the slot of the table that the level names so, or None.
func (l *Level) Table(name string) Slot {
	for _, table := range l.Tables {
		if l.String(table.Name) == name {
			return table.Slot
		}
	}
	return None
}
