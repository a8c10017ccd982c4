package pack

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/perfect"
)

// tables are an index's two perfect hash tables.
type tables struct {
	idPilots, pathPilots []uint16
	idSlots              []IDSlot
	pathSlots            []PathSlot
}

// buildTables adds the heads of long paths to text, and returns the seed.
func buildTables(entries []Entry, text *blob.Texts) (t tables, seed uint64) {
	var ids, paths []int
	for i := range entries {
		if i == 0 || entries[i-1].ID != entries[i].ID {
			ids = append(ids, i)
			if entries[i].Record.HasBlob() {
				paths = append(paths, i)
			}
		}
	}
	if t.fill(entries, text, ids, paths, 0) {
		return t, 0
	}
	// No seed can part two equal paths. ValidateTables reports the one left out.
	seen := map[string]bool{}
	paths = slices.DeleteFunc(paths, func(i int) (repeated bool) {
		folded := asset.FoldPath(entries[i].Path.In(*text))
		repeated, seen[folded] = seen[folded], true
		return repeated
	})
	// Names cannot be chosen to defeat seeds that depend on all of them.
	digest := asset.Sum(slices.Concat(blob.Bytes(entries), *text))
	seed = binary.LittleEndian.Uint64(digest[:])
	for !t.fill(entries, text, ids, paths, seed) {
		seed++
	}
	return t, seed
}

// fill builds both tables under one seed, if it can.
func (t *tables) fill(entries []Entry, text *blob.Texts, ids, paths []int, seed uint64) bool {
	idHashes, pathHashes := make([]uint64, len(ids)), make([]uint64, len(paths))
	for n, i := range ids {
		idHashes[n] = HashID(&entries[i].ID, seed)
	}
	for n, i := range paths {
		pathHashes[n] = HashPath(entries[i].Path.In(*text), seed)
	}
	var ok bool
	t.idPilots, ok = perfect.Build(idHashes)
	if !ok {
		return false
	}
	t.pathPilots, ok = perfect.Build(pathHashes)
	if !ok {
		return false
	}
	empty := Place{Size: Indirect, Entry: Indirect}
	t.idSlots = slices.Repeat([]IDSlot{{Place: empty}}, perfect.Slots(len(ids)))
	t.pathSlots = slices.Repeat([]PathSlot{{Place: empty}}, perfect.Slots(len(paths)))
	for n, i := range ids {
		t.idSlots[perfect.Slot(idHashes[n], t.idPilots, len(t.idSlots))] = IDSlot{entries[i].place(i), entries[i].ID}
	}
	heads := map[string]uint32{}
	for n, i := range paths {
		slot, name := &t.pathSlots[perfect.Slot(pathHashes[n], t.pathPilots, len(t.pathSlots))], entries[i].Path.In(*text)
		head := name[:max(len(name)-len(slot.Tail), 0)]
		if _, stored := heads[head]; !stored {
			heads[head] = text.Add(head).Offset
		}
		*slot = PathSlot{Place: entries[i].place(i), HeadOffset: heads[head], HeadSize: uint16(len(head)), Tag: tag(pathHashes[n])}
		slot.TailSize = uint8(copy(slot.Tail[:], name[len(head):]))
	}
	return true
}

func (e *Entry) place(number int) Place {
	if e.Record != Asset || e.Codec != Stored || e.Segment != 0 || e.Size >= Indirect {
		return Place{Size: Indirect, Entry: uint32(number)}
	}
	return Place{Offset: e.Offset, Size: uint32(e.Size), Entry: uint32(number)}
}

// folders are the sorted hashes of the folders that paths lie in.
type folders []uint64

func hashFolders(parts ...[]Item) (hashes folders) {
	seen := map[string]bool{}
	for _, items := range parts {
		for i := range items {
			for name := items[i].Path; items[i].Record.HasBlob(); {
				name = name[:max(strings.LastIndexByte(name, '/'), 0)]
				if name == "" || seen[name] {
					break
				}
				seen[name], hashes = true, append(hashes, HashPath(name, 0))
			}
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// MayHaveFolder reports whether some path seems to lie in a folder. It is
// never wrong when it says no.
func (f folders) MayHaveFolder(name string) bool {
	_, found := slices.BinarySearch(f, HashPath(name, 0))
	return found
}

// ValidateTables checks that the look-up tables of an index that has passed
// Validate say what its entries do, which also means that no two share a path.
func (x *Index) ValidateTables() error {
	unclaimed := 0
	for i := range x.idSlots {
		if x.idSlots[i].Entry != Indirect {
			unclaimed++
		}
	}
	for i := range x.pathSlots {
		if x.pathSlots[i].Entry != Indirect {
			unclaimed++
		}
	}
	for i := 0; i < len(x.Entries); i += x.Variants(i) {
		entry, name := &x.Entries[i], x.Path(i)
		if *x.IDSlot(HashID(&entry.ID, x.Seed())) != (IDSlot{entry.place(i), entry.ID}) {
			return fmt.Errorf("%w: the index does not find %s", blob.ErrMalformed, entry.ID)
		}
		unclaimed--
		if !entry.Record.HasBlob() {
			continue
		}
		hash := HashPath(name, x.Seed())
		if slot := x.PathSlot(hash); slot.Place != entry.place(i) || slot.Tag != tag(hash) || !x.Spells(slot, name) {
			return fmt.Errorf("%w: the index does not find %q, or holds it twice", blob.ErrMalformed, name)
		}
		unclaimed--
	}
	if unclaimed != 0 {
		return fmt.Errorf("%w: the index finds what it does not list", blob.ErrMalformed)
	}
	return nil
}
