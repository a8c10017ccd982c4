// Package record reads the syntax of an FBX file: a tree of named records, each
// with a list of values.
//
// No tree is built. Open checks the whole of a binary file once, and a Record is
// then a place in its bytes. A text file is first rewritten in the binary layout.
package record

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/galley/galley/cooker/problem"
)

const (
	maxDepth = 64
	// wideVersion is the first whose records have offsets of 64 bits.
	wideVersion = 7500

	exportAgain = "export it again, as FBX 2011 or later"
)

// File is a checked file. Many goroutines may read it.
type File struct {
	// Text says that the file was saved as ASCII.
	Text bool
	// ArrayBytes is the size of all its arrays, once they are decoded.
	ArrayBytes int64

	data []byte
	// word is the size of each of the three numbers that start a record.
	word      int
	bigEndian bool
	root      Record

	budget int64
	spent  atomic.Int64
	// damage is that of the first array that could not be read, at damageAt.
	lock     sync.Mutex
	damage   error
	damageAt int
}

// Open reads a binary or text file of version 7.
func Open(data []byte) (*File, error) {
	const leastBudget, perByte, mostBudget = 128 << 20, 256, 4 << 30
	f := &File{budget: min(leastBudget+perByte*int64(len(data)), mostBudget)}
	switch {
	case len(data) == 0:
		return nil, problem.Problem{Message: "the model is an empty file", Fix: exportAgain}
	case bytes.HasPrefix(data, []byte(signature[:min(len(data), len(signature))])):
		return f, f.openBinary(data)
	case bytes.HasPrefix(data, []byte(signature[:len(signature)-1])):
		return nil, damaged("it is binary, and has been saved as text")
	}
	return f, f.openText(data)
}

func checkVersion(version int64) error {
	if version/1000 == 7 {
		return nil
	}
	return problem.Problem{
		Message: fmt.Sprintf("the file is FBX %d.%d, and Galley reads FBX 7", version/1000, version%1000/100),
		Fix:     "export it again as FBX 2011 to 2020, or as glTF; to ship it as it is, add it to raw in cook.toml",
	}
}

var errDeep = fmt.Errorf("its records are nested more than %d deep", maxDepth)

// Root returns a record whose children are the file's sections.
func (f *File) Root() Record { return f.root }

// Spend counts bytes that are about to be taken for what the file describes, and
// reports whether they are within its limit. Err tells of one that is not.
func (f *File) Spend(bytes int64) bool { return f.spent.Add(min(bytes, f.budget+1)) <= f.budget }

// Err returns why an array was read as empty, if one was. That is the true cause
// of whatever went wrong next.
func (f *File) Err() error {
	if f.spent.Load() > f.budget {
		return fmt.Errorf("the file expands to more than %d MiB, which is the limit for one of its size", f.budget>>20)
	}
	f.lock.Lock()
	defer f.lock.Unlock()
	return f.damage
}

func (r Record) noteDamage(cause error) {
	f := r.file
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.damage == nil || r.name < f.damageAt {
		f.damageAt = r.name
		f.damage = damaged("an array %.40q %v", r.Name(), cause)
	}
}

func damaged(format string, arguments ...any) error {
	return problem.Problem{Message: "the file is damaged: " + fmt.Sprintf(format, arguments...), Fix: exportAgain}
}

// Record is one node of the tree. The zero Record stands for one that is
// missing, and has no values and no children.
type Record struct {
	file *File
	// These are where each part starts, and where the last ends.
	name, values, children, end int
}

// number reads one of the three that start a record.
func (f *File) number(at int) uint64 {
	if f.word == 4 {
		return uint64(binary.LittleEndian.Uint32(f.data[at:]))
	}
	return binary.LittleEndian.Uint64(f.data[at:])
}

// recordAt returns one whose end is zero for the mark that ends a list.
func (f *File) recordAt(at int) Record {
	name := at + 3*f.word + 1
	values := name + int(f.data[name-1])
	return Record{f, name, values, values + int(f.number(at+2*f.word)), int(f.number(at))}
}

// Exists reports whether the record is in the file.
func (r Record) Exists() bool { return r.file != nil }

// Name returns bytes of the file.
func (r Record) Name() []byte {
	if r.file == nil {
		return nil
	}
	return r.file.data[r.name:r.values]
}

// Is reports whether the record has a name.
func (r Record) Is(name string) bool { return string(r.Name()) == name }

// Children yields the records directly inside this one.
func (r Record) Children() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for at := r.children; at < r.end; {
			child := r.file.recordAt(at)
			if child.end == 0 || !yield(child) {
				return
			}
			at = child.end
		}
	}
}

// Child returns the first child of a name.
func (r Record) Child(name string) Record {
	for child := range r.Children() {
		if child.Is(name) {
			return child
		}
	}
	return Record{}
}

// Values returns the record's values.
func (r Record) Values() Values {
	if r.file == nil {
		return nil
	}
	return r.file.data[r.values:r.children]
}
