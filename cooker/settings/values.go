// Package settings holds what users may set for an asset, in assets.toml and
// in a profile: each importer's schema, and the values that pass it.
package settings

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Type is the TOML type of a setting.
type Type uint8

// The types. An integer is accepted wherever a Number is, and one string wherever
// a List of them is.
const (
	Bool Type = iota + 1
	Int
	Number
	String
	List
)

// Value is one setting. A nested table is flattened to dotted names.
type Value struct {
	Name string
	Type Type
	// Text is the value as strconv formats it, and a String without quotes. A List
	// is a JSON array of strings.
	Text string
}

// Values is a list of settings, sorted by name. It is never changed in place.
type Values []Value

func (v Values) find(name string) (int, bool) {
	return slices.BinarySearchFunc(v, name, func(value Value, name string) int { return cmp.Compare(value.Name, name) })
}

// With returns v with each of overrides set.
func (v Values) With(overrides ...Value) Values {
	if len(overrides) == 0 {
		return v
	}
	merged := slices.Concat(v, overrides)
	slices.Reverse(merged) // The first of a name is kept, and the last must win.
	slices.SortStableFunc(merged, func(a, b Value) int { return cmp.Compare(a.Name, b.Name) })
	return slices.CompactFunc(merged, func(a, b Value) bool { return a.Name == b.Name })
}

// Under returns the settings named "table.x", each renamed to "x".
func (v Values) Under(table string) Values {
	var inner Values
	for _, value := range v {
		if name, found := strings.CutPrefix(value.Name, table+"."); found {
			value.Name = name
			inner = append(inner, value)
		}
	}
	return inner
}

// String returns the text of a setting, or "" if it is not set.
func (v Values) String(name string) string {
	if i, found := v.find(name); found {
		return v[i].Text
	}
	return ""
}

// List returns a List setting, and whether it is set, since it may be empty.
func (v Values) List(name string) (list []string, set bool) {
	i, set := v.find(name)
	if !set {
		return nil, false
	}
	if v[i].Type != List {
		return []string{v[i].Text}, true
	}
	_ = json.Unmarshal([]byte(v[i].Text), &list) // Schema.Check has read it
	return list, true
}

// Bool returns a Bool setting, or false if it is not set.
func (v Values) Bool(name string) bool { return v.String(name) == "true" }

// Int returns an Int setting, or 0 if it is not set.
func (v Values) Int(name string) int { return int(v.Number(name)) }

// Number returns a Number setting, or 0 if it is not set.
func (v Values) Number(name string) float64 {
	number, _ := strconv.ParseFloat(v.String(name), 64)
	return number
}
