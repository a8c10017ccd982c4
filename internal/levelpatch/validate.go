package levelpatch

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

// The limits of a patch, which bound the time and the memory of a merge.
const (
	maxSubjects = 1 << 18
	maxChanges  = 1 << 21
	maxKeys     = 4096
	maxName     = 4096 // bytes in the name of a mod, a ground, a component or a field
)

// Validate checks every index, type and range, so that a patch from a stranger
// is safe to merge.
func (p *Patch) Validate() error {
	if err := p.checkSize(); err != nil {
		return fmt.Errorf("%w: a level's patch is too large: %w", blob.ErrMalformed, err)
	}
	for _, check := range [...]struct {
		part  string
		valid func() bool
	}{{"heights", p.validHeights}, {"names", p.validNames}, {"changes", p.validChanges}} {
		if !check.valid() {
			return fmt.Errorf("%w: a level's patch has bad %s", blob.ErrMalformed, check.part)
		}
	}
	return nil
}

func (p *Patch) checkSize() error {
	if len(p.subjects) > maxSubjects || len(p.changes) > maxChanges || len(p.keys) > maxKeys {
		return fmt.Errorf("it changes more than %d entities, %d values or %d different keys", maxSubjects, maxChanges, maxKeys)
	}
	return nil
}

func (p *Patch) validHeights() bool {
	if min(p.Width, p.Depth) < 0 || max(p.Width, p.Depth) > grid.MaxSize {
		return false
	}
	var end, total uint64
	for _, r := range p.runs {
		if uint64(r.First) < end || r.Count == 0 {
			return false
		}
		end = uint64(r.First) + uint64(r.Count)
		total += uint64(r.Count)
	}
	return end <= uint64((p.Width+1)*(p.Depth+1)) && total == uint64(len(p.heights))
}

func (p *Patch) validText(text blob.Text) bool {
	return text.Within(p.text) && utf8.ValidString(text.In(p.text))
}

func (p *Patch) validName(name blob.Text) bool { return name.Size <= maxName && p.validText(name) }

func (p *Patch) validNames() bool {
	badSubject := func(s subjectRecord) bool { return !p.validName(s.Name) || !validSubject(s) }
	badKey := func(k keyRecord) bool {
		return !p.validName(k.Component) || !p.validName(k.Field) || k.Type > level.AssetField
	}
	return !slices.ContainsFunc(p.subjects, badSubject) && !slices.ContainsFunc(p.keys, badKey)
}

func validSubject(s subjectRecord) bool {
	switch s.Sort {
	case nothing, terrainSort, tablesSort:
		return s.ID == 0 && s.Name.Size == 0
	case playerSort:
		return s.ID >= 1 && s.ID <= level.MaxPlayers && s.Name.Size == 0
	case groundSort:
		return s.ID == 0 && s.Name.Size > 0
	case entitySort, ownSort:
		return s.ID >= 1 && s.ID <= level.MaxEntityID
	}
	return false
}

func (p *Patch) validChanges() bool {
	// Values share no text, or few bytes could ask for much work.
	text := int64(len(p.text))
	for _, c := range p.changes {
		if uint64(c.Subject) >= uint64(len(p.subjects)) || c.Action > unset || c.Action >= set && c.Key >= uint32(len(p.keys)) {
			return false
		}
		if c.Action == set && p.keys[c.Key].Type == level.TextField {
			text -= int64(c.text().Size)
		}
		if text < 0 || !p.validChange(c) {
			return false
		}
	}
	return p.Slots >= 0
}

func (p *Patch) validChange(c change) bool {
	of := p.subjects[c.Subject].Sort
	switch c.Action {
	case add:
		return of == ownSort || of == playerSort || of == groundSort
	case remove:
		return of == entitySort || of == groundSort
	case unset:
		return of != nothing && of != terrainSort
	}
	return p.validWords(c) && takes(of, p.key(c), p.value(c))
}

func (p *Patch) validWords(c change) bool {
	switch first := c.Words[0]; p.keys[c.Key].Type {
	case level.TextField:
		return p.validText(c.text())
	case level.AssetField:
		return int32(first) >= level.None && int32(first) < p.Slots
	case level.EntityField:
		return uint64(first) < uint64(len(p.subjects)) && (p.subjects[first].Sort == nothing || p.subjects[first].Sort >= entitySort)
	}
	numbers := p.value(c).floats
	return vec.Finite(numbers[:]...)
}

// takes reports whether a sort of subject has a property that can hold v.
func takes(of sort, k key, v value) bool {
	switch {
	case of == tablesSort:
		return k.declared && k.field == "" && v.of == level.AssetField && v.slot != level.None
	case k.declared:
		return of >= entitySort && (k.field != "" || v == present)
	}
	rule := rules[min(of, entitySort)][k]
	return rule != nil && rule(v)
}

// rules has a test of the values of each property that is built in.
var rules = map[sort]map[key]func(value) bool{
	terrainSort: {heightKey: between(0, level.MaxCoordinate), waterKey: is(level.FloatField), maxSlopeKey: between(0, 90)},
	playerSort:  {nameKey: is(level.TextField), colorKey: is(level.IntField), startKey: is(level.Vec2Field)},
	groundSort:  {belowKey: is(level.FloatField), colorKey: is(level.IntField), textureKey: is(level.AssetField), walkKey: is(level.BoolField)},
	entitySort: {
		nameKey: is(level.TextField), modelKey: is(level.AssetField), typeKey: isType,
		positionKey: isPosition, rotationKey: is(level.Vec4Field), scaleKey: is(level.Vec3Field),
		amountKey: from(1, 1<<31-1), ownerKey: from(1, level.MaxPlayers), obstacleKey: from(1, level.MaxObstacle),
		lightKey: present.equal, lightTypeKey: from(0, int32(level.Spot)), lightColorKey: is(level.IntField),
		intensityKey: is(level.FloatField), rangeKey: is(level.FloatField), angleKey: is(level.FloatField),
	},
}

func is(of level.FieldType) func(value) bool {
	return func(v value) bool { return v.of == of }
}

func between(least, most float32) func(value) bool {
	return func(v value) bool { return v.of == level.FloatField && v.floats[0] >= least && v.floats[0] <= most }
}

func from(least, most int32) func(value) bool {
	return func(v value) bool { return v.of == level.IntField && v.whole >= least && v.whole <= most }
}

func isPosition(v value) bool {
	far := func(x float32) bool { return max(x, -x) > level.MaxCoordinate }
	return (v.of == level.Vec2Field || v.of == level.Vec3Field) && !slices.ContainsFunc(v.floats[:], far)
}

func isType(v value) bool {
	class, _ := v.piece()
	return class != level.NoClass
}

// piece reads the value of typeKey.
func (v value) piece() (level.Class, string) {
	word, name, _ := strings.Cut(v.text, " ")
	for class := level.Unit; class <= level.Deposit; class++ {
		if class.String() == word {
			return class, name
		}
	}
	return level.NoClass, ""
}
