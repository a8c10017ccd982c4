package match

import (
	"cmp"
	"iter"
	"slices"

	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/internal/sidecar"
)

// Memory returns what local state should keep of the folder. Written stands for
// the sidecar that replaces the one that was read, and is nil if none does.
func (o *Outcome) Memory(written *memory.Sidecar) *memory.Folder {
	f := o.folder
	m := &memory.Folder{Path: f.Path, Entries: make([]memory.Entry, 0, len(o.records))}
	m.Defaults = f.defaults
	m.Settled = written != nil || !o.Changed
	m.Sidecar = memory.Sidecar{Digest: f.Text.Digest, Commented: cmp.Or(f.Text.Commented, f.lostText)}
	if written != nil {
		m.Sidecar = *written
	}
	for i := range f.files {
		if f.files[i].Source {
			o.plan.rememberSource(m, &f.files[i])
		}
	}
	for _, r := range o.records {
		switch {
		case r.tombstone:
			m.Tombstones = append(m.Tombstones, r.Entry)
		case r.file == nil:
			o.plan.rememberWithoutSource(m, r, memory.NoFile)
		case !r.file.Source:
			o.plan.rememberWithoutSource(m, r, memory.OtherFile)
		}
	}
	slices.SortFunc(m.Tombstones, func(a, b sidecar.Entry) int { return a.ID.Compare(b.ID) })
	return m
}

func (p *Plan) rememberSource(m *memory.Folder, f *file) {
	entry := memory.Entry{Latest: f.Hash}
	if f.record != nil {
		entry.Entry = f.record.Entry
		entry.Latest = cmp.Or(f.Hash, p.latestHash(f.record.ID, 0))
	}
	if entry.ID.IsZero() || entry.Name != f.Name || f.record.inStash {
		m.Settled = false
	}
	entry.Name = f.Name
	m.Entries = append(m.Entries, entry)
}

func (p *Plan) rememberWithoutSource(m *memory.Folder, r *record, presence memory.Presence) {
	entry := memory.Entry{Entry: r.Entry, Presence: presence}
	// A record that no build has seen must not pass for one that has been.
	if p.lastSeenAsItIs(r) {
		entry.Latest = p.lastSeen[r.ID].entry.Latest
	}
	m.Entries = append(m.Entries, entry)
}

// Leftovers yields the path of each remembered folder that no question holds,
// with those of its entries whose ids will be in no sidecar.
func (p *Plan) Leftovers() iter.Seq2[string, []memory.Entry] {
	return func(yield func(string, []memory.Entry) bool) {
		leftovers := map[*memory.Folder][]memory.Entry{}
		for _, r := range p.recordsThat((*record).isOnlyRemembered) {
			leftovers[r.rememberedIn] = append(leftovers[r.rememberedIn], *p.lastSeen[r.ID].entry)
		}
		held := map[string]bool{}
		for _, f := range p.folders {
			if f.held {
				held[f.Path] = true
			}
		}
		for _, m := range p.evidence.Memories {
			if !held[m.Path] && !yield(m.Path, leftovers[m]) {
				return
			}
		}
	}
}
