package vfs

import (
	"slices"
	"sync"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/table"
)

// patchedAsset is the mods' patches to a table or a level, which are merged on first use.
type patchedAsset struct {
	patches []Entry
	merged  func() (*content, error)
}

func (m *merger) addPatch(record Entry) {
	b := m.target(record)
	byPath := !b.live()
	if byPath {
		b = m.bind(m.locatePath(record.path()))
	}
	if !b.live() {
		return
	}
	if kind := b.kind(); kind != patchedKind(record) {
		m.refuse(record, b, kind, "it is a patch of "+article(patchedKind(record)))
		return
	}
	b.note(record)
	// The editor finds a mod's level by the mod's own path.
	if record.Record() == pack.LevelPatch {
		m.addSecondPath(asset.FoldPath(record.path()), b.path)
	}
	if b.patched == nil {
		b.patched = &patchedAsset{merged: sync.OnceValues(func() (*content, error) { return b.entry().merge(nil) })}
	}
	b.patched.patches = append(b.patched.patches, record)
	if byPath {
		m.byID[record.ID()] = b
	}
}

func (e Entry) isMerged() bool { return e.binding != nil && e.binding.patched != nil }

// Edits returns what mods' patches do to a table, in order. Each names its
// patch by its position in the second result. For a level, a row is an entity, a
// player or another of its parts, and a column is a key of that.
func (e Entry) Edits() ([]table.Edit, []Entry, error) {
	if !e.isMerged() {
		return nil, nil, nil
	}
	var edits []table.Edit
	_, err := e.merge(func(edit table.Edit) { edits = append(edits, edit) })
	return edits, slices.Clone(e.binding.patched.patches), err
}

func (e Entry) mergeTable(observe func(table.Edit)) (*content, error) {
	tables := make([]table.Linked, 0, 1+len(e.binding.patched.patches))
	for _, source := range append([]Entry{e}, e.binding.patched.patches...) {
		loaded, err := source.unmerged(false)
		if err != nil {
			return nil, err
		}
		view, err := table.Open(loaded.data)
		// Only a stranger's blob that calls itself a table has been validated as one.
		if err == nil && (source.part.layer.Trusted || loaded.kind != asset.Table) {
			err = view.Validate()
		}
		if err != nil {
			return nil, source.blame(err)
		}
		tables = append(tables, table.Linked{Table: view, Refs: source.unmergedRefs()})
	}
	data, refs, err := table.Merge(tables[0], tables[1:], observe)
	if err != nil {
		return nil, e.blamePatches(err)
	}
	return &content{data: data, hash: asset.Sum(data), kind: asset.Table, version: table.Layout.Version, refs: refs}, nil
}
