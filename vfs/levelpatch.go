package vfs

import (
	"cmp"
	"fmt"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/levelpatch"
)

// patchedKind returns the kind of asset that a patch applies to.
func patchedKind(patch Entry) asset.Kind {
	if patch.Record() == pack.LevelPatch {
		return asset.Level
	}
	return asset.Table
}

// merge applies an asset's patches, and tells observe, if not nil, of each edit.
//
// A merge lays the blob out afresh, so where the patches change nothing it returns
// the asset's own bytes instead, and the fingerprint stays as it is.
func (e Entry) merge(observe func(table.Edit)) (*content, error) {
	merge := e.mergeTable
	if patchedKind(e.binding.patched.patches[0]) == asset.Level {
		merge = e.mergeLevel
	}
	changed := false
	merged, err := merge(func(edit table.Edit) {
		changed = changed || hasEffect(edit)
		if observe != nil {
			observe(edit)
		}
	})
	if err != nil || changed {
		return merged, err
	}
	own, err := e.unmerged(false)
	if err != nil {
		return nil, err
	}
	return &content{data: own.data, hash: own.hash, kind: own.kind, version: own.version, refs: e.unmergedRefs()}, nil
}

// blamePatches names the mods behind a merge that fails.
func (e Entry) blamePatches(err error) error {
	for _, record := range e.binding.patched.patches {
		err = fmt.Errorf("%w\n  %s patches it", err, record.Layer().Name)
	}
	return e.blame(err)
}

func hasEffect(edit table.Edit) bool {
	return edit.Missed == "" && (edit.Action != table.Change || !edit.Old.Equal(edit.New))
}

func (e Entry) mergeLevel(observe func(table.Edit)) (*content, error) {
	base, err := openUnmerged(e, level.Open)
	if err != nil {
		return nil, err
	}
	var mods []levelpatch.Mod
	for i, record := range e.binding.patched.patches {
		patch, err := openUnmerged(record, levelpatch.Open)
		if err != nil {
			return nil, err
		}
		manifest := cmp.Or(record.Layer().Manifest, &pack.Manifest{ID: fmt.Sprintf("patch %d", i+1)})
		mods = append(mods, levelpatch.Mod{Patch: patch, Refs: record.unmergedRefs(), ID: manifest.ID})
	}
	data, refs, err := levelpatch.Merge(levelpatch.Linked{Level: &base, Refs: e.unmergedRefs()}, mods, observe)
	if err != nil {
		return nil, e.blamePatches(err)
	}
	return &content{data: data, hash: asset.Sum(data), kind: asset.Level, version: level.Layout.Version, refs: refs}, nil
}

// openUnmerged views a record's own bytes. It validates them whoever made them,
// since a merge follows every index that they hold.
func openUnmerged[View any, Pointer interface {
	*View
	Validate() error
}](record Entry, open func([]byte) (View, error)) (view View, err error) {
	loaded, err := record.unmerged(false)
	if err != nil {
		return view, err
	}
	view, err = open(loaded.data)
	return view, record.blame(check[View, Pointer](view, err))
}
