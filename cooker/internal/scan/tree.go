// Package scan lists a project's assets folder and hashes what changed in it.
package scan

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/stamp"
)

// Tree is the assets folder at one moment.
type Tree struct {
	// Folders are sorted by Path, after the root. A parent precedes its children.
	Folders []*Folder
	// Problems name each source or folder that could not be taken in.
	Problems problem.List
	// Warnings name the secrets that have an entry.
	Warnings problem.List
	// LinkedInto has the folder on disk of each file that a link leads to.
	LinkedInto []string
	// Gaps are those that would change the build, by path.
	Gaps []Gap
	// Repositories are the project's own in git, and those inside it.
	Repositories []git.Repository

	// byFolded has several folders where their paths differ only by case.
	byFolded map[string][]*Folder
	hashes   *hashes
	// ctx and options are the scan's, since a pointer may be followed after it.
	ctx      context.Context
	options  *Options
	hasLinks bool
	// gaps has every gap, by folded path.
	gaps map[string]Gap
}

// Folder is one folder under assets/, or that folder itself.
type Folder struct {
	// Path is relative to assets/, in NFC with forward slashes. The root's is ".".
	Path string
	// Dir is its place on disk.
	Dir string
	// Index is its place in Tree.Folders.
	Index  int
	Parent *Folder
	// Files are sorted by folded name. They leave out the sidecar, dot files
	// and editors' temporary files.
	Files []File
	// Sources counts the sources among them.
	Sources int
	// Sidecar is nil where the folder has none.
	Sidecar *File
	// Ignored says that cook.toml ignores the folder, and so all of its files.
	Ignored bool
	// Err says why the folder could not be listed. What it holds is unknown.
	Err error

	folded string
	rules  rules
	git    gitPlace
	// pointers are those of the scan's Options.
	pointers *Pointers
	isLink   bool
	// hasInputs says that a file may be an input, if a model reads it.
	hasInputs bool
	// hasReasons says that a file may be left out for its contents, or is a secret by name.
	hasReasons bool
	// hidden has the names on disk of the hidden files and folders.
	hidden   []string
	children []*Folder
	stale    bool // its local state must be saved
	rehashed bool // it was stale in this scan
}

// Class says what the cooker does with a file.
type Class uint8

// The classes. Only sources, inputs and sidecars are hashed.
const (
	Unshipped Class = iota // left out by default, such as a .blend
	Ignored                // matched by ignore in cook.toml
	Input                  // read by sources, such as a .bin
	Source                 // an asset
	Sidecar
)

// Type is what a file's name says of it.
type Type struct {
	// Kind is that of a source, and of another file that would be one. An input has
	// one if it ships where no model reads it.
	Kind asset.Kind
	// MaxSize is the limit for CheckSize.
	MaxSize uint32
	// Importer numbers a source's importer, as the scan's Options do.
	Importer uint16
	Class    Class
	// Unknown says that no importer of this cooker has the extension. A studio's may.
	Unknown bool
	// OnDemand marks an authoring file that can be cooked. It is left out until it
	// is included or referred to.
	OnDemand bool
}

// File is one file in a folder.
type File struct {
	// Name is in NFC, and DiskName as the file system spells it.
	Name, DiskName string
	Type
	Size int64
	// Hash is of the exact bytes. TextHash reads CRLF as LF if the file looks
	// like text, and is otherwise the same.
	Hash, TextHash asset.Hash
	// Err says why a file that is there cannot be used: it is unreadable, a Git
	// LFS pointer that could not be followed, too large, or its name collides. It then has no hashes.
	Err error

	folded string
	stamp  stamp.Stamp
	held   *[]byte
	// pointer is nil unless one is on disk in the file's place.
	pointer *pointer
	// contents is nil for most files, whose bytes say nothing of how they ship.
	contents *contents
	rules    rules
	// mayBeInput says that isRead decides between an input and a raw source.
	mayBeInput, isRead bool

	// LeftOut says why a file that is not a source does not ship.
	LeftOut shipping.Reason
}

// PathOf returns the asset path of one of the folder's files.
func (f *Folder) PathOf(file *File) string {
	if f.Parent == nil {
		return file.Name
	}
	return f.Path + "/" + file.Name
}

// DiskPathOf returns the place on disk of one of the folder's files.
func (f *Folder) DiskPathOf(file *File) string { return filepath.Join(f.Dir, file.DiskName) }

// Find returns the place in Files of a name, by the path rule. Where files
// differ by case alone, the exact name wins.
func (f *Folder) Find(name string) (place int, found bool) {
	folded := asset.FoldPath(name)
	for i := f.first(folded); i < len(f.Files) && f.Files[i].folded == folded; i++ {
		if !found || f.Files[i].Name == name {
			place, found = i, true
		}
	}
	return place, found
}

// first returns where the files with a folded name start, or would.
func (f *Folder) first(folded string) int {
	return sort.Search(len(f.Files), func(i int) bool { return f.Files[i].folded >= folded })
}

// Find looks up a clean asset path by the path rule. It returns the folder and
// the place in its Files, or nil.
func (t *Tree) Find(assetPath string) (*Folder, int) {
	for _, folder := range t.byFolded[asset.FoldPath(path.Dir(assetPath))] {
		if i, found := folder.Find(path.Base(assetPath)); found {
			return folder, i
		}
	}
	return nil, 0
}

// Folder looks up a folder's clean path by the path rule, or returns nil.
func (t *Tree) Folder(folderPath string) *Folder {
	twins := t.byFolded[asset.FoldPath(folderPath)]
	if len(twins) == 0 {
		return nil
	}
	return twins[max(0, slices.IndexFunc(twins, func(f *Folder) bool { return f.Path == folderPath }))]
}

// Starting returns the files whose folded names have a prefix.
func (f *Folder) Starting(prefix string) []File {
	files := f.Files[f.first(prefix):]
	return files[:sort.Search(len(files), func(i int) bool { return !strings.HasPrefix(files[i].folded, prefix) })]
}
