package decode

import (
	"errors"
	"image"

	"github.com/mrjoshuak/go-openexr/exr"
)

// eachChunk visits the chunks of the first level, with the pixels that each holds.
func (e *exrFile) eachChunk(file *exr.File, visit func(chunk []byte, area image.Rectangle) error) error {
	whole := image.Rectangle{Max: e.stored.Size()}
	step := image.Pt(whole.Dx(), e.header.Compression().ScanlinesPerChunk())
	if tiles := e.header.TileDescription(); file.IsTiled() {
		step = image.Pt(int(tiles.XSize), int(tiles.YSize))
	}
	across, down := (whole.Dx()+step.X-1)/step.X, (whole.Dy()+step.Y-1)/step.Y
	for number := range across * down {
		cell := image.Pt(number%across, number/across)
		area := image.Rectangle{Max: step}.Add(image.Pt(cell.X*step.X, cell.Y*step.Y)).Intersect(whole)
		chunk, err := e.chunk(file, number, cell, area)
		if err != nil {
			return err
		}
		if err := visit(chunk, area); err != nil {
			return err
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
	if err == nil && (!inPlace || len(chunk) == 0) {
		err = errors.New("a chunk is empty or out of place")
	}
	return chunk, err
}
