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

// Peek finds the GPU textures and HDR images that no cooked texture could stand for.
func Peek(file *io.SectionReader) shipping.Peek {
	const longestHeader = 1 << 20
	head := make([]byte, min(file.Size(), longestHeader))
	_, err := io.ReadFull(file, head)
	return shipping.Peek{Foreign: err == nil && decode.IsForeign(head)}
}
