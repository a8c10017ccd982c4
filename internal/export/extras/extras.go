// Package extras writes a cooked model's extras as the JSON that they came from.
package extras

import (
	"encoding/json"
	"strconv"

	"github.com/galley/galley/formats/model"
)

// JSON marshals extras with their keys in order, and numbers as they were spelled.
type JSON struct{ model.Extras }

// MarshalJSON fails only where a damaged blob holds a number that is not one.
func (j JSON) MarshalJSON() ([]byte, error) { return appendValue(nil, j.Extras) }

func appendValue(text []byte, value model.Extras) ([]byte, error) {
	switch value.Type() {
	case model.Bool:
		return strconv.AppendBool(text, value.Bool()), nil
	case model.Number:
		return appendScalar(text, json.Number(value.Text()))
	case model.String:
		return appendScalar(text, value.Text())
	case model.List:
		return appendInside(text, value, "[]")
	case model.Object:
		return appendInside(text, value, "{}")
	}
	return append(text, "null"...), nil
}

func appendScalar[T string | json.Number](text []byte, scalar T) ([]byte, error) {
	spelled, err := json.Marshal(scalar)
	return append(text, spelled...), err
}

func appendInside(text []byte, holder model.Extras, brackets string) (_ []byte, err error) {
	text = append(text, brackets[0])
	start := len(text)
	for key, value := range holder.All() {
		if len(text) > start {
			text = append(text, ',')
		}
		if holder.Type() == model.Object {
			if text, err = appendScalar(text, key); err != nil {
				return nil, err
			}
			text = append(text, ':')
		}
		if text, err = appendValue(text, value); err != nil {
			return nil, err
		}
	}
	return append(text, brackets[1]), nil
}
