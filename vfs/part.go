package vfs

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

// part is one index of a layer, and the files that its blobs lie in.
type part struct {
	// views has each segment, if the layer's stored blobs are used in place.
	views     [][]byte
	firstView []byte
	index     pack.Index
	hash      asset.Hash // of the index, or zero for plain files
	layer     *layer
	segments  []storage

	// kept has a place for each entry that has been copied or checked.
	kept     []atomic.Pointer[content]
	makeKept sync.Once
}

var errWrongHash = fmt.Errorf("%w: its bytes do not match their hash", blob.ErrMalformed)

// content is a blob that is ready for use.
type content struct {
	data    []byte
	hash    asset.Hash
	kind    asset.Kind
	version uint16
	refs    []asset.Ref // of a merged table
}

func (p *part) setSegments(segments []storage) {
	p.segments = segments
	for _, segment := range segments {
		if !p.layer.checked() && blob.Aligned(segment.view) {
			p.views = append(p.views, segment.view)
		} else {
			p.views = append(p.views, nil)
		}
		p.firstView = p.views[0]
	}
}

// entry returns a record as its own index has it.
func (p *part) entry(i int) Entry { return Entry{part: p, position: position{number: int32(i)}} }

// view returns entry i's bytes, if they can be used as they lie.
func (p *part) view(i int) ([]byte, bool) {
	entry := &p.index.Entries[i]
	if entry.Codec != pack.Stored || uint64(entry.Segment) >= uint64(len(p.views)) {
		return nil, false
	}
	segment, end := p.views[entry.Segment], entry.Offset+entry.Size
	if segment == nil || end < entry.Offset || end > uint64(len(segment)) {
		return nil, false
	}
	return segment[entry.Offset:end:end], true
}

// place returns where entry i's content is kept.
func (p *part) place(i int) *atomic.Pointer[content] {
	p.makeKept.Do(func() { p.kept = make([]atomic.Pointer[content], len(p.index.Entries)) })
	return &p.kept[i]
}

// load reads entry i, and checks it as far as its layer asks. A patch's entry
// may borrow its bytes from lender. Only bytes that are to be kept may be a view.
func (p *part) load(i int, lender Entry, keep bool) (*content, error) {
	entry, l := &p.index.Entries[i], p.layer
	loaded := &content{hash: p.index.Details[i].Hash, kind: entry.Kind, version: entry.Version}
	var err error
	if loaded.data, err = p.read(i, lender, keep); err != nil {
		return nil, err
	}
	switch {
	case l.files != nil:
		loaded.hash = asset.Sum(loaded.data)
		loaded.kind, loaded.version = sniff(loaded.data)
	case !l.checked():
	case uint64(len(loaded.data)) != entry.Size || asset.Sum(loaded.data) != loaded.hash:
		return nil, errWrongHash
	}
	if l.Trusted {
		return loaded, nil
	}
	if err := validate(entry.Record, loaded.kind, loaded.data); err != nil {
		if l.files == nil {
			return nil, err
		}
		// A plain file that only looks cooked, such as another tool's KTX2, is still a file.
		loaded.kind, loaded.version = asset.Raw, 0
	}
	if l.mount.Check != nil {
		err = l.mount.Check(loaded.kind, loaded.data)
	}
	return loaded, err
}

func (p *part) read(i int, lender Entry, keep bool) ([]byte, error) {
	entry := &p.index.Entries[i]
	switch {
	case !entry.Record.HasBlob():
		return nil, errors.New("an alias or a removal has no bytes")
	case p.layer.files != nil:
		return p.layer.files.read(int(entry.Offset))
	case entry.Codec == pack.Borrowed && lender.part != nil:
		return lender.Fetch()
	case entry.Codec == pack.Borrowed:
		return nil, errors.New("its bytes are in the pack that this patch applies to")
	case uint64(entry.Segment) >= uint64(len(p.segments)) || entry.Codec > pack.Borrowed:
		return nil, fmt.Errorf("%w: its place in the index is damaged", blob.ErrMalformed)
	}
	segment := p.segments[entry.Segment]
	if !keep && entry.Size <= maxCopied {
		segment = segment.unmapped()
	}
	if entry.Codec == pack.Stored {
		return segment.read(entry.Offset, entry.Size)
	}
	packed, err := segment.read(entry.Offset, p.index.Details[i].Packed)
	if err != nil {
		return nil, err
	}
	return pack.Inflate(packed, entry.Size)
}
