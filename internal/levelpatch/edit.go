package levelpatch

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/table"
)

// edit is one thing that a patch does, or fails to do.
type edit struct {
	patch   int
	action  action
	subject subject
	key     key
	// before and after are nil where the property is absent.
	before, after *value
	missed        string
}

var tableActions = [...]table.Action{add: table.Add, remove: table.Remove, set: table.Change, unset: table.Change}

// tell reports an edit in a table's terms, so that one piece of code traces both.
func (m *merger) tell(e edit) {
	if m.observe != nil {
		m.observe(table.Edit{
			Patch: e.patch, Action: tableActions[e.action], Key: e.subject.String(), Column: e.key.String(),
			Old: e.before.cell(e.key), New: e.after.cell(e.key), Missed: e.missed,
		})
	}
}

func (v *value) cell(k key) table.Cell {
	switch {
	case v == nil || v.of == level.AssetField && v.ref.ID.IsZero() || v.of == level.EntityField && v.entity.sort == nothing:
		return table.Cell{}
	case v.of == level.AssetField:
		return table.Cell{Filled: true, Type: table.Asset, Ref: v.ref}
	}
	return table.Cell{Filled: true, Type: table.Text, Text: v.spell(k)}
}

// spell writes a value much as a source does.
func (v *value) spell(k key) string {
	switch {
	case k == colorKey || k == lightColorKey:
		return v.color().String()
	case k == lightTypeKey:
		return level.LightType(v.whole).String()
	case v.of == level.BoolField:
		return strconv.FormatBool(v.whole != 0)
	case v.of == level.IntField:
		return fmt.Sprint(v.whole)
	case v.of == level.TextField:
		return v.text
	case v.of == level.EntityField:
		return v.entity.String()
	case v.of == level.FloatField:
		return fmt.Sprint(v.floats[0])
	}
	return strings.ReplaceAll(fmt.Sprint(v.floats[:v.of.Words()]), " ", ", ")
}
