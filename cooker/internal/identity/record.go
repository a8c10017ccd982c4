package identity

import (
	"errors"
	"slices"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Usage is what the link step learned.
type Usage struct {
	// Was lists the former paths through which a reference was resolved, and
	// those from whose folder a moved source's own references were.
	Was []Former
	// Overrides has the base's ids for the sources of a mod that replace any.
	// Sources that it leaves out keep what they have.
	Overrides map[asset.ID][]asset.ID
	// Complete says that every source was linked, so that Was is all that is used.
	Complete bool
}

// Former is a path that an asset once had.
type Former struct {
	ID   asset.ID
	Path string
}

// Record writes a mod's overrides, and drops the former paths that nothing uses.
// Settle has written each former path already, so a build that fails or is
// killed before Record loses none. The Catalog itself does not change.
func (c *Catalog) Record(usage Usage) error {
	s := c.survey
	if s.Frozen {
		return nil
	}
	used := map[Former]bool{}
	for _, former := range usage.Was {
		used[Former{former.ID, asset.FoldPath(former.Path)}] = true
	}
	// What uses a path may be among the missing. While watching, so may a whole
	// folder be for a moment, and only what this run added is dropped.
	complete := usage.Complete && len(c.Missing()) == 0
	revise := func(id asset.ID, details sidecar.Details) (sidecar.Details, bool) {
		before := details
		details.Was = slices.DeleteFunc(slices.Clone(details.Was), func(former string) bool {
			return complete && !used[Former{id, asset.FoldPath(former)}] && (!s.KeepMissing || c.vacated[Former{id, former}])
		})
		if overrides, given := usage.Overrides[id]; given {
			details.Overrides = overrides
		}
		return details, len(details.Was) != len(before.Was) || !slices.Equal(details.Overrides, before.Overrides)
	}
	var writes []func() error
	for i := range c.Folders {
		if revised := c.Folders[i].revised(revise, len(usage.Overrides) > 0); len(revised) > 0 {
			writes = append(writes, func() error {
				// If a person has edited the sidecar meanwhile, the next build records this.
				if err := s.amend(&c.Folders[i], revised); !errors.Is(err, scan.ErrChanged) {
					return err
				}
				return nil
			})
		}
	}
	if err := concurrently(writes); err != nil {
		return err
	}
	return s.state.Save(s.Scan.Disk)
}

func (c *Catalog) noteVacated(p *plan) {
	c.vacated = map[Former]bool{}
	for _, change := range p.changes {
		if change.from != "" {
			c.vacated[Former{change.record.ID, change.from}] = true
		}
	}
}

// revised returns the details that revise changes, of all sources or only of
// those that have details.
func (f *Folder) revised(revise func(asset.ID, sidecar.Details) (sidecar.Details, bool), all bool) map[asset.ID]sidecar.Details {
	var revised map[asset.ID]sidecar.Details
	try := func(place int) {
		if details, changed := revise(f.IDs[place], f.Details(place)); changed && !f.IDs[place].IsZero() {
			if revised == nil {
				revised = map[asset.ID]sidecar.Details{}
			}
			revised[f.IDs[place]] = details
		}
	}
	if all {
		for place := range f.IDs {
			try(place)
		}
	} else {
		for _, d := range f.detailed {
			try(d.place)
		}
	}
	return revised
}

// amend gives entries of a settled folder new details, on disk and in local state.
func (s *survey) amend(f *Folder, revised map[asset.ID]sidecar.Details) error {
	m := decodeMemory(f.scanned.Path, s.state.Get(f.scanned.Path))
	data, err := readSidecar(f.scanned, m.digest)
	if err != nil {
		return err
	}
	file, err := sidecar.Parse(data)
	if err != nil {
		return err
	}
	entries := pointers(file.Assets)
	for i := range m.entries {
		entries = append(entries, &m.entries[i].Entry)
	}
	for _, entry := range entries {
		if details, found := revised[entry.ID]; found {
			entry.Details = details
		}
	}
	write, after, err := s.edit(f.scanned, m.stored, file)
	if err == nil {
		err = write()
	}
	if m.stored = after; err == nil {
		s.state.Set(m.path, m.encode())
	}
	return err
}
