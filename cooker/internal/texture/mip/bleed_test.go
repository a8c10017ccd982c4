package mip

import (
	"bytes"
	"image"
	"image/color"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/cooker/work"
)

// bled is what a texel should be, by a plain search of its surroundings.
func bled(source *image.NRGBA, at image.Point, repeat bool) color.NRGBA {
	own, size := source.NRGBAAt(at.X, at.Y), source.Rect.Size()
	for reach := 1; reach <= bleedReach && own.A == 0; reach++ {
		var red, green, blue, weight int
		for i, side := 0, 2*reach+1; i < side*side; i++ {
			near := at.Add(image.Pt(i%side-reach, i/side-reach))
			if repeat {
				near = near.Mod(source.Rect)
			}
			texel := source.NRGBAAt(min(max(near.X, 0), size.X-1), min(max(near.Y, 0), size.Y-1))
			red += int(texel.A) * int(texel.R)
			green += int(texel.A) * int(texel.G)
			blue += int(texel.A) * int(texel.B)
			weight += int(texel.A)
		}
		if weight > 0 {
			return color.NRGBA{uint8((red + weight/2) / weight), uint8((green + weight/2) / weight), uint8((blue + weight/2) / weight), 0}
		}
	}
	return own
}

func TestColorBleedsAcrossBandsAndSeams(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, size := range append([]image.Point{{130, 193}, {128, 129}}, sizes...) {
		specks := paint(size.X, size.Y, func(_, _ int) color.NRGBA {
			bits := random.Uint32()
			texel := color.NRGBA{uint8(bits), uint8(bits >> 8), uint8(bits >> 16), 0}
			if random.IntN(30) == 0 {
				texel.A = uint8(bits >> 24)
			}
			return texel
		})
		for _, repeat := range []bool{false, true} {
			got := levels(t, Chain{Bleed: true, RepeatU: repeat, RepeatV: repeat, Cutoff: 100}, specks, work.NewPool(4))[0]
			want := paint(size.X, size.Y, func(x, y int) color.NRGBA { return bled(specks, image.Pt(x, y), repeat) })
			if !bytes.Equal(got.Pix, want.Pix) {
				t.Errorf("%v, repeating %t: other texels", size, repeat)
			}
		}
	}
}
