package kernel

import (
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// The packers turn fitted lines into Work.Packed. A name ends in Alpha where
// the fit had alpha; mode 4 has a Fine form, with the 3-bit indices on the vector.
var (
	Pack1          = lane.Define("Pack1", layout{mode: 1}.packLines)
	Pack3          = lane.Define("Pack3", layout{mode: 3}.packLines)
	Pack4          = lane.Define("Pack4", layout{mode: 4}.packPlanes)
	Pack4Alpha     = lane.Define("Pack4Alpha", layout{mode: 4, alpha: true}.packPlanes)
	Pack4Fine      = lane.Define("Pack4Fine", layout{mode: 4, selector: 1}.packPlanes)
	Pack4FineAlpha = lane.Define("Pack4FineAlpha", layout{mode: 4, selector: 1, alpha: true}.packPlanes)
	Pack5          = lane.Define("Pack5", layout{mode: 5}.packPlanes)
	Pack5Alpha     = lane.Define("Pack5Alpha", layout{mode: 5, alpha: true}.packPlanes)
	Pack6          = lane.Define("Pack6", layout{mode: 6}.packLines)
	Pack6Alpha     = lane.Define("Pack6Alpha", layout{mode: 6, alpha: true}.packLines)
	Pack7Alpha     = lane.Define("Pack7Alpha", layout{mode: 7, alpha: true}.packLines)
)

type layout struct {
	mode, selector int
	alpha          bool
}

// bitWriter fills a block from its lowest bit up.
type bitWriter struct {
	words [4]lane.Int
	at    int
}

func (b *bitWriter) put(field lane.Int, width int) {
	word, shift := b.at/32, b.at%32
	b.words[word] = b.words[word].Or(field.Shl(shift))
	if shift+width > 32 {
		b.words[word+1] = field.Shr(32 - shift)
	}
	b.at += width
}

// putEnds writes a pair of endpoints, exchanged under a mask.
func (b *bitWriter) putEnds(ends lane.Pair, exchange lane.Int, width int) {
	b.put(exchange.AsPair().Select(ends.Swap(), ends).Dot(lane.Halves(1, 1<<width)), 2*width)
}

func (b *bitWriter) store(l lane.Lane, to *Packed) {
	for i, word := range b.words {
		l.SetInt(&to.Words[i], word)
	}
}

// indexBits is a block's indices, eight in each half.
type indexBits struct {
	halves [2]lane.Int
	width  int
}

func joinIndices(indices *[pairs]lane.Pair, width int) indexBits {
	x := indexBits{width: width}
	for row := range 4 {
		four := indices[2*row].Or(indices[2*row+1].Shl(2 * width)).Dot(lane.Halves(1, 1<<width))
		x.halves[row/2] = x.halves[row/2].Or(four.Shl(row % 2 * 4 * width))
	}
	return x
}

// loadIndices joins the bits of pairs that fit in the width.
func loadIndices(l lane.Lane, from *[pairs]lane.Pairs, width int, masks bool) indexBits {
	var indices [pairs]lane.Pair
	for i := range indices {
		indices[i] = l.Pair(&from[i])
		if masks {
			indices[i] = indices[i].Shr(16 - width)
		}
	}
	return joinIndices(&indices, width)
}

// anchorFirst masks the lanes where texel 0 has its top bit set. An anchor's
// top bit is not stored, so such a subset must be written backward.
func (x *indexBits) anchorFirst() lane.Int {
	return lane.I(0).Greater(x.halves[0].Shl(32 - x.width))
}

// putIndices writes the indices of one subset, backward under a mask.
func (b *bitWriter) putIndices(x indexBits, backward lane.Int) {
	reverse := backward.Shr(32 - 8*x.width)
	b.put(dropBit(x.halves[0].Xor(reverse), lane.I(1<<(x.width-1)-1)), 8*x.width-1)
	b.put(x.halves[1].Xor(reverse), 8*x.width)
}

// dropBit closes up a zero bit, given a mask of the bits below it.
func dropBit(bits, below lane.Int) lane.Int {
	return bits.Add(bits.And(below)).Shr(1)
}

// splitIndices is the indices of two subsets.
type splitIndices struct {
	indexBits
	// top is the place in each half of the top bit of the second anchor, and
	// lies outside the other half.
	top      [2]lane.Int
	backward [2]lane.Int
}

func (x *splitIndices) orient(l lane.Lane, line *Line, anchor lane.Int) {
	x.top[0] = anchor.AsPair().Dot(lane.P(x.width)).Add(lane.I(x.width - 1))
	x.top[1] = x.top[0].Sub(lane.I(8 * x.width))
	topBit := x.halves[0].ShrBy(x.top[0]).Or(x.halves[1].ShrBy(x.top[1])).And(lane.I(1))
	x.backward = [2]lane.Int{x.anchorFirst(), topBit.Equal(lane.I(1))}
	first, second := x.backward[0].Shr(32-8*x.width), loadIndices(l, &line.second, x.width, true)
	for i, members := range second.halves {
		x.halves[i] = x.halves[i].Xor(first).Xor(members.And(x.backward[0].Xor(x.backward[1])))
	}
}

func (b *bitWriter) putSplitIndices(x *splitIndices) {
	var halves [2]lane.Int
	for i, half := range x.halves {
		halves[i] = dropBit(half, lane.I(1).ShlBy(x.top[i]).Sub(lane.I(1)))
	}
	length := lane.I(8*x.width - 1).Add(lane.I(0).Greater(x.top[1]))
	b.put(dropBit(halves[0], lane.I(1<<(x.width-1)-1)).Or(halves[1].ShlBy(length)), min(16*x.width-2, 32))
	if x.width > 2 {
		b.put(halves[1].ShrBy(lane.I(32).Sub(length)), 16*x.width-2-32)
	}
}

// packLines writes modes 1, 3, 6 and 7.
func (y layout) packLines(l lane.Lane, w *Work, batch *Batch) {
	mode, line := &bcn.Modes[y.mode], &w.Lines[Block]
	subsets, width := int(mode.Subsets), int(mode.ColorBits)
	var b bitWriter
	b.put(lane.I(1<<y.mode), y.mode+1)
	x := splitIndices{indexBits: loadIndices(l, &line.indices, int(mode.IndexBits), false)}
	x.backward[0] = x.anchorFirst()
	if subsets == 2 {
		x.orient(l, line, l.Int(&batch.Choice).Shr(8).And(lane.I(15)))
		b.put(l.Int(&batch.Choice).And(lane.I(63)), 6)
	}
	for c := range 3 + min(int(mode.AlphaBits), 1) {
		for subset := range subsets {
			if c == alpha && !y.alpha {
				b.put(lane.I(1<<(2*width)-1), 2*width)
			} else {
				b.putEnds(l.Pair(&line.subsets[subset].fields[c]), x.backward[subset], width)
			}
		}
	}
	for subset := range subsets {
		if pBits := l.Pair(&line.subsets[subset].pBits); mode.PBits == 1 {
			b.put(pBits.AsInt().Shr(16), 1)
		} else {
			b.putEnds(pBits, x.backward[subset], 1)
		}
	}
	if subsets == 2 {
		b.putSplitIndices(&x)
	} else {
		b.putIndices(x.indexBits, x.backward[0])
	}
	b.store(l, &w.Packed)
	y.storeErrors(l, &w.Packed, l.Int(&line.error), l.Int(&line.alphaError))
}

// packPlanes writes modes 4 and 5.
func (y layout) packPlanes(l lane.Lane, w *Work, batch *Batch) {
	mode := &bcn.Modes[y.mode]
	var b bitWriter
	b.put(lane.I(1<<y.mode), y.mode+1)
	b.put(l.Int(&batch.Choice), 2)
	b.put(lane.I(y.selector), int(mode.SelectorBits))
	lines := [2]*Line{&w.Lines[Vector], &w.Lines[Scalar]}
	first := loadIndices(l, &lines[y.selector].indices, int(mode.IndexBits), false)
	second := loadIndices(l, &lines[1-y.selector].indices, int(mode.SecondIndexBits), false)
	backward := [2]lane.Int{first.anchorFirst(), second.anchorFirst()}

	fields := &w.Lines[Vector].subsets[0].fields
	third := lane.P(1<<mode.ColorBits - 1)
	if y.alpha {
		third = l.Pair(&fields[2])
	}
	red, green := rotated(l, batch, 1), rotated(l, batch, 2)
	for _, ends := range [3]lane.Pair{
		red.Select(third, l.Pair(&fields[0])),
		green.Select(third, l.Pair(&fields[1])),
		red.Select(l.Pair(&fields[0]), green.Select(l.Pair(&fields[1]), third)),
	} {
		b.putEnds(ends, backward[y.selector], int(mode.ColorBits))
	}
	b.putEnds(l.Pair(&w.Lines[Scalar].subsets[0].fields[0]), backward[1-y.selector], int(mode.AlphaBits))
	b.putIndices(first, backward[0])
	b.putIndices(second, backward[1])
	b.store(l, &w.Packed)
	y.storeErrors(l, &w.Packed, l.Int(&w.Lines[Vector].error).Add(l.Int(&w.Lines[Scalar].error)), l.Int(&w.Lines[Vector].alphaError).Add(l.Int(&w.Lines[Scalar].alphaError)))
}

func (y layout) storeErrors(l lane.Lane, to *Packed, all, ofAlpha lane.Int) {
	if !y.alpha {
		ofAlpha = lane.I(0)
	}
	l.SetInt(&to.Error, all)
	l.SetInt(&to.AlphaError, ofAlpha)
}
