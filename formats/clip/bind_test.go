package clip_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// outlineOf reads paths such as "hips/arm", each after its parent's. A name ends
// before any "'", which tells namesakes apart, and a "%" makes it a morph weight's.
func outlineOf(text string) (outline *clip.Outline, nodePaths, weightPaths []string) {
	var nodes, weights []clip.Member
	for path := range strings.FieldsSeq(text) {
		cut := strings.LastIndexAny(path, "/%")
		name, _, _ := strings.Cut(path[cut+1:], "'")
		member := clip.Member{Name: name, Parent: int32(slices.Index(nodePaths, path[:max(cut, 0)]))}
		if strings.Contains(path, "%") {
			weights, weightPaths = append(weights, member), append(weightPaths, path)
		} else {
			nodes, nodePaths = append(nodes, member), append(nodePaths, path)
		}
	}
	return clip.NewOutline(nodes, weights), nodePaths, weightPaths
}

// clipOn returns a clip with one track, for a node or a weight of a source.
func clipOn(source, keyed string) *clip.Clip {
	outline, nodePaths, weightPaths := outlineOf(source)
	var nodes, weights []int32
	for i, path := range nodePaths {
		if keyed == path || strings.HasPrefix(keyed, path+"/") || strings.HasPrefix(keyed, path+"%") {
			nodes = append(nodes, int32(i))
		}
	}
	track := clip.Track{Target: uint32(len(nodes) - 1)}
	if weight := slices.Index(weightPaths, keyed); weight >= 0 {
		weights, track = []int32{int32(weight)}, clip.Track{Property: clip.Weight}
	}
	skeleton := clip.Skeleton{Nodes: uint32(len(nodes)), Weights: uint32(len(weights))}
	return &clip.Clip{Header: clip.Header{Skeleton: skeleton}, Tracks: []clip.Track{track}, Names: outline.Names(nodes, weights)}
}

func TestTracksFindTheirTargets(t *testing.T) {
	const hands, face = "r r/L r/L/hand r/R r/R/hand", "face face%smile face%blink"
	for name, test := range map[string]struct{ source, keyed, model, want string }{
		"another order":            {"r r/R r/L", "r/R", "r r/L r/R", "r/R"},
		"another root":             {"a a/hips", "a/hips", "b b/c b/c/hips", "b/c/hips"},
		"only its parent":          {"r r/tail", "r/tail", "r r/arm", ""},
		"namesakes by parent":      {hands, "r/R/hand", "r r/R r/R/hand r/L r/L/hand", "r/R/hand"},
		"not the other's namesake": {hands, "r/R/hand", "r r/L r/L/hand", ""},
		"a namesake in the model":  {"r r/head", "r/head", "head r r/head", "r/head"},
		"no guess among namesakes": {"a a/hand", "a/hand", hands, ""},
		"twins by their order":     {"r r/leg'1 r/leg'2", "r/leg'2", "r r/hat r/leg'1 r/leg'2", "r/leg'2"},
		"no name, under a name":    {"r r/'1 r/'2", "r/'2", "r r/hat r/'1 r/'2", "r/'2"},
		"a name under none":        {"' '/door", "'/door", "house house/door", "house/door"},
		"an orphan is no root":     {"x x/a x/a/'", "x/a/'", "x '", ""},
		"another namespace":        {"m:hips m:hips/m:arm", "m:hips/m:arm", "m1:hips m1:hips/m1:arm", "m1:hips/m1:arm"},
		"its own namespace":        {"b:hips", "b:hips", "a:hips b:hips", "b:hips"},
		"a weight by name":         {face, "face%blink", "x x%blink face face%blink face%smile", "face%blink"},
		"a weight that is missing": {face, "face%blink", "face face%smile face%frown", ""},
		"a weight with no name":    {"face face%'1 face%'2", "face%'2", face, "face%blink"},
		"a weight past the last":   {"face face%'1 face%'2", "face%'2", "face face%'1 x x%'1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := clipOn(test.source, test.keyed)
			for model, want := range map[string]string{test.model: test.want, test.source: test.keyed} {
				outline, targets, weights := outlineOf(model)
				if c.Tracks[0].Property == clip.Weight {
					targets = weights
				}
				var got string
				bound, err := outline.Bind(c)
				if err == nil {
					got = targets[bound.Tracks[0].Target]
				}
				if got != want || errors.Is(err, clip.ErrMismatch) != (want == "") {
					t.Errorf("in %q it moves %q (%v), want %q", model, got, err, want)
				}
			}
		})
	}
}

func TestAClipMovesNothingUntilItIsBound(t *testing.T) {
	c := clipOn("hips hips/arm", "hips/arm")
	c.Tracks[0].Origin = vec.Vec4{1, 2, 3}
	c.Frames, c.Rows = 1, make([]byte, clip.Slack)
	pose := clip.Pose{Nodes: make([]vec.Transform, 3)}
	c.Apply(pose, 0)
	if !slices.Equal(pose.Nodes, make([]vec.Transform, 3)) {
		t.Errorf("unbound, it gives %v", pose.Nodes)
	}
	outline, _, _ := outlineOf("hips hips/leg hips/arm")
	bound, err := outline.Bind(c)
	bound.Apply(pose, 0)
	if err != nil || pose.Nodes[2] == (vec.Transform{}) {
		t.Errorf("bound, it gives %v: %v", pose.Nodes, err)
	}
}
