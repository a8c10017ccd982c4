package scan

import (
	"io"
	"path"
	"strings"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/internal/wire"
)

// Peeker takes a quick look at a file of one extension.
type Peeker func(*io.SectionReader) shipping.Peek

// contents is what a file's bytes say of how it ships. It depends on nothing but
// those, the name's extensions and the cooker, so it is remembered with the hashes.
type contents struct {
	// reads has the names of the file's inputs, with a zero between them.
	reads   string
	leftOut shipping.Reason
	foreign bool
	broken  bool
}

// peek looks into a file that is being hashed. Data is all of it, or nil if it was
// not read into memory.
func (f *File) peek(data []byte, whole io.ReaderAt, options *Options) {
	f.contents = nil
	if f.Class == Sidecar {
		return
	}
	if f.Size > shipping.MaxJudged {
		data = nil
	} else if data == nil {
		data, _ = io.ReadAll(io.NewSectionReader(whole, 0, f.Size)) // Its job reports a failure.
	}
	found := contents{leftOut: shipping.ByContent(f.extensions(), data)}
	if peeker := options.Peekers[path.Ext(f.folded)]; peeker != nil {
		peeked := peeker(io.NewSectionReader(whole, 0, f.Size))
		found.reads = strings.Join(peeked.Reads, "\x00")
		found.foreign = peeked.Foreign
		found.broken = peeked.Broken
	}
	if found != (contents{}) {
		f.contents = new(found)
	}
}

// extensions returns the folded name from its first dot, as in ".png.meta".
func (f *File) extensions() string {
	if i := strings.IndexByte(f.folded, '.'); i >= 0 {
		return f.folded[i:]
	}
	return ""
}

// Foreign reports whether a source has the extension of one of Galley's importers,
// and is plainly something else.
func (f *File) Foreign() bool { return f.contents != nil && f.contents.foreign }

func (c *contents) write(w *wire.Writer) {
	w.Bool(c != nil)
	if c != nil {
		w.String(c.reads)
		w.Uint(uint64(c.leftOut))
		w.Bool(c.foreign)
		w.Bool(c.broken)
	}
}

func readContents(r *wire.Reader) *contents {
	if !r.Bool() {
		return nil
	}
	return &contents{reads: r.String(), leftOut: shipping.Reason(r.Uint()), foreign: r.Bool(), broken: r.Bool()}
}
