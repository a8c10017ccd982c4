package decode

import (
	"errors"
	"image"
	"math"

	"github.com/galley/galley/cooker/internal/texture/decode/internal/aseprite"
)

const asepriteName = "Aseprite file"

// Animation is an Aseprite file with all of its frames.
type Animation struct {
	// Durations has each frame's, in milliseconds.
	Durations []uint16
	Tags      []aseprite.Tag
	// File is the first frame, whose size all have.
	*File
	document *aseprite.File
}

// IsAseprite reports whether data is for OpenAnimation.
func IsAseprite(data []byte) bool { return aseprite.Is(data) }

// IsOtherASE reports whether data starts as one of the other formats that have
// Aseprite's extension .ase: Adobe's swatches, and the scenes of 3ds Max.
func IsOtherASE(data []byte) bool {
	return signed(0, "ASEF\x00")(data) || signed(0, "*3DSMAX")(data)
}

// OpenAnimation is Open for an Aseprite file.
func OpenAnimation(data []byte) (*Animation, error) {
	document, err := aseprite.Open(data)
	if refusal, refused := errors.AsType[aseprite.Refusal](err); refused {
		return nil, unsupported(asepriteName, string(refusal))
	}
	if err != nil {
		return nil, libraryError(asepriteName, err)
	}
	// A small cel may lie on a canvas of any size.
	file, err := newWhole(asepriteName, document.Width, document.Height, math.MaxInt64, func() (image.Image, error) { return document.Frame(0) })
	if err != nil {
		return nil, err
	}
	file.Animated = len(document.Durations) > 1
	file.Memory = document.Memory
	return &Animation{Durations: document.Durations, Tags: document.Tags, File: file, document: document}, nil
}

// Frame decodes a frame, counted from zero, at four bytes a pixel. It may be called
// from many goroutines.
func (a *Animation) Frame(frame int) ([]byte, error) {
	picture, err := a.document.Frame(frame)
	if err != nil {
		return nil, libraryError(asepriteName, err)
	}
	return picture.Pix, nil
}

func openAseprite(data []byte) (*File, error) {
	animation, err := OpenAnimation(data)
	if err != nil {
		return nil, err
	}
	return animation.File, nil
}
