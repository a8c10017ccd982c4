package table

import (
	"slices"

	"github.com/galley/galley/formats/asset"
)

// mergedColumn is a column of the base, or one that patches add, which has no cells.
type mergedColumn struct {
	Column
	keysOf asset.Ref
	// isTyped says that an added column's type comes from a patch that fills some of it.
	isTyped bool
}

// gatherColumns settles the columns before any cell is set, so that their types
// do not depend on the order of the patches.
func (m *merger) gatherColumns(patches []Linked) {
	for i := range m.base.Columns() {
		column := mergedColumn{Column: m.base.ColumnAt(i)}
		column.keysOf, _ = m.base.KeyTable(&column.Column)
		m.positions[column.Name] = i
		m.columns = append(m.columns, column)
	}
	for number := range patches {
		for i := 1; i < patches[number].Columns(); i++ {
			m.gatherColumn(number, &patches[number], i)
		}
	}
}

func (m *merger) gatherColumn(number int, patch *Linked, i int) {
	from := patch.ColumnAt(i)
	isNew := patch.traitsAt(i).Flags&FlagNew != 0
	position, exists := m.positions[from.Name]
	if !exists && isNew {
		position = len(m.columns)
		m.positions[from.Name] = position
		m.columns = append(m.columns, mergedColumn{Column: Column{Name: from.Name, Type: from.Type}})
	}
	if position == 0 {
		return
	}
	column := &m.columns[position]
	if isNew && position >= m.base.Columns() {
		column.widen(&from)
		m.observe(Edit{Patch: number, Action: Add, Column: from.Name})
	}
	column.List = column.List || from.List
	if column.keysOf.ID.IsZero() {
		column.keysOf, _ = patch.KeyTable(&from)
	}
}

// widen gives an added column a type that holds another patch's cells too, if there is one.
func (c *mergedColumn) widen(from *Column) {
	if !slices.ContainsFunc(from.filled, func(word uint64) bool { return word != 0 }) {
		return
	}
	switch {
	case !c.isTyped:
		c.Type = from.Type
	case c.Type == from.Type || c.Type == Asset || from.Type == Asset:
	case c.Type.isNumber() && from.Type.isNumber():
		c.Type = Decimal
	default:
		c.Type = Text
	}
	c.isTyped = true
}

func (t Type) isNumber() bool { return t == Integer || t == Decimal }
