package match

import (
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/internal/sidecar"
)

// restoreFromTombstones gives a file that is back, with the same bytes, its old
// id. A deleted file's last version wins over another's earlier one.
func (p *Plan) restoreFromTombstones() {
	p.restoreWhere(func(r *record, f *file) bool { return f.Hash == r.Hash })
	p.restoreWhere(func(r *record, f *file) bool { return f.Hash == r.Hash || slices.Contains(r.Earlier, f.Hash) })
}

// restoreWhere makes aliases of the further tombstones that fit one file.
func (p *Plan) restoreWhere(sameBytes func(*record, *file) bool) {
	restored := map[*file]*record{}
	for _, r := range p.recordsThat(func(r *record) bool { return r.wasTombstone && r.isBuried() }) {
		f := p.fileAt(r.path())
		if f == nil || !f.readable() || !sameBytes(r, f) {
			continue
		}
		if first := restored[f]; first != nil {
			first.absorb(r)
		} else if f.isNew() && !f.inQuestion {
			restored[f] = r
			p.restore(r, f)
		}
	}
}

// restore takes an id out of its tombstone for the file at the tombstone's path.
func (p *Plan) restore(r *record, f *file) {
	r.former = r.path()
	p.give(r, f, Restored)
}

// buryMissing also drops the entries that were copied without their files.
func (p *Plan) buryMissing() {
	// A file that cannot be read may be the one that is missing.
	unreadable := p.newFiles(func(f *file) bool { return !f.readable() })
	mayInfer := !p.evidence.KeepMissing && len(unreadable) == 0
	seemsDeleted := func(r *record) bool {
		// Of a kind that only a studio's own cooker reads, this one cannot follow a move.
		return mayInfer && !r.inQuestion && p.evidence.Project.KindOf(r.path()) != 0
	}
	for _, r := range p.records {
		switch {
		case r.isMissing() && !r.home.Ignored && (p.decisions.AllMissingDeleted || seemsDeleted(r)):
			p.bury(r)
		case r.file == nil && r.isCopy():
			// In a watch, settings wait for a file that may still be on its way.
			if !p.evidence.KeepMissing || len(r.Settings) == 0 {
				r.drop()
			}
		}
	}
}

// bury turns a record into a tombstone, in the nearest folder that is still
// there. The tombstone has the hash of each version that may be restored: the one
// that the last build saw, the sidecar's, and that of git's HEAD.
func (p *Plan) bury(r *record) {
	place := r.path()
	if r.home == nil {
		p.moveToNearestFolder(r, path.Dir(place))
	}
	if latest := p.latestHashOf(r); latest != r.Hash {
		if r.Hash != 0 {
			r.Earlier = append(slices.Clone(r.Earlier), r.Hash)
		}
		r.Hash = latest
	}
	r.addEarlier(p.hashAtHead(r))
	r.tombstone = true
	r.rememberedIn = nil
	r.Ancestor = nil
	p.changes = append(p.changes, change{kind: Buried, path: place, record: r})
}

func (p *Plan) hashAtHead(r *record) sidecar.Hash {
	return p.evidence.Project.HashAtHead(path.Dir(r.former), r.ID)
}

// moveTombstonesToParents empties the sidecars of the folders that cook rm removes.
func (p *Plan) moveTombstonesToParents() {
	for _, r := range p.recordsThat(func(r *record) bool { return r.home != nil && p.decisions.Removes(r.home.Path) }) {
		if r.ID.IsZero() {
			r.drop()
			continue
		}
		if !r.tombstone {
			p.bury(r)
		}
		p.moveToNearestFolder(r, r.home.Path)
	}
}

// moveToNearestFolder moves a record to the nearest folder that stays, at or
// above a path. Its name becomes its path from there.
func (p *Plan) moveToNearestFolder(r *record, folderPath string) {
	for p.folderAt(folderPath) == nil || p.decisions.Removes(folderPath) {
		folderPath = path.Dir(folderPath)
	}
	if r.Name != "" {
		r.Name, _ = assetpath.Below(folderPath, r.path())
	}
	r.moveTo(p.folderAt(folderPath))
}
