package match

import (
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// Evidence is all that Decide knows of the disk and of local state. It may leave
// out folders in which nothing happened, and that share no id with those in it.
type Evidence struct {
	// Listings and Memories are sorted by path.
	Listings []*Listing
	Memories []*memory.Folder
	Project  Project
	// KeepMissing forbids tombstones that nobody asked for.
	KeepMissing bool
}

// Project answers for the whole project, with the folders that Evidence leaves
// out. Its answers are costly, and most plans need none.
type Project interface {
	// KindOf returns the kind of a source at a path, or zero if a file there would be none.
	KindOf(assetPath string) asset.Kind
	// FirstSettings returns those with which the entry of a new file in a listing starts.
	FirstSettings(listing *Listing, file *File) settings.Values
	// SourcesWith returns how many sources have a hash.
	SourcesWith(sidecar.Hash) int
	// SourcesUnder returns how many sources are in or below a folder.
	SourcesUnder(folderPath string) int
	// HashAtHead returns the hash that git's HEAD has for an asset of a folder, or zero.
	HashAtHead(folderPath string, id asset.ID) sidecar.Hash
	// HashesInGit returns those of the versions that git has brought to a tracked path.
	HashesInGit(assetPath string, isFromCommit bool) []sidecar.Hash
}

// Listing is a folder as it is on disk.
type Listing struct {
	// Index is the caller's own number for the folder.
	Index   int
	Path    string
	Ignored bool
	// Files are sorted by folded name.
	Files []File
	// Sidecar is nil where there is none, and Text stands for its bytes.
	Sidecar *sidecar.File
	Text    memory.Sidecar
	// Restored says that Sidecar is git's, in place of one that was deleted or emptied.
	Restored bool
}

// File is a file as it is on disk.
type File struct {
	Name string
	// Source is false for a file that is there but is no asset, or is ignored.
	Source bool
	Kind   asset.Kind
	// Unknown says that its settings may be for a studio's importer, and cannot be checked.
	Unknown bool
	// Hash is zero where the file could not be read.
	Hash sidecar.Hash
	// Git is nil unless git knows something of a file that has no id.
	Git *InGit
}

// WrittenFor returns the folder that the sidecar says it belongs to. Where
// nothing says, that is the listing's own.
func (l *Listing) WrittenFor() string {
	if l.Sidecar == nil || l.Sidecar.Folder == "" {
		return l.Path
	}
	return l.Sidecar.Folder
}

// Displaced reports whether the sidecar was moved or copied here from another folder.
func (l *Listing) Displaced() bool { return l.WrittenFor() != l.Path }

func (f *File) readable() bool { return f.Hash != 0 }
