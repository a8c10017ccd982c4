package clipbuild

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

const (
	narrowMax = math.MaxUint16
	// foldShare is the part of a track's allowance that folding may take. It is
	// small because a folded track is off at every frame, and its neighbours too.
	foldShare = 1.0 / 8
)

// chooseTracks gives each curve the smallest form whose estimated error is at
// most share of the budget. It returns them in the order that makes a sampler's
// branches predictable. One that stays at rest is kept too, since another model
// may rest otherwise.
func (b *builder) chooseTracks(share float32) []*curve {
	kept := make([]*curve, 0, len(b.frames.curves))
	for i := range b.frames.curves {
		c := &b.frames.curves[i]
		allowance := share / b.gain(c.Property, int(c.Target))
		var middle vec.Vec4
		for i := range middle {
			middle[i] = vec.MulAdd(c.high[i]-c.low[i], 0.5, c.low[i])
		}
		switch spread := c.farthestFrom(middle); {
		case c.low == c.high:
			c.Width, c.Origin, c.Step = clip.Folded, c.low, vec.Vec4{}
		case spread <= allowance*foldShare:
			c.Width, c.Origin, c.Step = clip.Folded, middle, vec.Vec4{}
			if c.Property == clip.Rotation {
				c.Origin = vec.Vec4(vec.Quat(middle).Normalize())
			}
		case spread/narrowMax <= allowance:
			c.Width, c.Origin = clip.Narrow, c.low
			for i := range c.Step {
				c.Step[i] = (c.high[i] - c.low[i]) / narrowMax
			}
		default:
			c.Width, c.Origin, c.Step = clip.Wide, vec.Vec4{}, vec.Vec4{1, 1, 1, 1}
		}
		kept = append(kept, c)
	}
	slices.SortFunc(kept, func(x, y *curve) int { return cmp.Compare(x.rank(), y.rank()) })
	return kept
}

// rank orders tracks from the widest, and then by mode, property and target.
func (c *curve) rank() uint64 {
	return uint64(clip.Wide-c.Width)<<48 | uint64(c.Mode)<<40 | uint64(c.Property)<<32 | uint64(c.Target)
}

// farthestFrom bounds the distance from a value to any sample.
func (c *curve) farthestFrom(value vec.Vec4) float32 {
	var square float32
	for i := range value {
		distance := max(c.high[i]-value[i], value[i]-c.low[i])
		square = vec.MulAdd(distance, distance, square)
	}
	return vec.Sqrt(square)
}

// layOut returns a blob that has the curves' tracks, and makes b.cooked a view of it.
func (b *builder) layOut(kept []*curve) (data []byte, err error) {
	header := b.cooked.Header
	b.tracks, header.RowSize, header.Moving = b.tracks[:0], 0, 0
	for _, c := range kept {
		c.Offset = header.RowSize
		b.tracks = append(b.tracks, c.Track)
		header.RowSize += uint32(c.Size())
		if c.Width != clip.Folded {
			header.Moving++
		}
	}
	b.cooked.Header, b.cooked.Tracks = header, b.tracks
	data = b.cooked.Blank()
	b.cooked, err = clip.Open(data)
	return data, err
}

// writeRows stores the samples of a run of frames.
func (b *builder) writeRows(kept []*curve, first, end int) {
	rowSize := int(b.cooked.RowSize)
	for _, c := range kept[:b.cooked.Moving] {
		rows := b.cooked.Rows[first*rowSize+int(c.Offset):]
		if c.Mode == clip.Stepped {
			rows = rows[clip.StepTimeSize:]
		}
		for i := range c.Property.Lanes() {
			samples, rows := c.lane(i, len(b.frames.times))[first:end], rows[i*int(c.Width):]
			if c.Width == clip.Wide {
				writeWide(rows, rowSize, samples)
			} else if perStep := 1 / c.Step[i]; vec.Finite(perStep) { // or else the lane does not move
				writeNarrow(rows, rowSize, samples, c.Origin[i], perStep)
			}
		}
	}
}

func (b *builder) writeStepTimes(kept []*curve) {
	for _, c := range kept[:b.cooked.Moving] {
		if c.Mode == clip.Stepped {
			writeWide(b.cooked.Rows[c.Offset:], int(b.cooked.RowSize), stepTimes(c.keyTimes, b.frames.times[1:][:b.cooked.Frames]))
		}
	}
}

// stepTimes returns, for the interval before each of ends, the time of the last
// key in it, or else its end.
func stepTimes(keys, ends []float32) []float32 {
	steps, start := slices.Clone(ends), float32(0)
	for frame, end := range ends {
		for ; len(keys) > 0 && keys[0] <= end; keys = keys[1:] {
			if keys[0] > start {
				steps[frame] = keys[0]
			}
		}
		start = end
	}
	return steps
}

func writeWide(rows []byte, rowSize int, samples []float32) {
	for frame, sample := range samples {
		binary.LittleEndian.PutUint32(rows[frame*rowSize:], math.Float32bits(sample))
	}
}

func writeNarrow(rows []byte, rowSize int, samples []float32, origin, perStep float32) {
	words, stride := blob.Cast[uint16](rows), rowSize/2
	for frame, sample := range samples {
		words[frame*stride] = uint16(min(int32(vec.MulAdd(sample-origin, perStep, 0.5)), narrowMax))
	}
}
