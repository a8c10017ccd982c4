package decode

import (
	"image"

	"github.com/mrjoshuak/go-openexr/exr"

	"github.com/galley/galley/cooker/internal/texture/decode/internal/dwa"
)

// readDWA fills each channel's plane from the chunks of the first level.
func (e *exrFile) readDWA(file *exr.File, planes map[string][]float32) error {
	channels := e.header.Channels().SortedByName()
	return e.eachChunk(file, func(chunk []byte, area image.Rectangle) error {
		values, err := dwa.Decode(chunk, channels, area.Size())
		if err != nil {
			return err
		}
		for c, channel := range channels {
			for y := range area.Dy() {
				copy(planes[channel.Name][(area.Min.Y+y)*e.stored.Dx()+area.Min.X:], values[c][y*area.Dx():][:area.Dx()])
			}
		}
		return nil
	})
}
