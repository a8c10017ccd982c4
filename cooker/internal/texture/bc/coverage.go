package bc

import "github.com/galley/galley/internal/bcn"

// poorCutout is the error over which a cut-out gets two subsets. A plane of
// colour can reach it by its fringe alone, which mode 7 often cures for nothing.
const poorCutout = 100

// encodeCutouts encodes the blocks that are partly invisible. They are few, and
// the outline of a sprite shows every fault, so all get modes 4 and 5.
func (e *bc7Encoder) encodeCutouts(band Band) {
	e.fitWhole(&e.cutouts, &cutoutModes)
	e.searchWithAlpha(&e.cutouts, &cutoutModes, 0, poorCutout)
	// The errors so far include the fringe, which is no part of the loss.
	for b, lanes := range e.cutouts.all {
		for l, block := range b.blocks[:lanes] {
			loss := blockLoss(e.dst[block][:], bcn.BC7, band, b.Offsets[l], allTexels)
			e.outcomes[block] = outcome{all: int32(loss.Color + loss.Alpha), alpha: int32(loss.Alpha)}
		}
	}
}

// visibleFringe is the error, about 8 in each colour of each texel, over which
// an invisible block may tint its neighbours when they are filtered.
const visibleFringe = 3000

// encodeInvisible encodes the blocks that only filtering reads.
func (e *bc7Encoder) encodeInvisible() {
	e.fitWhole(&e.invisible, &translucentModes)
	e.searchWithAlpha(&e.invisible, &translucentModes, visibleFringe, visibleFringe)
	for b, lanes := range e.invisible.all {
		for _, block := range b.blocks[:lanes] {
			e.outcomes[block] = outcome{}
		}
	}
}
