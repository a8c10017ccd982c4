package decode_test

import (
	"image"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mrjoshuak/go-openexr/exr"

	"github.com/galley/galley/cooker/internal/texture/decode"
)

func floats(t *testing.T, data []byte) []float32 {
	t.Helper()
	file, err := decode.Open(data)
	if err != nil {
		t.Fatal(err)
	}
	values, err := file.HDR.Values()
	if err != nil {
		t.Fatal(err)
	}
	return values
}

var exrSize = image.Pt(21, 40)

func exrValue(x, y, channel int) float32 { return float32((x+1)*(channel+1))/16 + float32(y)/8 }

// exrFile has the library write channels of exrValue.
func exrFile(t testing.TB, compression exr.Compression, names ...string) []byte {
	t.Helper()
	header, channels, frame := exr.NewScanlineHeader(exrSize.X, exrSize.Y), exr.NewChannelList(), exr.NewFrameBuffer()
	for c, name := range names {
		channels.Add(exr.NewChannel(name, exr.PixelTypeHalf))
		values := make([]float32, exrSize.X*exrSize.Y)
		for i := range values {
			values[i] = exrValue(i%exrSize.X, i/exrSize.X, c)
		}
		frame.Set(name, exr.NewSliceFromFloat32(values, exrSize.X, exrSize.Y))
	}
	channels.SortByName()
	header.SetChannels(channels)
	header.SetCompression(compression)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	file, err := os.Create(filepath.Join(t.TempDir(), "x.exr"))
	must(err)
	writer, err := exr.NewScanlineWriter(file, header)
	must(err)
	writer.SetFrameBuffer(frame)
	must(writer.WritePixels(0, exrSize.Y-1))
	must(writer.Close())
	must(file.Close())
	data, err := os.ReadFile(file.Name())
	must(err)
	return data
}

const radianceHeader = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n"

// radianceSamples are each seven pixels of 1, 0.5, 0 and then one of 4, 4, 4.
var radianceSamples = map[string]string{
	"flat":     radianceHeader + "-Y 1 +X 8\n" + strings.Repeat("\x80\x40\x00\x81", 7) + "\x80\x80\x80\x83",
	"old runs": radianceHeader + "-Y 1 +X 8\n\x80\x40\x00\x81\x01\x01\x01\x06\x80\x80\x80\x83",
	"mirrored": "#?RGBE\r\nEXPOSURE=2\r\n\r\n+Y 1 -X 8\r\n\x80\x80\x80\x83" + strings.Repeat("\x80\x40\x00\x81", 7),
	"runs":     radianceHeader + "-Y 1 +X 8\n\x02\x02\x00\x08\x88\x80\x87\x40\x01\x80\x86\x00\x02\x00\x80\x87\x81\x01\x83",
}

func hdrSamples(t testing.TB) (samples [][]byte) {
	t.Helper()
	for _, text := range radianceSamples {
		samples = append(samples, []byte(text))
	}
	for _, compression := range []exr.Compression{exr.CompressionZIP, exr.CompressionPIZ, exr.CompressionDWAA} {
		samples = append(samples, exrFile(t, compression, "R", "G", "B", "A"))
	}
	return samples
}

func TestRadiance(t *testing.T) {
	want := append(slices.Repeat([]float32{1, 0.5, 0, 1}, 7), 4, 4, 4, 1)
	for name, text := range radianceSamples {
		if got := floats(t, []byte(text)); !slices.Equal(got, want) {
			t.Errorf("%s: %v", name, got)
		}
	}
	long := strings.Replace(radianceSamples["runs"], "\x88", "\x89", 1)
	if _, err := pixelsOf([]byte(long)); err == nil || !strings.Contains(err.Error(), "a run does not fit") {
		t.Error(err)
	}
}

func TestEXR(t *testing.T) {
	for compression, slack := range map[exr.Compression]float64{exr.CompressionZIP: 0, exr.CompressionPIZ: 0, exr.CompressionDWAA: 0.05, exr.CompressionDWAB: 0.05} {
		for i, got := range floats(t, exrFile(t, compression, "sky.R", "sky.G", "sky.B", "sky.A")) {
			if want := exrValue(i/4%exrSize.X, i/4/exrSize.X, i%4); math.Abs(float64(got/want-1)) > slack {
				t.Fatalf("%v: value %d is %v, want %v", compression, i, got, want)
			}
		}
	}
	if !decode.IsForeign(exrFile(t, exr.CompressionZIP, "R", "G", "B", "Z")) {
		t.Error("a depth channel would be dropped")
	}
}

func TestAnHDRFileThatIsCutShortIsRefused(t *testing.T) {
	for _, data := range hdrSamples(t) {
		for length := 4; length < len(data); length += 1 + length/40 {
			if _, err := pixelsOf(data[:length]); err == nil || decode.IsForeign(data[:length]) {
				t.Errorf("%.8q, cut to %d bytes of %d: %v", data, length, len(data), err)
			}
		}
	}
}
