package identity

import (
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Hold returns what is beyond doubt in a tree that Settle has refused, and
// writes nothing. A source can be cooked if local state and its folder's present
// assets.toml give it the same id, and its settings are sound. The others are
// held. That includes every new file, which may be one that is in doubt.
func Hold(tree *scan.Tree, options Options) *Catalog {
	options.Frozen = true
	s := newSurvey(tree, options, nil)
	s.Scan.Pool.For(len(s.folders), func(i int) {
		if s.agreements[i] == unsettled {
			s.hold(&s.folders[i])
		}
	})
	return newCatalog(s)
}

// Held reports whether the source at a place must wait. It has the id that the
// last build saw there, if any.
func (f *Folder) Held(place int) bool { return f.sure != nil && !f.sure[place] }

// hold leaves a folder whose sidecar is unsound with the defaults that it had,
// for the folders below it.
func (s *survey) hold(f *Folder) {
	m, files := &memory{}, f.scanned.Files
	if encoded := s.state.Get(f.scanned.Path); !isStale(encoded) {
		m = decodeMemory(f.scanned.Path, encoded)
	}
	*f = Folder{IDs: make([]asset.ID, len(files)), sure: make([]bool, len(files)), scanned: f.scanned, schemas: f.schemas, summary: m.summary}
	known, written := map[string]*sidecar.Entry{}, map[string]*sidecar.Entry{}
	for i := range m.entries {
		known[m.entries[i].Name] = &m.entries[i].Entry
	}
	if l, err := s.list(f.scanned); err == nil && l.sidecar != nil && !l.displaced() && s.schemas.passDefaults(l.sidecar.Defaults) {
		f.defaults = l.sidecar.Defaults
		for _, entry := range pointers(l.sidecar.Assets) {
			written[entry.Name] = entry
		}
	}
	for i := range files {
		before, now := known[files[i].Name], written[files[i].Name]
		if before == nil || before.ID.IsZero() || files[i].Class != scan.Source {
			continue
		}
		details := before.Details
		if f.sure[i] = now != nil && now.ID == before.ID && s.schemas.pass(files[i].Kind, now.Settings); f.sure[i] {
			details.Settings = now.Settings
		}
		if f.IDs[i] = before.ID; !details.IsZero() {
			f.detailed = append(f.detailed, detailed{i, details})
		}
	}
}
