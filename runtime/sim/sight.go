package sim

// bitmap holds a bit for each cell, in rows of whole words.
type bitmap struct {
	words  []uint64
	stride int32
	size   Cell
}

func newBitmap(board *Map) bitmap {
	size := board.Bounds().Max
	// A spare word in each row takes what is seen past the edge, without a test.
	stride := (size.X+63)/64 + 1
	return bitmap{make([]uint64, stride*size.Z), stride, size}
}

func (b *bitmap) has(c Cell) bool {
	return uint32(c.X) < uint32(b.size.X) && uint32(c.Z) < uint32(b.size.Z) && b.words[c.Z*b.stride+c.X>>6]>>uint(c.X&63)&1 != 0
}

// halfWidths holds, for each radius, how far each row of a disc reaches to either side, from the middle row out.
var halfWidths = func() (all [MaxSight + 1][]uint8) {
	for radius := range all {
		for z, x := 0, radius; z <= radius; z++ {
			for x*x+z*z > radius*radius+radius {
				x--
			}
			all[radius] = append(all[radius], uint8(x))
		}
	}
	return all
}()

// lookouts marks where units stand, in a bitmap for each player and each sight
// that units have. A whole word of them takes little longer to stamp than one.
type lookouts struct {
	words []uint64
	// sights is how many differ, and layers numbers them.
	sights int32
	layers [MaxSight + 1]int32
	marked []lookout
}

// lookout is a word of lookouts that is not zero, and one of its cells.
type lookout struct {
	word, sight int32
	cell        Cell
	owner       Player
}

func newLookouts(rules *Rules, board *Map) (l lookouts) {
	var seen [MaxSight + 1]bool
	for _, t := range rules.Types {
		if t.Class == Unit && !seen[t.Sight] {
			seen[t.Sight], l.layers[t.Sight] = true, l.sights
			l.sights++
		}
	}
	l.words = make([]uint64, board.Players*int(l.sights)*len(newBitmap(board).words))
	return l
}

// stampUnits shows each player what its units see.
func (w *World) stampUnits() {
	l, shape := &w.lookouts, &w.players[0].visible
	for _, slot := range w.units.slots {
		e := &w.entities[slot]
		c, sight := e.Position.Cell(), w.typeOf(e).Sight
		word := ((c.Z*shape.stride+c.X>>6)*l.sights+l.layers[sight])*int32(len(w.players)) + int32(e.Owner)
		if l.words[word] == 0 {
			l.marked = append(l.marked, lookout{word, sight, c, e.Owner})
		}
		l.words[word] |= 1 << (c.X & 63)
	}
	for _, m := range l.marked {
		w.players[m.owner].visible.stamp(m.cell, l.words[m.word], m.sight)
		l.words[m.word] = 0
	}
	l.marked = l.marked[:0]
}

// stamp sets the cells within radius of some centres, which are bits of the word
// that holds a cell. It works from the outermost rows in, widening as it goes.
func (b *bitmap) stamp(c Cell, centres uint64, radius int32) {
	left, middle, right, width := uint64(0), centres, uint64(0), uint8(0)
	for away, widths := radius, halfWidths[radius]; away >= 0; away-- {
		for ; width < widths[away]; width++ {
			left, middle, right = left|left>>1|middle<<63, middle|middle<<1|middle>>1, right|right<<1|middle>>63
		}
		b.paint(Cell{c.X, c.Z - away}, left, middle, right)
		b.paint(Cell{c.X, c.Z + away}, left, middle, right)
	}
}

// paint adds to the word that holds a cell, and to those beside it.
func (b *bitmap) paint(c Cell, left, middle, right uint64) {
	if at := c.Z*b.stride + c.X>>6; uint32(c.Z) < uint32(b.size.Z) {
		b.words[at] |= middle
		b.words[at+1] |= right
		if c.X >= 64 {
			b.words[at-1] |= left
		}
	}
}
