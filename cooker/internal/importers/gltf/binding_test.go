package gltf_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/export/glb"
)

// playedOn returns the pose in which a clip of one file ends on the model of another.
func playedOn(t *testing.T, c *cooked, data []byte) clip.Pose {
	t.Helper()
	moves, err := clip.Open(data)
	if err == nil {
		moves, err = clip.OutlineOf(&c.Model).Bind(&moves)
	}
	if err != nil {
		t.Fatal(err)
	}
	pose := clip.Pose{Nodes: slices.Clone(c.Rest), Weights: slices.Clone(c.Weights)}
	moves.Apply(pose, moves.Duration)
	return pose
}

// cookChanged cooks animatedFile with some of its text replaced.
func cookChanged(t *testing.T, channel keyedChannel, pairs ...string) cooked {
	t.Helper()
	text := strings.NewReplacer(pairs...).Replace(string(animatedFile(channel)))
	c, err := cookFile(fstest.MapFS{"a.gltf": {Data: []byte(text)}}, "a.gltf")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestClipsMorphHiddenMeshes(t *testing.T) {
	grin := keyedChannel{0, "weights", "", []float32{0, 1}, []float32{0, 0, 0.25, 1}}
	for name, pairs := range map[string][]string{
		"invisible":     {`{"mesh":0}`, `{"name":"Face","mesh":0,"extensions":{"KHR_node_visibility":{"visible":false}}}`},
		"another scene": {`{"mesh":0}`, `{"name":"Face","mesh":0}`, `{"nodes":[1]}`, `{"nodes":[2]},{"nodes":[1]}`},
	} {
		c := cookChanged(t, grin, pairs...)
		if got := playedOn(t, &c, c.Parts[0].Data).Weights; math.Abs(float64(got[0]-0.25))+math.Abs(float64(got[1]-1)) > 1e-3 {
			t.Errorf("%s: the weights end at %v", name, got)
		}
	}
}

func TestExtrasStayWithTheirClips(t *testing.T) {
	text := strings.Replace(string(animatedFile(keyedChannel{1, "translation", "", []float32{0, 1}, []float32{0, 0, 0, 1, 0, 0}})),
		`{"name":"Move",`, `{"name":"Spare","extras":{"loop":false}},{"name":"Move","extras":{"step":0.25},`, 1)
	source, err := importertest.Source(gltf.Importer{}, fstest.MapFS{"a": {Data: []byte(text)}}, "a",
		settings.Value{Name: "clips.Move", Type: settings.String, Text: "Walk"}, settings.Value{Name: "keep_clips", Type: settings.String, Text: "Walk"})
	if err != nil {
		t.Fatal(err)
	}
	_, result, err := importertest.Cook(t.Context(), gltf.Importer{}, source)
	if err != nil {
		t.Fatal(err)
	}
	exported, err := glb.Encode(result.Data, glb.Options{Clips: []glb.Clip{{Name: "Walk", Data: result.Parts[0].Data}}})
	if err != nil {
		t.Fatal(err)
	}
	again, err := cookFile(fstest.MapFS{"a.glb": {Data: exported}}, "a.glb")
	if err != nil || len(again.Attachments) != 1 || again.Extras(model.OfClip, again.FindClip("Walk")).Get("step").Number() != 0.25 {
		t.Errorf("%+v, %v", again.Values, err)
	}
}

func TestAnotherFilesClipMovesAFarNode(t *testing.T) {
	slide := keyedChannel{1, "translation", "", []float32{0, 1}, []float32{9000, 0, 0, 9004, 0, 0}}
	moves := cookChanged(t, slide, `{"children":[0]}`, `{"name":"Crane","children":[0]}`)
	slide.node = 0
	site := cookChanged(t, slide, `{"children":[0]}`, `{"name":"Crane","children":[0],"translation":[9001.0004,0,0]}`)
	pose, crane := playedOn(t, &site, moves.Parts[0].Data), site.FindNode("Crane")
	if crane != 1 {
		t.Fatal("the crane has no parent to hold its offset")
	}
	if x := float64(pose.Nodes[0].Translation[0]) + float64(pose.Nodes[crane].Translation[0]); math.Abs(x-9004) > 0.002 {
		t.Errorf("the crane ends at %v", x)
	}
}
