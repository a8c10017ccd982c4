package texture

import (
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/texture/decode"
)

// isPlainlyPicture reports whether an image is no look-up table and no distance
// field, whatever its name says: a screenshot of one in use is often named after it.
//
// A table may hold any pixels and a field may have any shape, so the image must
// have neither a table's shape nor a field's pixels. One with alpha may have its
// field there, and keeps its name's word.
func isPlainlyPicture(file *decode.File) bool {
	if hasTableShape(file.Width, file.Height) {
		return false
	}
	rows, err := file.Rows()
	if err != nil {
		return false
	}
	var seen relief
	row := make([]byte, 4*file.Width)
	for range file.Height {
		if rows.Read(row) != nil || !seen.add(row) {
			return false
		}
	}
	texels := file.Width * file.Height
	return seen.hasCliffs() || seen.hasBackdrop(texels) || seen.isPainted(texels)
}

// hasTableShape takes a few ramps or palettes, a square, a strip of squares, and a
// cube's slices laid out in rows.
func hasTableShape(width, height int) bool {
	const fewRamps = 64
	long, short := max(width, height), min(width, height)
	if short <= fewRamps || long%short == 0 {
		return true
	}
	for side := 2; side <= short; side++ {
		spareTiles := (width/side)*(height/side) - side
		if width%side == 0 && height%side == 0 && spareTiles >= 0 && spareTiles < width/side {
			return true
		}
	}
	return false
}

// relief sums how the median of an image's colour channels changes along its rows.
// That is the distance in a grey field and in a multi-channel one.
type relief struct {
	// rise sums every step, cliffs those that no field has, and bends how much
	// each step differs from the one before.
	rise, cliffs, bends int64
	// tinted counts the texels that are not grey, and have no channel at either end.
	tinted int
	// levels counts the texels at each median.
	levels [256]int
}

// add takes a row, and reports whether it is opaque.
func (r *relief) add(row []byte) bool {
	// A field takes two texels or more to cross its range, and rounding bends it a little.
	const steepest, rounding, faintTint = 136, 2, 8
	var last, lastStep int64
	for i := 0; i < len(row); i += 4 {
		red, green, blue := row[i], row[i+1], row[i+2]
		if row[i+3] != math.MaxUint8 {
			return false
		}
		low, high := min(red, green, blue), max(red, green, blue)
		if low > 0 && high < math.MaxUint8 && high-low > faintTint {
			r.tinted++
		}
		median := int64(red) + int64(green) + int64(blue) - int64(low) - int64(high)
		r.levels[median]++
		if i == 0 {
			last = median
		}
		step := median - last
		size := max(step, -step)
		r.rise += size
		if size > steepest {
			r.cliffs += size
		}
		if bend := max(step-lastStep, lastStep-step); bend > rounding {
			r.bends += bend
		}
		last = median
		lastStep = step
	}
	return true
}

// hasCliffs reports the hard edges of text and drawings.
func (r *relief) hasCliffs() bool { return r.cliffs > r.rise/4 }

// hasBackdrop reports that most texels have one level that is neither black nor white.
// A field is flat only where it is clamped.
func (r *relief) hasBackdrop(texels int) bool {
	const nearEnd = 4
	return slices.Max(r.levels[nearEnd:len(r.levels)-nearEnd]) > texels/2
}

// isPainted reports the mixed colours and the fine detail of a photograph or a scene.
// A field with so few texels at an end is wide, and so has long even slopes.
func (r *relief) isPainted(texels int) bool { return r.tinted > texels/2 && r.bends > r.rise/2 }
