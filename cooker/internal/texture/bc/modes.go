package bc

import (
	"encoding/binary"

	"github.com/galley/galley/cooker/internal/texture/bc/internal/kernel"
	"github.com/galley/galley/internal/lane"
)

// family is the BC7 modes for one kind of block: opaque, translucent or cut-out.
type family struct {
	gather, estimatePlanes, flatten kernel.Step
	whole                           mode
	// planes is in the order of kernel.Batch.Planes.
	planes []mode
	// splits starts with the mode for blocks of little spread.
	splits []mode
}

// survey scores the common partitions into two subsets, or all, and leaves the
// best in w.Survey.
func (f *family) survey(w *kernel.Work, b *batch, lanes int, all bool) {
	f.gather.Run(lanes, w, &b.Batch)
	f.flatten.Run(lanes, w, &b.Batch)
	kernel.ScoreCommon.Run(lanes, w, &b.Batch)
	if all {
		kernel.ScoreRare.Run(lanes, w, &b.Batch)
	}
}

var opaqueModes = family{
	gather:         kernel.GatherRGB,
	estimatePlanes: kernel.EstimatePlanes,
	flatten:        kernel.Flatten,
	whole:          lineMode(kernel.FitWhole, kernel.NewPrecision(7, 4, kernel.OddPBits), kernel.Pack6, kernel.GatherRGB),
	planes: planeModes(kernel.FitVector, kernel.FitScalar,
		[3]kernel.Step{kernel.Pack5, kernel.Pack4, kernel.Pack4Fine}, kernel.GatherRGB, kernel.Rotate),
	splits: []mode{
		lineMode(kernel.FitSplit, kernel.NewPrecision(7, 2, kernel.OwnPBits), kernel.Pack3, kernel.GatherRGB, kernel.SplitInTwo),
		lineMode(kernel.FitSplit, kernel.NewPrecision(6, 3, kernel.SharedPBit), kernel.Pack1, kernel.GatherRGB, kernel.SplitInTwo),
	},
}

var translucentModes = family{
	gather:         kernel.GatherRGBA,
	estimatePlanes: kernel.EstimatePlanesAlpha,
	flatten:        kernel.FlattenAlpha,
	whole:          lineMode(kernel.FitWholeAlpha, kernel.NewPrecision(7, 4, kernel.OwnPBits), kernel.Pack6Alpha, kernel.GatherRGBA),
	planes: planeModes(kernel.FitVectorAlpha, kernel.FitScalarAlpha,
		[3]kernel.Step{kernel.Pack5Alpha, kernel.Pack4Alpha, kernel.Pack4FineAlpha}, kernel.GatherRGBA, kernel.RotateAlpha),
	splits: []mode{
		lineMode(kernel.FitSplitAlpha, kernel.NewPrecision(5, 2, kernel.OwnPBits), kernel.Pack7Alpha, kernel.GatherRGBA, kernel.SplitInTwo),
	},
}

// cutoutModes has no estimate of its planes, whose scalar is always alpha.
var cutoutModes = family{
	gather:  kernel.GatherRGBA,
	flatten: kernel.FlattenAlpha,
	whole:   lineMode(kernel.FitWholeCutout, kernel.NewPrecision(7, 4, kernel.OwnPBits), kernel.Pack6Alpha, kernel.GatherRGBA),
	planes: planeModes(kernel.FitVectorCutout, kernel.FitScalarAlpha,
		[3]kernel.Step{kernel.Pack5Alpha, kernel.Pack4Alpha, kernel.Pack4FineAlpha}, kernel.GatherRGBA, kernel.RotateAlpha),
	splits: []mode{
		lineMode(kernel.FitSplitCutout, kernel.NewPrecision(5, 2, kernel.OwnPBits), kernel.Pack7Alpha, kernel.GatherRGBA, kernel.SplitInTwo),
	},
}

// threeSubsets is a mode for opaque blocks, and the partitions that it can store.
type threeSubsets struct {
	mode
	candidates []kernel.Candidate
}

// threeSubsetModes is mode 2 and mode 0.
var threeSubsetModes = [...]threeSubsets{
	{
		lineMode(kernel.FitThree, kernel.NewPrecision(5, 2, kernel.NoPBits), kernel.Pack2, kernel.GatherRGB, kernel.SplitInThree),
		kernel.NewCandidates(64, 2),
	},
	{
		lineMode(kernel.FitThreePBits, kernel.NewPrecision(4, 3, kernel.OwnPBits), kernel.Pack0, kernel.GatherRGB, kernel.SplitInThree),
		kernel.NewCandidates(16, 3),
	},
}

// mode is the kernels that encode a block in one BC7 mode.
type mode struct {
	prepare []kernel.Step
	lines   []line
	pack    kernel.Step
}

// line is the fit of one of kernel.Work.Lines.
type line struct {
	kernel.Fit
	precision *kernel.Precision
	which     int
}

func lineMode(fit kernel.Fit, precision *kernel.Precision, pack kernel.Step, prepare ...kernel.Step) mode {
	return mode{prepare, []line{{fit, precision, kernel.Block}}, pack}
}

// planeModes returns mode 5, mode 4, and mode 4 with the finer indices on the vector.
func planeModes(vector, scalar kernel.Fit, packs [3]kernel.Step, prepare ...kernel.Step) []mode {
	lines := func(vectorBits, vectorIndexBits, scalarBits, scalarIndexBits int) []line {
		return []line{
			{vector, kernel.NewPrecision(vectorBits, vectorIndexBits, kernel.NoPBits), kernel.Vector},
			{scalar, kernel.NewPrecision(scalarBits, scalarIndexBits, kernel.NoPBits), kernel.Scalar},
		}
	}
	return []mode{
		{prepare, lines(7, 2, 8, 2), packs[0]},
		{prepare, lines(5, 2, 6, 3), packs[1]},
		{prepare, lines(5, 3, 6, 2), packs[2]},
	}
}

// start loads a batch and gives it rough indices.
func (m *mode) start(w *kernel.Work, b *batch, lanes int) {
	for _, step := range m.prepare {
		step.Run(lanes, w, &b.Batch)
	}
	for _, line := range m.lines {
		line.Seed.Run(lanes, &w.Lines[line.which], line.precision)
	}
}

// refine takes the fit one round further, and leaves its blocks in w.Packed.
func (m *mode) refine(w *kernel.Work, b *batch, lanes int) {
	for _, line := range m.lines {
		line.Refine.Run(lanes, &w.Lines[line.which], line.precision)
	}
	m.pack.Run(lanes, w, &b.Batch)
}

func storeBlock(to *[16]byte, packed *kernel.Packed, l uint) {
	binary.LittleEndian.PutUint32(to[0:], uint32(packed.Words[0][l%lane.Count]))
	binary.LittleEndian.PutUint32(to[4:], uint32(packed.Words[1][l%lane.Count]))
	binary.LittleEndian.PutUint32(to[8:], uint32(packed.Words[2][l%lane.Count]))
	binary.LittleEndian.PutUint32(to[12:], uint32(packed.Words[3][l%lane.Count]))
}
