package obj

import (
	"fmt"
	"strings"

	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// texture is the argument of a map statement.
type texture struct {
	path     string
	sampling model.Map
	strength float32
	// channel is the letter of "-imfchan", if it was given.
	channel string
}

var channels = map[string]paint.Channel{"r": paint.Red, "g": paint.Green, "b": paint.Blue, "l": paint.Brightness, "z": paint.Brightness, "m": paint.Alpha}

func (t texture) painted() paint.Texture {
	return paint.Texture{Image: paint.Image{Path: t.path}, Sampling: t.sampling, Strength: t.strength, Channel: channels[t.channel]}
}

// mapOptions has the most values that each option takes. Those after the first
// are numbers, and may be left out.
var mapOptions = map[string]int{
	"-o": 3, "-s": 3, "-t": 3, "-mm": 2, "-bm": 1, "-clamp": 1, "-blendu": 1, "-blendv": 1,
	"-boost": 1, "-cc": 1, "-texres": 1, "-imfchan": 1, "-type": 1, "-colorspace": 1,
}

// parseTexture reads options, which may stand on either side of a file name
// that may hold spaces.
func parseTexture(argument string) (texture, error) {
	t := texture{sampling: model.DefaultMaterial().Maps[0], strength: 1}
	var path strings.Builder
	for rest := argument; rest != ""; {
		word, after := cutWord(rest)
		option := strings.ToLower(word)
		if mapOptions[option] == 0 {
			path.WriteString(rest[:len(rest)-len(after)])
			rest = after
			continue
		}
		var values []string
		for rest = after; len(values) < mapOptions[option]; rest = after {
			word, after = cutWord(rest)
			if _, err := parseNumber(word); err != nil && len(values) > 0 {
				break
			}
			values = append(values, word)
		}
		if err := t.setOption(option, values); err != nil {
			return t, fmt.Errorf("option %s: %w", option, err)
		}
	}
	t.path = unquoted(strings.TrimSpace(path.String()))
	// The options count V from the bottom of the picture.
	t.sampling.Offset[1] = 1 - t.sampling.Scale[1] - t.sampling.Offset[1]
	return t, nil
}

func (t *texture) setOption(option string, values []string) (err error) {
	var numbers []*float32
	switch option {
	case "-clamp":
		if strings.EqualFold(values[0], "on") {
			t.sampling.WrapU, t.sampling.WrapV = model.Clamp, model.Clamp
		}
	case "-imfchan":
		t.channel = strings.ToLower(values[0])
	case "-bm":
		numbers = []*float32{&t.strength}
	case "-o":
		numbers = []*float32{&t.sampling.Offset[0], &t.sampling.Offset[1]}
	case "-s":
		numbers = []*float32{&t.sampling.Scale[0], &t.sampling.Scale[1]}
	}
	for i := 0; i < min(len(numbers), len(values)) && err == nil; i++ {
		*numbers[i], err = parseFinite(values[i])
	}
	return err
}

func parseFinite(word string) (float32, error) {
	number, err := parseNumber(word)
	if err == nil && !vec.Finite(number) {
		return 0, fmt.Errorf("%.40q is not a finite number", word)
	}
	return number, err
}
