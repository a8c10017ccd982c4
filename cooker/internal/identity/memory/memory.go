// Package memory is identity's local state: what the last build saw of each
// folder, kept in .cook/.
//
// It spares the next build from parsing sidecars, knows each file's latest hash
// where the sidecar has only the first, and can restore a sidecar that was
// deleted. It is disposable, and may tell of another branch than the one that is
// checked out, so it is never believed over a sidecar.
package memory

import (
	"bytes"
	"slices"

	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Folder is what the last build saw of one folder.
type Folder struct {
	Path string
	Summary
	// Entries are one for each source, in the order of the scan, and then those
	// of the sidecar that had no source.
	Entries []Entry
}

// Summary is the part of a Folder that is not about one file.
type Summary struct {
	Sidecar Sidecar
	// Settled says that the sidecar on disk says just what the memory does, and
	// that nothing was left to decide.
	Settled bool
	// Gone says that a later build did not find the folder. Only the entries
	// that no sidecar holds are then kept, for cook mv and cook rm.
	Gone       bool
	Defaults   settings.Values
	Tombstones []sidecar.Entry
}

// Sidecar stands for the bytes of a folder's assets.toml. It is zero for none.
type Sidecar struct {
	Digest asset.Hash
	// Commented is the text, if it may hold comments, which only it can restore.
	Commented string
}

// SidecarOf returns what is remembered of the bytes of an assets.toml.
func SidecarOf(data []byte) Sidecar {
	remembered := Sidecar{Digest: asset.Sum(data)}
	if bytes.IndexByte(data, '#') >= 0 {
		remembered.Commented = string(data)
	}
	return remembered
}

// Entry is a sidecar's entry, with what a build saw at its path.
type Entry struct {
	sidecar.Entry
	// Latest is the hash that the file had then, or zero if that is unknown.
	Latest   sidecar.Hash
	Presence Presence
}

// Presence says what lay at an entry's path.
type Presence uint8

// A file that is no source is ignored, or of a kind that is not cooked.
const (
	Source Presence = iota
	OtherFile
	NoFile
)

// IsEmpty reports whether the folder had no sidecar and no id.
func (f *Folder) IsEmpty() bool {
	hasID := func(entry Entry) bool { return !entry.ID.IsZero() }
	return f.Sidecar.Digest.IsZero() && len(f.Tombstones) == 0 && !slices.ContainsFunc(f.Entries, hasID)
}
