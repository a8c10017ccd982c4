package decode

import (
	"slices"
)

// orientation says where a shown pixel is stored: its axes are swapped, and then
// either is counted from the far side.
type orientation struct{ swapped, fromRight, fromBottom bool }

// orientations are by the value of Exif's tag.
var orientations = map[uint16]orientation{
	2: {fromRight: true},
	3: {fromRight: true, fromBottom: true},
	4: {fromBottom: true},
	5: {swapped: true},
	6: {swapped: true, fromBottom: true},
	7: {swapped: true, fromRight: true, fromBottom: true},
	8: {swapped: true, fromRight: true},
}

// exifOrientation reads the tag from a TIFF structure. Metadata that is damaged
// leaves the image as it is stored.
func exifOrientation(exif []byte) orientation {
	const orientationTag = 274
	return orientations[tiffShort(exif, orientationTag)]
}

// turned returns an upright view of the file, which is decoded whole.
func (f *File) turned(o orientation) *File {
	if o == (orientation{}) {
		return f
	}
	upright := *f
	upright.Memory += 4 * int64(f.Width) * int64(f.Height)
	upright.codec = rowsFunc(func() (Rows, error) {
		rows := &turnedRows{width: f.Width, height: f.Height, across: 4, down: 4 * f.Width}
		if o.fromRight {
			rows.at += rows.across * (f.Width - 1)
			rows.across = -rows.across
		}
		if o.fromBottom {
			rows.at += rows.down * (f.Height - 1)
			rows.down = -rows.down
		}
		if o.swapped {
			rows.width, rows.height = rows.height, rows.width
			rows.across, rows.down = rows.down, rows.across
		}
		var err error
		rows.stored, err = f.Pixels()
		return rows, err
	})
	if o.swapped {
		upright.Width, upright.Height = f.Height, f.Width
	}
	return &upright
}

// turnedRows walks stored pixels in the order in which they are shown.
type turnedRows struct {
	stored []byte
	// height counts the rows that are left.
	width, height int
	// at is where the next row starts, and the others are steps, in bytes.
	at, across, down int
}

func (r *turnedRows) Read(pixels []byte) error {
	for row := range slices.Chunk(pixels, 4*r.width) {
		if r.height == 0 {
			return errPastEnd
		}
		for x := range r.width {
			*(*[4]byte)(row[4*x:]) = [4]byte(r.stored[r.at+x*r.across:])
		}
		r.at += r.down
		r.height--
	}
	return nil
}
