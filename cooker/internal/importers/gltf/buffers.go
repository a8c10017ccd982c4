package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/cooker/internal/geometry/meshopt"
	"github.com/galley/galley/cooker/problem"
)

// Accessors with no data, shared accessors and compression let a small file
// describe a huge model. So a file may decode to baseAllowance, and to
// allowancePerByte more for each of its own bytes, up to maxDecoded.
const (
	baseAllowance    = 128 << 20
	allowancePerByte = 256
	maxDecoded       = 4 << 30
)

// loader returns the same bytes, or the same error, each time.
type loader func() ([]byte, error)

// storage is a file's binary data. Its methods may be called in parallel once
// loadBuffers has returned.
type storage struct {
	// binary is a GLB's own chunk.
	binary  []byte
	buffers []loader
	// decompressed has the views that meshopt compressed.
	decompressed map[*bufferView]loader
	// inputBytes and decodedBytes are what the allowance compares.
	inputBytes, decodedBytes atomic.Int64
}

// openBuffers prepares to read the buffers, and reads none.
func (f *file) openBuffers() {
	f.inputBytes.Store(int64(len(f.source.Data)))
	byURI := map[string]loader{}
	for i, buffer := range f.doc.Buffers {
		load := byURI[buffer.URI]
		if load == nil || buffer.URI == "" {
			load = sync.OnceValues(func() ([]byte, error) { return f.readBuffer(i) })
			byURI[buffer.URI] = load
		}
		f.buffers = append(f.buffers, load)
	}
	f.decompressed = map[*bufferView]loader{}
	for i := range f.doc.BufferViews {
		view := &f.doc.BufferViews[i]
		if view.Extensions == nil {
			continue
		}
		if compressed := cmp.Or(view.Extensions.KHR, view.Extensions.EXT); compressed != nil {
			f.decompressed[view] = sync.OnceValues(func() ([]byte, error) { return f.decompress(compressed) })
		}
	}
}

// loadBuffers reads every buffer, in an order that no timing changes. One that
// cannot be read is an error only where it is used: a fallback never is.
func (f *file) loadBuffers() {
	for _, load := range f.buffers {
		_, _ = load()
	}
}

func (f *file) readBuffer(index int) ([]byte, error) {
	uri := f.doc.Buffers[index].URI
	switch {
	case uri == "" && index == 0 && f.binary != nil:
		return f.binary, nil
	case uri == "":
		return nil, errors.New("it has no URI, and is not a GLB's binary chunk")
	case isDataURI(uri):
		return decodeDataURI(uri)
	}
	path, err := relativePath(uri)
	if err != nil {
		return nil, err
	}
	data, err := f.source.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Problem{Message: fmt.Sprintf("buffer %q not found", path), Fix: "restore it, or export the model again"}
	}
	f.inputBytes.Add(int64(len(data)))
	return data, err
}

// span returns a run of a buffer. The buffer's stated length is not trusted.
func (f *file) span(buffer, offset, length whole) ([]byte, error) {
	load, err := element(f.buffers, buffer, "buffer")
	if err != nil {
		return nil, err
	}
	data, err := (*load)()
	if err != nil {
		return nil, fmt.Errorf("buffer %v: %w", buffer, err)
	}
	if offset.int() < 0 || length.int() < 0 || offset+length > whole(len(data)) {
		return nil, fmt.Errorf("%.0f bytes at offset %.0f are outside buffer %v, which has %d bytes", length, offset, buffer, len(data))
	}
	return data[offset.int():][:length.int()], nil
}

// view returns a buffer view's bytes, and its stride if it states one.
func (f *file) view(index whole) ([]byte, whole, error) {
	view, err := element(f.doc.BufferViews, index, "buffer view")
	if err != nil {
		return nil, 0, err
	}
	var data []byte
	if decompress := f.decompressed[view]; decompress != nil {
		data, err = decompress()
	} else {
		data, err = f.span(view.Buffer, view.ByteOffset, view.ByteLength)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("buffer view %v: %w", index, err)
	}
	return data, view.ByteStride, nil
}

func (f *file) decompress(view *compressedView) ([]byte, error) {
	source, err := f.span(view.Buffer, view.ByteOffset, view.ByteLength)
	if err != nil {
		return nil, err
	}
	if err := f.spend(max(view.Count.int(), 0), max(view.ByteStride.int(), 0)); err != nil {
		return nil, err
	}
	return meshopt.Decode(meshopt.View{Mode: view.Mode, Filter: view.Filter, Count: view.Count.int(), Stride: view.ByteStride.int()}, source)
}

// spend takes count elements of a size from the allowance, before they are made.
func (f *file) spend(count, size int) error {
	input := f.inputBytes.Load()
	allowed := min(baseAllowance+allowancePerByte*input, maxDecoded)
	if f.decodedBytes.Add(min(int64(count)*int64(size), maxDecoded+1)) > allowed {
		return fmt.Errorf("the model decodes to more than %d MiB, the limit for %d bytes of source", allowed>>20, input)
	}
	return nil
}

// memory estimates the peak for the scheduler, which has seen only the size of
// the file itself.
func (f *file) memory() int64 {
	const perViewByte = 8
	var total int64
	for i := range f.doc.BufferViews {
		total += int64(max(f.doc.BufferViews[i].ByteLength.int(), 0))
	}
	return perViewByte * min(total+f.inputBytes.Load(), maxDecoded)
}
