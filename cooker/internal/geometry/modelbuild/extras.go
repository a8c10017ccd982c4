package modelbuild

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
)

// Extras is what an artist attached to a part of a model, as JSON. It may be empty.
type Extras = []byte

// maxValues bounds the values in all of a model's extras.
const maxValues = 1 << 23

var (
	errDeepExtras = fmt.Errorf("extras are nested more than %d deep", model.MaxExtrasDepth)
	errManyExtras = fmt.Errorf("the model's extras have more than %d values", maxValues)
)

// attachment is extras that wait to be written, which is done in order of owner.
type attachment struct {
	owner  model.Owner
	index  int
	extras Extras
}

func (a *assembly) attach(owner model.Owner, index int, extras Extras) {
	if len(extras) > 0 {
		a.attached = append(a.attached, attachment{owner, index, extras})
	}
}

// addExtras turns all that was attached into trees of values.
func (a *assembly) addExtras() error {
	slices.SortStableFunc(a.attached, func(x, y attachment) int { return cmp.Compare(x.owner, y.owner) })
	r := valueReader{assembly: a, keys: map[string]blob.Text{}}
	for _, attached := range a.attached {
		first := len(a.Values)
		r.decoder = json.NewDecoder(bytes.NewReader(attached.extras))
		r.decoder.UseNumber()
		if err := r.read(blob.Text{}, 0); err != nil {
			return err
		}
		// Many exporters write {} or null on everything.
		if top := a.Values[first]; top.Type == model.Null || top.Type >= model.List && top.Inside == 0 {
			a.Values = a.Values[:first]
			continue
		}
		a.Attachments = append(a.Attachments, model.Attachment{Owner: attached.owner, Index: uint32(attached.index), Value: uint32(first)})
	}
	return nil
}

type valueReader struct {
	*assembly
	decoder *json.Decoder
	// keys are stored once, since a level's nodes repeat the same few.
	keys map[string]blob.Text
}

// read appends the decoder's next value, and all that it holds.
func (r *valueReader) read(key blob.Text, depth int) error {
	if len(r.Values) == maxValues {
		return errManyExtras
	}
	token, err := r.decoder.Token()
	if err != nil {
		return err
	}
	value := model.Value{Key: key}
	switch token := token.(type) {
	case bool:
		value.Type = model.Bool
		if token {
			value.Number = 1
		}
	case json.Number:
		value.Type, value.Text = model.Number, r.text.Add(token.String())
		// One that is out of range becomes infinite, and keeps its digits.
		value.Number, _ = token.Float64()
	case string:
		value.Type, value.Text = model.String, r.text.Add(token)
	case json.Delim:
		value.Type = model.List
		if token == '{' {
			value.Type = model.Object
		}
	}
	r.Values = append(r.Values, value)
	if value.Type < model.List {
		return nil
	}
	return r.readInside(len(r.Values)-1, depth)
}

func (r *valueReader) readInside(holder, depth int) error {
	if depth == model.MaxExtrasDepth {
		return errDeepExtras
	}
	for r.decoder.More() {
		var key blob.Text
		if r.Values[holder].Type == model.Object {
			name, err := r.decoder.Token()
			if err != nil {
				return err
			}
			key = r.key(fmt.Sprint(name))
		}
		if err := r.read(key, depth+1); err != nil {
			return err
		}
	}
	r.Values[holder].Inside = uint32(len(r.Values) - holder - 1)
	_, err := r.decoder.Token()
	return err
}

func (r *valueReader) key(name string) blob.Text {
	text, known := r.keys[name]
	if !known {
		text = r.text.Add(name)
		r.keys[name] = text
	}
	return text
}
