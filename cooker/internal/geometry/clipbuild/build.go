// Package clipbuild turns keyed animation into cooked clips. It resamples each
// channel, gives each the smallest form that an estimate allows, and then
// measures the result in model space at every frame, tightening the estimate
// until the error is within its budget.
package clipbuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// Limits on frames times the nodes and weights that take part, which is what
// time and memory follow. A clip counts as at least minFrames long.
const (
	minFrames = 32

	maxClipSamples  = 1 << 24
	MaxModelSamples = 1 << 27
)

// BytesPerSample is about the most memory that one moving track takes at one
// frame, between its floats and its cooked form.
const BytesPerSample = 40

// Interpolation is how a channel gets from one key to the next, as in glTF.
type Interpolation uint8

// The interpolations.
const (
	Linear Interpolation = iota
	Step
	CubicSpline
)

// Channel keys one property of a node, or one morph weight.
type Channel struct {
	Property      clip.Property
	Target        int
	Interpolation Interpolation
	// Times are in seconds, and never decrease. The first and last keys hold.
	Times []float32
	// Values has Property.Lanes() numbers for each key. A CubicSpline has three
	// times as many: the tangent in, the value, and the tangent out.
	Values []float32
}

// Animation is a clip as an artist keyed it.
type Animation struct {
	// Name starts its errors, as in `animation "Walk"`.
	Name string
	// Duration is in seconds. Keys after it are not reached.
	Duration float32
	// Channels may not share a property of a target.
	Channels []Channel
}

// Result is one cooked clip.
type Result struct {
	Data []byte
	// OverBudget says that the clip kept every float32 of the source and still
	// misses the budget, which is then finer than float32 can place the model.
	OverBudget bool
}

// Build cooks a model's animations so that, at every frame, a point 3 cm from
// any node is within maxError metres of where the source puts it, and a vertex
// is within 1/2048 of the model's extent. The rig's reaches may be nil.
func Build(ctx context.Context, pool *work.Pool, rig *modelbuild.Rig, animations []Animation, maxError float32) ([]Result, error) {
	whole, err := newWholeRig(rig, maxError)
	if err != nil {
		return nil, err
	}
	if err := whole.checkAll(animations); err != nil {
		return nil, err
	}
	results, errs := make([]Result, len(animations)), make([]error, len(animations))
	builders := sync.Pool{New: func() any { return &builder{pool: pool} }}
	pool.For(len(animations), func(i int) {
		b := builders.Get().(*builder)
		defer builders.Put(b)
		results[i], errs[i] = b.build(ctx, whole, &animations[i])
		if errs[i] != nil {
			errs[i] = fmt.Errorf("%s: %w", animations[i].Name, errs[i])
		}
	})
	return results, cmp.Or(errs...)
}

// shares are the parts of the budget that one track may take by estimate, in
// the order that they are tried. The last keeps everything.
var shares = []float32{1.0 / 2, 1.0 / 4, 1.0 / 16, 1.0 / 128, 1.0 / 4096, 0}

// builder cooks one clip at a time, and keeps its memory for the next.
type builder struct {
	partRig
	pool    *work.Pool
	workers []*worker

	cooked  clip.Clip
	tracks  []clip.Track
	times   []float32
	curves  []curve
	samples []float32
}

// reuse returns count zeros, in the memory of old if they fit.
func reuse[T any](old []T, count int) []T { return append(old[:0], make([]T, count)...) }

func (b *builder) build(ctx context.Context, whole *wholeRig, animation *Animation) (result Result, err error) {
	cooked := &b.cooked
	cooked.Header = clip.Header{Skeleton: whole.skeleton, Duration: animation.Duration, Frames: uint32(clip.FrameCount(animation.Duration))}
	b.partRig, b.times = whole.movedBy(animation.Channels), timeline(&cooked.Header)
	b.hire(len(b.times) * (len(animation.Channels) + len(b.parents)))
	b.resample(animation.Channels)
	var kept []*curve
	var jointError float32
	for _, share := range shares {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		kept = b.chooseTracks(share)
		if result.Data, err = b.layOut(kept); err != nil {
			return Result{}, err
		}
		b.eachBlock(func(_ *worker, first, end int) { b.writeRows(kept, first, end) })
		b.writeStepTimes(kept)
		jointError, result.OverBudget = b.measure()
		if !result.OverBudget {
			break
		}
	}
	b.eachBlock(func(w *worker, first, end int) { w.writeVelocities(kept, first, end) })
	b.restoreTargets(cooked.Tracks)
	clip.SetError(result.Data, jointError)
	if !vec.Finite(jointError) || cooked.Validate() != nil {
		return Result{}, errors.New("it moves or scales something past the range of float32")
	}
	return result, nil
}
