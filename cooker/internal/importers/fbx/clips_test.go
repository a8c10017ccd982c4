package fbx_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

func TestCurves(t *testing.T) {
	const stepped, linear, stated, automatic = 0x2, 0x4, 0x408, 0x6108
	for _, test := range []struct {
		about, attributes string
		seconds, want     float32
	}{
		{"linear", attributes(linear, 0, 0), 0.2, 2},
		{"stepped", attributes(stepped, 0, 0), 0.99, 0},
		{"stepped at once", attributes(stepped|0x100, 0, 0), 0.01, 10},
		{"flat ends", attributes(automatic, 0, 0), 0.2, 1.04},
		{"stated slopes", attributes(stated, 40, -8), 0.5, 11},
	} {
		c := door().take(2, "Go").keys(4, 3, `1, "Lcl Translation"`, "X", "0,10", test.attributes).cook(t)
		if got := c.posed(t, c.Parts[0], test.seconds).Nodes[0].Translation[0]; math.Abs(float64(got-test.want)) > 0.001 {
			t.Errorf("%s: got %v, want %v", test.about, got, test.want)
		}
	}
}

func TestCurvesGoOnPastTheirKeys(t *testing.T) {
	for way, want := range map[string]float32{"C": 10, "R": 2, "M": 8, "A": 12, "K": 12} {
		d := door().take(2, "Go").keys(4, 3, `1, "Lcl Translation"`, "X", "0,10", "Post-Extrapolation: {\nType: "+way+"\nRepetition: -1\n}\n")
		c := mustCook(t, fileOf(strings.Replace(d.String(), fmt.Sprint(`"A",`, second), fmt.Sprint(`"A",`, 2*second), 1)), "a.fbx")
		if got := c.posed(t, c.Parts[0], 1.2).Nodes[0].Translation[0]; math.Abs(float64(got-want)) > 0.001 {
			t.Errorf("%s: got %v, want %v", way, got, want)
		}
	}
}

func TestTwoKeysMakeAWholeTurnAboutAPivot(t *testing.T) {
	c := door("RotationPivot 1,0,0").take(2, "Spin").keys(4, 3, `1, "Lcl Rotation"`, "Z", "0,360").cook(t, setting(t, "scale", "2"))
	wantPoints(t, "half way", c.points(c.posed(t, c.Parts[0], 0.5)), vec.Vec3{4, 0, 0}, vec.Vec3{2, 0, 0}, vec.Vec3{4, -2, 0})
}

func TestLayers(t *testing.T) {
	layered := func(property, lane, values string, layer ...string) vec.Transform {
		to := fmt.Sprintf("1, %q", property)
		c := door().take(2, "Go").keys(4, 3, to, "X", "4,4").add(6, "AnimationLayer Top", "2", properties(layer...)).keys(7, 6, to, lane, values).cook(t)
		return c.posed(t, c.Parts[0], 0).Nodes[0]
	}
	got := fmt.Sprintf("%.3f", []float32{
		layered("Lcl Translation", "X", "10,10", "Weight 50").Translation[0],
		layered("Lcl Translation", "X", "10,10", "Weight 50", "BlendMode 1").Translation[0],
		layered("Lcl Translation", "X", "10,10", "Mute 1").Translation[0],
		layered("Lcl Scaling", "X", "9,9", "Weight 50").Scale[0],
		layered("Lcl Rotation", "X", "112,112", "Weight 50").Rotation[0],
	})
	if got != "[9.000 7.000 4.000 12.000 0.500]" {
		t.Error(got)
	}
}

func TestAChildIsCompensatedThroughAClip(t *testing.T) {
	c := newDocument().add(1, "Model Top", "0").add(2, "Model Below", "1", properties("InheritType 2", "Lcl_Translation 1,0,0", "Lcl_Rotation 0,0,90")).triangle(2).
		take(3, "Stretch").keys(5, 4, `1, "Lcl Scaling"`, "X", "1,3").cook(t)
	wantPoints(t, "half way", c.points(c.posed(t, c.Parts[0], 0.5)), vec.Vec3{2, 0, 0}, vec.Vec3{2, 1, 0}, vec.Vec3{1, 0, 0})
}

// arm is a triangle whose corner at +x follows a joint at the origin.
func arm() *document {
	const identity = "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"
	return door().add(2, "Model Rig", "0").add(3, "Model Elbow LimbNode", "2").add(4, "Deformer Skin Skin", "101").
		add(5, "Deformer Elbow Cluster", "4", array("Indexes", "1"), array("Weights", "0.5"), array("Transform", identity), array("TransformLink", identity)).connect(3, "5")
}

func TestSkinPlaysAClipFromAnotherFile(t *testing.T) {
	c := arm().cook(t, setting(t, "drop_nodes", `["Rig"]`))
	bare := newDocument().add(1, "Model Elbow LimbNode", "0").take(2, "Wave").keys(4, 3, `1, "Lcl Rotation"`, "Y", "0,90").cook(t)
	wantPoints(t, "bent", c.points(c.posed(t, bare.Parts[0], 1)), vec.Vec3{}, vec.Vec3{0, 0, -1}, vec.Vec3{0, 1, 0})
}

func TestOnlyMayaMovesASkinWithItsNode(t *testing.T) {
	for program, want := range map[string]float32{"Maya": 1, "3ds Max": 0} {
		d := arm().take(20, "Go").keys(22, 21, `1, "Lcl Translation"`, "Z", "0,1")
		d.header = "SceneInfo: {\n" + properties(fmt.Sprintf("Original|ApplicationName %q", program)) + "}\n"
		c := d.cook(t)
		wantPoints(t, program, c.points(c.posed(t, c.Parts[0], 1)), vec.Vec3{0, 0, 1}, vec.Vec3{1, 0, want}, vec.Vec3{0, 1, 1})
	}
}

// face has a slider that takes one corner to z = 2 at 50, and to z = 1 at 100.
func face() *document {
	return door().add(2, "Deformer Face BlendShape", "101").
		add(3, "Deformer Smile BlendShapeChannel", "2", "DeformPercent: 25\n", array("FullWeights", "100,50")).
		add(4, "Geometry Full Shape", "3", array("Indexes", "0"), array("Vertices", "0,0,1")).
		add(5, "Geometry Half Shape", "3", array("Indexes", "0"), array("Vertices", "0,0,2"))
}

func TestBlendShapesPassThroughThoseBetween(t *testing.T) {
	c := face().take(20, "Smile").keys(22, 21, `3, "DeformPercent"`, "DeformPercent", "0,100").cook(t)
	wantPoints(t, "at rest", c.points(c.atRest()), vec.Vec3{0, 0, 1}, vec.Vec3{1, 0, 0}, vec.Vec3{0, 1, 0})
	wantPoints(t, "at 75", c.points(c.posed(t, c.Parts[0], 0.75)), vec.Vec3{0, 0, 1.5}, vec.Vec3{1, 0, 0}, vec.Vec3{0, 1, 0})
	if names := model.Slice(c.Names, c.Meshes[0].Targets); c.Name(names[0]) != "Smile@50" || c.Name(names[1]) != "Smile" {
		t.Errorf("the targets are %s and %s", c.Name(names[0]), c.Name(names[1]))
	}
}

func TestSettingsChooseClipsAndNodes(t *testing.T) {
	d := painted().texture(3, `2, "DiffuseColor"`, "a.png", cutout).add(9, "Model Hinge", "0").take(10, "Empty").
		take(20, "Open").keys(22, 21, `9, "Lcl Rotation"`, "Y", "0,90").
		take(30, "Broken").keys(32, 31, `9, "Lcl Rotation"`, "Y", "0")
	c := d.cook(t, settings.Value{Name: "clips.Open", Type: settings.String, Text: "Swing"}, setting(t, "drop_nodes", `["do*"]`), setting(t, "keep_clips", `["Swing"]`))
	if len(c.Parts) != 1 || c.Parts[0].Name != "clip/Swing" || c.Parts[0].Origin != "clip/Open" || len(c.Nodes) != 1 || len(c.Images)+len(c.Refs)+len(c.Warnings) > 0 {
		t.Errorf("got %d clips, %d nodes, %v and %v", len(c.Parts), len(c.Nodes), c.Refs, c.Warnings)
	}
}
