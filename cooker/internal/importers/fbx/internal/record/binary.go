package record

import (
	"encoding/binary"
	"slices"
)

// A binary file starts with the signature, a byte for its byte order and its version.
const (
	signature  = "Kaydara FBX Binary  \x00"
	orderAt    = len(signature) + 1
	versionAt  = orderAt + 1
	headerSize = versionAt + 4
)

func (f *File) openBinary(data []byte) (err error) {
	if len(data) < headerSize {
		return cutShort(data)
	}
	f.data = data
	f.bigEndian = data[orderAt] == 1
	if f.bigEndian {
		f.data = slices.Clone(data)
	}
	f.makeLittleEndian(versionAt, 4)
	version := int64(binary.LittleEndian.Uint32(f.data[versionAt:]))
	if err := checkVersion(version); err != nil {
		return err
	}
	f.word = 4
	if version >= wideVersion {
		f.word = 8
	}
	f.root = Record{file: f, children: headerSize, end: len(data)}
	return f.checkList(f.root, 0)
}

func cutShort(data []byte) error {
	return damaged("it is cut short, after %d bytes", len(data))
}

// makeLittleEndian turns one number of a big-endian file round, as it is checked.
func (f *File) makeLittleEndian(at, size int) {
	if f.bigEndian {
		slices.Reverse(f.data[at : at+size])
	}
}

// checkList checks that all inside a record lies within it. A list ends with a
// record of zeros, which only the file's own cannot do without.
func (f *File) checkList(parent Record, depth int) error {
	if depth > maxDepth {
		return errDeep
	}
	for at := parent.children; at < parent.end || depth == 0; {
		if at+3*f.word >= parent.end {
			return f.overrun(at, depth)
		}
		for i := 0; f.bigEndian && i < 3; i++ {
			f.makeLittleEndian(at+i*f.word, f.word)
		}
		end := f.number(at)
		if end == 0 && f.number(at+2*f.word) == 0 {
			return nil
		}
		if end > uint64(parent.end) {
			return f.overrun(at, depth)
		}
		r := f.recordAt(at)
		if f.number(at+2*f.word) > end || r.children > r.end || !f.checkValues(r) {
			return damaged("the values of the record at byte %d do not fit it", at)
		}
		if r.children < r.end {
			if err := f.checkList(r, depth+1); err != nil {
				return err
			}
		}
		at = r.end
	}
	return nil
}

func (f *File) overrun(at, depth int) error {
	if depth == 0 {
		return cutShort(f.data)
	}
	return damaged("the record at byte %d runs past the one that holds it", at)
}

func (f *File) checkValues(r Record) bool {
	for at := r.values; at < r.children; {
		kind := &kinds[f.data[at]]
		if kind.header == 0 || at+int(kind.header) >= r.children {
			return false
		}
		if f.bigEndian {
			f.turnValue(at, kind)
		}
		start := at
		at += 1 + int(kind.header)
		if kind.counted {
			size := int64(binary.LittleEndian.Uint32(f.data[at-4:]))
			if size > int64(r.children-at) {
				return false
			}
			at += int(size)
			f.ArrayBytes += Values(f.data[start:]).word(0) * int64(kind.element)
		}
	}
	return true
}

// turnValue leaves an array's elements as they are, since they may be compressed.
func (f *File) turnValue(at int, kind *kind) {
	if !kind.counted {
		f.makeLittleEndian(at+1, int(kind.header))
		return
	}
	for word := range int(kind.header) / 4 {
		f.makeLittleEndian(at+1+4*word, 4)
	}
}
