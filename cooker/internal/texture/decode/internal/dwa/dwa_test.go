package dwa

import (
	"encoding/binary"
	"hash/crc32"
	"image"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/internal/pixel"
)

// The sum is that of amd64, and must hold on every processor.
func TestBitsAreTheSameEverywhere(t *testing.T) {
	const side = 128
	random := rand.New(rand.NewPCG(1, 2))
	var coded coefficients
	group := make([]plane, 3)
	for i := range group {
		group[i].values = make([]float32, side*side)
		for range side * side / blockArea {
			coded.dc = append(coded.dc, pixel.ToHalf(float32(random.IntN(1600))/100))
			for range blockArea - 1 {
				coded.ac = append(coded.ac, pixel.ToHalf(float32(random.IntN(200)-100)/300))
			}
		}
	}
	if err := coded.decode(group, image.Pt(side, side)); err != nil {
		t.Fatal(err)
	}
	bits, _ := binary.Append(nil, binary.LittleEndian, toLight())
	for _, p := range group {
		bits, _ = binary.Append(bits, binary.LittleEndian, p.values)
	}
	if sum := crc32.ChecksumIEEE(bits); sum != 0x353f63dc {
		t.Errorf("the sum is %#x", sum)
	}
}
