package space

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/galley/galley/runtime/render/scene"
)

// Index finds values by their boxes. It is a stack of loose grids over x and z:
// a box lies in the one cell that holds its middle, in the finest grid whose
// cells are as wide as it is. Its zero value is empty.
type Index[T comparable] struct {
	// Finest is the width of the smallest cells, in metres. Zero means 8.
	Finest float32

	grids []map[[2]int32]*cell[T]
}

type cell[T comparable] struct {
	// bounds holds every member. It does not shrink when one leaves.
	bounds  Box
	members []member[T]
	// places finds members once there are too many to scan for each that leaves.
	places map[T]int
}

type member[T comparable] struct {
	box   Box
	value T
}

func (x *Index[T]) cellWidth(grid int) float64 {
	return float64(cmp.Or(x.Finest, 8)) * float64(uint64(1)<<(2*grid))
}

func cellAt(x, z float32, width, margin float64) [2]int32 {
	const limit = 1 << 29
	along := func(at float32) int32 { return int32(min(max(math.Floor(float64(at)/width+margin), -limit), limit)) }
	return [2]int32{along(x), along(z)}
}

func (x *Index[T]) home(b Box) (grid int, key [2]int32) {
	const coarsest = 30
	size, middle := b.Size(), b.Middle()
	for grid < coarsest && x.cellWidth(grid) < float64(max(size[0], size[2])) {
		grid++
	}
	return grid, cellAt(middle[0], middle[2], x.cellWidth(grid), 0)
}

// Add enters a value.
func (x *Index[T]) Add(b Box, value T) {
	grid, key := x.home(b)
	for len(x.grids) <= grid {
		x.grids = append(x.grids, map[[2]int32]*cell[T]{})
	}
	c := x.grids[grid][key]
	if c == nil {
		c = &cell[T]{bounds: b}
		x.grids[grid][key] = c
	}
	if c.places != nil {
		c.places[value] = len(c.members)
	}
	c.bounds, c.members = c.bounds.Union(b), append(c.members, member[T]{b, value})
}

// Remove takes out a value, given the box that it was added with.
func (x *Index[T]) Remove(b Box, value T) {
	grid, key := x.home(b)
	c := x.grids[grid][key]
	at, last := c.find(value), len(c.members)-1
	c.members[at] = c.members[last]
	if c.places != nil {
		c.places[c.members[at].value] = at
		delete(c.places, value)
	}
	c.members = c.members[:last]
	if last == 0 {
		delete(x.grids[grid], key)
	}
}

func (c *cell[T]) find(value T) int {
	const crowd = 256
	if c.places == nil && len(c.members) < crowd {
		return slices.IndexFunc(c.members, func(m member[T]) bool { return m.value == value })
	}
	if c.places == nil {
		c.places = make(map[T]int, len(c.members))
		for i, m := range c.members {
			c.places[m.value] = i
		}
	}
	return c.places[value]
}

// Overlapping yields the values whose boxes overlap b, in no fixed order.
func (x *Index[T]) Overlapping(b Box) iter.Seq[T] {
	return func(yield func(T) bool) {
		for c := range x.cells(b) {
			for i := range c.members {
				if m := &c.members[i]; m.box.Overlaps(&b) && !yield(m.value) {
					return
				}
			}
		}
	}
}

// Along yields the values whose boxes a ray enters within a length, in no fixed order.
func (x *Index[T]) Along(ray scene.Ray, length float32) iter.Seq[T] {
	return func(yield func(T) bool) {
		for c := range x.cells(Around(ray.Origin).Union(Around(ray.At(length)))) {
			if _, _, hit := ray.Box(c.bounds.Min, c.bounds.Max); !hit {
				continue
			}
			for _, m := range c.members {
				if enter, _, hit := ray.Box(m.box.Min, m.box.Max); hit && enter <= length && !yield(m.value) {
					return
				}
			}
		}
	}
}

// Near yields, once each, the values whose boxes overlap any of many, and others close to those.
func (x *Index[T]) Near(boxes []Box) iter.Seq[T] {
	return func(yield func(T) bool) {
		seen := map[*cell[T]]bool{}
		for _, b := range boxes {
			for c := range x.cells(b) {
				seen[c] = true
			}
		}
		for c := range seen {
			for _, m := range c.members {
				if !yield(m.value) {
					return
				}
			}
		}
	}
}

// cells yields those whose members may overlap b.
func (x *Index[T]) cells(b Box) iter.Seq[*cell[T]] {
	const overhang = 0.501 // half a cell, and rounding
	return func(yield func(*cell[T]) bool) {
		offer := func(c *cell[T]) bool { return c == nil || !c.bounds.Overlaps(&b) || yield(c) }
		for grid, cells := range x.grids {
			low, high := cellAt(b.Min[0], b.Min[2], x.cellWidth(grid), -overhang), cellAt(b.Max[0], b.Max[2], x.cellWidth(grid), overhang)
			if int64(high[0]-low[0]+1)*int64(high[1]-low[1]+1) > int64(len(cells)) {
				for _, c := range cells {
					if !offer(c) {
						return
					}
				}
				continue
			}
			for row := low[1]; row <= high[1]; row++ {
				for column := low[0]; column <= high[0]; column++ {
					if !offer(cells[[2]int32{column, row}]) {
						return
					}
				}
			}
		}
	}
}
