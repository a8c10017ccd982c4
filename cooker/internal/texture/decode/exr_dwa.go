package decode

import (
	"errors"
	"image"

	"github.com/mrjoshuak/go-openexr/exr"

	"github.com/galley/galley/cooker/internal/texture/decode/internal/dwa"
)

// readDWA fills each channel's plane from the chunks of the first level.
func (e *exrFile) readDWA(file *exr.File, planes map[string][]float32) error {
	whole := image.Rectangle{Max: e.stored.Size()}
	step := image.Pt(whole.Dx(), e.header.Compression().ScanlinesPerChunk())
	if tiles := e.header.TileDescription(); file.IsTiled() {
		step = image.Pt(int(tiles.XSize), int(tiles.YSize))
	}
	channels := e.header.Channels().SortedByName()
	across, down := (whole.Dx()+step.X-1)/step.X, (whole.Dy()+step.Y-1)/step.Y
	for number := range across * down {
		cell := image.Pt(number%across, number/across)
		area := image.Rectangle{Max: step}.Add(image.Pt(cell.X*step.X, cell.Y*step.Y)).Intersect(whole)
		chunk, err := e.chunk(file, number, cell, area)
		if err != nil {
			return err
		}
		values, err := dwa.Decode(chunk, channels, area.Size())
		if err != nil {
			return err
		}
		for c, channel := range channels {
			for y := range area.Dy() {
				copy(planes[channel.Name][(area.Min.Y+y)*whole.Dx()+area.Min.X:], values[c][y*area.Dx():][:area.Dx()])
			}
		}
	}
	return nil
}

// chunk checks that a chunk says it is where its number puts it.
func (e *exrFile) chunk(file *exr.File, number int, cell image.Point, area image.Rectangle) (chunk []byte, err error) {
	var inPlace bool
	if file.IsTiled() {
		var tile [4]int32
		tile, chunk, err = file.ReadTileChunk(0, number)
		inPlace = tile == [4]int32{int32(cell.X), int32(cell.Y)}
	} else {
		var y int32
		y, chunk, err = file.ReadChunk(0, number)
		inPlace = int(y) == e.stored.Min.Y+area.Min.Y
	}
	if err == nil && !inPlace {
		err = errors.New("a chunk is out of place")
	}
	return chunk, err
}
