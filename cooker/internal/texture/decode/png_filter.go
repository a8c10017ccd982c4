package decode

// The filter types of a PNG row.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// rowSlack is the capacity past its length that each row given to unfilter
// must have, so that vector kernels need no tail.
const rowSlack = 32

// The fastest kernels that this processor runs.
var (
	unfilter = unfilterPortable
	addAlpha = addAlphaPortable
)

// unfilterPortable restores row from its filtered bytes and the row on top of
// it. A pixel takes step bytes.
func unfilterPortable(filter uint8, row, filtered, top []byte, step int) {
	filtered, top = filtered[:len(row)], top[:len(row)]
	switch filter {
	case filterNone:
		copy(row, filtered)
	case filterUp:
		for i := range row {
			row[i] = filtered[i] + top[i]
		}
	case filterSub:
		copy(row[:step], filtered)
		for i := step; i < len(row); i++ {
			row[i] = filtered[i] + row[i-step]
		}
	case filterAverage:
		for channel := range step {
			left := 0
			for i := channel; i < len(row); i += step {
				row[i] = filtered[i] + uint8((left+int(top[i]))>>1)
				left = int(row[i])
			}
		}
	case filterPaeth:
		for channel := range step {
			left, corner := 0, 0
			for i := channel; i < len(row); i += step {
				row[i] = filtered[i] + uint8(paeth(left, int(top[i]), corner))
				left, corner = int(row[i]), int(top[i])
			}
		}
	}
}

// paeth returns whichever neighbour is nearest to left + top - corner. That is
// the corner only while it lies in the middle third between the other two;
// otherwise it is the one that is farther from the corner. The form of this
// test is an idea from stb_image.
func paeth(left, top, corner int) int {
	low, high := min(left, top), max(left, top)
	pivot := 3*corner - left - top
	if pivot >= high {
		corner = low
	}
	if pivot <= low {
		corner = high
	}
	return corner
}
