package jpeg

import (
	"encoding/binary"

	"github.com/galley/galley/internal/lane"
)

// component is one channel.
type component struct {
	id, quantizer uint8
	// across and down count its blocks in a unit, and scaleX and scaleY the pixels in a sample.
	across, down   int
	scaleX, scaleY int
	width, height  int

	transform *transform
	groups    []group
	perRow    int
	// samples holds two rows of units in turn, since interpolation reads across them.
	samples []byte
	// blended is a row between two of samples, in eighths and 16 bits, with a
	// margin of one on each side. It and full have room for whole words.
	blended []byte
	full    []byte
}

const groupWidth = 8 * lane.Count

func (c *component) allocate(unitsAcross, unitsDown int) {
	c.perRow = divideUp(unitsAcross*c.across, lane.Count)
	c.groups = make([]group, c.perRow*unitsDown*c.down)
	c.samples = make([]byte, 2*8*c.down*c.perRow*groupWidth)
	c.blended, c.full = make([]byte, 2*(c.width+2+wordSamples)), make([]byte, (c.width+wordSamples)*c.scaleX)
}

func (c *component) block(x, y int) block {
	return block{&c.groups[y*c.perRow+x/lane.Count], uint(x)}
}

// row returns the samples from the start of a row on.
func (c *component) row(y int) []byte { return c.samples[y%(2*8*c.down)*c.perRow*groupWidth:] }

// reconstruct transforms a row of units, and clears its coefficients for the next.
func (c *component) reconstruct(unitRow int) {
	stride := c.perRow * groupWidth
	for y := unitRow * c.down; y < (unitRow+1)*c.down; y++ {
		groups, samples := c.groups[y*c.perRow%len(c.groups):][:c.perRow], c.row(8*y)
		for i := range groups {
			inverse.Run(lane.Count, &groups[i], c.transform)
			groups[i] = group{}
			for line := range 8 {
				to, halves := (*[groupWidth]byte)(samples[line*stride+i*groupWidth:]), &c.transform.samples[line]
				for x := range lane.Count {
					binary.LittleEndian.PutUint32(to[8*x:], uint32(halves[0][x]))
					binary.LittleEndian.PutUint32(to[8*x+4:], uint32(halves[1][x]))
				}
			}
		}
	}
}

// between returns the sample at or before the centre of pixel i, which may be
// -1, and how many eighths of the way to the next one the centre lies.
func between(i, scale int) (sample int, eighths uint16) {
	place := (8*i+4)/scale - 4
	return place >> 3, uint16(place & 7)
}

// lastRowFor returns the last row of samples that a row of pixels reads.
func (c *component) lastRowFor(y int) int {
	above, share := between(y, c.scaleY)
	return min(above+int(min(share, 1)), c.height-1)
}

// fullRow returns a sample for each pixel. It interpolates, as image editors
// do; repeating samples would give coloured edges steps.
func (c *component) fullRow(y int) []byte {
	if c.scaleX == 1 && c.scaleY == 1 {
		return c.row(y)
	}
	above, share := between(y, c.scaleY)
	blend(c.blended[2:], c.row(max(above, 0)), c.row(c.lastRowFor(y)), c.width, uint64(share))
	copy(c.blended[:2], c.blended[2:])
	copy(c.blended[2*c.width+2:][:2], c.blended[2*c.width:])
	if c.scaleX == 2 {
		double(c.full, c.blended, c.width)
		return c.full
	}
	for phase := range c.scaleX {
		first, share := between(phase, c.scaleX)
		for x := range c.width {
			both := binary.LittleEndian.Uint32(c.blended[2*(first+1+x):])
			c.full[x*c.scaleX+phase] = uint8((uint16(both)*(8-share) + uint16(both>>16)*share + 32) >> 6)
		}
	}
	return c.full
}

// A word holds wordSamples, of 16 bits each, so that one multiplication scales them all.
const (
	wordSamples = 4
	wordOnes    = 0x0001_0001_0001_0001
)

// blend mixes two rows of samples, by the lower one's share in eighths.
func blend(blended, upper, lower []byte, width int, share uint64) {
	for x := 0; x < width; x += wordSamples {
		both := uint64(binary.LittleEndian.Uint32(upper[x:x+4])) | uint64(binary.LittleEndian.Uint32(lower[x:x+4]))<<32
		// Two exchanges interleave the rows' bytes.
		swap := (both ^ both>>16) & 0x00000000_ffff0000
		both ^= swap | swap<<16
		swap = (both ^ both>>8) & 0x0000ff00_0000ff00
		both ^= swap | swap<<8
		binary.LittleEndian.PutUint64(blended[2*x:2*x+8], both&(0xff*wordOnes)*(8-share)+both>>8&(0xff*wordOnes)*share)
	}
}

// double makes two pixels of each blended sample, which is what most files need.
func double(full, blended []byte, width int) {
	for x := 0; x < width; x += wordSamples {
		around := (*[12]byte)(blended[2*x : 2*x+12])
		centre := 3*binary.LittleEndian.Uint64(around[2:]) + 16*wordOnes
		left, right := centre+binary.LittleEndian.Uint64(around[:]), centre+binary.LittleEndian.Uint64(around[4:])
		binary.LittleEndian.PutUint64(full[2*x:2*x+8], left>>5&(0xff*wordOnes)|right<<3&(0xff00*wordOnes))
	}
}
