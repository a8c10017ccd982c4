package decode

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

// straight returns a pixel of image/png's without premultiplying it.
func straight(c color.Color) [4]uint16 {
	switch c := c.(type) {
	case color.NRGBA:
		return [4]uint16{257 * uint16(c.R), 257 * uint16(c.G), 257 * uint16(c.B), 257 * uint16(c.A)}
	case color.NRGBA64:
		return [4]uint16{c.R, c.G, c.B, c.A}
	}
	r, g, b, a := c.RGBA()
	return [4]uint16{uint16(r), uint16(g), uint16(b), uint16(a)}
}

func checkAgainstStandardPNG(t *testing.T, name string, data []byte) {
	t.Helper()
	want, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(name, err)
	}
	got := mustDecode(t, data)
	if got.Rect != want.Bounds() {
		t.Fatalf("%s: size %v, want %v", name, got.Rect, want.Bounds())
	}
	for i := range len(got.Pix) / 4 {
		x, y := i%got.Rect.Dx(), i/got.Rect.Dx()
		for c, value := range straight(want.At(x, y)) {
			if rounded := uint8(float64(value)/257 + 0.5); got.Pix[4*i+c] != rounded {
				t.Fatalf("%s: channel %d at %d,%d is %d, want %d", name, c, x, y, got.Pix[4*i+c], rounded)
			}
		}
	}
}

func TestPNGCorpusAgreesWithImagePNG(t *testing.T) {
	names := corpus.Glob(t, "textures/pngsuite/*.png")
	if len(names) < 100 {
		t.Fatalf("only %d files in pngsuite", len(names))
	}
	for _, name := range append(names, "textures/game/alpha_scifi_4_albedo.png") {
		checkAgainstStandardPNG(t, name, corpus.Read(t, name))
	}
}

func encodePNG(t testing.TB, picture image.Image) []byte {
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

// ramp fills samples with a noisy slope, so that an encoder uses several filters.
func ramp(samples []byte) {
	random := rand.New(rand.NewPCG(2, 3))
	for i := range samples {
		samples[i] = byte(i/7 + random.IntN(1+i%23))
	}
}

func samplePNG(t testing.TB) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 13, 9))
	ramp(picture.Pix)
	return encodePNG(t, picture)
}

func TestWidestPNG(t *testing.T) {
	picture := image.NewNRGBA64(image.Rect(0, 0, MaxSide, 3))
	ramp(picture.Pix)
	checkAgainstStandardPNG(t, "16-bit RGBA", encodePNG(t, picture))
}

// resized returns a PNG whose header claims another size.
func resized(data []byte, width, height uint32) []byte {
	data = bytes.Clone(data)
	binary.BigEndian.PutUint32(data[16:], width)
	binary.BigEndian.PutUint32(data[20:], height)
	binary.BigEndian.PutUint32(data[29:], crc32.ChecksumIEEE(data[12:29]))
	return data
}

// specifiedPaeth is the predictor as the PNG specification defines it.
func specifiedPaeth(left, top, corner int) int {
	distance := func(to int) int { return max(left+top-corner-to, to+corner-left-top) }
	switch {
	case distance(left) <= distance(top) && distance(left) <= distance(corner):
		return left
	case distance(top) <= distance(corner):
		return top
	}
	return corner
}

func TestPaethForEveryNeighbourhood(t *testing.T) {
	// Each even byte of the row is steered to a left, for the odd one after it.
	const size, step = 512, 1
	row, filtered, top := make([]byte, size, size+rowSlack), make([]byte, size, size+rowSlack), make([]byte, size, size+rowSlack)
	want := make([]byte, size)
	for corner := 0; corner < 256; corner += 5 {
		for above := range 256 {
			previous, previousTop := 0, 0
			for left := range 256 {
				predicted := specifiedPaeth(left, above, corner)
				if paeth(left, above, corner) != predicted {
					t.Fatalf("paeth(%d, %d, %d) is not %d", left, above, corner, predicted)
				}
				top[2*left], top[2*left+1] = byte(corner), byte(above)
				filtered[2*left] = byte(left - specifiedPaeth(previous, corner, previousTop))
				want[2*left], want[2*left+1] = byte(left), byte(predicted)
				previous, previousTop = predicted, above
			}
			unfilter(filterPaeth, row, filtered, top, step)
			if !bytes.Equal(row, want) {
				t.Fatalf("the kernel is wrong for top %d and corner %d", above, corner)
			}
		}
	}
}

func TestKernelsAgreeWithPortableOnes(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	noise := func(size int) []byte {
		data := make([]byte, size+rowSlack)
		_, _ = random.Read(data)
		return data[:size]
	}
	for pixels := 1; pixels < 40; pixels++ {
		for _, step := range []int{1, 2, 3, 4, 6, 8} {
			for filter := range uint8(filterPaeth + 1) {
				got, want, filtered, top := noise(pixels*step), noise(pixels*step), noise(pixels*step), noise(pixels*step)
				unfilter(filter, got, filtered, top, step)
				unfilterPortable(filter, want, filtered, top, step)
				if !bytes.Equal(got, want) {
					t.Fatalf("filter %d differs on %d pixels of %d bytes", filter, pixels, step)
				}
			}
		}
		got, want, row := noise(4*pixels), noise(4*pixels), noise(3*pixels)
		addAlpha(got, row)
		addAlphaPortable(want, row)
		if !bytes.Equal(got, want) {
			t.Fatalf("addAlpha differs on %d pixels", pixels)
		}
	}
}

// Most of these bytes repeat the pixel before or are predicted exactly, which
// the vector kernel has short cuts for.
func TestFlatStretchesUnfilterAlike(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 3000 {
		step := []int{1, 2, 3, 4, 6, 8}[i%6]
		size := step * (1 + random.IntN(200/step))
		row := func() []byte { return make([]byte, size, size+rowSlack) }
		got, want, filtered, top := row(), row(), row(), row()
		for at := range size {
			top[at] = uint8(random.IntN(3))
			if at >= step && random.IntN(1+i%100) > 0 {
				top[at] = top[at-step]
			}
			if random.IntN(80) == 0 {
				filtered[at] = uint8(random.IntN(5) - 2)
			}
		}
		unfilter(filterPaeth, got, filtered, top, step)
		unfilterPortable(filterPaeth, want, filtered, top, step)
		if !bytes.Equal(got, want) {
			t.Fatalf("with pixels of %d bytes, %v under %v became %v, want %v", step, filtered, top, got, want)
		}
	}
}

func TestEverySampleRoundsToTheNearestByte(t *testing.T) {
	var row []byte
	for value := range 1 << 16 {
		row = append(row, byte(value>>8), byte(value))
	}
	for value, got := range narrowRow(make([]byte, len(row)), row) {
		if want := (value + 128) / 257; int(got) != want {
			t.Fatalf("%d became %d, want %d", value, got, want)
		}
	}
}

func TestGray16KeepsEveryBit(t *testing.T) {
	deep, shallow := image.NewGray16(image.Rect(0, 0, 33, 5)), image.NewGray(image.Rect(0, 0, 33, 5))
	ramp(deep.Pix)
	ramp(shallow.Pix)
	for _, want := range []image.Image{deep, shallow} {
		file, err := Open(encodePNG(t, want))
		if err != nil {
			t.Fatal(err)
		}
		got, err := file.Gray16()
		if err != nil {
			t.Fatal(err)
		}
		for i := range 33 * 5 {
			if x, y := i%33, i/33; got.At(x, y) != color.Gray16Model.Convert(want.At(x, y)) {
				t.Fatalf("%T at %d,%d: %v, want %v", want, x, y, got.At(x, y), want.At(x, y))
			}
		}
	}
}
