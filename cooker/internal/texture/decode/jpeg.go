package decode

import (
	"errors"
	"io"
	"slices"

	"github.com/galley/galley/cooker/internal/texture/decode/internal/jpeg"
	"github.com/galley/galley/cooker/problem"
)

// jpegFile is a whole JPEG.
type jpegFile []byte

func openJPEG(data []byte) (*File, error) {
	decoder, err := jpeg.NewDecoder(data)
	if err != nil {
		return nil, jpegError(err)
	}
	// A block of 64 pixels takes at least one bit.
	file, err := newFile("JPEG", int64(decoder.Width), int64(decoder.Height), int64(len(data))*8*64, jpegFile(data))
	if err != nil {
		return nil, err
	}
	file.Opaque, file.Lossy = true, true
	file.Memory = decoder.Memory()
	file.exif = decoder.Exif
	return file, nil
}

func jpegError(err error) error {
	_, unsupported := errors.AsType[jpeg.UnsupportedError](err)
	switch {
	case err == nil:
		return nil
	case unsupported:
		return problem.Problem{
			Message: "the JPEG has " + err.Error() + ", which Galley does not read",
			Fix:     "save it as PNG, or as an 8-bit baseline or progressive JPEG",
		}
	case errors.Is(err, io.EOF):
		return errPastEnd
	case errors.Is(err, io.ErrUnexpectedEOF):
		return cutShort("JPEG")
	}
	return damaged("JPEG", "%v", err)
}

func (j jpegFile) rows() (Rows, error) {
	decoder, err := jpeg.NewDecoder(j)
	return jpegRows{decoder}, jpegError(err)
}

type jpegRows struct{ decoder *jpeg.Decoder }

func (r jpegRows) Read(pixels []byte) error {
	for row := range slices.Chunk(pixels, 4*r.decoder.Width) {
		if err := r.decoder.Row(row); err != nil {
			return jpegError(err)
		}
	}
	return nil
}
