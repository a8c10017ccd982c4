package decode

import (
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"
)

// withChunks puts chunks, each a name and then a body, after a PNG's header.
func withChunks(png []byte, chunks ...string) []byte {
	const headerEnd = 33
	for _, c := range chunks {
		whole := append(binary.BigEndian.AppendUint32(nil, uint32(len(c)-4)), c+"sum."...)
		png = slices.Insert(slices.Clone(png), headerEnd, whole...)
	}
	return withChecksums(png)
}

// exif has another tag, and then the orientation.
func exif(orientation byte) string {
	return "MM\x00*\x00\x00\x00\x08\x00\x02" + "\x01\x00\x00\x03\x00\x00\x00\x01\x00\x03\x00\x00" +
		"\x01\x12\x00\x03\x00\x00\x00\x01\x00" + string([]byte{orientation, 0, 0})
}

// shownReds returns the red of each pixel, and the width.
func shownReds(t *testing.T, data []byte) (reds []byte, width int) {
	t.Helper()
	file, err := Open(data)
	if err != nil {
		t.Fatal(err)
	}
	shown := file.AsShown()
	pixels, err := shown.Pixels()
	if err != nil {
		t.Fatal(err)
	}
	for pixel := range slices.Chunk(pixels, 4) {
		reds = append(reds, pixel[0])
	}
	return reds, shown.Width
}

func TestExifTurnsAnImageUpright(t *testing.T) {
	letters := encodePNG(t, &image.Gray{Pix: []byte("abcdef"), Stride: 3, Rect: image.Rect(0, 0, 3, 2)})
	for orientation, want := range []string{"abcdef", "abcdef", "cbafed", "fedcba", "defabc", "adbecf", "daebfc", "fcebda", "cfbead", "abcdef"} {
		got, width := shownReds(t, withChunks(letters, "eXIf"+exif(byte(orientation))))
		if swapped := orientation >= 5 && orientation <= 8; string(got) != want || swapped != (width == 2) {
			t.Errorf("orientation %d: %s, %d wide, want %s", orientation, got, width, want)
		}
	}
	for cut := range len(exif(6)) {
		if got, _ := shownReds(t, withChunks(letters, "eXIf"+exif(6)[:cut])); string(got) != "abcdef" {
			t.Errorf("%d bytes of Exif give %s", cut, got)
		}
	}
	segment := "Exif\x00\x00" + exif(6)
	photo := slices.Insert(sampleJPEG(t), 2, append([]byte{0xff, 0xe1, 0, byte(2 + len(segment))}, segment...)...)
	if _, width := shownReds(t, photo); width != 21 {
		t.Errorf("a JPEG on its side is %d wide", width)
	}
}

func TestGammaIsConvertedToSRGB(t *testing.T) {
	gamma := func(value uint32) string { return string(binary.BigEndian.AppendUint32([]byte("gAMA"), value)) }
	deep, shallow := image.NewGray16(image.Rect(0, 0, 256, 1)), image.NewGray(image.Rect(0, 0, 256, 1))
	for x := range 256 {
		deep.SetGray16(x, 0, color.Gray16{Y: uint16(x * x)})
		shallow.Pix[x] = uint8(x)
	}
	for _, picture := range []image.Image{deep, shallow} {
		for _, value := range []uint32{100_000, 55_556, 35_000, 250_000} {
			got, _ := shownReds(t, withChunks(encodePNG(t, picture), gamma(value)))
			for x := range got {
				sample, _, _, _ := picture.At(x, 0).RGBA()
				light := math.Pow(float64(sample)/math.MaxUint16, gammaScale/float64(value))
				want := 12.92 * light
				if light > 0.0031308 {
					want = 1.055*math.Pow(light, 1/2.4) - 0.055
				}
				if math.Abs(float64(got[x])-255*want) > 0.501 {
					t.Fatalf("%T, gamma %d: pixel %d is %d, want %.2f", picture, value, x, got[x], 255*want)
				}
			}
		}
	}
	for _, chunks := range [][]string{{gamma(45_455)}, {gamma(45_000)}, {gamma(0)}, {gamma(100_000), "sRGB\x00"}} {
		if got, _ := shownReds(t, withChunks(encodePNG(t, shallow), chunks...)); !slices.Equal(got, shallow.Pix) {
			t.Errorf("%q changes the pixels", chunks)
		}
	}
}
