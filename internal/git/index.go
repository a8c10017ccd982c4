package git

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"
)

// This file reads the index itself, as gitformat-index(5) describes it. Whether a
// checkout is whole matters most in a CI container, which often has no git, or one
// that refuses a repository of another owner.

// Index lists what git tracks, sorted by path.
type Index []Entry

// Entry is a file, a link, a submodule, or a whole folder that a sparse checkout hides.
type Entry struct {
	// Path starts at the top of the work tree. A folder's ends in a slash.
	Path string
	Type Type
	// Stage is 0, or in a conflict 1 for the base and 2 and 3 for the two sides.
	Stage uint8
	// Sparse says that git does not check it out.
	Sparse bool

	object string
}

// Type says what an Entry is.
type Type uint8

// The types, as the top four bits of a mode.
const (
	Folder    Type = 0o04
	File      Type = 0o10
	Link      Type = 0o12
	Submodule Type = 0o16
)

// Object returns the name of the entry's contents.
func (e *Entry) Object() string { return hex.EncodeToString([]byte(e.object)) }

// Holds reports whether the entry's contents are these bytes.
func (e *Entry) Holds(data []byte) bool {
	digest := sha1.New()
	if len(e.object) == sha256.Size {
		digest = sha256.New()
	}
	_, _ = fmt.Fprintf(digest, "blob %d\x00%s", len(data), data)
	return string(digest.Sum(nil)) == e.object
}

// Under returns the entries whose paths have a prefix.
func (x Index) Under(prefix string) Index {
	x = x[sort.Search(len(x), func(i int) bool { return x[i].Path >= prefix }):]
	return x[:sort.Search(len(x), func(i int) bool { return !strings.HasPrefix(x[i].Path, prefix) })]
}

// At returns the entry of a path, or in a conflict those of the two sides.
func (x Index) At(path string) Index {
	x = x.Under(path)
	x = x[:sort.Search(len(x), func(i int) bool { return x[i].Path != path })]
	if len(x) > 0 && x[0].Stage == 1 {
		return x[1:]
	}
	return x
}

// IndexFile is where the index is kept.
func (r Repository) IndexFile() string { return filepath.Join(r.own, "index") }

// Index reads the index. A repository to which nothing was ever added has an empty one.
func (r Repository) Index() (Index, error) {
	data, err := os.ReadFile(r.IndexFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	objectSize := r.objectSize()
	index, link, err := parseIndex(data, objectSize)
	sharedName := link.take(objectSize)
	if err != nil || strings.Trim(sharedName, "\x00") == "" {
		return index, err
	}
	data, err = os.ReadFile(filepath.Join(r.own, "sharedindex."+hex.EncodeToString([]byte(sharedName))))
	if err != nil {
		return nil, err
	}
	shared, _, err := parseIndex(data, objectSize)
	if err != nil {
		return nil, err
	}
	return joinSplit(shared, index, link)
}

func (r Repository) objectSize() int {
	config, _ := os.ReadFile(filepath.Join(r.shared, "config"))
	if regexp.MustCompile(`(?im)^\s*objectformat\s*=\s*sha256`).Match(config) {
		return sha256.Size
	}
	return sha1.Size
}

var errDamaged = errors.New("git's index is damaged, or in a newer format")

// parseIndex also returns the link extension, which only a split index has.
func parseIndex(data []byte, objectSize int) (index Index, link *cursor, err error) {
	c := &cursor{rest: string(data)}
	link = new(cursor)
	signature := c.take(4)
	version := c.number(4)
	if signature != "DIRC" || version < 2 || version > 4 {
		return nil, link, errDamaged
	}
	const leastEntrySize = 62
	count := c.number(4)
	index = make(Index, 0, min(count, uint64(len(data)/leastEntrySize)))
	var entry Entry
	for ; count > 0 && !c.failed; count-- {
		entry = c.entry(entry.Path, version, objectSize)
		index = append(index, entry)
	}
	// Extensions follow, and then a checksum.
	for len(c.rest) > objectSize {
		name := c.take(4)
		contents := c.take(int(c.number(4)))
		if name == "link" {
			link.rest = contents
		}
	}
	if c.failed || len(c.rest) != objectSize {
		return nil, link, errDamaged
	}
	return index, link, nil
}

func (c *cursor) entry(previousPath string, version uint64, objectSize int) Entry {
	const (
		timesAndInode = 24
		ownerAndSize  = 12
		hasMoreFlags  = 1 << 14
		skipWorktree  = 1 << 14
	)
	before := len(c.rest)
	var entry Entry
	c.take(timesAndInode)
	entry.Type = Type(c.number(4) >> 12)
	c.take(ownerAndSize)
	entry.object = c.take(objectSize)
	flags := c.number(2)
	entry.Stage = uint8(flags >> 12 & 3)
	if flags&hasMoreFlags != 0 {
		entry.Sparse = c.number(2)&skipWorktree != 0
	}
	// Version 4 says how much to drop from the previous path. The others pad to eight bytes.
	if version == 4 {
		kept := max(0, len(previousPath)-c.offset())
		entry.Path = previousPath[:kept] + c.text()
		return entry
	}
	entry.Path = c.text()
	c.take((len(c.rest) - before) & 7)
	return entry
}

// joinSplit applies the changes of a split index to its shared one. The first of them
// have no path, and replace in turn the entries that the link marks.
func joinSplit(shared, changes Index, link *cursor) (Index, error) {
	deleted := link.bitmap(len(shared))
	replaced := link.bitmap(len(shared))
	if link.failed {
		return nil, errDamaged
	}
	var joined Index
	for i, entry := range shared {
		if replaced[i] && len(changes) > 0 {
			changes[0].Path = entry.Path
			entry = changes[0]
			changes = changes[1:]
		}
		if !deleted[i] {
			joined = append(joined, entry)
		}
	}
	joined = append(joined, changes...)
	slices.SortFunc(joined, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Stage, b.Stage)) })
	return joined, nil
}

// cursor reads git's encodings. Past the end it fails, and gives zeros. What it
// returns is part of one string, so that an entry costs no allocation.
type cursor struct {
	rest   string
	failed bool
}

func (c *cursor) take(size int) string {
	if size < 0 || size > len(c.rest) {
		*c = cursor{failed: true}
		return ""
	}
	taken := c.rest[:size]
	c.rest = c.rest[size:]
	return taken
}

func (c *cursor) number(size int) (value uint64) {
	for _, b := range []byte(c.take(size)) {
		value = value<<8 | uint64(b)
	}
	return value
}

// text reads up to a zero byte, and that byte.
func (c *cursor) text() string {
	text := c.take(strings.IndexByte(c.rest, 0))
	c.take(1)
	return text
}

// offset reads seven bits a byte, where each byte that is not the last also adds one.
func (c *cursor) offset() int {
	var value uint16
	for {
		b := uint16(c.number(1))
		value = value<<7 | b&0x7f
		if b < 0x80 {
			return int(value)
		}
		value++
	}
}

// bitmap reads the first bits of an EWAH bitmap. That is a series of markers, each of
// which stands for a run of equal words, and counts the plain words that follow it.
func (c *cursor) bitmap(size int) []bool {
	c.take(4) // The number of bits.
	words := cursor{rest: c.take(8 * int(c.number(4)))}
	c.take(4) // The place of the last marker.
	bits := make([]bool, 0, size+64)
	add := func(word uint64) {
		for bit := range 64 {
			bits = append(bits, word>>bit&1 != 0)
		}
	}
	for len(words.rest) > 0 {
		marker := words.number(8)
		for run := uint32(marker >> 1); run > 0 && len(bits) < size; run-- {
			add(-(marker & 1))
		}
		for plain := marker >> 33; plain > 0 && !words.failed; plain-- {
			add(words.number(8))
		}
	}
	return bits[:size]
}
