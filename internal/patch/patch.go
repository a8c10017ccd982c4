// Package patch compares two packs, and writes the patch that turns one into
// the other.
package patch

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/vfs"
)

// Change names one asset or sub-asset.
type Change struct {
	Path string   `json:"path"`
	ID   asset.ID `json:"uuid"`
	// From is the former path of one that moved.
	From string `json:"from,omitempty"`
	// OldSize and Size are in cooked bytes, over all variants, and zero where it is absent.
	OldSize uint64 `json:"old_size"`
	Size    uint64 `json:"size"`
}

// Diff is the difference between two packs. Each list is sorted by path, and
// an asset that both moved and changed is in both. Close it when done.
type Diff struct {
	Added   []Change `json:"added"`
	Changed []Change `json:"changed"`
	Moved   []Change `json:"moved"`
	Removed []Change `json:"removed"`

	before, after *version
	// items are those of the patch, and sources say where each lies in after.
	items   []pack.Item
	sources []int
}

// version is one of the two packs.
type version struct {
	snapshot *vfs.Snapshot
	layer    vfs.Layer
	// records and their items are sorted by id.
	records []vfs.Entry
	items   []pack.Item
}

func openVersion(path string) (*version, error) {
	stack, err := vfs.New(vfs.Mount{Path: path, Verify: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = stack.Close() }()
	v := &version{snapshot: stack.Snapshot()}
	v.layer, v.records = v.snapshot.Layers()[0], v.snapshot.Records(0)
	slices.SortStableFunc(v.records, func(a, b vfs.Entry) int { return a.ID().Compare(b.ID()) })
	v.items = make([]pack.Item, len(v.records))
	for i, record := range v.records {
		if v.items[i], err = record.Item(); err != nil {
			v.snapshot.Release()
			return nil, err
		}
	}
	return v, nil
}

// leading returns the items with that id at the start of a list.
func leading(items []pack.Item, id asset.ID) []pack.Item {
	count := 0
	for count < len(items) && items[count].ID == id {
		count++
	}
	return items[:count]
}

// Compare opens two packs or build folders and lists what differs.
func Compare(oldPath, newPath string) (*Diff, error) {
	before, err := openVersion(oldPath)
	if err != nil {
		return nil, err
	}
	after, err := openVersion(newPath)
	if err != nil {
		before.snapshot.Release()
		return nil, err
	}
	d := &Diff{Added: []Change{}, Changed: []Change{}, Moved: []Change{}, Removed: []Change{}, before: before, after: after}
	for olds, nows := before.items, after.items; len(olds)+len(nows) > 0; {
		lower := olds
		if len(olds) == 0 || len(nows) > 0 && nows[0].ID.Compare(olds[0].ID) < 0 {
			lower = nows
		}
		old, now := leading(olds, lower[0].ID), leading(nows, lower[0].ID)
		if !slices.EqualFunc(old, now, func(a, b pack.Item) bool { return a.Same(&b) && a.Settings == b.Settings }) {
			d.list(old, now)
			d.replace(old, now, len(after.items)-len(nows))
		}
		olds, nows = olds[len(old):], nows[len(now):]
	}
	for _, list := range [][]Change{d.Added, d.Changed, d.Moved, d.Removed} {
		slices.SortFunc(list, func(a, b Change) int { return cmp.Or(cmp.Compare(a.Path, b.Path), a.ID.Compare(b.ID)) })
	}
	return d, nil
}

// replace adds to the patch what turns one id's old items into those that lie
// from first on in the new pack.
func (d *Diff) replace(old, now []pack.Item, first int) {
	if len(now) == 0 {
		d.items, d.sources = append(d.items, pack.Item{Record: pack.Removal, ID: old[0].ID, Path: old[0].Path}), append(d.sources, -1)
	}
	for i := range now {
		d.items, d.sources = append(d.items, now[i]), append(d.sources, first+i)
	}
}

// list files the difference between two states of one id.
func (d *Diff) list(old, now []pack.Item) {
	was, is := len(old) > 0 && old[0].Record.HasBlob(), len(now) > 0 && now[0].Record.HasBlob()
	change := func(named *pack.Item) Change {
		return Change{Path: named.Path, ID: named.ID, OldSize: size(old), Size: size(now)}
	}
	switch {
	case was && is:
		if old[0].Path != now[0].Path {
			moved := change(&now[0])
			moved.From = old[0].Path
			d.Moved = append(d.Moved, moved)
		}
		sameContent := func(a, b pack.Item) bool {
			a.Path, a.Reason = b.Path, b.Reason
			return a.Same(&b)
		}
		if !slices.EqualFunc(old, now, sameContent) {
			d.Changed = append(d.Changed, change(&now[0]))
		}
	case is:
		d.Added = append(d.Added, change(&now[0]))
	case was:
		d.Removed = append(d.Removed, change(&old[0]))
	}
}

func size(variants []pack.Item) (total uint64) {
	for i := range variants {
		total += variants[i].Size
	}
	return total
}

// Write writes the patch. It holds no blob that the old pack has, under any id.
func (d *Diff) Write(w io.Writer, options pack.Options) error {
	for _, v := range []*version{d.before, d.after} {
		if v.layer.Manifest != nil {
			return fmt.Errorf("%s is a mod, and patches are for a game's own packs; ship the new mod whole", v.layer.Name)
		}
		if v.layer.Sort != vfs.Pack && v.layer.Sort != vfs.Build {
			return fmt.Errorf("%s is a %s; a patch is made from two packs or build folders", v.layer.Name, v.layer.Sort)
		}
	}
	// Of the assets that have a blob, the one with the lowest id lends it.
	lenders := make(map[asset.Hash]asset.ID, len(d.items))
	for i := range d.items {
		lenders[d.items[i].Hash] = asset.ID{}
	}
	for i := range d.before.items {
		if item := &d.before.items[i]; item.Record.HasBlob() {
			if lender, wanted := lenders[item.Hash]; wanted && lender.IsZero() {
				lenders[item.Hash] = item.ID
			}
		}
	}
	items := slices.Clone(d.items)
	for i := range items {
		if lender := lenders[items[i].Hash]; !lender.IsZero() && items[i].Record.HasBlob() {
			items[i].Codec, items[i].Target = pack.Borrowed, lender
		}
	}
	header := pack.Header{Profile: d.after.layer.Profile, Base: pack.Digest(d.before.items), Digest: pack.Digest(d.after.items)}
	return pack.Write(w, header, items, func(i int) ([]byte, error) { return d.after.records[d.sources[i]].Fetch() }, options)
}

// Close lets go of the two packs.
func (d *Diff) Close() {
	d.before.snapshot.Release()
	d.after.snapshot.Release()
}
