package identity

import (
	"errors"
	"slices"

	"github.com/galley/galley/cooker/internal/identity/commit"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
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
	// Settings has those that go into a source's entry.
	Settings map[asset.ID]settings.Values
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
	if c.options.Frozen {
		return nil
	}
	amendments := c.amendments(usage)
	err := commit.Concurrently(len(amendments), func(i int) error {
		err := c.amend(amendments[i])
		if errors.Is(err, scan.ErrChanged) {
			return nil // A person has edited the sidecar meanwhile. The next build records this.
		}
		return err
	})
	if err != nil {
		return err
	}
	return c.survey.State.Save(c.options.Scan.Disk)
}

// amendment has new details for some entries of a settled folder.
type amendment struct {
	folder  *scan.Folder
	details map[asset.ID]sidecar.Details
}

func (c *Catalog) amendments(usage Usage) []amendment {
	isUnused := c.unusedPaths(usage)
	var amendments []amendment
	for i := range c.Folders {
		f := &c.Folders[i]
		var revised map[asset.ID]sidecar.Details
		revise := func(id asset.ID, before sidecar.Details) {
			after := before
			after.Was = slices.DeleteFunc(slices.Clone(before.Was), func(former string) bool { return isUnused(Former{id, former}) })
			if overrides, given := usage.Overrides[id]; given {
				after.Overrides = overrides
			}
			if marks := usage.Settings[id]; len(marks) > 0 {
				after.Settings = before.Settings.With(marks...)
			}
			if id.IsZero() || len(after.Was) == len(before.Was) && slices.Equal(after.Overrides, before.Overrides) && slices.Equal(after.Settings, before.Settings) {
				return
			}
			if revised == nil {
				revised = map[asset.ID]sidecar.Details{}
			}
			revised[id] = after
		}
		// Any source may get overrides, but only one with details has a path to lose.
		if len(usage.Overrides)+len(usage.Settings) > 0 {
			for place, id := range f.IDs {
				revise(id, f.Details(place))
			}
		} else {
			for place, details := range f.Detailed() {
				revise(f.IDs[place], details)
			}
		}
		if revised != nil {
			amendments = append(amendments, amendment{f.surveyed.Scanned, revised})
		}
	}
	return amendments
}

// unusedPaths returns the test for a former path that may be dropped.
func (c *Catalog) unusedPaths(usage Usage) func(Former) bool {
	// What uses a path may be among the missing.
	if !usage.Complete || len(c.Missing()) > 0 || len(c.survey.Tree.Gaps) > 0 {
		return func(Former) bool { return false }
	}
	used := map[Former]bool{}
	for _, former := range usage.Was {
		used[former.folded()] = true
	}
	return func(former Former) bool {
		// While watching, a whole folder may be missing for a moment, so only
		// what this run added is dropped.
		return !used[former.folded()] && (!c.options.KeepMissing || c.added[former])
	}
}

func (f Former) folded() Former { return Former{f.ID, asset.FoldPath(f.Path)} }

// formerPathsOf returns the former paths that a plan adds.
func formerPathsOf(plan *match.Plan) map[Former]bool {
	added := map[Former]bool{}
	for change := range plan.Changes() {
		if change.From != "" {
			added[Former{change.ID, change.From}] = true
		}
	}
	return added
}

// amend writes the sidecar, and then takes the same into local state.
func (c *Catalog) amend(a amendment) error {
	m := c.survey.State.Get(a.folder.Path).Decode(a.folder.Path)
	data, err := commit.Read(a.folder, m.Sidecar.Digest)
	if err != nil {
		return err
	}
	file, err := sidecar.Parse(data)
	if err != nil {
		return err
	}
	for i := range file.Assets {
		a.applyTo(&file.Assets[i])
	}
	write, err := commit.Prepare(commit.Edit{Folder: a.folder, Before: m.Sidecar.Digest, Final: file})
	if err != nil {
		return err
	}
	if err := commit.Apply(c.options.Scan.Disk, write); err != nil {
		return err
	}
	for i := range m.Entries {
		a.applyTo(&m.Entries[i].Entry)
	}
	m.Sidecar = write.After
	c.survey.State.Set(m.Path, m.Encode())
	return nil
}

func (a amendment) applyTo(entry *sidecar.Entry) {
	if details, found := a.details[entry.ID]; found {
		entry.Details = details
	}
}
