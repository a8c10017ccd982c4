package cube_test

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/internal/texture/cube"
)

// direction is the table of cube map faces in Vulkan's specification, backward.
func direction(face int, s, t float64) [3]float64 {
	return [6][3]float64{{1, -t, -s}, {-1, -t, s}, {s, 1, t}, {s, -1, -t}, {s, -t, 1}, {-s, -t, -1}}[face]
}

func TestEachTexelOfAPanoramaLooksItsOwnWay(t *testing.T) {
	const width, height = 256, 128
	var values []float32
	for i := range width * height {
		around, down := (float64(i%width)+0.5)/width*2*math.Pi-math.Pi, (float64(i/width)+0.5)/height*math.Pi
		values = append(values, float32(math.Sin(around)*math.Sin(down)), float32(math.Cos(down)), float32(math.Cos(around)*math.Sin(down)), 1)
	}
	layout, err := cube.LayoutOf(image.Pt(width, height))
	if err != nil || layout.Side != 64 {
		t.Fatal(layout, err)
	}
	faces := layout.Floats(nil, values)
	for i := range len(faces) / 4 {
		want := direction(i/(64*64), (float64(i%64)+0.5)/32-1, (float64(i/64%64)+0.5)/32-1)
		length := math.Sqrt(want[0]*want[0] + want[1]*want[1] + want[2]*want[2])
		for c := range want {
			if math.Abs(float64(faces[4*i+c])-want[c]/length) > 0.002 || faces[4*i+3] != 1 {
				t.Fatalf("texel %d is %v, want %v", i, faces[4*i:][:4], want)
			}
		}
	}
}

func TestAPanoramaIsTheSameEverywhere(t *testing.T) {
	values := make([]float32, 4*200*100)
	for i := range values {
		values[i] = float32(i * i % 1009)
	}
	layout, _ := cube.LayoutOf(image.Pt(200, 100))
	bits, _ := binary.Append(nil, binary.LittleEndian, layout.Floats(nil, values))
	if sum := crc32.ChecksumIEEE(bits); sum != 0xcaadc48b {
		t.Errorf("the faces sum to %#x", sum)
	}
}

func TestCrossesAndStrips(t *testing.T) {
	want := []byte("aAbBcCdDeEfF")
	for _, rows := range [][]string{
		{"..cC....", "bBeEaAfF", "..dD...."},
		{"..cC..", "bBeEaA", "..dD..", "..Ff.."},
		{"aAbBcCdDeEfF"},
		{"aA", "bB", "cC", "dD", "eE", "fF"},
	} {
		var pixels []byte
		for _, row := range rows {
			for _, letter := range []byte(row + row) {
				pixels = append(pixels, letter, 0, 0, 0)
			}
		}
		layout, err := cube.LayoutOf(image.Pt(len(rows[0]), 2*len(rows)))
		if err != nil {
			t.Fatal(err)
		}
		var got []byte
		for face := range slices.Chunk(layout.Bytes(nil, pixels, true), 16) {
			got = append(got, face[0], face[4])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q", rows, got)
		}
	}
	if _, err := cube.LayoutOf(image.Pt(8, 8)); err == nil {
		t.Error("a square is taken for a cube")
	}
}
