package describe

import (
	"encoding/json"

	"github.com/galley/galley/formats/clip"
)

// trackCounts sorts a clip's tracks by their form.
type trackCounts struct {
	Constant  int `json:"constant"`
	Quantised int `json:"16_bit"`
	Float     int `json:"32_bit"`
	// Stepped are also among the two above.
	Stepped int `json:"stepped"`
}

func describeClip(data []byte) ([]byte, error) {
	cooked, err := clip.Open(data)
	if err != nil {
		return nil, err
	}
	var tracks trackCounts
	for _, track := range cooked.Tracks {
		switch track.Width {
		case clip.Folded:
			tracks.Constant++
			continue
		case clip.Narrow:
			tracks.Quantised++
		case clip.Wide:
			tracks.Float++
		}
		if track.Mode == clip.Stepped {
			tracks.Stepped++
		}
	}
	binds := "index"
	if cooked.Named() {
		binds = "name"
	}
	return json.Marshal(struct {
		Duration float32     `json:"duration"`
		Frames   uint32      `json:"frames"`
		Rate     int         `json:"rate"`
		Listed   bool        `json:"frames_at_keys,omitempty"`
		Nodes    uint32      `json:"nodes"`
		Weights  uint32      `json:"morph_weights"`
		Tracks   trackCounts `json:"tracks"`
		Error    float32     `json:"joint_error"`
		Binds    string      `json:"binds_by"`
	}{cooked.Duration, cooked.Frames, cooked.FrameRate(), len(cooked.Times) > 0, cooked.Skeleton.Nodes, cooked.Skeleton.Weights, tracks, cooked.Error, binds})
}
