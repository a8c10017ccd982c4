package jpeg

import (
	"bytes"
	"errors"
	"image"
	standard "image/jpeg"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/internal/corpus"
	"github.com/galley/galley/internal/lane"
)

func decode(data []byte) ([]byte, error) {
	d, err := NewDecoder(data)
	if err != nil || d.Width*d.Height > 1<<16 {
		return nil, err
	}
	pixels := make([]byte, 4*d.Width*d.Height)
	for at := 0; at < len(pixels) && err == nil; at += 4 * d.Width {
		err = d.Row(pixels[at:])
	}
	return pixels, err
}

func TestTransformMatchesItsDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var g group
	var quantizer [64]uint16
	for k := range quantizer {
		quantizer[k] = uint16(1 + k%5)
		for l := range uint(lane.Count) {
			*block{&g, l}.at(k) = int16(random.IntN(61) - 30)
		}
	}
	basis := func(place, frequency int) float64 {
		if frequency == 0 {
			return math.Sqrt(0.125)
		}
		return math.Cos(float64((2*place+1)*frequency)*math.Pi/16) / 2
	}
	got := newTransform(&quantizer)
	inverse.Run(lane.Count, &g, got)
	for i := range 64 * lane.Count {
		l, x, y, want := i/64, i%8, i/8%8, 128.0
		for k, place := range zigzag {
			want += float64(*block{&g, uint(l)}.at(k)) * float64(quantizer[place]) * basis(x, int(place%8)) * basis(y, int(place/8))
		}
		if sample := uint8(got.samples[y][x/4][l] >> (8 * (x % 4))); math.Abs(float64(sample)-min(max(want, 0), 255)) > 0.501 {
			t.Fatalf("block %d at %d,%d is %d, want %.2f", l, x, y, sample, want)
		}
	}
}

func TestGrayAgreesWithImageJPEG(t *testing.T) {
	for _, name := range []string{"video-005.gray.jpeg", "video-005.gray.q50.progressive.jpeg"} {
		data := corpus.Read(t, "textures/formats/"+name)
		got, err := decode(data)
		want, wantErr := standard.Decode(bytes.NewReader(data))
		if err := errors.Join(err, wantErr); err != nil {
			t.Fatal(err)
		}
		for i, width := 0, want.Bounds().Dx(); i < len(got)/4; i++ {
			if off := int(got[4*i]) - int(want.(*image.Gray).GrayAt(i%width, i/width).Y); off*off > 1 {
				t.Fatalf("%s: pixel %d is off by %d", name, i, off)
			}
		}
	}
}

func noise(t testing.TB) []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 77, 19))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var data bytes.Buffer
	if err := standard.Encode(&data, picture, nil); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestVectorAndPortableKernelsAgree(t *testing.T) {
	got, err := decode(noise(t))
	vectorized, vectors := lane.Vectorized, fromYCbCrVectors
	defer func() { lane.Vectorized, fromYCbCrVectors = vectorized, vectors }()
	lane.Vectorized, fromYCbCrVectors = false, func(_, _, _, _ []byte) int { return 0 }
	if want, _ := decode(noise(t)); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the pixels differ; error %v", err)
	}
}

// segment writes a marker and its body.
func segment(marker byte, body string) string {
	return string([]byte{0xff, marker, 0, byte(2 + len(body))}) + body
}

// flat is a progressive 8x8 grey image with so many scans. Its one DC value is 8.
func flat(frame byte, scans int) []byte {
	quantizer, counts := "\x00"+string(bytes.Repeat([]byte{10}, 64)), "\x01"+string(make([]byte, 15))
	data := []byte("\xff\xd8" + segment(quantizerTables, quantizer) + segment(frame, "\x08\x00\x08\x00\x08\x01\x01\x11\x00") +
		segment(huffmanTables, "\x00"+counts+"\x04\x10"+counts+"\x00") + segment(scanStart, "\x01\x01\x00\x00\x00\x00") + "\x47")
	for range scans - 1 {
		data = append(data, segment(scanStart, "\x01\x01\x00\x01\x3f\x00")+"\x7f"...)
	}
	return append(data, 0xff, imageEnd)
}

func TestLimits(t *testing.T) {
	if pixels, err := decode(flat(frameProgressive, mostScans)); err != nil || pixels[0] != 138 {
		t.Fatalf("got %v, %v", pixels, err)
	}
	const frameArithmetic = 0xc9
	for _, data := range [][]byte{flat(frameProgressive, mostScans+1), flat(frameArithmetic, 1)} {
		_, err := decode(data)
		if _, unsupported := errors.AsType[UnsupportedError](err); !unsupported {
			t.Errorf("got %v", err)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add(noise(f))
	f.Add(flat(frameProgressive, 3))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, _ := decode(data)
		if again, _ := decode(data); !bytes.Equal(first, again) {
			t.Error("two decodes differ")
		}
	})
}
