package match

import (
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// This file has the steps that take ids from local state. Another branch may
// hold those ids, so they go only to files that are present and have no entry,
// and nothing is ever written about the rest.

// addRememberedIDs makes a record for each remembered id that no sidecar holds.
func (p *Plan) addRememberedIDs() {
	for _, m := range p.evidence.Memories {
		for i := range m.Entries {
			entry := m.Entries[i].Entry
			if entry.ID.IsZero() || p.hasHolder(entry.ID) || p.lastSeen[entry.ID].folder != m {
				continue
			}
			entry.Aliases = slices.DeleteFunc(slices.Clone(entry.Aliases), p.hasHolder)
			p.addHolder(&record{Entry: entry, former: assetpath.Join(m.Path, entry.Name), rememberedIn: m})
		}
	}
}

func (p *Plan) hasHolder(id asset.ID) bool { return p.holders[id] != nil }

// lostSidecar reports whether the sidecar that the last build saw is gone, emptied or replaced.
func (f *folder) lostSidecar() bool {
	if f.memory == nil || f.memory.Gone || f.startsAnew {
		return false
	}
	return f.Sidecar == nil || f.Restored || f.Displaced() || len(f.Sidecar.Assets)+len(f.Sidecar.Tombstones) == 0
}

// recallUnchanged serves files that have the path and the bytes that a build saw.
func (p *Plan) recallUnchanged() {
	p.recallByPath(func(f *file, latest sidecar.Hash) bool { return f.readable() && f.Hash == latest })
}

// recallEdited serves the other files of a folder that has lost its sidecar.
// Beside a sidecar that lacks it, an altered file may be another branch's own.
func (p *Plan) recallEdited() {
	p.recallByPath(func(f *file, _ sidecar.Hash) bool { return f.folder.lostSidecar() && !f.inQuestion })
	wasRecalled := func(f file) bool { return f.record != nil && f.record.origin == nil }
	for _, f := range p.folders {
		if f.lostSidecar() && slices.ContainsFunc(f.files, wasRecalled) {
			p.recallRestOfSidecar(f, f.memory)
		}
	}
}

// recallByPath gives files the ids that the last build saw at their paths.
// Accept gets each such file, with the hash that the build saw there.
func (p *Plan) recallByPath(accept func(f *file, latest sidecar.Hash) bool) {
	lacksID := func(f file) bool { return f.record == nil || f.isNew() }
	for _, folder := range p.folders {
		if folder.memory == nil || !slices.ContainsFunc(folder.files, lacksID) {
			continue
		}
		for i := range folder.memory.Entries {
			seen := &folder.memory.Entries[i]
			f := folder.find(seen.Name)
			r := p.holders[seen.ID]
			if r != nil && f != nil && accept(f, seen.Latest) {
				p.recall(r, f, seen.Latest)
			}
		}
	}
}

// recall gives f the id that it had at the last build, unless another file has it.
func (p *Plan) recall(r *record, f *file, latest sidecar.Hash) {
	switch {
	case r.isBuried():
		// Another branch deleted the file, this one edited it, and the merge kept it.
		if f.isNew() && f.Hash == latest && !f.folder.memory.Gone && asset.SamePath(r.path(), f.path()) {
			p.restore(r, f)
		}
	case f.isNew():
		if r.isOnlyRemembered() || r.isMissing() {
			p.give(r, f, Recalled)
		}
	case f.record == nil && !f.Source && !f.folder.Ignored:
		// An ignored file's entry is part of the sidecar that is restored.
		if r.isOnlyRemembered() {
			p.give(r, f, Recalled)
		}
	}
}

// recallRestOfSidecar restores the defaults, comments and tombstones of a lost sidecar.
func (p *Plan) recallRestOfSidecar(f *folder, m *memory.Folder) {
	if f.defaults == nil {
		f.defaults = m.Defaults
	}
	f.lostText = m.Sidecar.Commented
	for _, entry := range m.Tombstones {
		if !slices.ContainsFunc(entry.IDs(), p.hasHolder) {
			p.addHolder(&record{Entry: entry, home: f, tombstone: true, wasTombstone: true})
		}
	}
}

// recallMoved serves files that were moved while their sidecar was lost. Bytes
// alone are not enough here: the name or the folder must have stayed too.
func (p *Plan) recallMoved() {
	missing := p.recordsThat(p.missingWithItsSidecar)
	if len(missing) == 0 {
		return
	}
	rememberedPaths := map[string]bool{}
	for _, r := range p.recordsThat((*record).seenByLastBuildOnly) {
		rememberedPaths[asset.FoldPath(r.former)] = true
	}
	unknown := func(f *file) bool { return f.mayBeMoved() && !rememberedPaths[asset.FoldPath(f.path())] }
	recall := func(r *record, f *file) { p.give(r, f, Recalled) }

	groups := groupByBytes(missing, p.latestHashOf, p.newFiles(unknown))
	for _, group := range groups {
		if len(group.missing) == 1 {
			group.pairByTail(1, recall)
		}
	}
	p.pairByPlace(groups, recall)
	for _, group := range groups {
		group.pairByFolder(recall)
	}

	// A file that was edited too is known by having gone the way of the others.
	went := p.destinations()
	for _, r := range missing {
		expected := went.expectedPath(r.former)
		if !r.isOnlyRemembered() || expected == "" {
			continue
		}
		if f := p.fileAt(expected); f.isNew() && unknown(f) {
			recall(r, f)
		}
	}
}

// seenByLastBuildOnly reports whether r is in no sidecar, but was at the last build.
func (r *record) seenByLastBuildOnly() bool { return r.isOnlyRemembered() && !r.rememberedIn.Gone }

// missingWithItsSidecar reports whether r's file and sidecar have both gone since the last build.
func (p *Plan) missingWithItsSidecar(r *record) bool {
	if !r.seenByLastBuildOnly() || p.fileAt(r.former) != nil {
		return false
	}
	f := p.folderAt(path.Dir(r.former))
	return f == nil || f.lostSidecar()
}
