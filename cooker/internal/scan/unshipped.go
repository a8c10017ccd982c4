package scan

import (
	"cmp"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/formats/asset"
)

// LeftOut is a file under assets/ that does not ship.
type LeftOut struct {
	// Path is relative to assets/.
	Path   string
	Reason shipping.Reason
}

// LeftOut lists every file that is neither a source nor a sidecar, by path. It goes
// to the disk for what hidden folders hold, since no scan enters them.
func (t *Tree) LeftOut() []LeftOut {
	var list []LeftOut
	for _, folder := range t.Folders {
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class != Source {
				list = append(list, LeftOut{folder.PathOf(file), file.LeftOut})
			}
		}
		for _, name := range folder.hidden {
			list = folder.appendHidden(list, name)
		}
	}
	slices.SortFunc(list, func(a, b LeftOut) int { return cmp.Compare(a.Path, b.Path) })
	return list
}

// appendHidden adds a hidden file, or the files of a hidden folder. Git's own folder,
// and one that cannot be read, are listed as one.
func (f *Folder) appendHidden(list []LeftOut, name string) []LeftOut {
	_ = filepath.WalkDir(filepath.Join(f.Dir, name), func(place string, entry fs.DirEntry, err error) error {
		if entry == nil || err == nil && entry.IsDir() && entry.Name() != ".git" {
			return nil
		}
		inner, _ := filepath.Rel(f.Dir, place) // The walk starts in f.Dir.
		list = append(list, LeftOut{path.Join(f.Path, filepath.ToSlash(inner)), shipping.Hidden})
		if entry.IsDir() {
			return fs.SkipDir
		}
		return nil
	})
	return list
}

// WhyLeftOut returns why the file at a clean asset path does not ship. It returns
// shipping.Ships if it does, or if there is no such file.
func (t *Tree) WhyLeftOut(assetPath string) shipping.Reason {
	if folder, place := t.Find(assetPath); folder != nil {
		return folder.Files[place].LeftOut
	}
	var hidden []LeftOut
	for inner := assetPath; inner != "." && inner != "/" && inner != ".."; inner = path.Dir(inner) {
		if folder := t.Folder(path.Dir(inner)); folder != nil && slices.Contains(folder.hidden, path.Base(inner)) {
			hidden = folder.appendHidden(hidden, path.Base(inner))
		}
	}
	if slices.ContainsFunc(hidden, func(file LeftOut) bool { return asset.SamePath(file.Path, assetPath) }) {
		return shipping.Hidden
	}
	return shipping.Ships
}

// Hidden returns the names on disk of the folder's hidden files and folders.
func (f *Folder) Hidden() []string { return f.hidden }
