package draco

import "math"

// The arithmetic here is in the order and the precision of Google's decoder, so
// that the floats have the same bits. The conversions keep Go from fusing it.

// readValues turns a channel's numbers into a value for each point.
func (r *reader) readValues(c *channel, pointEntries []int32) error {
	c.Values = make([]float32, len(pointEntries)*c.Components)
	switch c.coder {
	case quantizedCoder:
		return r.readQuantized(c, pointEntries)
	case normalCoder:
		return r.readNormals(c, pointEntries)
	}
	for point, entry := range pointEntries {
		values := c.Values[point*c.width:][:c.width]
		for k, number := range c.at(entry) {
			values[k] = c.Type.value(number)
		}
	}
	return nil
}

// at returns an entry's numbers.
func (c *channel) at(entry int32) []int32 { return c.numbers[int(entry)*c.width:][:c.width] }

// value takes the low bits of a number as this type.
func (t Type) value(number int32) float32 {
	switch t {
	case Int8:
		return float32(int8(number))
	case Int16:
		return float32(int16(number))
	case Uint32:
		return float32(uint32(number))
	case Float32:
		return math.Float32frombits(uint32(number))
	default:
		return float32(number)
	}
}

var errBits = damaged("its number of bits is not valid")

// readQuantized reads the corner and the side of a cube, which the numbers divide evenly.
func (r *reader) readQuantized(c *channel, pointEntries []int32) error {
	origin := make([]float32, c.width)
	for k := range origin {
		origin[k] = r.float32()
	}
	side := r.float32()
	bits := r.byte()
	if bits < 1 || bits > 30 {
		return errBits
	}
	step := side / float32(int32(1)<<bits-1)
	width := c.width
	for k, least := range origin {
		numbers, values := c.numbers[k:], c.Values
		for point, entry := range pointEntries {
			values[point*width+k] = float32(float32(numbers[int(entry)*width])*step) + least
		}
	}
	return nil
}

// readNormals unfolds points of a square to an octahedron, and scales them to unit length.
func (r *reader) readNormals(c *channel, pointEntries []int32) error {
	bits := r.byte()
	if bits < 2 || bits > 30 {
		return errBits
	}
	step := 2 / float32(int32(1)<<bits-2)
	for point, entry := range pointEntries {
		numbers := c.numbers[2*int(entry):][:2]
		y := float32(float32(numbers[0])*step) - 1
		z := float32(float32(numbers[1])*step) - 1
		x := 1 - magnitude(y) - magnitude(z)
		// Behind the fold, y and z each move towards zero by as much as x is below it.
		below := math.Float32bits(x) &^ signBit & uint32(int32(math.Float32bits(x))>>31)
		y -= math.Float32frombits(below | math.Float32bits(y)&signBit)
		z -= math.Float32frombits(below | math.Float32bits(z)&signBit)
		scale := 1 / float32(math.Sqrt(float64(float32(x*x)+float32(y*y)+float32(z*z))))
		normal := c.Values[3*point:][:3]
		normal[0] = x * scale
		normal[1] = y * scale
		normal[2] = z * scale
	}
	return nil
}

const signBit = 1 << 31

func magnitude(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ signBit) }
