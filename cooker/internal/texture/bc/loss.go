package bc

import "github.com/galley/galley/internal/bcn"

// Loss is the exact sum of squared differences between pixels and what their
// blocks decode to, on the scale of 0 to 255.
type Loss struct {
	// Color covers the channels that the format keeps.
	Color uint64
	// Alpha is zero in a format without alpha.
	Alpha uint64
	// Texels is how many texels the sums cover: the visible ones in a band with
	// Coverage, and otherwise all.
	Texels uint64
}

// Add counts another band's loss.
func (l *Loss) Add(other Loss) {
	l.Color += other.Color
	l.Alpha += other.Alpha
	l.Texels += other.Texels
}

func (l *Loss) remove(part Loss) {
	l.Color -= part.Color
	l.Alpha -= part.Alpha
	l.Texels -= part.Texels
}

const blockTexels = bcn.BlockSide * bcn.BlockSide

// texelSet has a bit for each texel of a block, row by row.
type texelSet uint16

const allTexels texelSet = 1<<blockTexels - 1

// blockLoss decodes the block that stands for the pixels at an offset in the
// band, and measures those of some texels that are visible.
func blockLoss(block []byte, format bcn.Format, band Band, offset int, texels texelSet) (loss Loss) {
	var decoded [blockTexels * 4]byte
	_ = format.Decode(decoded[:], rowBytes, block, bcn.BlockSide, bcn.BlockSide) // the sizes are right
	channels := format.Channels()
	for i := range blockTexels {
		source := band.Pixels[offset+i/bcn.BlockSide*band.Stride+i%bcn.BlockSide*4:][:4]
		if texels>>i&1 == 0 || band.Coverage && source[3] == 0 {
			continue
		}
		loss.Texels++
		for c := range channels {
			loss.Color += squaredDifference(source[c], decoded[4*i+c])
		}
		if format == bcn.BC7 {
			loss.Alpha += squaredDifference(source[3], decoded[4*i+3])
		}
	}
	return loss
}

func squaredDifference(a, b byte) uint64 {
	difference := int(a) - int(b)
	return uint64(difference * difference)
}

// paddingLoss returns the loss on the pixels that were added to a band to make
// it whole blocks.
func paddingLoss(blocks []byte, whole, band Band, format bcn.Format) (loss Loss) {
	const side = bcn.BlockSide
	for top := 0; top < whole.Height; top += side {
		first := band.Width / side * side
		if top+side > band.Height {
			first = 0
		}
		for left := first; left < whole.Width; left += side {
			block := blocks[format.Size(whole.Width, top)+left/side*format.BlockSize():]
			padding := beyond(band.Width-left, band.Height-top)
			loss.Add(blockLoss(block, format, whole, top*whole.Stride+4*left, padding))
		}
	}
	return loss
}

// beyond returns the texels of a block outside its first columns and rows.
func beyond(columns, rows int) (texels texelSet) {
	for i := range blockTexels {
		if i%bcn.BlockSide >= columns || i/bcn.BlockSide >= rows {
			texels |= 1 << i
		}
	}
	return texels
}
