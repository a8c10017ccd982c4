package decode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/mrjoshuak/go-openexr/exr"
	"github.com/mrjoshuak/go-openexr/exrmeta"
)

const exrName = "OpenEXR image"

// exrFile is the first level of a file of one part.
type exrFile struct {
	data   []byte
	header *exr.Header
	// stored is the pixels that the file has, and shown those of the image.
	stored, shown image.Rectangle
	// channels names red, green, blue and alpha, or is "" for one that is missing.
	channels [4]string
}

func openEXR(data []byte) (*File, error) {
	const headerAt = 8
	if len(data) < headerAt {
		return nil, cutShort(exrName)
	}
	if version := binary.LittleEndian.Uint32(data[4:]); exr.IsDeep(version) || exr.IsMultiPart(version) {
		return nil, foreign(exrName, "is deep or has several parts")
	}
	header, err := exr.ReadHeaderFromBytes(data[headerAt:])
	if err == nil {
		err = header.Validate()
	}
	if err != nil {
		return nil, libraryError(exrName, err)
	}
	e := exrFile{data: data, header: header, stored: exrWindow(header.DataWindow()), shown: exrWindow(header.DisplayWindow())}
	if err := e.findChannels(); err != nil {
		return nil, err
	}
	if header.Compression() > exr.CompressionDWAB {
		return nil, foreign(exrName, "has %v compression", header.Compression())
	}
	// Each window must be within the limits, and the last is the image's.
	var file *File
	for _, window := range []image.Rectangle{e.stored, e.shown} {
		if file, err = newHDR(exrName, window.Dx(), window.Dy(), int64(len(data))*mostInflation, e.decode); err != nil {
			return nil, err
		}
	}
	file.Memory *= 2
	file.HDR.Gray = e.channels[0] == e.channels[1] && e.channels[3] == ""
	if space := exrmeta.GetChromaticities(header); space != nil && !file.HDR.Gray {
		file.primaries = toBT709(*space)
	}
	if header.Channels().Get(e.channels[0]).Type == exr.PixelTypeFloat {
		file.Bits = 32
	}
	return file, nil
}

func exrWindow(box exr.Box2i) image.Rectangle {
	return image.Rect(int(box.Min.X), int(box.Min.Y), int(box.Max.X)+1, int(box.Max.Y)+1)
}

// findChannels refuses a file with any that a texture would have to drop. They are of one layer.
func (e *exrFile) findChannels() error {
	all := e.header.Channels().Channels()
	layer := all[0].Name[:strings.LastIndex(all[0].Name, ".")+1]
	for _, channel := range all {
		letter := strings.ToUpper(strings.TrimPrefix(channel.Name, layer))
		place := slices.Index([]string{"R", "G", "B", "A"}, letter)
		if letter == "Y" || len(all) == 1 {
			place = 0
		}
		if place < 0 || e.channels[place] != "" || channel.Type == exr.PixelTypeUint || channel.XSampling != 1 || channel.YSampling != 1 {
			return foreign(exrName, "has the channel %.40q", channel.Name)
		}
		e.channels[place] = channel.Name
	}
	if e.channels[0] == "" {
		return foreign(exrName, "has no red channel")
	}
	if e.channels[1] == "" && e.channels[2] == "" {
		e.channels[1], e.channels[2] = e.channels[0], e.channels[0]
	}
	return nil
}

func (e *exrFile) decode() ([]float32, error) {
	planes, err := e.planes()
	if err != nil {
		return nil, err
	}
	values := make([]float32, 4*e.shown.Dx()*e.shown.Dy())
	if e.channels[3] == "" {
		for i := 3; i < len(values); i += 4 {
			values[i] = 1
		}
	}
	both := e.shown.Intersect(e.stored)
	place := func(in image.Rectangle, y int) int { return (y-in.Min.Y)*in.Dx() + both.Min.X - in.Min.X }
	for c, name := range e.channels {
		for y := both.Min.Y; y < both.Max.Y && name != ""; y++ {
			from, to := planes[name][place(e.stored, y):], values[4*place(e.shown, y):]
			for x := range both.Dx() {
				to[4*x+c] = from[x]
			}
		}
	}
	return values, nil
}

// planes returns each channel's floats.
func (e *exrFile) planes() (planes map[string][]float32, err error) {
	// The library's own goroutines would be outside the build's count of cores, and
	// past recovery if a damaged file made them panic.
	exr.SetParallelConfig(exr.ParallelConfig{NumWorkers: 1})
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	file, err := exr.OpenReader(bytes.NewReader(e.data), int64(len(e.data)))
	if err != nil {
		return nil, err
	}
	planes = map[string][]float32{}
	frame := exr.NewFrameBuffer()
	for _, name := range e.header.Channels().Names() {
		planes[name] = make([]float32, e.stored.Dx()*e.stored.Dy())
		frame.Set(name, exr.NewSliceFromFloat32(planes[name], e.stored.Dx(), e.stored.Dy()).WithOrigin(e.stored.Min.X, e.stored.Min.Y))
	}
	if compression := e.header.Compression(); compression == exr.CompressionDWAA || compression == exr.CompressionDWAB {
		return planes, e.readDWA(file, planes)
	}
	// The library takes a run of zeros, as a download that stopped leaves, for black pixels.
	if err := e.eachChunk(file, func([]byte, image.Rectangle) error { return nil }); err != nil {
		return nil, err
	}
	if file.IsTiled() {
		tiles, err := exr.NewTiledReader(file)
		if err != nil {
			return nil, err
		}
		tiles.SetFrameBuffer(frame)
		return planes, tiles.ReadTiles(0, 0, tiles.NumTilesX()-1, tiles.NumTilesY()-1)
	}
	lines, err := exr.NewScanlineReader(file)
	if err != nil {
		return nil, err
	}
	lines.SetFrameBuffer(frame)
	return planes, lines.ReadPixels(e.stored.Min.Y, e.stored.Max.Y-1)
}
