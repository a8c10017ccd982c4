package texture

import (
	"io"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/internal/texture/decode"
)

// PeekASE tells Aseprite's files from the others that end in .ase.
func PeekASE(file *io.SectionReader) shipping.Peek {
	var start [16]byte
	size, _ := file.ReadAt(start[:], 0) // Its job reports a failure.
	return shipping.Peek{Foreign: decode.IsOtherASE(start[:size])}
}
