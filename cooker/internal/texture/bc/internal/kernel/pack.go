package kernel

import (
	"github.com/galley/galley/internal/bcn"
	"github.com/galley/galley/internal/lane"
)

// The packers turn fitted lines into Work.Packed. A name ends in Alpha where
// the fit had alpha; mode 4 has a Fine form, with the 3-bit indices on the vector.
var (
	Pack0          = lane.Define("Pack0", layout{mode: 0}.packLines)
	Pack1          = lane.Define("Pack1", layout{mode: 1}.packLines)
	Pack2          = lane.Define("Pack2", layout{mode: 2}.packLines)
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

// splitIndices is the indices of one subset or more.
type splitIndices struct {
	indexBits
	subsets int
	// anchors is the anchor texel of each subset after the first.
	anchors [maxSubsets - 1]lane.Int
	// backward masks the lanes in which a subset's endpoints are exchanged.
	backward [maxSubsets]lane.Int
}

// topBit returns the place of the top bit of a texel's index, in each half. It
// lies outside the half that does not hold the texel.
func (x *indexBits) topBit(texel lane.Int) [2]lane.Int {
	place := texel.AsPair().Dot(lane.P(x.width)).Add(lane.I(x.width - 1))
	return [2]lane.Int{place, place.Sub(lane.I(8 * x.width))}
}

// orient turns round each subset whose anchor has its top bit set.
func (x *splitIndices) orient(l lane.Lane, line *Line, partition lane.Int) {
	everywhere := x.backward[0].Shr(32 - 8*x.width)
	turns := [2]lane.Int{everywhere, everywhere}
	for later := range x.subsets - 1 {
		x.anchors[later] = partition.Shr(anchorsShift + anchorBits*later).And(lane.I(1<<anchorBits - 1))
		top := x.topBit(x.anchors[later])
		bit := x.halves[0].ShrBy(top[0]).Or(x.halves[1].ShrBy(top[1])).And(lane.I(1))
		x.backward[later+1] = bit.Equal(lane.I(1))
		differs := x.backward[0].Xor(x.backward[later+1])
		for i, members := range loadIndices(l, &line.later[later], x.width, true).halves {
			turns[i] = turns[i].Xor(members.And(differs))
		}
	}
	for i, turn := range turns {
		x.halves[i] = x.halves[i].Xor(turn)
	}
}

// putSplitIndices drops the anchors' top bits from the last to the first, so
// that none moves before its turn.
func (b *bitWriter) putSplitIndices(x *splitIndices) {
	anchors := x.anchors
	if x.subsets == 3 {
		earlier := anchors[0].Min(anchors[1])
		anchors = [2]lane.Int{anchors[0].Xor(anchors[1]).Xor(earlier), earlier}
	}
	halves := x.halves
	firstLength := lane.I(8*x.width - 1)
	for _, anchor := range anchors[:x.subsets-1] {
		top := x.topBit(anchor)
		for i, half := range halves {
			halves[i] = dropBit(half, lane.I(1).ShlBy(top[i]).Sub(lane.I(1)))
		}
		inFirstHalf := lane.I(0).Greater(top[1])
		firstLength = firstLength.Add(inFirstHalf) // a mask is -1
	}
	length := 16*x.width - x.subsets
	b.put(dropBit(halves[0], lane.I(1<<(x.width-1)-1)).Or(halves[1].ShlBy(firstLength)), min(length, 32))
	if length > 32 {
		b.put(halves[1].ShrBy(lane.I(32).Sub(firstLength)), length-32)
	}
}

// packLines writes every mode but 4 and 5.
func (y layout) packLines(l lane.Lane, w *Work, batch *Batch) {
	mode := &bcn.Modes[y.mode]
	line := &w.Lines[Block]
	x := splitIndices{indexBits: loadIndices(l, &line.indices, int(mode.IndexBits), false), subsets: int(mode.Subsets)}
	x.backward[0] = x.anchorFirst()
	var b bitWriter
	b.put(lane.I(1<<y.mode), y.mode+1)
	if x.subsets > 1 {
		x.orient(l, line, l.Int(&batch.Choice))
		b.put(l.Int(&batch.Choice).And(lane.I(choiceMask)), int(mode.PartitionBits))
	}
	y.putEndpoints(l, &b, line, &x.backward)
	if x.subsets > 1 {
		b.putSplitIndices(&x)
	} else {
		b.putIndices(x.indexBits, x.backward[0])
	}
	b.store(l, &w.Packed)
	y.storeErrors(l, &w.Packed, l.Int(&line.error), l.Int(&line.alphaError))
}

// putEndpoints writes each channel of each subset, and then the p-bits.
func (y layout) putEndpoints(l lane.Lane, b *bitWriter, line *Line, backward *[maxSubsets]lane.Int) {
	mode := &bcn.Modes[y.mode]
	width := int(mode.ColorBits)
	for c := range 3 + min(int(mode.AlphaBits), 1) {
		for subset := range mode.Subsets {
			if c == alpha && !y.alpha {
				b.put(lane.I(1<<(2*width)-1), 2*width)
			} else {
				b.putEnds(l.Pair(&line.subsets[subset].fields[c]), backward[subset], width)
			}
		}
	}
	for subset := range mode.Subsets {
		pBits := l.Pair(&line.subsets[subset].pBits)
		switch mode.PBits {
		case 1:
			b.put(pBits.AsInt().Shr(16), 1)
		case 2:
			b.putEnds(pBits, backward[subset], 1)
		}
	}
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
	all := l.Int(&w.Lines[Vector].error).Add(l.Int(&w.Lines[Scalar].error))
	ofAlpha := l.Int(&w.Lines[Vector].alphaError).Add(l.Int(&w.Lines[Scalar].alphaError))
	y.storeErrors(l, &w.Packed, all, ofAlpha)
}

func (y layout) storeErrors(l lane.Lane, to *Packed, all, ofAlpha lane.Int) {
	if !y.alpha {
		ofAlpha = lane.I(0)
	}
	l.SetInt(&to.Error, all)
	l.SetInt(&to.AlphaError, ofAlpha)
}
