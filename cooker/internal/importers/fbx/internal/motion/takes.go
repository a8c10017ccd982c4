package motion

import (
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
)

// Takes is the animation of a file.
type Takes struct {
	// Stacks are the takes that move a node or a blend shape, and Others those that
	// key only something else. Exporters add empty ones, which are in neither.
	Stacks, Others []*scene.Object

	scene *scene.Scene
	// targets has what each AnimationCurveNode drives.
	targets        map[*scene.Object][]target
	ticksPerSecond int64
	// rate is the samples in a second of a span that has no keys.
	rate float64
}

// target is a property that a take may key.
type target struct {
	object   *scene.Object
	property int
	// slider names the blend shape, if the object is its mesh.
	slider string
}

// These follow the properties of a node.
const (
	percent = len(propertyNames) + iota
	layerWeight
	// other is any that no clip can hold.
	other
)

func targetOf(o *scene.Object, name []byte) target {
	switch {
	case o.Is("Deformer") && string(name) == "DeformPercent":
		return target{object: o, property: percent}
	case o.Is("Geometry"):
		return target{o, percent, string(name)}
	case o.Is("AnimationLayer") && string(name) == "Weight":
		return target{object: o, property: layerWeight}
	case o.Is("Model"):
		for property, known := range propertyNames {
			if string(name) == known {
				return target{object: o, property: property}
			}
		}
	}
	return target{object: o, property: other}
}

// FindTakes lists a file's takes, and reads none of their keys.
func FindTakes(s *scene.Scene) *Takes {
	t := &Takes{scene: s}
	stacks := slices.Collect(s.All("AnimationStack"))
	if len(stacks) == 0 {
		return t
	}
	t.targets, t.ticksPerSecond, t.rate = map[*scene.Object][]target{}, ticksPerSecond(s), sampleRate(&s.Settings)
	for i := range s.Objects {
		o := &s.Objects[i]
		for _, link := range o.Sources {
			if len(link.To) > 0 && link.Is("AnimationCurveNode") {
				t.targets[link.Object] = append(t.targets[link.Object], targetOf(o, link.To))
			}
		}
	}
	for _, stack := range stacks {
		if usable, keyed := t.survey(stack); usable {
			t.Stacks = append(t.Stacks, stack)
		} else if keyed {
			t.Others = append(t.Others, stack)
		}
	}
	return t
}

// survey reports whether a take has curves that a clip can hold, and whether it has any.
func (t *Takes) survey(stack *scene.Object) (usable, keyed bool) {
	for layer := range stack.Linked("AnimationLayer", "") {
		if !t.scene.Spend(int64(len(layer.Sources))) {
			break
		}
		for node := range layer.Linked("AnimationCurveNode", "") {
			if len(node.Sources) == 0 {
				continue
			}
			keyed = true
			if slices.ContainsFunc(t.targets[node], func(driven target) bool { return driven.property <= percent }) {
				return true, true
			}
		}
	}
	return false, keyed
}

// ticksPerSecond changed with FBX 2019.5, whose files say which they use.
func ticksPerSecond(s *scene.Scene) int64 {
	const older, newer, saysOlder, firstHeader = 46186158000, 141120000, 127, 1004
	header := s.Root().Child("FBXHeaderExtension")
	stated := header.Child("OtherFlags").Child("TCDefinition")
	if stated.Exists() && stated.Values().Int() != saysOlder && header.Child("FBXHeaderVersion").Values().Int() >= firstHeader {
		return newer
	}
	return older
}

const ntsc = 1000.0 / 1001

// frameRates are by TimeMode.
var frameRates = [...]float64{30, 120, 100, 60, 50, 48, 30, 30, 30 * ntsc, 30 * ntsc, 25, 24, 1000, 24 * ntsc, 0, 96, 72, 60 * ntsc, 120 * ntsc}

// sampleRate is the least multiple of the file's frame rate that is about a
// clip's or more, so that every frame that the artist saw is a sample.
func sampleRate(settings *scene.Object) float64 {
	const least, usual, most = 59, 60, 120
	rate := settings.Number("CustomFrameRate", 0)
	if mode := settings.Int("TimeMode", 0); mode >= 0 && mode < int64(len(frameRates)) && frameRates[mode] > 0 {
		rate = frameRates[mode]
	}
	if rate >= 1 && rate <= most {
		return rate * math.Ceil(least/rate)
	}
	return usual
}
