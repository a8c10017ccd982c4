package sidecar

import (
	"slices"
	"strings"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
)

// The keys of an entry that are not settings.
const (
	fileField      = "file"
	uuidField      = "uuid"
	hashField      = "hash"
	earlierField   = "earlier"
	ancestorField  = "ancestor"
	aliasesField   = "aliases"
	partsField     = "parts"
	wasField       = "was"
	overridesField = "overrides"
)

// leadingFields come first in an entry, in this order.
var leadingFields = []string{fileField, uuidField, hashField}

// field is a dotted name and its value as TOML.
type field struct{ name, value string }

// key returns what the entry is listed under in a table.
func (e *Entry) key(table string) string {
	if table == tombstonesTable {
		return e.ID.String()
	}
	return e.Name
}

// fields lists what the entry says in a table, in the order for writing.
func (e *Entry) fields(table string) []field {
	fields := make([]field, 0, 2+len(e.Settings))
	add := func(name, value string) {
		if value != "[]" && value != "{}" { // An empty list or table is left out.
			fields = append(fields, field{name, value})
		}
	}
	if table == tombstonesTable && e.Name != "" {
		add(fileField, tomldoc.Quote(e.Name))
	} else if table == assetsTable && !e.ID.IsZero() {
		add(uuidField, tomldoc.Quote(e.ID.String()))
	}
	if e.Hash != 0 {
		add(hashField, tomldoc.Quote(e.Hash.String()))
	}
	add(earlierField, list(e.Earlier, Hash.String))
	for _, value := range e.Settings {
		fields = append(fields, field{value.Name, tomlsettings.Literal(value)})
	}
	add(ancestorField, tomldoc.Inline(e.Ancestor, func(v settings.Value) string { return field{v.Name, tomlsettings.Literal(v)}.assignment("") }))
	add(aliasesField, list(e.Aliases, asset.ID.String))
	add(partsField, tomldoc.Inline(e.Parts, func(part PartAlias) string { return tomldoc.Quote(part.Old) + " = " + tomldoc.Quote(part.New) }))
	add(wasField, list(e.Was, func(path string) string { return path }))
	add(overridesField, list(e.Overrides, asset.ID.String))
	return fields
}

// changes returns what turns one list of fields into another. A field to
// remove has no value.
func changes(from, to []field) []field {
	var changed []field
	for _, old := range from {
		if !slices.ContainsFunc(to, func(f field) bool { return f.name == old.name }) {
			changed = append(changed, field{name: old.name})
		}
	}
	for _, f := range to {
		if !slices.Contains(from, f) {
			changed = append(changed, f)
		}
	}
	return changed
}

// assignment writes a field in the table that its name starts with, if any.
func (f field) assignment(table string) string {
	name := f.name
	if table != "" {
		name = name[len(table)+1:]
	}
	first, rest, dotted := strings.Cut(name, ".")
	if dotted {
		return tomldoc.Key(first) + "." + tomldoc.Key(rest) + " = " + f.value
	}
	return tomldoc.Key(name) + " = " + f.value
}

func list[T any](elements []T, text func(T) string) string {
	return tomldoc.List(elements, func(element T) string { return tomldoc.Quote(text(element)) })
}
