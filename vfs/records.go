package vfs

import (
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// These methods read one layer's own index, whatever its number of parts. A nil
// layer, the floor of an overlay that has none, is empty.

// findID returns the first record with an id.
func (l *layer) findID(id asset.ID) (Entry, bool) {
	if l == nil {
		return Entry{}, false
	}
	p := l.parts[0]
	if l.routes != nil {
		p = l.routed(l.routes.ID(id))
	}
	return p.found(p.index.Find(id))
}

// findPath returns the first record at a clean path, which includes the layer's prefix.
func (l *layer) findPath(name string) (Entry, bool) {
	if l == nil {
		return Entry{}, false
	}
	name, under := cutFolder(name, l.prefix)
	if !under {
		return Entry{}, false
	}
	p := l.parts[0]
	if l.routes != nil {
		p = l.routed(l.routes.Path(name))
	}
	return p.found(p.index.FindPath(name))
}

func (l *layer) routed(number uint32) *part {
	if uint64(number) >= uint64(len(l.parts)) {
		return emptyPart
	}
	return l.parts[number]
}

func (p *part) found(i int, found bool) (Entry, bool) {
	if !found {
		return Entry{}, false
	}
	return p.entry(i), true
}

// cutFolder removes a prefix that ends in a slash, by the path rule.
func cutFolder(name, prefix string) (string, bool) {
	if rest, found := strings.CutPrefix(name, prefix); found {
		return rest, true
	}
	return strings.CutPrefix(asset.FoldPath(name), asset.FoldPath(prefix))
}

// mayHaveFolder is never wrong when it says that no path lies in a folder.
func (l *layer) mayHaveFolder(folded string) bool {
	if l == nil {
		return false
	}
	prefix := asset.FoldPath(l.prefix)
	inner, under := strings.CutPrefix(folded, prefix)
	switch {
	case !under:
		return strings.HasPrefix(prefix, folded+"/")
	case l.routes != nil:
		return l.routes.MayHaveFolder(inner)
	}
	return l.parts[0].index.MayHaveFolder(inner)
}

// primaries yields the first record of each id.
func (l *layer) primaries(yield func(Entry) bool) {
	if l == nil {
		return
	}
	for _, p := range l.parts {
		for i := 0; i < len(p.index.Entries); i += p.index.Variants(i) {
			if !yield(p.entry(i)) {
				return
			}
		}
	}
}

// size counts the layer's records.
func (l *layer) size() (records int) {
	if l == nil {
		return 0
	}
	for _, p := range l.parts {
		records += len(p.index.Entries)
	}
	return records
}

// digest identifies the content on which a patch can be mounted.
func (l *layer) digest() asset.Hash {
	if l.Sort != Build {
		return l.Digest
	}
	items := make([]pack.Item, 0, l.size())
	for _, p := range l.parts {
		items = append(items, p.index.Items()...)
	}
	return pack.Digest(items)
}
