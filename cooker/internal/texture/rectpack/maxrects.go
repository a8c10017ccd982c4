package rectpack

import (
	"image"
	"slices"
)

// fill puts each item in turn as high up in a bin as it fits, and then as far left.
func fill(items []Item, bin image.Point) (placed, rest []Item) {
	free := space{rects: []image.Rectangle{{Max: bin}}}
	smallest := smallestFrom(items)
	for i, item := range items {
		at, found := free.find(item.Size())
		if !found {
			rest = append(rest, item)
			continue
		}
		item.Rectangle = image.Rectangle{at, at.Add(item.Size())}
		free.take(item.Rectangle, smallest[i])
		placed = append(placed, item)
	}
	return placed, rest
}

// smallestFrom returns, for each item, the least width and height from it on.
func smallestFrom(items []Item) []image.Point {
	smallest := make([]image.Point, len(items))
	least := items[len(items)-1].Size()
	for i, item := range slices.Backward(items) {
		least = image.Pt(min(least.X, item.Dx()), min(least.Y, item.Dy()))
		smallest[i] = least
	}
	return smallest
}

// space is what is free of a bin, as all the largest rectangles that fit. They overlap.
type space struct {
	rects []image.Rectangle
	// pieces and touching are kept between calls of take for their memory.
	pieces, touching []image.Rectangle
}

func holds(r image.Rectangle, size image.Point) bool { return r.Dx() >= size.X && r.Dy() >= size.Y }

func (s *space) find(size image.Point) (at image.Point, found bool) {
	for _, r := range s.rects {
		if holds(r, size) && (!found || r.Min.Y < at.Y || r.Min.Y == at.Y && r.Min.X < at.X) {
			at, found = r.Min, true
		}
	}
	return at, found
}

// take cuts each free rectangle that used overlaps into the pieces on its four sides,
// and keeps those that can still hold something. A piece borders on used, so only
// another that does can make it needless.
func (s *space) take(used image.Rectangle, smallest image.Point) {
	border := used.Inset(-1)
	s.pieces, s.touching = s.pieces[:0], s.touching[:0]
	kept := s.rects[:0]
	for _, r := range s.rects {
		if r.Min.Y < border.Max.Y && border.Min.Y < r.Max.Y && r.Min.X < border.Max.X && border.Min.X < r.Max.X {
			if r.Overlaps(used) {
				s.split(r, used, smallest)
				continue
			}
			s.touching = append(s.touching, r)
		}
		kept = append(kept, r)
	}
	// Two free rectangles that gave equal pieces would lie one within the other.
	for i, piece := range s.pieces {
		if !slices.ContainsFunc(s.touching, piece.In) && !slices.ContainsFunc(s.pieces[:i], piece.In) && !slices.ContainsFunc(s.pieces[i+1:], piece.In) {
			kept = append(kept, piece)
		}
	}
	s.rects = kept
}

func (s *space) split(r, used image.Rectangle, smallest image.Point) {
	left, right, above, below := r, r, r, r
	left.Max.X = used.Min.X
	right.Min.X = used.Max.X
	above.Max.Y = used.Min.Y
	below.Min.Y = used.Max.Y
	for _, piece := range [...]image.Rectangle{left, right, above, below} {
		if holds(piece, smallest) {
			s.pieces = append(s.pieces, piece)
		}
	}
}
