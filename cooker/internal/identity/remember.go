package identity

import (
	"cmp"
	"slices"

	"github.com/galley/galley/internal/sidecar"
)

// remember puts the outcomes into local state and into the survey's folders.
func (s *survey) remember(p *plan, outcomes []*outcome) {
	ghosts := map[*memory][]remembered{}
	for _, r := range p.recordsThat((*record).remembered) {
		ghosts[r.ghost] = append(ghosts[r.ghost], *p.remembered[r.ID].remembered)
	}
	kept := map[string]bool{}
	for _, f := range p.folders {
		kept[f.path] = f.held
	}
	encoded := make([][]byte, len(outcomes))
	s.Scan.Pool.For(len(outcomes), func(i int) {
		m := outcomes[i].remember(p)
		m.settled = m.settled && (!s.Frozen || !outcomes[i].changed)
		encoded[i] = m.encode()
		s.folders[outcomes[i].scanned.Index].load(string(encoded[i]), true)
	})
	for i, o := range outcomes {
		if kept[o.path] = !o.now.digest.IsZero() || len(o.records) > 0; kept[o.path] {
			s.state.Set(o.path, encoded[i])
		}
	}
	// What a folder that is gone held is kept, for cook rm and cook mv.
	for _, m := range p.memories {
		if kept[m.path] {
			continue
		}
		gone := memory{summary: summary{stale: true}, entries: ghosts[m]}
		if s.state.Set(m.path, nil); len(gone.entries) > 0 {
			s.state.Set(m.path, gone.encode())
		}
	}
}

func (o *outcome) remember(p *plan) *memory {
	m := &memory{summary: summary{stored: o.now, settled: true, defaults: o.defaults}, entries: make([]remembered, 0, len(o.records))}
	for i := range o.files {
		if f := &o.files[i]; f.source {
			e := remembered{latest: f.hash}
			if f.record != nil {
				e.Entry, e.latest = f.record.Entry, cmp.Or(f.hash, p.latest(f.record.ID, 0))
			}
			m.settled = m.settled && !e.ID.IsZero() && e.Name == f.name
			e.Name = f.name
			m.entries = append(m.entries, e)
		}
	}
	for _, r := range o.records {
		switch {
		case r.dead:
			m.tombstones = append(m.tombstones, r.Entry)
		case r.file == nil:
			m.entries = append(m.entries, remembered{Entry: r.Entry, latest: p.latestIfSeen(r), presence: noFile})
		case !r.file.source:
			m.entries = append(m.entries, remembered{Entry: r.Entry, latest: p.latestIfSeen(r), presence: otherFile})
		}
	}
	slices.SortFunc(m.tombstones, func(a, b sidecar.Entry) int { return a.ID.Compare(b.ID) })
	return m
}

// latestIfSeen keeps a record that no build has seen from passing for one that has been.
func (p *plan) latestIfSeen(r *record) sidecar.Hash {
	if p.lastSeenAsItIs(r) {
		return p.remembered[r.ID].latest
	}
	return 0
}
