package fbx

import (
	"bytes"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
)

// bookkeeping is what exporters mark as the user's, and put on every node.
var bookkeeping = []string{"currentUVSet", "lockInfluenceWeights", "filmboxTypeID", "MaxHandle"}

// extrasOf returns the properties that users added to an object, as JSON.
func extrasOf(o *scene.Object) (extras modelbuild.Extras) {
	separator := byte('{')
	for p := range o.Properties() {
		if !bytes.Contains(p.Flags(), []byte("U")) || len(p.Value()) == 0 {
			continue
		}
		name := record.Values(p).Text()
		if slices.Contains(bookkeeping, name) || strings.HasPrefix(name, "mr displacement") {
			continue
		}
		extras = append(appendText(append(extras, separator), name), ':')
		extras = appendValue(extras, p)
		separator = ','
	}
	if extras != nil {
		extras = append(extras, '}')
	}
	return extras
}

// appendValue goes by the type, since a number may be followed by its slider's range.
func appendValue(extras []byte, p scene.Property) []byte {
	value, lanes := p.Value(), 3
	switch strings.ToLower(p.Type()) {
	case "bool":
		return strconv.AppendBool(extras, value.Int() != 0)
	case "enum":
		choices := strings.Split(value.Skip(1).Text(), "~")
		if choice := value.Int(); choice >= 0 && choice < int64(len(choices)) && choices[choice] != "" {
			return appendText(extras, choices[choice])
		}
	case "colorandalpha", "vector4", "vector4d":
		lanes++
		fallthrough
	case "vector", "vector3d", "color", "colorrgb":
		extras = append(extras, '[')
		for lane := range lanes {
			extras = append(appendNumber(extras, value.Skip(lane).Float()), ',')
		}
		return append(extras[:len(extras)-1], ']')
	}
	if value.IsNumber() {
		return appendNumber(extras, value.Float())
	}
	return appendText(extras, value.Text())
}

func appendNumber(extras []byte, x float64) []byte {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(extras, "null"...)
	}
	encoded, _ := json.Marshal(x) // Every finite number has a form.
	return append(extras, encoded...)
}

func appendText(extras []byte, text string) []byte {
	encoded, _ := json.Marshal(text) // Every string has a form.
	return append(extras, encoded...)
}
