package survey

import (
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Folder has the ids and settings of one folder's files. For an unsettled folder
// they are not to be trusted until Remember, Imagine or Hold has been called.
type Folder struct {
	Scanned *scan.Folder
	// IDs are in the order of the scanned Files, and zero for what has none.
	IDs []asset.ID
	// Detailed has the few sources that have details, in the same order.
	Detailed []Detailed
	// Defaults are its own, without those of the folders above it.
	Defaults   settings.Values
	Tombstones []sidecar.Entry
	// Strays are the names of entries that have neither an id nor a file.
	Strays []string
	// Sure, in a folder that Hold found unsettled, marks the sources that need not wait.
	Sure []bool

	// missing are the ids of entries that have no file.
	missing []asset.ID
	// reachesOut says that a change in any other folder may concern it, whatever
	// ids that holds. It has a missing entry, a former path, or the tombstone of
	// a file in another folder.
	reachesOut bool
}

// Detailed is what a sidecar says of the source at a place in its folder's Files.
type Detailed struct {
	Place int
	sidecar.Details
}

// agreement says how a folder on disk stands to its memory. The worst is the greatest.
type agreement uint8

const (
	unchanged agreement = iota
	edited              // Only the contents of files changed.
	unsettled
)

// load fills in a folder from its memory. It is all that a build does for one in
// which nothing happened, so it makes one pass and no map: the memory has the
// sources in the order of the scan, and any other name means a change.
func (s *Survey) load(scanned *scan.Folder, encoded memory.Encoded) agreement {
	summary, entries := encoded.Open()
	f := &s.Folders[scanned.Index]
	*f = Folder{
		Scanned:    scanned,
		IDs:        make([]asset.ID, len(scanned.Files)),
		Defaults:   summary.Defaults,
		Tombstones: summary.Tombstones,
		reachesOut: slices.ContainsFunc(summary.Tombstones, isOfAnotherFolder),
	}
	result, inStep := f.loadSources(entries, s.options.Schemas)
	if !inStep || !f.loadRest(entries, s.Tree, s.options.KeepMissing || scanned.Ignored) {
		return unsettled
	}
	leftOpen := encoded != "" && !summary.Settled
	if leftOpen || summary.Sidecar.Digest != sidecarDigest(scanned) || !schema.Allows(s.options.Schemas.Defaults(), f.Defaults) {
		return unsettled
	}
	return result
}

func isOfAnotherFolder(tombstone sidecar.Entry) bool { return strings.Contains(tombstone.Name, "/") }

func sidecarDigest(folder *scan.Folder) asset.Hash {
	if folder.Sidecar == nil {
		return asset.Hash{}
	}
	return folder.Sidecar.Hash
}

// loadSources reads an entry for each source. At one that is not the source's,
// it stops and reports that the two lists are out of step.
func (f *Folder) loadSources(entries memory.Cursor, schemas *schema.Set) (result agreement, inStep bool) {
	files := f.Scanned.Files
	var entry memory.Entry
	for i := range files {
		file := &files[i]
		if file.Class != scan.Source {
			continue
		}
		detailed := entries.Next(&entry)
		if entry.Name != file.Name || entry.Presence != memory.Source {
			return unsettled, false
		}
		f.IDs[i] = entry.ID
		if file.Err == nil && sidecar.Short(file.TextHash) != entry.Latest {
			result = max(result, edited)
		}
		if !detailed {
			continue
		}
		f.Detailed = append(f.Detailed, Detailed{i, entry.Details})
		if len(entry.Was) > 0 {
			f.reachesOut = true
		}
		// Another cooker may have written the memory, with other settings.
		if !file.Unknown && !schema.Allows(schemas.Entry(file.Kind), entry.Settings) {
			result = unsettled
		}
	}
	return result, true
}

// loadRest reads the entries that had no source, and reports whether they may stay so.
func (f *Folder) loadRest(entries memory.Cursor, tree *scan.Tree, keepMissing bool) (agrees bool) {
	agrees = true
	for entries.More() {
		var entry memory.Entry
		entries.Next(&entry)
		_, present := f.Scanned.Find(entry.Name)
		present = present || tree.Lacks(assetpath.Join(f.Scanned.Path, entry.Name))
		switch {
		case entry.Presence == memory.Source || present != (entry.Presence == memory.OtherFile):
			agrees = false
		case present:
			// It is still no source.
		case entry.ID.IsZero():
			f.Strays = append(f.Strays, entry.Name)
		default:
			f.missing = append(f.missing, entry.ID)
			f.reachesOut = true
			agrees = agrees && keepMissing
		}
	}
	return agrees
}
