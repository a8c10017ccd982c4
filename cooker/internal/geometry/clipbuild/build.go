// Package clipbuild turns keyed animation into cooked clips. It resamples each
// channel, gives each the smallest form that an estimate allows, and then
// measures the result in model space, tightening the estimate until the error at
// its frames is within budget. If the clip then misses the source between
// those, its frames are placed anew.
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
// time and memory follow. A key between frames counts as one, and a clip counts as at least minFrames long.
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

// Build cooks a model's animations so that, at every frame, every 1/60 s and
// every key, a point 3 cm from any node is within maxError metres of where the
// source puts it, and a vertex is within 1/2048 of the model's extent. The rig's
// reaches and outline may be nil.
func Build(ctx context.Context, pool *work.Pool, rig *modelbuild.Rig, animations []Animation, maxError float32) ([]Result, error) {
	whole, err := newWholeRig(rig, maxError)
	if err != nil {
		return nil, err
	}
	timings, err := whole.checkAll(animations)
	if err != nil {
		return nil, err
	}
	results, errs := make([]Result, len(animations)), make([]error, len(animations))
	builders := sync.Pool{New: func() any { return &builder{pool: pool} }}
	pool.For(len(animations), func(i int) {
		b := builders.Get().(*builder)
		defer builders.Put(b)
		results[i], errs[i] = b.build(ctx, whole, &timings[i])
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

	cooked clip.Clip
	tracks []clip.Track
	// frames is the source at the clip's frames, and between at the other moments that count.
	frames, between sampling
}

// reuse returns count zeros, in the memory of old if they fit.
func reuse[T any](old []T, count int) []T { return append(old[:0], make([]T, count)...) }

func (b *builder) build(ctx context.Context, whole *wholeRig, animation *timing) (Result, error) {
	b.partRig = whole.movedBy(animation.Channels)
	var named clip.Clip
	b.name(&named, whole.outline)
	b.hire(len(animation.moments) * (len(animation.Channels) + len(b.parents)))
	var best draft
	for schedule := range animation.schedules() {
		schedule.Names, schedule.Skeleton = named.Names, named.Skeleton
		b.cooked = schedule
		frames := frameTimes(&schedule)
		b.resample(&b.frames, frames, animation.Channels)
		var err error
		best, err = b.fitFrames(ctx)
		if err != nil {
			return Result{}, err
		}
		between := without(animation.moments, frames)
		if len(between) == 0 {
			break
		}
		b.resample(&b.between, between, animation.Channels)
		best.miss = best.miss.worst(b.measure(&b.between))
		if b.within(best.miss) {
			break
		}
	}
	return b.finish(best, animation.jumps)
}

// draft is a clip that lacks its velocities. The builder's cooked is a view of it.
type draft struct {
	data []byte
	// curves are in the order of its tracks.
	curves []*curve
	miss   miss
}

// fitFrames returns the smallest draft that is within budget at its own frames,
// or else one that keeps every float.
func (b *builder) fitFrames(ctx context.Context) (d draft, err error) {
	for _, share := range shares {
		if err := ctx.Err(); err != nil {
			return draft{}, err
		}
		d.curves = b.chooseTracks(share)
		d.data, err = b.layOut(d.curves)
		if err != nil {
			return draft{}, err
		}
		b.eachBlock(&b.frames, func(_ *worker, first, end int) { b.writeRows(d.curves, first, end) })
		b.writeStepTimes(d.curves)
		d.miss = b.measure(&b.frames)
		if b.within(d.miss) {
			break
		}
	}
	return d, nil
}

func (b *builder) finish(d draft, jumps []float32) (Result, error) {
	b.eachBlock(&b.frames, func(w *worker, first, end int) { w.writeVelocities(d.curves, first, end) })
	b.calmJumps(jumps)
	if !b.cooked.Named() {
		b.restoreTargets(b.cooked.Tracks)
	}
	stated := d.miss.stated(b.jointBudget)
	clip.SetError(d.data, stated)
	if !vec.Finite(stated) || b.cooked.Validate() != nil {
		return Result{}, errors.New("it moves or scales something past the range of float32")
	}
	return Result{Data: d.data, OverBudget: !b.within(d.miss)}, nil
}
