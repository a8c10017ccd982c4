package level

import (
	"image"
	"math"
	"slices"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
)

// resize stretches a picture as the texture cooker does, so that the outer edges
// of its pixels meet. It blends the nearest four, in whole numbers.
func resize(picture *image.Gray16, width, height int) *image.Gray16 {
	const one = 256
	// between returns the two pixels around a place, and the share of the second.
	between := func(at, to, from int) (first, second, share int) {
		place := min(max((2*at+1)*from*one/(2*to)-one/2, 0), (from-1)*one)
		return place / one, min(place/one+1, from-1), place % one
	}
	values := make([]uint16, 0, width*height)
	for y := range height {
		top, bottom, down := between(y, height, picture.Rect.Dy())
		for x := range width {
			left, right, across := between(x, width, picture.Rect.Dx())
			row := func(y int) int {
				return int(picture.Gray16At(left, y).Y)*(one-across) + int(picture.Gray16At(right, y).Y)*across
			}
			values = append(values, uint16((row(top)*(one-down)+row(bottom)*down+one*one/2)/(one*one)))
		}
	}
	return gray16(values, width, height)
}

// unpad gives a picture a size that it may have had before it was made whole blocks.
func unpad(picture *image.Gray16, width, height int) *image.Gray16 {
	const block = 4
	gain := picture.Rect.Size().Sub(image.Pt(width, height))
	if gain == (image.Point{}) || max(gain.X, -gain.X, gain.Y, -gain.Y) >= block {
		return picture
	}
	return resize(picture, width, height)
}

// restore undoes what cooking did to a heightmap that the overridden level was made from.
//
// That level has the exact heights, but with its flat areas in them. A mod's source
// starts as a copy, so its first flat areas are the same ones. Of the counts of
// them that explain the base's heights, the one that comes nearest is taken for the
// base's own, and only the rest are applied to those heights. If no count explains
// them, the level was not made so or the mod has changed a flat area, and restore
// finds nothing.
//
// A count explains the heights if they lie between what it makes of the picture
// lowered by its error and of the picture raised by it. Inside a flat area the two
// meet, so even a small change to one is noticed.
func restore(terrain leveldoc.TerrainSpec, picture *image.Gray16, exact []uint16) (level.Heightfield, bool) {
	flats := terrain.Flats
	flattened, _ := terrain.Heightfield(picture) // It has succeeded once.
	terrain.Flats = nil
	surface, _ := terrain.Heightfield(picture)
	flatten := func(values []uint16, flats []leveldoc.Flat) level.Heightfield {
		spec := leveldoc.TerrainSpec{Width: surface.Width, Depth: surface.Depth, Height: surface.Height, Heights: values, Flats: flats}
		result, _ := spec.Heightfield(nil) // Only a heightmap can fail.
		return result
	}
	slack := pictureError(surface.Values, flattened.Values, exact)
	low, high := shifted(surface.Values, -slack), shifted(surface.Values, slack)
	nearest, shared := int64(math.MaxInt64), -1
	for count := 0; ; count++ {
		if miss, explained := compare(low, high, exact); explained && miss < nearest {
			nearest, shared = miss, count
		}
		if count == len(flats) {
			break
		}
		low = flatten(low, flats[count:count+1]).Values
		high = flatten(high, flats[count:count+1]).Values
	}
	return flatten(exact, flats[max(shared, 0):]), shared >= 0
}

// step is one of an 8-bit picture's.
const step = 257

// pictureError estimates the most that cooking has moved a corner, from the usual
// error of those that no flat area touches.
func pictureError(picture, flattened, exact []uint16) int {
	var misses []int
	for i, height := range picture {
		if height == flattened[i] {
			misses = append(misses, int(max(height, exact[i])-min(height, exact[i])))
		}
	}
	const least, most, tail = 2 * step, 16 * step, 6
	if len(misses) == 0 {
		return most
	}
	slices.Sort(misses)
	return min(least+tail*misses[len(misses)*3/4], most)
}

func shifted(heights []uint16, by int) []uint16 {
	moved := make([]uint16, len(heights))
	for i, height := range heights {
		moved[i] = uint16(min(max(int(height)+by, 0), math.MaxUint16))
	}
	return moved
}

// compare reports whether heights lie between two surfaces, and how far they are from the middle.
func compare(low, high, heights []uint16) (miss int64, between bool) {
	const rounding = 2
	for i, height := range heights {
		above, below := int64(height)-int64(low[i]), int64(high[i])-int64(height)
		if min(above, below) < -rounding {
			return 0, false
		}
		miss += (above - below) * (above - below)
	}
	return miss, true
}
