package mip

import (
	"image"

	"github.com/galley/galley/cooker/work"
)

// RunFloats is Run for a whole image of four floats a pixel, each channel by itself.
// It calls emit for each level in turn, and ignores Content, Cutoff and Bleed.
//
// Its filter is a tent. The cubic's negative lobes would ring a sun, which may be
// 100,000 times its sky, with black.
func (c Chain) RunFloats(pool *work.Pool, values []float32, emit func(level int, size image.Point, values []float32) error) error {
	size := c.Source
	for level := range c.Levels {
		next := image.Pt(max(c.Top.X>>level, 1), max(c.Top.Y>>level, 1))
		if next != size {
			values = resizeFloats(pool, values, newAxis(size.X, next.X, c.RepeatU), newAxis(size.Y, next.Y, c.RepeatV))
			size = next
		}
		if err := emit(level, size, values); err != nil {
			return err
		}
	}
	return nil
}

func resizeFloats(pool *work.Pool, values []float32, across, down axis) []float32 {
	columns := make([][]tap, across.to)
	for x := range columns {
		columns[x] = across.tent(x)
	}
	result := make([]float32, 4*across.to*down.to)
	pool.Ranges(down.to, BandRows, func(first, end int) {
		row := make([]float32, 4*across.from)
		for y := first; y < end; y++ {
			clear(row)
			for _, t := range down.tent(y) {
				for i, value := range values[t.texel*len(row):][:len(row)] {
					row[i] += float32(t.weight * value)
				}
			}
			for x, taps := range columns {
				sum := (*[4]float32)(result[4*(y*across.to+x):])
				for _, t := range taps {
					for c, value := range (*[4]float32)(row[4*t.texel:]) {
						sum[c] += float32(t.weight * value)
					}
				}
			}
		}
	})
	return result
}

// tap is one texel's share in a result.
type tap struct {
	texel  int
	weight float32
}

// tent returns the taps of result i, which sum to one.
func (a axis) tent(i int) (taps []tap) {
	var sum float32
	for texel := a.start(i); texel < a.start(i)+a.taps; texel++ {
		distance := (2*texel+1)*a.to - (2*i+1)*a.from
		if weight := a.unit() - max(distance, -distance); weight > 0 {
			taps = append(taps, tap{a.texel(texel), float32(weight)})
			sum += float32(weight)
		}
	}
	for t := range taps {
		taps[t].weight /= sum
	}
	return taps
}
