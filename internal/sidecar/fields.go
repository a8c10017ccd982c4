package sidecar

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/tomltext"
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
		if value != "" {
			fields = append(fields, field{name, value})
		}
	}
	if table == tombstonesTable && e.Name != "" {
		add(fileField, quote(e.Name))
	} else if table == assetsTable && !e.ID.IsZero() {
		add(uuidField, quote(e.ID.String()))
	}
	if e.Hash != 0 {
		add(hashField, quote(e.Hash.String()))
	}
	add(earlierField, list(e.Earlier, Hash.String))
	for _, value := range e.Settings {
		add(value.Name, literal(value))
	}
	add(ancestorField, joined("{ ", e.Ancestor, " }", func(v settings.Value) string { return field{v.Name, literal(v)}.assignment("") }))
	add(aliasesField, list(e.Aliases, asset.ID.String))
	add(partsField, joined("{ ", e.Parts, " }", func(part PartAlias) string { return quote(part.Old) + " = " + quote(part.New) }))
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
		return bareKey(first) + "." + bareKey(rest) + " = " + f.value
	}
	return bareKey(name) + " = " + f.value
}

func literal(value settings.Value) string {
	switch {
	case value.Type == settings.String:
		return quote(value.Text)
	case value.Type != settings.Number:
		return value.Text
	case strings.ContainsAny(value.Text, ".eIN"):
		return strings.ToLower(value.Text)
	}
	return value.Text + ".0"
}

func list[T any](elements []T, text func(T) string) string {
	return joined("[", elements, "]", func(element T) string { return quote(text(element)) })
}

// joined returns "" for no elements.
func joined[T any](open string, elements []T, end string, text func(T) string) string {
	if len(elements) == 0 {
		return ""
	}
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = text(element)
	}
	return open + strings.Join(texts, ", ") + end
}

func bareKey(key string) string {
	if !tomltext.IsBareKey(key) {
		return quote(key)
	}
	return key
}

func needsEscape(r rune) bool { return r == '"' || r == '\\' || unicode.IsControl(r) }

// quote writes a TOML basic string.
func quote(text string) string {
	if !strings.ContainsFunc(text, needsEscape) {
		return `"` + text + `"`
	}
	var quoted strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsControl(r):
			fmt.Fprintf(&quoted, `\u%04X`, r)
		case needsEscape(r):
			quoted.WriteString(`\` + string(r))
		default:
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}
