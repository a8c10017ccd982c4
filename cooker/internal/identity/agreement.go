package identity

import (
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/wire"
)

// agreement says how a folder on disk stands to its memory.
type agreement uint8

const (
	unchanged agreement = iota
	edited              // only the contents of files changed
	unsettled
)

// load fills f from an encoded memory. It is all that a build does for a folder
// in which nothing happened, so it makes one pass and no map.
func (f *Folder) load(encoded string, keepMissing bool) agreement {
	files := f.scanned.Files
	*f = Folder{IDs: make([]asset.ID, len(files)), scanned: f.scanned, schemas: f.schemas}
	result := unchanged
	r := wire.NewReader(encoded)
	if f.read(r); !f.settled && encoded != "" || f.digest != sidecarHash(f.scanned) || !f.schemas.passDefaults(f.defaults) {
		result = unsettled
	}
	f.loose = slices.ContainsFunc(f.tombstones, func(e sidecar.Entry) bool { return strings.Contains(e.Name, "/") })
	var e remembered
	for i := range files {
		file := &files[i]
		if file.Class != scan.Source {
			continue
		}
		hasDetails := e.read(r)
		if e.Name != file.Name || e.presence != source {
			return unsettled
		}
		if f.IDs[i] = e.ID; file.Err == nil && sidecar.Short(file.TextHash) != e.latest {
			result = max(result, edited)
		}
		if hasDetails {
			f.detailed, f.loose = append(f.detailed, detailed{i, e.Details}), f.loose || len(e.Was) > 0
			if !f.schemas.pass(file.Kind, e.Settings) {
				result = unsettled
			}
		}
	}
	if !f.loadRest(r, keepMissing || f.scanned.Ignored) {
		return unsettled
	}
	return result
}

// loadRest reads the entries that had no source, and reports whether they may stay so.
func (f *Folder) loadRest(r *wire.Reader, keepMissing bool) bool {
	agrees := true
	for r.More() {
		var e remembered
		e.read(r)
		_, present := f.scanned.Find(e.Name)
		switch {
		case e.presence == source || present != (e.presence == otherFile):
			agrees = false
		case present:
		case e.ID.IsZero():
			f.strays = append(f.strays, e.Name)
		default:
			f.loose, f.missing, agrees = true, append(f.missing, e.ID), agrees && keepMissing
		}
	}
	return agrees
}

func sidecarHash(folder *scan.Folder) asset.Hash {
	if folder.Sidecar == nil {
		return asset.Hash{}
	}
	return folder.Sidecar.Hash
}
