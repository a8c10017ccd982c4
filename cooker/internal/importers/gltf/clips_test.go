package gltf_test

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/export/glb"
)

// keyedChannel is one channel of animatedFile. Its node 0 is a triangle with two
// morph targets, which is the child of node 1, and node 2 is outside the scene.
type keyedChannel struct {
	node                int
	path, interpolation string
	times, values       []float32
}

func animatedFile(channels ...keyedChannel) []byte {
	var numbers []float32
	var accessors, samplers, targets []string
	add := func(kind string, lanes int, values ...float32) int {
		accessors = append(accessors, fmt.Sprintf(`{"bufferView":0,"byteOffset":%d,"componentType":5126,"type":%q,"count":%d}`, 4*len(numbers), kind, len(values)/lanes))
		numbers = append(numbers, values...)
		return len(accessors) - 1
	}
	add("VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0)
	for i, c := range channels {
		input, kind, lanes := add("SCALAR", 1, c.times...), "VEC3", 3
		if strings.HasPrefix(c.path, "weights") {
			kind, lanes = "SCALAR", 1
		}
		samplers = append(samplers, fmt.Sprintf(`{"input":%d,"output":%d,"interpolation":%q}`, input, add(kind, lanes, c.values...), c.interpolation))
		target := fmt.Sprintf(`"node":%d,"path":%q`, c.node, c.path)
		if c.node < 0 {
			target = fmt.Sprintf(`"path":%q`, c.path)
		} else if strings.Contains(c.path, "/") {
			target = fmt.Sprintf(`"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/%d/%s"}}`, c.node, c.path)
		}
		targets = append(targets, fmt.Sprintf(`{"sampler":%d,"target":{%s}}`, i, target))
	}
	return fmt.Appendf(nil, `{"asset":{"version":"2.0"},"scenes":[{"nodes":[1]}],"nodes":[{"mesh":0},{"children":[0]},{}],
		"meshes":[{"primitives":[{"attributes":{"POSITION":0},"targets":[{"POSITION":0},{"POSITION":0}]}]}],
		"buffers":[{"byteLength":%d,"uri":"data:application/octet-stream;base64,%s"}],"bufferViews":[{"buffer":0,"byteLength":%[1]d}],
		"accessors":[%[3]s],"animations":[{"name":"Move","samplers":[%s],"channels":[%s]}]}`,
		4*len(numbers), base64.StdEncoding.EncodeToString(blob.Bytes(numbers)), strings.Join(accessors, ","), strings.Join(samplers, ","), strings.Join(targets, ","))
}

func cookAnimated(t *testing.T, file []byte, scale string) (importer.Result, error) {
	t.Helper()
	source, err := importertest.Source(gltf.Importer{}, fstest.MapFS{"a": {Data: file}}, "a", settings.Value{Name: "scale", Type: settings.Number, Text: scale})
	if err != nil {
		t.Fatal(err)
	}
	_, result, err := importertest.Cook(t.Context(), gltf.Importer{}, source)
	return result, err
}

// playAnimated returns the clip's duration, and at 0.51 s the triangle's x and its two weights.
func playAnimated(t *testing.T, result importer.Result) []float32 {
	t.Helper()
	cooked, err := model.Open(result.Data)
	if err != nil || len(result.Parts) != 1 || result.Parts[0].Name != "clip/Move" {
		t.Fatalf("%v, with %d parts", err, len(result.Parts))
	}
	c, err := clip.Open(result.Parts[0].Data)
	if err != nil {
		t.Fatal(err)
	}
	pose := clip.Pose{Nodes: slices.Clone(cooked.Rest), Weights: slices.Clone(cooked.Weights)}
	c.Apply(pose, 0.51)
	return append([]float32{c.Duration, pose.Nodes[1].Translation[0]}, pose.Weights...)
}

func TestAnimationsCookAndSurviveAnExport(t *testing.T) {
	second, ramp := []float32{0, 1}, []float32{0, 0, 0, 1, 0, 0}
	slide := keyedChannel{0, "translation", "LINEAR", second, ramp}
	for name, test := range map[string]struct {
		channels       []keyedChannel
		scale, warning string
		want           []float32
	}{
		"scale":          {[]keyedChannel{slide}, "2", "", []float32{1, 1.02, 0, 0}},
		"step":           {[]keyedChannel{{0, "translation", "STEP", []float32{0, 31.0 / 60}, ramp}}, "1", "", []float32{31.0 / 60, 0, 0, 0}},
		"step off frame": {[]keyedChannel{{0, "translation", "STEP", []float32{0, 0.505, 1}, append(ramp, 1, 0, 0)}}, "1", "", []float32{1, 1, 0, 0}},
		"pose":           {[]keyedChannel{{0, "translation", "", []float32{0}, ramp[3:]}}, "1", "", []float32{0, 1, 0, 0}},
		"rest":           {[]keyedChannel{{0, "translation", "", []float32{2.5}, ramp[:3]}}, "1", "", []float32{2.5, 0, 0, 0}},
		"weights":        {[]keyedChannel{{0, "weights", "", second, []float32{0, 0.3, 1, 0.3}}}, "2", "", []float32{1, 0, 0.51, 0.3}},
		"spline weights": {[]keyedChannel{{0, "weights", "CUBICSPLINE", second, []float32{9, 9, 0, 1, 1, -1, 1, -1, 1, 0, 9, 9}}}, "1", "", []float32{1, 0, 0.51, 0.49}},
		"spare weights":  {[]keyedChannel{{0, "weights", "", second, []float32{0, 0, 0, 1, 2, 3}}}, "1", "the mesh lacks", []float32{1, 0, 0.51, 1.02}},
		"one weight":     {[]keyedChannel{{0, "weights/1", "", second, second}}, "1", "", []float32{1, 0, 0, 0.51}},
		"one weight steps and one glides": {
			[]keyedChannel{{0, "weights/1", "STEP", []float32{0, 0.505}, second}, {0, "weights/0", "", second, second}}, "1", "", []float32{1, 0, 0.51, 1},
		},
		"weights step apart": {
			[]keyedChannel{{0, "weights/1", "STEP", []float32{0, 0.505}, second}, {0, "weights/0", "STEP", []float32{0, 0.515}, second}}, "1", "", []float32{0.515, 0, 0, 1},
		},
		"one weight twice": {[]keyedChannel{{0, "weights/1", "", second, second}, {0, "weights", "", second, []float32{0, 9, 2, 9}}}, "1", "twice", []float32{1, 0, 1.02, 0.51}},
		"one spare weight": {[]keyedChannel{slide, {0, "weights/2", "", second, second}}, "1", "the mesh lacks", []float32{1, 0.51, 0, 0}},
		"no node":          {[]keyedChannel{slide, {-1, "scale", "", second, ramp}}, "1", "", []float32{1, 0.51, 0, 0}},
		"twice":            {[]keyedChannel{slide, {0, "translation", "STEP", second, ramp}}, "1", "twice", []float32{1, 0.51, 0, 0}},
		"no scene":         {[]keyedChannel{slide, {2, "translation", "", []float32{0, 3}, ramp}}, "1", "in no scene", []float32{3, 0.51, 0, 0}},
		"pointer":          {[]keyedChannel{slide, {0, "pointer", "", second, ramp}}, "1", "anything but", []float32{1, 0.51, 0, 0}},
		"out of order":     {[]keyedChannel{{0, "translation", "", []float32{1, 0}, ramp}}, "1", "sorted", []float32{1, 0.49, 0, 0}},
		"before zero":      {[]keyedChannel{{0, "translation", "", []float32{-1, 1}, ramp}}, "1", "before time zero", []float32{1, 0.755, 0, 0}},
		"spare values":     {[]keyedChannel{{0, "translation", "", []float32{1}, ramp}}, "1", "no time", []float32{1, 0, 0, 0}},
		"unknown curve":    {[]keyedChannel{{0, "translation", "CATMULLROM", second, ramp}}, "1", "as LINEAR", []float32{1, 0.51, 0, 0}},
		"no keys":          {[]keyedChannel{slide, {0, "scale", "", nil, nil}}, "1", "no keys", []float32{1, 0.51, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := cookAnimated(t, animatedFile(test.channels...), test.scale)
			if warned := result.Warnings.Error(); err != nil || !strings.Contains(warned, test.warning) || test.warning == "" && warned != "" {
				t.Fatalf("error %v, warnings %q, want %q", err, warned, test.warning)
			}
			exported, err := glb.Encode(result.Data, glb.Options{Clips: []glb.Clip{{Name: "Move", Data: result.Parts[0].Data}}})
			if err != nil {
				t.Fatal(err)
			}
			again, err := cookAnimated(t, exported, "1")
			if err != nil {
				t.Fatal(err)
			}
			for _, got := range [][]float32{playAnimated(t, result), playAnimated(t, again)} {
				if !slices.EqualFunc(got, test.want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
					t.Errorf("duration, x and weights are %v, want %v", got, test.want)
				}
			}
		})
	}
}

func TestBadAnimationsNameTheirCause(t *testing.T) {
	second, ramp, nan := []float32{0, 1}, []float32{0, 0, 0, 1, 0, 0}, float32(math.NaN())
	for want, channel := range map[string]keyedChannel{
		"it lasts 1e+30 s":                            {0, "translation", "", []float32{0, 1e30}, ramp},
		"channel 0: a key's time is NaN":              {0, "translation", "", []float32{0, nan}, ramp},
		"a key is NaN":                                {0, "scale", "", second, []float32{0, 0, 0, nan, 0, 0}},
		"channel 0: it has 2 times, and values for 1": {0, "translation", "", second, ramp[:3]},
		"channel 0: node 7 does not exist":            {7, "translation", "", second, ramp},
	} {
		if _, err := cookAnimated(t, animatedFile(channel), "1"); err == nil || !strings.Contains(err.Error(), `animation "Move": `+want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMemoryFollowsAClipsLength(t *testing.T) {
	file := animatedFile(keyedChannel{0, "weights", "LINEAR", []float32{0, 300}, []float32{0, 0, 1, 1}})
	got, err := cookFile(fstest.MapFS{"a": {Data: file}}, "a")
	if err != nil {
		t.Fatal(err)
	}
	if size := int64(len(got.Parts[0].Data)); got.Memory < size || got.Memory > 10*size {
		t.Errorf("a clip of %d bytes is expected to take %d", size, got.Memory)
	}
}

func TestAPointerToANodeIsItsChannel(t *testing.T) {
	plain := string(animatedFile(keyedChannel{1, "translation", "LINEAR", []float32{0, 1}, []float32{0, 0, 0, 1, 0, 0}}))
	pointed := strings.Replace(plain, `"node":1,"path":"translation"`, `"path":"pointer","extensions":{"KHR_animation_pointer":{"pointer":"/nodes/1/translation"}}`, 1)
	want, _ := cookAnimated(t, []byte(plain), "1")
	got, err := cookAnimated(t, []byte(pointed), "1")
	if err != nil || pointed == plain || got.Warnings != nil || !slices.Equal(got.Parts[0].Data, want.Parts[0].Data) {
		t.Errorf("the clips differ, with %v and %v", err, got.Warnings)
	}
}
