package leveldoc

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/internal/tomldoc"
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
	Type level.FieldType
	// Kind is what an AssetField must refer to, or zero for any.
	Kind asset.Kind
}

// TypeName returns the field's type as cook.toml writes it.
func (f FieldSpec) TypeName() string {
	if f.Type == level.AssetField && f.Kind != 0 {
		return f.Kind.String()
	}
	return f.Type.String()
}

// Schema is a project's components, in order of name.
type Schema []ComponentSpec

// fieldTypes are the types that a field may be declared with.
var fieldTypes = []FieldSpec{
	{Type: level.BoolField}, {Type: level.IntField}, {Type: level.FloatField},
	{Type: level.Vec2Field}, {Type: level.Vec3Field}, {Type: level.Vec4Field},
	{Type: level.TextField}, {Type: level.EntityField}, {Type: level.AssetField},
	{Type: level.AssetField, Kind: asset.Model},
	{Type: level.AssetField, Kind: asset.Clip},
	{Type: level.AssetField, Kind: asset.Texture},
	{Type: level.AssetField, Kind: asset.Table},
	{Type: level.AssetField, Kind: asset.Level},
	{Type: level.AssetField, Kind: asset.Shader},
	{Type: level.AssetField, Kind: asset.Raw},
}

// ParseSchema reads the [components] table of cook.toml, given as a TOML
// document of its own. Its error is an Errors.
func ParseSchema(document []byte) (Schema, error) {
	var d decoder
	root := d.parse(string(document))
	var schema Schema
	for name, fields := range d.table(&root) {
		if name == headerComponent || slices.Contains(entityKeys, name) {
			d.fail(fields, "%q is built in, so a component cannot have that name", name)
		}
		schema = append(schema, ComponentSpec{name, d.fieldSpecs(fields)})
	}
	slices.SortFunc(schema, func(a, b ComponentSpec) int { return cmp.Compare(a.Name, b.Name) })
	return schema, d.err()
}

func (d *decoder) fieldSpecs(n *tomldoc.Node) []FieldSpec {
	var fields []FieldSpec
	for name, value := range d.table(n) {
		value.Key = n.Key + "." + name
		field := choose(d, value, fieldTypes, FieldSpec.TypeName)
		field.Name = name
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
