package match

import (
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Outcome is what a plan makes of one folder. The methods of different outcomes
// may be called from different goroutines.
type Outcome struct {
	Listing *Listing
	// Changed says that its sidecar must be written.
	Changed bool
	// Gains says that it takes ids over from other sidecars.
	Gains bool

	plan    *Plan
	folder  *folder
	records []*record
}

// Outcomes leaves out the folders that a question holds.
func (p *Plan) Outcomes() []*Outcome {
	var outcomes []*Outcome
	// The outcome for nil takes the records that no sidecar has had, or will have.
	byFolder := map[*folder]*Outcome{nil: {}}
	for _, f := range p.folders {
		o := &Outcome{Listing: f.Listing, Changed: f.Restored || p.changesApartFromRecords(f), Gains: f.gains, plan: p, folder: f}
		byFolder[f] = o
		if !f.held {
			outcomes = append(outcomes, o)
		}
	}
	for _, r := range p.records {
		home := byFolder[r.home]
		home.records = append(home.records, r)
		if r.differsFromRead() && !r.inStash {
			home.Changed = true
			byFolder[r.origin].Changed = true
		}
	}
	return outcomes
}

// changesApartFromRecords reports whether a sidecar must be made for its
// defaults, be told its folder, or be removed.
func (p *Plan) changesApartFromRecords(f *folder) bool {
	if f.Sidecar == nil {
		return len(f.defaults) > 0
	}
	return !f.Ignored && f.Sidecar.Folder != f.Path || p.decisions.Removes(f.Path)
}

func (r *record) differsFromRead() bool {
	return r.home != r.origin || r.read != nil && (r.tombstone != r.wasTombstone || !r.Equal(r.read))
}

// Sidecar returns the folder's sidecar as it will be, or nil for none.
func (o *Outcome) Sidecar() *sidecar.File {
	if o.plan.decisions.Removes(o.folder.Path) {
		return nil
	}
	return o.fill()
}

// Interim returns the sidecar with what it gains and, still, what it loses. It
// returns nil unless the folder does both.
func (o *Outcome) Interim() *sidecar.File {
	if !o.Gains || len(o.folder.leaving) == 0 {
		return nil
	}
	file := o.fill()
	if file == nil {
		return o.folder.Sidecar
	}
	takenNames := map[string]bool{}
	written := map[asset.ID]bool{}
	for _, r := range o.records {
		written[r.ID] = true
		if !r.tombstone {
			takenNames[r.Name] = true
		}
	}
	for _, r := range o.folder.leaving {
		if written[r.read.ID] {
			continue
		}
		written[r.read.ID] = true
		// Two entries cannot have one name, so the one that leaves waits as a tombstone.
		add(file, *r.read, r.wasTombstone || takenNames[r.read.Name])
	}
	return file
}

// fill returns a sidecar with the folder's records, or nil if it has lost the
// last thing that was worth keeping.
func (o *Outcome) fill() *sidecar.File {
	f := o.folder
	file, lostEntries := f.template()
	hadEntries := len(file.Assets)+len(file.Tombstones) > 0
	file.Assets = make([]sidecar.Entry, 0, len(o.records))
	file.Tombstones = nil
	file.Defaults = f.defaults
	// An ignored copy stays displaced, so that it is still known for a copy later.
	if !f.Ignored || f.Sidecar == nil {
		file.Folder = f.Path
	}
	for _, r := range o.records {
		if lost := lostEntries[r.ID]; lost != nil {
			r.TakeText(lost)
		}
		add(&file, r.Entry, r.tombstone)
	}
	if hadEntries && file.IsEmpty() {
		return nil
	}
	return &file
}

// template returns the sidecar whose text and comments the new one keeps. If
// that is one that was lost, it also returns its entries, which have their own.
func (f *folder) template() (file sidecar.File, lostEntries map[asset.ID]*sidecar.Entry) {
	if f.Sidecar != nil {
		return *f.Sidecar, nil
	}
	if f.lostText == "" {
		return sidecar.File{}, nil
	}
	lost, err := sidecar.Parse([]byte(f.lostText))
	if err != nil {
		return sidecar.File{}, nil
	}
	lostEntries = map[asset.ID]*sidecar.Entry{}
	for _, entry := range entriesAndTombstones(lost) {
		lostEntries[entry.ID] = entry
	}
	return *lost, lostEntries
}

func add(file *sidecar.File, entry sidecar.Entry, asTombstone bool) {
	if asTombstone {
		file.Tombstones = append(file.Tombstones, entry)
	} else {
		file.Assets = append(file.Assets, entry)
	}
}
