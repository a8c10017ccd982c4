package gltf_test

import (
	"math"
	"testing"

	"github.com/galley/galley/formats/model"
)

func TestFarNodesKeepTheirDigits(t *testing.T) {
	const north = 6712480.927
	for name, test := range map[string]struct {
		nodes string
		count int
		want  float64
	}{
		"translation":    {`{"mesh":0,"translation":[0,0,6712480.927]}`, 2, north},
		"matrix":         {`{"mesh":0,"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,6712480.927,1]}`, 2, north},
		"shear":          {`{"mesh":0,"matrix":[1,0,0,0,1,1,0,0,0,0,1,0,0,0,6712480.927,1]}`, 3, north},
		"a float":        {`{"mesh":0,"translation":[0,0,6712480.5]}`, 1, 6712480.5},
		"near":           {`{"mesh":0,"translation":[0,0,812.927]}`, 1, 812.927},
		"in millimetres": {`{"children":[1],"scale":[0.001,0.001,0.001]},{"mesh":0,"translation":[0,0,67124.927]}`, 2, 67124.927},
	} {
		c, err := cookSign(changed(t, `{"name":"Sign","mesh":0}`, test.nodes))
		if err != nil {
			t.Fatal(name, err)
		}
		var sum float64
		for node := int32(len(c.Nodes) - 1); node != model.None; node = c.Parents[node] {
			sum += float64(c.Rest[node].Translation[2])
		}
		if len(c.Nodes) != test.count || math.Abs(sum-test.want)*float64(c.Rest[0].Scale[2]) > 0.000125 {
			t.Errorf("%s: %d nodes reach %v", name, len(c.Nodes), sum)
		}
	}
}

func TestWhatANodesTranslationLosesIsStated(t *testing.T) {
	slide := keyedChannel{1, "translation", "", []float32{0, 1}, []float32{0, 0, 0, 1, 0, 0}}
	for north, want := range map[string]float64{"6712480.927": 0.073, "3000.0001": 0.0001, "3.1": 0} {
		c := cookChanged(t, slide, `{"children":[0]}`, `{"children":[0],"translation":[0,0,`+north+`]}`)
		if math.Abs(float64(c.PositionError)-want) > 1e-7 {
			t.Errorf("at %s, the error is %v", north, c.PositionError)
		}
	}
}
