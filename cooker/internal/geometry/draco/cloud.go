package draco

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// A point cloud is coded either in order, as a list's attributes are, or as a
// k-d tree: Devillers and Gandoin, "Geometric compression for interactive
// transmission", 2000. Every component of every attribute is an axis of the
// tree, which halves its cells and says how many points fall on each side.

var errTree = damaged("its tree of points does not add up")

// wordBits hands out the bits of little-endian 32-bit words, highest first.
type wordBits struct {
	words []byte
	// held has a count of bits at its low end.
	held  uint64
	count uint
	short bool
}

func (r *reader) wordBits() wordBits { return wordBits{words: r.take(int(r.uint32() &^ signBit))} }

func (w *wordBits) take(n uint) uint32 {
	if n > w.count {
		if len(w.words) < 4 {
			w.short = true
			return 0
		}
		w.held = w.held<<32 | uint64(binary.LittleEndian.Uint32(w.words))
		w.words = w.words[4:]
		w.count += 32
	}
	w.count -= n
	return uint32(w.held >> w.count & (1<<n - 1))
}

// The encoder's efforts from which it codes a tree in a new way.
const (
	skewsAsFlags    = 2
	flagsForEachBit = 4
	chosenAxes      = 6
)

// tree is a k-d tree while it is read.
type tree struct {
	effort byte
	// A skew is how far a cell's smaller side falls short of half its points.
	// Skews are plain bits, or else flags that are shared out among the bits' places.
	plainSkews wordBits
	skewFlags  []flags
	// rests are the low bits of the points in leaves, and sides say which side is the smaller.
	rests, axes, sides wordBits

	// origin is the present cell's corner, and free how many low bits it spans on each axis.
	origin []int32
	free   []uint
	// points has each point's axes in turn.
	points []int32
}

// readTreeGroup reads all of a group's attributes at once, and then how they are scaled.
func (d *decoder) readTreeGroup(g group) error {
	var axes int
	for _, c := range g.channels {
		axes += c.Components
	}
	if axes > MaxTreeAxes {
		return fmt.Errorf("a point has %d components, and the limit is %d", axes, MaxTreeAxes)
	}
	points, err := d.readTree(axes)
	if err != nil {
		return err
	}
	entries := entriesInOrder(d.mesh.Points)
	var first int
	for _, c := range g.channels {
		c.width = c.Components
		c.numbers = make([]int32, (len(entries)+1)*c.width)
		for point, entry := range entries {
			copy(c.at(entry), points[point*axes+first:])
		}
		first += c.width
	}
	// The scales of the floats all come before the offsets of the integers.
	for _, coder := range []byte{quantizedCoder, integerCoder} {
		for _, c := range g.channels {
			if (c.Type == Float32) != (coder == quantizedCoder) {
				continue
			}
			c.coder = coder
			d.addOffsets(c)
			if err := d.readValues(c, entries); err != nil {
				return err
			}
		}
	}
	return nil
}

// addOffsets gives signed integers their signs back. The tree has them from zero up.
func (r *reader) addOffsets(c *channel) {
	if c.Type != Int8 && c.Type != Int16 && c.Type != Int32 {
		return
	}
	for k := range c.width {
		least := unzigzag(int32(r.varint()))
		for i := k; i < len(c.numbers); i += c.width {
			c.numbers[i] += least
		}
	}
}

func (d *decoder) readTree(axes int) ([]int32, error) {
	t := tree{effort: d.byte(), origin: make([]int32, axes)}
	size := d.uint32()
	count := d.uint32()
	if t.effort > chosenAxes || size > 32 || count != uint32(d.mesh.Points) {
		return nil, errTree
	}
	if count == 0 {
		return nil, nil
	}
	switch {
	case t.effort >= flagsForEachBit:
		for range 32 + 1 { // The last is never used.
			t.skewFlags = append(t.skewFlags, d.flags())
		}
	case t.effort >= skewsAsFlags:
		t.skewFlags = []flags{d.flags()}
	default:
		t.plainSkews = d.wordBits()
	}
	t.rests = d.wordBits()
	t.axes = d.wordBits()
	t.sides = d.wordBits()
	if err := d.allow(d.mesh.Points, 4*axes); err != nil {
		return nil, err
	}
	t.free = slices.Repeat([]uint{uint(size)}, axes)
	t.points = make([]int32, 0, d.mesh.Points*axes)
	if !t.readCell(count, 0) || t.plainSkews.short || t.rests.short || t.axes.short {
		return nil, errTree
	}
	return t.points, nil
}

// readCell appends the points of the present cell. Each call below it has one
// free bit fewer, which bounds the depth.
func (t *tree) readCell(count uint32, lastAxis int) bool {
	if count == 0 {
		return true
	}
	axis := t.nextAxis(count, lastAxis)
	switch {
	case axis >= len(t.free):
		return false
	case t.free[axis] == 0:
		for range count {
			t.points = append(t.points, t.origin...)
		}
		return true
	case count <= 2:
		for range count {
			t.readPoint(axis)
		}
		return true
	}
	skew := t.readSkew(bits.Len32(count) - 1)
	lower := count/2 - skew
	if 2*lower != count && t.sides.take(1) == 0 {
		lower = count - lower
	}
	if skew > count/2 || t.sides.short {
		return false
	}
	t.free[axis]--
	t.origin[axis] ^= 1 << t.free[axis]
	fits := t.readCell(count-lower, axis)
	t.origin[axis] ^= 1 << t.free[axis]
	fits = fits && t.readCell(lower, axis)
	t.free[axis]++
	return fits
}

// nextAxis takes the axes in turn. At the highest effort it takes the longest of
// a cell with few points, and otherwise the one that the encoder names.
func (t *tree) nextAxis(count uint32, last int) int {
	switch {
	case t.effort < chosenAxes:
		return (last + 1) % len(t.free)
	case count < 64:
		return slices.Index(t.free, slices.Max(t.free))
	}
	return int(t.axes.take(4))
}

func (t *tree) readSkew(size int) uint32 {
	if t.skewFlags == nil {
		return t.plainSkews.take(uint(size))
	}
	var skew int32
	for place := range size {
		skew = skew<<1 | oneIf(t.skewFlags[min(place, len(t.skewFlags)-1)].next())
	}
	return uint32(skew)
}

// readPoint reads a point's free bits on every axis, starting from one.
func (t *tree) readPoint(axis int) {
	t.points = append(t.points, t.origin...)
	point := t.points[len(t.points)-len(t.origin):]
	for range point {
		point[axis] |= int32(t.rests.take(t.free[axis]))
		axis++
		if axis == len(point) {
			axis = 0
		}
	}
}
