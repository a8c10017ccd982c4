// Package dwa decompresses the chunks of an OpenEXR file with DWAA or DWAB compression.
//
// go-openexr reads these too, but its transform lets the compiler fuse a product
// with a sum, so its pixels differ between processors. Those here do not.
//
// A chunk has rules that sort its channels into three kinds. Colour is quantised in
// blocks of 8x8, much as in JPEG, alpha is run-length coded, and the rest is deflated.
package dwa

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/mrjoshuak/go-openexr/compression"
	"github.com/mrjoshuak/go-openexr/exr"

	"github.com/galley/galley/internal/pixel"
)

var errDamaged = errors.New("a chunk of its DWA data does not add up")

type header struct {
	Version                       uint64
	PlainSize, PlainPacked        uint64
	ACPacked, DCPacked            uint64
	RunsPacked, RunsSize, RunsRaw uint64
	ACCount, DCCount              uint64
	ACIsDeflated                  uint64
	// RulesSize counts its own two bytes.
	RulesSize uint16
}

// The ways in which a channel is stored.
const (
	deflated = iota
	lossy
	runLength
)

// plane is one channel of a chunk.
type plane struct {
	exr.Channel
	scheme byte
	// color is 1 to 3 for the red, green and blue that are stored as Y, Cb and Cr.
	color  byte
	values []float32
}

// Decode returns each channel's values, row by row. The channels are in the
// file's order and of one layer, and each has a half or a float at every pixel.
func Decode(chunk []byte, channels []exr.Channel, size image.Point) ([][]float32, error) {
	planes, values := make([]plane, len(channels)), make([][]float32, len(channels))
	rawSize := 0
	for i, channel := range channels {
		values[i] = make([]float32, size.X*size.Y)
		planes[i] = plane{Channel: channel, values: values[i]}
		rawSize += channel.Type.Size() * len(values[i])
	}
	if len(chunk) != rawSize {
		return values, decompress(chunk, planes, size, uint64(rawSize))
	}
	// What would not shrink is stored as it is, with each row's channels in turn.
	for y := range size.Y {
		for _, p := range planes {
			chunk = p.read(p.values[y*size.X:][:size.X], chunk, p.Type.Size(), 1)
		}
	}
	return values, nil
}

func decompress(chunk []byte, planes []plane, size image.Point, rawSize uint64) error {
	const version = 2
	var h header
	headerSize, err := binary.Decode(chunk, binary.LittleEndian, &h)
	if err != nil {
		return err
	}
	if h.Version != version {
		return errors.New("its DWA data is not of version 2")
	}
	var sections [5][]byte
	rest := chunk[headerSize:]
	for i, length := range [...]uint64{uint64(h.RulesSize) - 2, h.PlainPacked, h.ACPacked, h.DCPacked, h.RunsPacked} {
		if length > uint64(len(rest)) {
			return errDamaged
		}
		sections[i], rest = rest[:length], rest[length:]
	}
	blocks := uint64(len(planes) * blocksIn(size.X) * blocksIn(size.Y))
	if h.PlainSize > rawSize || h.RunsRaw > rawSize || h.RunsSize > 2*rawSize || h.DCCount > blocks || h.ACCount > blockArea*blocks {
		return errDamaged
	}
	if err := classify(planes, sections[0]); err != nil {
		return err
	}
	if err := readExact(planes, h, sections[1], sections[4]); err != nil {
		return err
	}
	coded, err := readCoefficients(h, sections[2], sections[3])
	for _, group := range lossyGroups(planes) {
		if err == nil {
			err = coded.decode(group, size)
		}
	}
	return err
}

// classify applies the rules. Each is the end of a name, a byte of fields, and a type.
func classify(planes []plane, rules []byte) error {
	for len(rules) > 0 {
		suffix, rest, _ := bytes.Cut(rules, []byte{0})
		if len(rest) < 2 {
			return errDamaged
		}
		fields, pixelType := rest[0], exr.PixelType(rest[1])
		for i := range planes {
			p := &planes[i]
			name := p.Name[strings.LastIndex(p.Name, ".")+1:]
			ignoresCase := fields&1 != 0
			if p.Type == pixelType && (name == string(suffix) || ignoresCase && strings.EqualFold(name, string(suffix))) {
				p.scheme = fields >> 2 & 3
				p.color = fields >> 4
			}
		}
		rules = rest[2:]
	}
	return nil
}

// lossyGroups lists the planes that are coded together, in the order of their coefficients.
func lossyGroups(planes []plane) (groups [][]plane) {
	var colors []plane
	for color := range byte(3) {
		if i := slices.IndexFunc(planes, func(p plane) bool { return p.scheme == lossy && p.color == color+1 }); i >= 0 {
			colors = append(colors, planes[i])
		}
	}
	if len(colors) == 3 {
		groups = append(groups, colors)
	}
	for _, p := range planes {
		if p.scheme == lossy && (len(colors) < 3 || p.color == 0) {
			groups = append(groups, []plane{p})
		}
	}
	return groups
}

// readExact fills the planes that lose nothing.
func readExact(planes []plane, h header, plain, runs []byte) (err error) {
	if plain, err = inflate(plain, h.PlainSize); err != nil {
		return err
	}
	if runs, err = inflate(runs, h.RunsSize); err != nil {
		return err
	}
	if runs, err = compression.RLEDecompress(runs, int(h.RunsRaw)); err != nil {
		return err
	}
	for _, p := range planes {
		switch size := p.Type.Size() * len(p.values); {
		case p.scheme == deflated && len(plain) >= size:
			plain = p.read(p.values, plain, p.Type.Size(), 1)
		case p.scheme == runLength && len(runs) >= size:
			runs = p.read(p.values, runs, 1, len(p.values))
		case p.scheme != lossy:
			return errDamaged
		}
	}
	return nil
}

// read takes values that start valueStep apart and whose bytes lie byteStep apart,
// and returns what follows them.
func (p plane) read(values []float32, data []byte, valueStep, byteStep int) []byte {
	size := p.Type.Size()
	for i := range values {
		var bits uint32
		for at := range size {
			bits |= uint32(data[i*valueStep+at*byteStep]) << (8 * at)
		}
		values[i] = math.Float32frombits(bits)
		if p.Type == exr.PixelTypeHalf {
			values[i] = pixel.FromHalf(uint16(bits))
		}
	}
	return data[size*len(values):]
}

func inflate(packed []byte, size uint64) ([]byte, error) {
	if size == 0 {
		return nil, nil
	}
	return compression.ZIPDecompress(packed, int(size))
}
