package scene

import (
	"iter"
	"sync"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
)

const propertyList = "Properties70"

// Triple is a point, three angles, three scales or a colour.
type Triple = [3]float64

// Property is a list of a name, two types, flags, and then its value.
type Property record.Values

// Name returns bytes of the file.
func (p Property) Name() []byte { return record.Values(p).Bytes() }

// Type returns a name such as "Number" or "KString".
func (p Property) Type() string { return record.Values(p).Skip(1).Text() }

// Flags returns letters, of which U marks a property that a user added.
func (p Property) Flags() []byte { return record.Values(p).Skip(3).Bytes() }

// Value returns what follows the flags.
func (p Property) Value() record.Values { return record.Values(p).Skip(4) }

// Triple returns three numbers. One number stands for all three.
func (p Property) Triple() Triple {
	v := p.Value()
	if len(v.Skip(2)) == 0 {
		return Triple{v.Float(), v.Float(), v.Float()}
	}
	return Triple{v.Float(), v.Skip(1).Float(), v.Skip(2).Float()}
}

// template has the properties that the objects of a class leave out.
type template struct {
	list   record.Record
	once   sync.Once
	byName map[string]Property
}

func readTemplates(definitions record.Record) map[string]*template {
	templates := map[string]*template{}
	for class := range definitions.Children() {
		if list := class.Child("PropertyTemplate").Child(propertyList); list.Exists() {
			templates[class.Values().Text()] = &template{list: list}
		}
	}
	return templates
}

func (t *template) find(name string) Property {
	t.once.Do(func() {
		const usual = 96
		t.byName = make(map[string]Property, usual)
		for p := range t.list.Children() {
			t.byName[string(p.Values().Bytes())] = Property(p.Values())
		}
	})
	return t.byName[name]
}

func search(list record.Record, name string) Property {
	for r := range list.Children() {
		if p := Property(r.Values()); string(p.Name()) == name {
			return p
		}
	}
	return nil
}

// Properties yields those that the object itself states.
func (o *Object) Properties() iter.Seq[Property] {
	return func(yield func(Property) bool) {
		for r := range o.properties.Children() {
			if !yield(Property(r.Values())) {
				return
			}
		}
	}
}

// Own returns a property that the object itself states, or nil.
func (o *Object) Own(name string) Property { return search(o.properties, name) }

// Property returns the object's own, or else its template's, or nil.
func (o *Object) Property(name string) Property {
	if p := o.Own(name); p != nil || o.template == nil {
		return p
	}
	return o.template.find(name)
}

// Number returns the value of a property, if it has one.
func (o *Object) Number(name string, otherwise float64) float64 {
	if v := o.Property(name).Value(); v.IsNumber() {
		return v.Float()
	}
	return otherwise
}

// Int is Number for a switch, a choice or a time.
func (o *Object) Int(name string, otherwise int64) int64 {
	if v := o.Property(name).Value(); v.IsNumber() {
		return v.Int()
	}
	return otherwise
}

// Triple is Number for three, each of which is otherwise the same.
func (o *Object) Triple(name string, otherwise float64) Triple {
	if p := o.Property(name); p.Value().IsNumber() {
		return p.Triple()
	}
	return Triple{otherwise, otherwise, otherwise}
}

// Text returns a string, or "".
func (o *Object) Text(name string) string { return o.Property(name).Value().Text() }
