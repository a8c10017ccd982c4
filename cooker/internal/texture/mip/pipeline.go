package mip

import (
	"cmp"
	"context"
	"image"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// pipeline is one run of a Chain.
type pipeline struct {
	Chain
	ctx  context.Context
	stop context.CancelCauseFunc
	read func([]byte) error
	emit func(Band)
	// stages are the source and then each filtered level.
	stages [][]task
	// passing counts the source's texels that pass the alpha test.
	passing atomic.Int64
}

// task makes one band and emits it.
type task struct {
	Band
	// reducer filters the band from the stage above. The source's bands have none.
	reducer *reducer
	above   []task
	// unbled is the band as it was read, whose pixels this task bleeds and then shares.
	unbled *task
	needs  []*task
	// turn orders the tasks: a source band's number, or one more than that of any need.
	turn   int
	ready  chan struct{}
	users  atomic.Int32
	buffer *[]byte
	opaque bool
}

// schedule returns every task, each after all that it needs.
func (p *pipeline) schedule() []*task {
	level, size := 0, p.Source
	if p.Top != p.Source {
		level = -1
	}
	source := newStage(level, size)
	for i := 1; i < len(source); i++ {
		source[i].turn, source[i].needs = i, []*task{&source[i-1]}
		source[i-1].users.Add(1)
	}
	order := make([]*task, 0, 3*len(source)+p.Levels)
	if p.Bleed {
		unbled := source
		source = newStage(level, size)
		for i := range source {
			source[i].linkBleed(unbled, p.RepeatV)
			order = append(order, &unbled[i])
		}
	}
	p.stages = append(make([][]task, 0, p.Levels+1), source)
	for level++; level < p.Levels; level++ {
		smaller := image.Pt(max(p.Top.X>>level, 1), max(p.Top.Y>>level, 1))
		stage, r := newStage(level, smaller), newReducer(p.Chain, size, smaller)
		for i := range stage {
			stage[i].link(r, p.stages[len(p.stages)-1])
		}
		p.stages, size = append(p.stages, stage), smaller
	}
	for _, stage := range p.stages {
		for i := range stage {
			order = append(order, &stage[i])
		}
	}
	slices.SortStableFunc(order, func(a, b *task) int { return cmp.Compare(a.turn, b.turn) })
	return order
}

func newStage(level int, size image.Point) []task {
	stage := make([]task, (size.Y+BandRows-1)/BandRows)
	for i := range stage {
		stage[i].Band = Band{Level: level, Y: i * BandRows, Width: size.X, Height: min(BandRows, size.Y-i*BandRows)}
		stage[i].ready = make(chan struct{})
		stage[i].users.Store(1)
	}
	return stage
}

// link makes t wait for, and hold, each band that its filter reaches.
func (t *task) link(r *reducer, above []task) {
	t.reducer, t.above = r, above
	for y, end := r.down.start(t.Y), r.down.start(t.Y+t.Height-1)+r.down.taps; y < end; y++ {
		t.need(&above[r.down.texel(y)/BandRows])
	}
}

// linkBleed makes t wait for, and hold, each band that bleeds into its own. It
// takes over the hold that the band has on itself.
func (t *task) linkBleed(unbled []task, repeat bool) {
	last := &unbled[len(unbled)-1]
	t.above = unbled
	t.unbled = &unbled[t.Y/BandRows]
	down := axis{from: last.Y + last.Height, repeat: repeat}
	for y := t.Y - bleedReach; y < t.Y+t.Height+bleedReach; y++ {
		t.need(&unbled[down.texel(y)/BandRows])
	}
}

func (t *task) need(other *task) {
	if !slices.Contains(t.needs, other) {
		t.needs = append(t.needs, other)
		t.turn = max(t.turn, other.turn+1)
		other.users.Add(1)
	}
}

// rowAbove returns a row of the stage above.
func (t *task) rowAbove(y int) []byte {
	band := &t.above[y/BandRows]
	return band.Pixels[(y-band.Y)*4*band.Width:][:4*band.Width]
}

func (p *pipeline) run(t *task) {
	// A panic must release the tasks that wait for this one.
	err := context.Canceled
	defer func() {
		if err != nil {
			p.stop(err)
		}
	}()
	if err = p.fill(t); err != nil {
		return
	}
	close(t.ready)
	for _, need := range t.needs {
		need.release()
	}
	if t.unbled == nil && t.reducer == nil && p.Bleed {
		return // held for the task that bleeds it
	}
	if p.Cutoff != 0 && t.reducer != nil {
		return // held for emitWithCoverage
	}
	if p.Cutoff != 0 {
		p.passing.Add(int64(passing(t.Pixels, p.Cutoff)))
	}
	if t.Level >= 0 {
		p.emit(t.Band)
	}
	t.release()
}

// fill waits for what a task needs, and then reads or filters its band.
func (p *pipeline) fill(t *task) error {
	for _, need := range t.needs {
		select {
		case <-need.ready:
		case <-p.ctx.Done():
		}
	}
	if err := p.ctx.Err(); err != nil {
		return err
	}
	if t.unbled != nil {
		t.Pixels, t.opaque = t.unbled.Pixels, t.unbled.opaque
		if !t.opaque {
			p.bleed(t.Band, t.rowAbove)
		}
		return nil
	}
	t.allocate()
	if t.reducer == nil {
		if err := p.read(t.Pixels); err != nil {
			return err
		}
		t.opaque = (p.Content == Color || p.Content == ColorAndData) && isOpaque(t.Pixels)
		return nil
	}
	t.opaque = !slices.ContainsFunc(t.needs, func(need *task) bool { return !need.opaque })
	t.reducer.reduce(t.Band, t.opaque, t.rowAbove)
	return nil
}

// buffers holds spare bands by the logarithm of their size.
var buffers [bits.UintSize]sync.Pool

func sizeClass(size int) int { return bits.Len(uint(size - 1)) }

func (t *task) allocate() {
	size := 4 * t.Width * t.Height
	t.buffer, _ = buffers[sizeClass(size)].Get().(*[]byte)
	if t.buffer == nil {
		t.buffer = new(make([]byte, 1<<sizeClass(size)+4*slackTexels))
	}
	t.Pixels = (*t.buffer)[:size]
}

func (t *task) release() {
	switch {
	case t.users.Add(-1) > 0:
	case t.unbled != nil:
		t.unbled.release()
	default:
		buffers[sizeClass(len(t.Pixels))].Put(t.buffer)
		t.buffer, t.Pixels = nil, nil
	}
}
