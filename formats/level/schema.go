package level

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/asset"
)

// ComponentSpec is a component that a project declares.
type ComponentSpec struct {
	Name string
	// Fields are in order of name.
	Fields []FieldSpec
}

// FieldSpec is one field of a declared component.
type FieldSpec struct {
	Name string
	Type FieldType
	// Kind is what an AssetField must refer to, or zero for any.
	Kind asset.Kind
}

// TypeName returns the field's type as cook.toml writes it.
func (f FieldSpec) TypeName() string {
	if f.Type == AssetField && f.Kind != 0 {
		return f.Kind.String()
	}
	return f.Type.String()
}

// Schema is a project's components, in order of name.
type Schema []ComponentSpec

var (
	fieldKinds   = []asset.Kind{asset.Model, asset.Clip, asset.Texture, asset.Table, asset.Level, asset.Shader, asset.Raw}
	fieldChoices = func() []string {
		choices := slices.Clone(fieldTypeNames)
		for _, kind := range fieldKinds {
			choices = append(choices, kind.String())
		}
		return choices
	}()
)

// ParseSchema reads the [components] table of cook.toml, given as a TOML
// document of its own. Its error is an Errors.
func ParseSchema(document []byte) (Schema, error) {
	var d decoder
	var t tree
	t.reset(1)
	s := newScanner(string(document))
	for s.next() {
		d.report(t.add(&s.statement, 0))
	}
	d.report(s.failure)
	var schema Schema
	for name, fields := range d.table(&t.root) {
		if name == HeaderComponent || slices.Contains(entityKeys, name) {
			d.fail(fields, "%q is built in, so a component cannot have that name", name)
		}
		schema = append(schema, ComponentSpec{name, d.fieldSpecs(fields)})
	}
	slices.SortFunc(schema, func(a, b ComponentSpec) int { return cmp.Compare(a.Name, b.Name) })
	return schema, d.err()
}

func (d *decoder) fieldSpecs(n *node) []FieldSpec {
	var fields []FieldSpec
	for name, value := range d.table(n) {
		value.key = n.key + "." + name
		choice := d.choice(value, fieldChoices)
		field := FieldSpec{Name: name, Type: FieldType(choice)}
		if kind := choice - len(fieldTypeNames); kind >= 0 {
			field.Type, field.Kind = AssetField, fieldKinds[kind]
		}
		fields = append(fields, field)
	}
	slices.SortFunc(fields, func(a, b FieldSpec) int { return cmp.Compare(a.Name, b.Name) })
	return fields
}

// Find returns the component of that name, or nil.
func (s Schema) Find(name string) *ComponentSpec {
	if at := slices.IndexFunc(s, func(c ComponentSpec) bool { return c.Name == name }); at >= 0 {
		return &s[at]
	}
	return nil
}
