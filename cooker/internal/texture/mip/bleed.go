package mip

import "math/bits"

// bleedReach is how many texels from a visible one take its colour. Bilinear
// filtering reads one, and bicubic two.
const bleedReach = 2

// bleed colours each transparent texel of a band that lies near a visible one,
// so that filtering an edge mixes in no colour that the artist never saw.
//
// It works in place while other bands do the same. That is safe because it
// writes only the colours of transparent texels, and reads only those of
// visible ones, a byte at a time.
func (c Chain) bleed(band Band, row func(y int) []byte) {
	const window = 2*bleedReach + 1
	b := bleeder{across: axis{from: band.Width, repeat: c.RepeatU}}
	down := axis{from: c.Source.Y, repeat: c.RepeatV}
	words := (band.Width + 63) / 64
	masks := make([]uint64, (window+1)*words)
	near := masks[window*words:]
	maskOf := func(y int) []uint64 { return masks[(y+window)%window*words:][:words] }

	for y := band.Y - bleedReach; y < band.Y+band.Height+bleedReach; y++ {
		copy(b.rows[:], b.rows[1:])
		b.rows[window-1] = row(down.texel(y))
		markVisible(maskOf(y), b.rows[window-1])
		if y-bleedReach < band.Y {
			continue
		}
		clear(near)
		for i := range window {
			for word, visible := range maskOf(i) {
				near[word] |= visible
			}
		}
		b.bleedRow(maskOf(y-bleedReach), near)
	}
}

// markVisible sets a bit for each texel whose alpha is not zero.
func markVisible(mask []uint64, pixels []byte) {
	for word := range mask {
		texels := pixels[256*word : min(256*(word+1), len(pixels))]
		var visible uint64
		for alpha := len(texels) - 1; alpha >= 0; alpha -= 4 {
			visible = visible<<1 | (uint64(texels[alpha])+255)>>8
		}
		mask[word] = visible
	}
}

// bleeder is a row to bleed, in the middle of those within reach of it.
type bleeder struct {
	rows   [2*bleedReach + 1][]byte
	across axis
}

// bleedRow takes the bits of the row's visible texels, and those of the columns
// in which any row has one. Only edges are visited, so wide empty or solid
// areas cost a few operations for 64 texels.
func (b *bleeder) bleedRow(visible, near []uint64) {
	width := b.across.from
	for word, columns := range near {
		var before, after uint64
		if word > 0 {
			before = near[word-1]
		}
		if word+1 < len(near) {
			after = near[word+1]
		}
		reached := columns
		for step := 1; step <= bleedReach; step++ {
			reached |= columns<<step | before>>(64-step) | columns>>step | after<<(64-step)
		}
		for edge := reached &^ visible[word]; edge != 0; edge &= edge - 1 {
			if x := 64*word + bits.TrailingZeros64(edge); x < width {
				b.bleedTexel(x)
			}
		}
	}
	for x := 0; b.across.repeat && x < min(bleedReach, width); x++ {
		b.bleedTexel(x)
		b.bleedTexel(width - 1 - x)
	}
}

// bleedTexel gives a transparent texel the mean colour of the nearest visible
// ones, weighted by their alpha.
func (b *bleeder) bleedTexel(x int) {
	target := b.rows[bleedReach][4*x:][:4]
	for reach := 1; reach <= bleedReach && target[3] == 0; reach++ {
		var red, green, blue, weight uint32
		for column := x - reach; column <= x+reach; column++ {
			at := 4 * b.across.texel(column)
			for _, row := range b.rows[bleedReach-reach : bleedReach+reach+1] {
				texel := row[at : at+4]
				if alpha := uint32(texel[3]); alpha != 0 {
					red += alpha * uint32(texel[0])
					green += alpha * uint32(texel[1])
					blue += alpha * uint32(texel[2])
					weight += alpha
				}
			}
		}
		if weight != 0 {
			target[0] = uint8((red + weight/2) / weight)
			target[1] = uint8((green + weight/2) / weight)
			target[2] = uint8((blue + weight/2) / weight)
			return
		}
	}
}
