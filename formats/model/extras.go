package model

import (
	"cmp"
	"iter"
	"slices"

	"github.com/galley/galley/formats/blob"
)

// MaxExtrasDepth is how deep the lists and objects of extras may nest.
const MaxExtrasDepth = 256

// Owner is a kind of thing that may have extras.
type Owner uint32

// The owners. A model has one of each of the first four, whose index is 0.
const (
	OfFile      Owner = iota // at the top of the glTF file
	OfAsset                  // in its "asset", where Sketchfab names the author and the licence
	OfCopyright              // no extras, but the text of asset.copyright
	OfMetadata               // no extras, but the asset's KHR_xmp_json_ld packet
	OfScene
	OfNode
	OfMesh
	OfPrimitive
	OfMaterial
	OfSkin
	OfLight
	OfCamera
	OfClip // by its place in Clips
)

// Attachment gives one thing its extras.
type Attachment struct {
	Owner Owner
	// Index is in the owner's own section, and Value in Values.
	Index, Value uint32
}

func compareAttachments(a, b Attachment) int {
	return cmp.Or(cmp.Compare(a.Owner, b.Owner), cmp.Compare(a.Index, b.Index))
}

// ValueType is one of JSON's types.
type ValueType uint32

// The types.
const (
	Null ValueType = iota
	Bool
	Number
	String
	List
	Object
)

// Value is the record of one value in a tree. What a list or an object holds
// follows it, depth first.
type Value struct {
	// Key is its name in an Object.
	Key blob.Text
	// Text is a String, or a Number as the source spelled it.
	Text blob.Text
	// Number is also 0 or 1 for a Bool.
	Number float64
	Type   ValueType
	// Inside counts the records after this one that it holds, at any depth.
	Inside uint32
}

// Extras is a view of one value that an artist attached to a part of a model.
// One that is absent reads as Null, so look-ups can be chained. None allocates.
type Extras struct {
	// values starts with this one, and ends with the last inside it.
	values []Value
	text   []byte
}

// Extras returns those of one thing, such as (OfNode, 3).
func (m *Model) Extras(owner Owner, index int) Extras {
	i, found := slices.BinarySearchFunc(m.Attachments, Attachment{Owner: owner, Index: uint32(index)}, compareAttachments)
	if !found {
		return Extras{}
	}
	return firstValue(m.Values[m.Attachments[i].Value:], m.Text)
}

// Copyright returns the source's notice, or "".
func (m *Model) Copyright() string { return m.Extras(OfCopyright, 0).Text() }

func firstValue(values []Value, text []byte) Extras {
	return Extras{values[:1+values[0].Inside], text}
}

func (e Extras) record() Value {
	if len(e.values) == 0 {
		return Value{}
	}
	return e.values[0]
}

// Type returns the value's type.
func (e Extras) Type() ValueType { return e.record().Type }

// Text returns a String as a view of the blob. For a Number it is the source's
// digits, which keep an integer that is too long for a float64.
func (e Extras) Text() string { return e.record().Text.In(e.text) }

// Number returns a Number, 1 for true, and otherwise 0.
func (e Extras) Number() float64 { return e.record().Number }

// Bool reports whether the value is true, or a number other than zero, which is
// how older versions of Blender write a tick box.
func (e Extras) Bool() bool { return e.Number() != 0 }

// All yields what an Object holds by key, or a List with empty keys, in the
// source's order.
func (e Extras) All() iter.Seq2[string, Extras] {
	return func(yield func(string, Extras) bool) {
		for at := 1; at < len(e.values); at += 1 + int(e.values[at].Inside) {
			if !yield(e.values[at].Key.In(e.text), firstValue(e.values[at:], e.text)) {
				return
			}
		}
	}
}

// Get returns an Object's value for a key.
func (e Extras) Get(key string) Extras {
	for name, value := range e.All() {
		if name == key {
			return value
		}
	}
	return Extras{}
}

// At returns element i of a List, in time proportional to i.
func (e Extras) At(i int) Extras {
	for _, value := range e.All() {
		if i == 0 {
			return value
		}
		i--
	}
	return Extras{}
}
