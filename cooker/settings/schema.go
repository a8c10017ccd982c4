package settings

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/internal/suggest"
)

// Field describes one setting.
type Field struct {
	// Name may end in ".*" to stand for each key of a table, as in "columns.*".
	Name string
	Type Type
	// Default is in the form of Value.Text. Empty leaves the setting unset.
	Default string
	// Choices, if any, are the only strings allowed.
	Choices []string
	// Min and Max bound an Int or a Number.
	Min, Max float64
	// Doc is one line for help text.
	Doc string
}

// Schema lists the settings of one kind of asset.
type Schema []Field

// Defaults returns the values that apply where nothing is set.
func (s Schema) Defaults() Values {
	var values Values
	for _, field := range s {
		if field.Default != "" {
			values = values.With(Value{Name: field.Name, Type: field.Type, Text: field.Default})
		}
	}
	return values
}

// Field finds the field that governs a setting's name.
func (s Schema) Field(name string) (Field, bool) {
	for _, field := range s {
		table, isTable := strings.CutSuffix(field.Name, "*")
		if field.Name == name || isTable && strings.HasPrefix(name, table) {
			return field, true
		}
	}
	return Field{}, false
}

// Under returns the schema with each name prefixed by "table.".
func (s Schema) Under(table string) Schema {
	nested := slices.Clone(s)
	for i := range nested {
		nested[i].Name = table + "." + nested[i].Name
	}
	return nested
}

// Check returns an error that names the nearest valid setting or choice, if
// value is unknown, ill-typed or out of range.
func (s Schema) Check(value Value) error {
	field, known := s.Field(value.Name)
	if known {
		return field.check(value)
	}
	if _, isTable := s.Field(value.Name + "."); isTable {
		return fmt.Errorf("setting %q must be a table, as in %[1]s = { name = … }", value.Name)
	}
	names := make([]string, len(s))
	for i, field := range s {
		names[i] = field.Name
	}
	return fmt.Errorf("unknown setting %q%s", value.Name, suggest.Among(value.Name, names))
}

var typeNames = [...]string{
	Bool: "true or false", Int: "a whole number", Number: "a number",
	String: "a string in quotes", List: `a list of strings in quotes, such as ["a", "b"]`,
}

func (f Field) check(value Value) error {
	fits := value.Type == f.Type || value.Type == Int && f.Type == Number || value.Type == String && f.Type == List
	if !fits || value.Type == List && json.Unmarshal([]byte(value.Text), new([]string)) != nil {
		return fmt.Errorf("setting %q must be %s", value.Name, typeNames[f.Type])
	}
	if len(f.Choices) > 0 && !slices.Contains(f.Choices, value.Text) {
		return fmt.Errorf("setting %q cannot be %q%s (one of %s)", value.Name, value.Text, suggest.Hint(value.Text, f.Choices), strings.Join(f.Choices, ", "))
	}
	if f.Type == Int || f.Type == Number {
		number, err := strconv.ParseFloat(value.Text, 64)
		if inRange := number >= f.Min && number <= f.Max; err != nil || !inRange {
			return fmt.Errorf("setting %q must be from %g to %g, not %s", value.Name, f.Min, f.Max, value.Text)
		}
	}
	return nil
}
