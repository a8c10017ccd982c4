package dwa

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"sync"

	"github.com/mrjoshuak/go-openexr/compression"

	"github.com/galley/galley/internal/pixel"
)

const (
	blockSide = 8
	blockArea = blockSide * blockSide
)

func blocksIn(pixels int) int { return (pixels + blockSide - 1) / blockSide }

type block [blockArea]float32

// coefficients are what is left of a chunk's, as half floats. Each plane has its
// blocks' first ones together in dc, and the rest are in ac, block by block.
type coefficients struct{ ac, dc []uint16 }

func readCoefficients(h header, ac, dc []byte) (c coefficients, err error) {
	if dc, err = inflate(dc, 2*h.DCCount); err != nil {
		return c, err
	}
	// These are the differences between bytes, with all the low ones before the high.
	for i := 1; i < len(dc); i++ {
		dc[i] += dc[i-1] - 128
	}
	c.dc = make([]uint16, len(dc)/2)
	for i := range c.dc {
		c.dc[i] = uint16(dc[i]) | uint16(dc[len(c.dc)+i])<<8
	}
	if h.ACIsDeflated == 0 && h.ACCount > 0 {
		c.ac, err = unHuffman(ac, int(h.ACCount))
		return c, err
	}
	if ac, err = inflate(ac, 2*h.ACCount); err != nil {
		return c, err
	}
	c.ac = make([]uint16, len(ac)/2)
	_, err = binary.Decode(ac, binary.LittleEndian, c.ac)
	return c, err
}

// unHuffman decodes the code that DWA shares with PIZ. The library offers it only as a
// part of PIZ, whose other two steps do nothing to one row in which any value may occur.
func unHuffman(coded []byte, count int) ([]uint16, error) {
	const bitmapSize = 1 << 16 / 8
	piz := binary.LittleEndian.AppendUint16([]byte{0, 0}, bitmapSize-1)
	piz = append(piz, bytes.Repeat([]byte{0xff}, bitmapSize)...)
	piz = binary.LittleEndian.AppendUint32(piz, uint32(len(coded)))
	return compression.PIZDecompress(append(piz, coded...), count, 1, 1)
}

// decode fills one plane, or three of colour.
func (c *coefficients) decode(group []plane, size image.Point) error {
	across := blocksIn(size.X)
	count := across * blocksIn(size.Y)
	if len(c.dc) < count*len(group) {
		return errDamaged
	}
	var blocks [3]block
	for number := range count {
		for i := range group {
			if !c.next(&blocks[i], c.dc[i*count+number]) {
				return errDamaged
			}
			blocks[i].transformColumns()
			blocks[i].transformColumns()
		}
		if len(group) == len(blocks) {
			toRGB(&blocks)
		}
		corner := image.Pt(number%across, number/across).Mul(blockSide)
		for i, p := range group {
			blocks[i].store(p.values[corner.Y*size.X+corner.X:], size.X, size.Sub(corner), len(group) > 1 || !p.PLinear)
		}
	}
	c.dc = c.dc[count*len(group):]
	return nil
}

// zigzag has the place in a block of each coefficient, in the order of the file.
var zigzag = func() (order [blockArea]uint8) {
	next := 0
	for diagonal := range 2*blockSide - 1 {
		for step := range diagonal + 1 {
			x, y := step, diagonal-step
			if diagonal%2 == 1 {
				x, y = y, x
			}
			if x < blockSide && y < blockSide {
				order[next] = uint8(y*blockSide + x)
				next++
			}
		}
	}
	return order
}()

// next takes a block's coefficients, or returns false if they run out.
func (c *coefficients) next(b *block, first uint16) bool {
	// No coefficient is NaN, so those bits count zeros instead, or with no count end the block.
	const zeros = 0xff00
	*b = block{pixel.FromHalf(first)}
	for at := 1; at < blockArea; c.ac = c.ac[1:] {
		switch {
		case len(c.ac) == 0:
			return false
		case c.ac[0] == zeros:
			at = blockArea
		case c.ac[0] > zeros:
			at += int(c.ac[0] - zeros)
		default:
			b[zigzag[at]] = pixel.FromHalf(c.ac[0])
			at++
		}
	}
	return true
}

// basis has the weight of each frequency at each place. Rounded to floats, the cosines
// are the same everywhere. OpenEXR defines them with this much of pi.
var basis = sync.OnceValue(func() *[blockSide][blockSide]float32 {
	const pi = 3.14159
	var weights [blockSide][blockSide]float32
	for place := range blockSide {
		weights[0][place] = float32(math.Cos(pi/4) / 2)
		for frequency := 1; frequency < blockSide; frequency++ {
			// The angle is folded into the first quadrant, in sixteenths of a half turn.
			angle := (2*place + 1) * frequency % 32
			angle = min(angle, 32-angle)
			weights[frequency][place] = float32(math.Copysign(math.Cos(float64(min(angle, 16-angle))*pi/16)/2, float64(8-angle)))
		}
	}
	return &weights
})

// transformColumns takes the inverse cosine transform of each column, and leaves it as a row.
func (b *block) transformColumns() {
	var result block
	weights := basis()
	for i, coefficient := range b {
		if coefficient == 0 {
			continue
		}
		row := (*[blockSide]float32)(result[i%blockSide*blockSide:])
		for place, weight := range &weights[i/blockSide] {
			row[place] += float32(coefficient * weight)
		}
	}
	*b = result
}

// toRGB converts from the Y, Cb and Cr of BT.709.
func toRGB(blocks *[3]block) {
	for i := range blockArea {
		luma, blue, red := blocks[0][i], blocks[1][i], blocks[2][i]
		blocks[0][i] = luma + float32(1.5747*red)
		blocks[1][i] = luma - float32(0.1873*blue) - float32(0.4682*red)
		blocks[2][i] = luma + float32(1.8556*blue)
	}
}

// store writes as much of a block as there is room for.
func (b *block) store(values []float32, stride int, room image.Point, curved bool) {
	light := toLight()
	for y := range min(room.Y, blockSide) {
		for x := range min(room.X, blockSide) {
			half := pixel.ToHalf(b[y*blockSide+x])
			if math.IsNaN(float64(b[y*blockSide+x])) {
				half = 0 // Only damage gives this, and its sign varies by processor.
			}
			if curved {
				half = light[half]
			}
			values[y*stride+x] = pixel.FromHalf(half)
		}
	}
}

// toLight undoes the curve on which colour is quantised: a gamma of 2.2 up to 1, and a
// logarithm past it. The last bits of Pow and Exp vary by processor, but no entry is
// near enough to a rounding boundary for that to show.
var toLight = sync.OnceValue(func() *[1 << 16]uint16 {
	const gamma, sign, infinity = 2.2, 0x8000, 0x7c00
	var table [1 << 16]uint16
	for half := range uint16(infinity) {
		value := float64(pixel.FromHalf(half))
		light := math.Pow(value, gamma)
		if value > 1 {
			light = min(math.Exp(gamma*(value-1)), pixel.MaxHalf)
		}
		table[half] = pixel.ToHalf(float32(light))
		table[half|sign] = table[half] | sign
	}
	return &table
})
