// Package levelpatch is a mod's changes to a level. [Diff] finds them when the mod
// is cooked, and [Merge] applies those of every mod when the level is loaded.
// docs/formats/level.md describes the blob.
//
// Both see a level as subjects, such as an entity or a player, each with a set
// of properties. What is baked from those is in no patch, and is baked again.
package levelpatch

import (
	"fmt"
	"math"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

// Linked is a valid level, and what its reference slots point to.
type Linked struct {
	*level.Level
	Refs []asset.Ref
}

// sort says what a subject is.
type sort uint32

const (
	nothing sort = iota // what an empty field of type entity names
	terrainSort
	tablesSort
	playerSort
	groundSort
	entitySort
	// ownSort is an entity that the patch itself adds. Merge makes it the entity
	// of that patch's mod, so no two mods can add the same one.
	ownSort
)

// subject is a part of a level that has properties.
type subject struct {
	sort sort
	// name is that of a ground, or of the mod that added an entity.
	name string
	// id is an entity's in the source that made it, or a player's number.
	id level.EntityID
}

var (
	theTerrain = subject{sort: terrainSort}
	theTables  = subject{sort: tablesSort}
)

func (s subject) String() string {
	switch {
	case s.sort == terrainSort:
		return "terrain"
	case s.sort == tablesSort:
		return "tables"
	case s.sort == playerSort:
		return fmt.Sprintf("player %d", s.id)
	case s.sort == groundSort:
		return "ground " + s.name
	case s.name != "":
		return fmt.Sprintf("entity %s:%d", s.name, s.id)
	}
	return fmt.Sprintf("entity %d", s.id)
}

// key names a property. A component with fields has one property for each, and
// one with no field that says that the component is there.
type key struct {
	component, field string
	// declared marks a name that a project chose: a component's or a table's.
	declared bool
}

func (k key) String() string {
	if k.field == "" {
		return k.component
	}
	return k.component + "." + k.field
}

// whole returns the key of the component that k is a field of.
func (k key) whole() key { return key{component: k.component, declared: k.declared} }

// The properties that are built in.
var (
	nameKey     = key{component: "name"}
	positionKey = key{component: "position"} // x and z for one that stands on the ground
	rotationKey = key{component: "rotation"}
	scaleKey    = key{component: "scale"}
	modelKey    = key{component: "model"}
	typeKey     = key{component: "type"} // the class, a space, and the key in its table
	amountKey   = key{component: "amount"}
	ownerKey    = key{component: "owner"}
	obstacleKey = key{component: "obstacle"}

	lightKey      = key{component: "light"}
	lightTypeKey  = key{component: "light", field: "type"}
	lightColorKey = key{component: "light", field: "color"}
	intensityKey  = key{component: "light", field: "intensity"}
	rangeKey      = key{component: "light", field: "range"}
	angleKey      = key{component: "light", field: "angle"}

	colorKey    = key{component: "color"}
	startKey    = key{component: "start"}
	belowKey    = key{component: "below"}
	textureKey  = key{component: "texture"}
	walkKey     = key{component: "walk"}
	heightKey   = key{component: "height"}
	waterKey    = key{component: "water"}
	maxSlopeKey = key{component: "max_slope"}
)

// shape is the type of a value.
type shape struct {
	of level.FieldType
	// kind is what a declared asset field must refer to, or zero for any.
	kind asset.Kind
}

// value is that of one property. Only the fields for its type are set.
type value struct {
	shape
	whole  int32
	floats vec.Vec4
	text   string
	entity subject
	// ref is zero for no asset. slot is where its level or its patch has it.
	ref  asset.Ref
	slot level.Slot
}

// equal compares references by the asset that they name.
func (v value) equal(other value) bool {
	v.slot, v.ref.Variant = other.slot, other.ref.Variant
	return v == other
}

// properties are those of one subject. An absent one has its default.
type properties map[key]value

// present is the value of a component itself.
var present = flag(true)

func flag(set bool) value {
	if set {
		return value{shape: shape{of: level.BoolField}, whole: 1}
	}
	return value{shape: shape{of: level.BoolField}}
}

func whole(n int32) value { return value{shape: shape{of: level.IntField}, whole: n} }

func text(s string) value { return value{shape: shape{of: level.TextField}, text: s} }

// floats returns a number, or a vector of up to four.
func floats(numbers ...float32) value {
	v := value{shape: shape{of: level.FloatField + level.FieldType(len(numbers)-1)}}
	copy(v.floats[:], numbers)
	return v
}

func color(c level.Color) value {
	return whole(int32(c[0]) | int32(c[1])<<8 | int32(c[2])<<16 | int32(c[3])<<24)
}

func (v value) color() level.Color {
	return level.Color{uint8(v.whole), uint8(v.whole >> 8), uint8(v.whole >> 16), uint8(v.whole >> 24)}
}

// decode reads a value that is held in its words alone. It leaves others empty.
func decode(s shape, words []uint32) value {
	v := value{shape: s}
	switch s.of {
	case level.BoolField, level.IntField:
		v.whole = int32(words[0])
	case level.FloatField, level.Vec2Field, level.Vec3Field, level.Vec4Field:
		for i := range s.of.Words() {
			v.floats[i] = math.Float32frombits(words[i])
		}
	}
	return v
}

// words is the reverse of decode.
func (v value) words() (words [4]uint32) {
	for i, x := range v.floats {
		words[i] = math.Float32bits(x)
	}
	words[0] |= uint32(v.whole)
	return words
}
