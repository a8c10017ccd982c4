package gltf

import (
	"bytes"
	"encoding/binary"
	"io"

	json "github.com/goccy/go-json"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/internal/textfile"
)

// Peek names the files that hold a model's buffers.
func Peek(file *io.SectionReader) (found shipping.Peek) {
	text, err := peekJSON(file)
	if err != nil {
		return shipping.Peek{Broken: true}
	}
	var document struct {
		Buffers []struct {
			URI string `json:"uri"`
		} `json:"buffers"`
	}
	if text != nil && json.Unmarshal(text, &document) != nil {
		return shipping.Peek{Broken: true}
	}
	for _, buffer := range document.Buffers {
		if buffer.URI == "" || isDataURI(buffer.URI) {
			continue
		}
		if name, err := relativePath(buffer.URI); err == nil {
			found.Reads = append(found.Reads, name)
		}
	}
	return found
}

// peekJSON returns a file's JSON, or nil for a GLB that names no file, as most do.
func peekJSON(file *io.SectionReader) ([]byte, error) {
	const firstChunk = glbHeaderSize + 8
	var start [firstChunk]byte
	_, _ = file.ReadAt(start[:], 0) // A shorter file is no GLB, or fails below.
	isBinary := bytes.HasPrefix(start[:], []byte(glbMagic))
	size := file.Size()
	if isBinary && string(start[glbHeaderSize+4:]) == chunkJSON {
		size = min(size, firstChunk+int64(binary.LittleEndian.Uint32(start[glbHeaderSize:])))
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, err
	}
	if !isBinary {
		return textfile.Decode(data)
	}
	text, _, err := splitGLB(data)
	if !bytes.Contains(text, []byte(`"uri"`)) {
		return nil, err
	}
	return text, err
}
