package decode

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"github.com/mrjoshuak/go-openexr/exr"
)

var acesCG = exr.Chromaticities{RedX: 0.713, RedY: 0.293, GreenX: 0.165, GreenY: 0.830, BlueX: 0.128, BlueY: 0.044, WhiteX: 0.32168, WhiteY: 0.33767}

// fromACESCG is the matrix that ACES publishes for BT.709, with Bradford's adaptation.
var fromACESCG = matrix{{1.70505, -0.62179, -0.08326}, {-0.13026, 1.14080, -0.01055}, {-0.02400, -0.12897, 1.15297}}

func TestPrimariesMapToBT709(t *testing.T) {
	for i, row := range toBT709(acesCG) {
		for j, got := range row {
			if math.Abs(got-fromACESCG[i][j]) > 1e-4 {
				t.Errorf("row %d, column %d is %.5f, want %.5f", i, j, got, fromACESCG[i][j])
			}
		}
	}
	if toBT709(exr.DefaultChromaticities()) != nil || toBT709(exr.Chromaticities{}) != nil {
		t.Error("sRGB's own primaries, or none, are converted")
	}
}

func TestAnEXRIsShownInItsOwnPrimaries(t *testing.T) {
	// One line of one texel, with no compression, in half floats: blue 0.25, green 0.5, red 1.
	attribute := func(name, kind string, value []byte) []byte {
		return slices.Concat([]byte(name+"\x00"+kind+"\x00"), binary.LittleEndian.AppendUint32(nil, uint32(len(value))), value)
	}
	const half, one = "\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00", "\x00\x00\x80\x3f"
	space, _ := binary.Append(nil, binary.LittleEndian, acesCG)
	data := slices.Concat(
		[]byte("\x76\x2f\x31\x01\x02\x00\x00\x00"),
		attribute("channels", "chlist", []byte("B"+half+"G"+half+"R"+half+"\x00")),
		attribute("chromaticities", "chromaticities", space),
		attribute("compression", "compression", []byte{0}),
		attribute("dataWindow", "box2i", make([]byte, 16)),
		attribute("displayWindow", "box2i", make([]byte, 16)),
		attribute("lineOrder", "lineOrder", []byte{0}),
		attribute("pixelAspectRatio", "float", []byte(one)),
		attribute("screenWindowCenter", "v2f", make([]byte, 8)),
		attribute("screenWindowWidth", "float", []byte(one)),
		[]byte{0},
	)
	data = binary.LittleEndian.AppendUint64(data, uint64(len(data)+8))
	file, err := Open(append(data, "\x00\x00\x00\x00\x06\x00\x00\x00\x00\x34\x00\x38\x00\x3c"...))
	if err != nil {
		t.Fatal(err)
	}
	shown, err := file.AsShown().AsShown().HDR.Values()
	stored, _ := file.HDR.Values()
	if err != nil || !slices.Equal(stored, []float32{1, 0.5, 0.25, 1}) {
		t.Fatalf("stored as %v: %v", stored, err)
	}
	for c, want := range fromACESCG.apply([3]float64{1, 0.5, 0.25}) {
		if math.Abs(float64(shown[c])-want) > 1e-3 {
			t.Errorf("channel %d is %.4f, want %.4f", c, shown[c], want)
		}
	}
}
