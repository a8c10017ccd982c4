// Package mip makes the mips of an RGBA8 image as the image streams by.
//
// Each level is filtered from the one before it with the Mitchell-Netravali
// cubic ("Reconstruction Filters in Computer Graphics", 1988; B = C = 1/3).
// Levels travel in bands of rows, and a band's memory is reused once the next
// level has read it, so no level is ever held whole. The bytes are the same on
// every processor and for any number of cores.
package mip

import (
	"context"
	"image"

	"github.com/galley/galley/cooker/work"
)

// BandRows is the height of each band but a level's last.
const BandRows = 64

// Content says how texels are averaged.
type Content uint8

// The contents.
const (
	// Color is sRGB. It is averaged in linear light, weighted by alpha.
	Color Content = iota
	// ColorAndData is sRGB beside an alpha that hides nothing, and so weighs nothing.
	ColorAndData
	// Data is four independent linear channels.
	Data
	// Normal is a unit vector's X and Y in red and green. Mips are
	// renormalised, and hold Z in blue.
	Normal
	// Gray16 is one linear channel of 16 bits, little-endian in a texel's first two bytes.
	Gray16
)

// Chain describes the levels to make of one image.
type Chain struct {
	// Source is the image's size, and Top that of level 0.
	Source, Top image.Point
	// Levels counts level 0 and its mips. Each is half the one before, rounded down.
	Levels  int
	Content Content
	// RepeatU and RepeatV make the filter wrap at the edges, and not clamp.
	RepeatU, RepeatV bool
	// Cutoff, unless zero, is the lowest alpha that passes an alpha test. Each
	// level then keeps the share of the source's texels that pass.
	Cutoff uint8
	// Bleed gives the source's transparent texels the colour of the visible ones
	// near them, before any level is made.
	Bleed bool
}

// Band is some rows of a level, as non-premultiplied RGBA8.
type Band struct {
	Level int
	// Y is the first row, and a multiple of BandRows.
	Y             int
	Width, Height int
	Pixels        []byte
}

// Fit returns the largest size of the same shape with no side over maxSide. A
// size that fits is returned as it is.
func Fit(size image.Point, maxSide int) image.Point {
	longest := max(size.X, size.Y)
	if longest <= maxSide {
		return size
	}
	scale := func(side int) int { return max((side*maxSide+longest/2)/longest, 1) }
	return image.Pt(scale(size.X), scale(size.Y))
}

// Run calls read for the source's rows, in order and one call at a time, and
// emit for each band of each level, in any order and from several goroutines.
// Emit must neither change nor keep the pixels. Run stops at the first error.
func (c Chain) Run(ctx context.Context, pool *work.Pool, read func(pixels []byte) error, emit func(Band)) error {
	const worthSplitting = 128 * 128
	if c.Source.X*c.Source.Y < worthSplitting {
		pool = nil
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p := &pipeline{Chain: c, ctx: ctx, stop: stop, read: read, emit: emit}
	order := p.schedule()
	pool.For(len(order), func(i int) { p.run(order[i]) })
	if c.Cutoff != 0 && ctx.Err() == nil {
		p.emitWithCoverage(pool)
	}
	return context.Cause(ctx)
}

// Memory estimates the most bytes that Run holds at once on that many cores.
func (c Chain) Memory(cores int) int64 {
	row := 4 * int64(c.Source.X)
	bands := int64(16 + 2*cores + 2*c.Source.Y/c.Top.Y)
	held := row * min(bands*BandRows, 2*int64(c.Source.Y))
	if c.Cutoff != 0 {
		held += row * int64(c.Source.Y) / 3
		if c.Top != c.Source {
			held += 4 * int64(c.Top.X) * int64(c.Top.Y)
		}
	}
	return held
}
