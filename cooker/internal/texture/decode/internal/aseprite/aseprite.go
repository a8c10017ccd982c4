// Package aseprite reads Aseprite's documents, and flattens their frames as its
// own export does. It follows docs/ase-file-specs.md of the Aseprite project.
package aseprite

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// The limits. A linked cel takes a few bytes and may cover the canvas, so the size
// of a file says nothing of the work that it asks for.
const (
	// MaxDepth is how deep groups may nest.
	MaxDepth = 64
	// MaxFramePixels bounds the canvas, cels, tile sets and groups of one frame.
	MaxFramePixels = 1 << 29
	// MaxPixels bounds the same over all frames, with each tile set counted once.
	MaxPixels = 1 << 32
)

// Refusal is the error for a sound file that is not read. It completes "the file has".
type Refusal string

func (r Refusal) Error() string { return string(r) }

// File is a parsed document, whose pixels are still compressed.
type File struct {
	Width, Height int
	// Durations has each frame's, in milliseconds.
	Durations []uint16
	Tags      []Tag
	// Memory bounds the bytes that Frame takes.
	Memory int64

	flags     uint32
	pixelSize int
	// clearIndex is the palette's entry that is transparent above the background.
	clearIndex uint8
	layers     []layer
	frames     []frame
	tilesets   map[uint32]*tileset
}

// The flags of the header.
const (
	layersHaveOpacity = 1
	groupsBlend       = 2
)

// The bytes of a pixel in each colour mode.
const (
	indexed = 1
	gray    = 2
	rgba    = 4
)

// Tag names a run of frames.
type Tag struct {
	Name        string
	First, Last int
	// Direction is 0 for forward, 1 for reverse, 2 for ping-pong and 3 for
	// ping-pong in reverse.
	Direction uint8
	// Repeat counts the passes. Zero sets no end.
	Repeat uint16
}

type frame struct {
	cels    map[int]*cel // by layer
	palette *palette
}

const headerSize = 128

// The numbers that follow the size of a file, and of a frame.
const (
	fileMagic  = 0xa5e0
	frameMagic = 0xf1fa
)

// Is reports whether data starts as a document does. Two bytes could be chance
// in another format, so it also looks at the first frame, if there is one.
func Is(data []byte) bool {
	has := func(at int, magic uint16) bool { return binary.LittleEndian.Uint16(data[at+4:]) == magic }
	return len(data) >= 6 && has(0, fileMagic) && (len(data) < headerSize+6 || has(headerSize, frameMagic))
}

// Open parses a document, and keeps data. The error for one that is cut short is
// io.ErrUnexpectedEOF.
func Open(data []byte) (*File, error) {
	r := &reader{rest: data}
	header := r.cut(headerSize)
	if r.short {
		return nil, io.ErrUnexpectedEOF
	}
	f := &File{tilesets: map[uint32]*tileset{}}
	header.skip(6)
	frames := header.word()
	f.Width = int(header.word())
	f.Height = int(header.word())
	depth := header.word()
	f.flags = header.long()
	speed := header.word()
	header.skip(8)
	f.clearIndex = header.byte()
	f.pixelSize = int(depth / 8)
	switch {
	case depth != 8 && depth != 16 && depth != 32:
		return nil, fmt.Errorf("it has %d bits a pixel", depth)
	case frames == 0:
		return nil, errors.New("it has no frames")
	}
	p := parser{File: f, frameCount: int(frames), palette: &palette{}}
	for range frames {
		if err := p.readFrame(r, speed); err != nil {
			return nil, err
		}
	}
	return f, f.checkWork()
}

// parser is a File that is being read.
type parser struct {
	*File
	frameCount int
	// palette is the latest. Earlier frames share it, unless it is fresh.
	palette      *palette
	freshPalette bool
	// hasNewPalette says that the older chunks are only copies for older programs.
	hasNewPalette bool
	// groups are those that the next layer may be in, outermost first.
	groups []int
}

func (p *parser) readFrame(file *reader, speed uint16) error {
	const frameHeaderSize, chunkHeaderSize = 16, 6
	number := len(p.frames) + 1
	header := file.cut(frameHeaderSize)
	size := header.long()
	if !file.short && (header.word() != frameMagic || size < frameHeaderSize) {
		return fmt.Errorf("frame %d has a bad header", number)
	}
	body := file.cut(size - frameHeaderSize)
	if file.short {
		return io.ErrUnexpectedEOF
	}
	fewChunks := header.word()
	p.Durations = append(p.Durations, cmp.Or(header.word(), speed))
	header.skip(2)
	p.frames = append(p.frames, frame{cels: map[int]*cel{}})
	p.freshPalette = false
	for range cmp.Or(header.long(), uint32(fewChunks)) {
		size := body.long()
		kind := body.word()
		chunk := body.cut(size - chunkHeaderSize)
		if body.short {
			return fmt.Errorf("a chunk of frame %d does not fit in it", number)
		}
		err := p.readChunk(kind, chunk)
		if chunk.short {
			return fmt.Errorf("chunk %#04x of frame %d is too short", kind, number)
		}
		if err != nil {
			return err
		}
	}
	p.frames[number-1].palette = p.palette
	return nil
}

// readChunk skips what does not show in a picture, such as slices and user data.
func (p *parser) readChunk(kind uint16, r *reader) error {
	switch kind {
	case 0x0004:
		p.readOldPalette(r, func(value uint8) uint8 { return value })
	case 0x0011:
		p.readOldPalette(r, func(sixBits uint8) uint8 { return sixBits<<2 | sixBits>>4 })
	case 0x2004:
		return p.readLayer(r)
	case 0x2005:
		return p.readCel(r)
	case 0x2018:
		p.readTags(r)
	case 0x2019:
		p.readPalette(r)
	case 0x2023:
		p.readTileset(r)
	}
	return nil
}

// readTags keeps each tag within the frames, since deleting frames can leave one past them.
func (p *parser) readTags(r *reader) {
	const directions = 4
	count := r.word()
	r.skip(8)
	for ; count > 0 && !r.short; count-- {
		var tag Tag
		tag.First = int(r.word())
		tag.Last = int(r.word())
		if direction := r.byte(); direction < directions {
			tag.Direction = direction
		}
		tag.Repeat = r.word()
		r.skip(10)
		tag.Name = r.text()
		tag.Last = min(tag.Last, p.frameCount-1)
		tag.First = min(tag.First, tag.Last)
		p.Tags = append(p.Tags, tag)
	}
}

// checkWork applies the limits, and sets Memory.
func (f *File) checkWork() error {
	canvas := int64(f.Width) * int64(f.Height)
	var tiles int64
	for _, set := range f.tilesets {
		tiles = min(tiles+min(set.pixelCount(), MaxPixels), MaxPixels)
	}
	total := tiles
	for i := range f.frames {
		pixels := canvas
		for _, steps := range f.steps(i) {
			for _, step := range steps {
				if step.cel == nil {
					pixels += canvas
				} else {
					pixels += step.cel.cost()
				}
			}
		}
		total += pixels
		switch {
		case pixels+tiles > MaxFramePixels:
			return Refusal(fmt.Sprintf("more than %d pixels in the layers of frame %d", MaxFramePixels, i+1))
		case total > MaxPixels:
			return Refusal(fmt.Sprintf("more than %d pixels in the layers of all its frames", int64(MaxPixels)))
		}
		f.Memory = max(f.Memory, 2*rgba*(pixels+tiles))
	}
	return nil
}
