package survey

import (
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Hold fills in the unsettled folders without deciding anything. Each source has
// the id that the last build saw there, if any. It is sure if the present sidecar
// gives it the same id, and its settings are sound.
func (s *Survey) Hold() {
	s.options.Scan.Pool.For(len(s.Folders), func(i int) {
		if s.unsettled[i] {
			s.Folders[i] = s.hold(s.Tree.Folders[i])
		}
	})
}

// hold leaves a folder whose sidecar is unsound with the defaults that it had,
// for the folders below it.
func (s *Survey) hold(scanned *scan.Folder) Folder {
	m := s.lastSeen(scanned).Decode(scanned.Path)
	f := Folder{
		Scanned:    scanned,
		IDs:        make([]asset.ID, len(scanned.Files)),
		Sure:       make([]bool, len(scanned.Files)),
		Defaults:   m.Defaults,
		Tombstones: m.Tombstones,
	}
	remembered := map[string]*sidecar.Entry{}
	for i := range m.Entries {
		remembered[m.Entries[i].Name] = &m.Entries[i].Entry
	}
	written := map[string]*sidecar.Entry{}
	if sound := s.soundSidecar(scanned); sound != nil {
		f.Defaults = sound.Defaults
		for i := range sound.Assets {
			written[sound.Assets[i].Name] = &sound.Assets[i]
		}
	}
	for i := range scanned.Files {
		file := &scanned.Files[i]
		before := remembered[file.Name]
		if before == nil || before.ID.IsZero() || file.Class != scan.Source {
			continue
		}
		f.IDs[i] = before.ID
		details := before.Details
		now := written[file.Name]
		if now != nil && now.ID == before.ID && schema.Allows(s.options.Schemas.Entry(file.Kind), now.Settings) {
			f.Sure[i] = true
			details.Settings = now.Settings
		}
		if !details.IsZero() {
			f.Detailed = append(f.Detailed, Detailed{i, details})
		}
	}
	return f
}

// soundSidecar returns nil unless a folder has a sidecar of its own that can be
// parsed, and whose defaults are right.
func (s *Survey) soundSidecar(folder *scan.Folder) *sidecar.File {
	listing, err := s.list(folder)
	if err != nil || listing.Sidecar == nil || listing.Displaced() {
		return nil
	}
	if !schema.Allows(s.options.Schemas.Defaults(), listing.Sidecar.Defaults) {
		return nil
	}
	return listing.Sidecar
}
