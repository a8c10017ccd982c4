package repair

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// This file finds what a typed path means.

// The places at which a typed path may start, in the order in which they are tried.
const (
	fromWorkingFolder = iota
	fromProjectRoot
	fromAssets
)

// readings returns the asset path that a typed path means from each of those
// places, or "" where it would lie outside assets/.
func (r *Repair) readings(typed string) []string {
	return []string{
		fromWorkingFolder: r.reading(r.Dir, typed),
		fromProjectRoot:   r.reading(r.Project.Root, typed),
		fromAssets:        r.reading(r.Project.AssetsDir(), typed),
	}
}

func (r *Repair) reading(start, typed string) string {
	if typed == "" {
		return ""
	}
	typed = filepath.FromSlash(strings.ReplaceAll(typed, `\`, "/"))
	name := filepath.Join(start, typed)
	if filepath.IsAbs(typed) {
		name = withRealRoot(filepath.Clean(typed), r.Project.Root)
	}
	relative, err := filepath.Rel(r.Project.AssetsDir(), name)
	if err != nil || !filepath.IsLocal(relative) {
		return ""
	}
	clean, _ := asset.CleanPath(filepath.ToSlash(relative)) // It is empty after a failure.
	return clean
}

// withRealRoot respells a path that reaches the project through a link.
func withRealRoot(name, root string) string {
	for outer := name; outer != filepath.Dir(outer); outer = filepath.Dir(outer) {
		if target, err := filepath.EvalSymlinks(outer); err == nil && target == root {
			return root + name[len(outer):]
		}
	}
	return name
}

// scanned returns the file at a path, or nil.
func (a *attempt) scanned(assetPath string) *scan.File {
	if folder, place := a.tree.Find(assetPath); folder != nil {
		return &folder.Files[place]
	}
	return nil
}

// onDisk reports whether a file or folder is at a path.
func (a *attempt) onDisk(assetPath string) bool {
	return assetPath != "" && (a.scanned(assetPath) != nil || a.tree.Folder(assetPath) != nil)
}

// known reports whether anything is at a path, or an asset was.
func (a *attempt) known(assetPath string) bool {
	return a.onDisk(assetPath) || a.draft.Plan.Knows(assetPath)
}

// existingDiskPath returns the place on disk of a path, spelled as the disk
// spells as much of it as exists.
func (a *attempt) existingDiskPath(assetPath string) string {
	if folder, place := a.tree.Find(assetPath); folder != nil {
		return folder.DiskPathOf(&folder.Files[place])
	}
	if folder := a.tree.Folder(assetPath); folder != nil {
		return folder.Dir
	}
	return a.newDiskPath(assetPath)
}

// newDiskPath is existingDiskPath with the last element as it is given, which
// lets a rename change letter case alone.
func (a *attempt) newDiskPath(assetPath string) string {
	if assetPath == "." {
		return a.tree.Folders[0].Dir
	}
	return filepath.Join(a.existingDiskPath(path.Dir(assetPath)), path.Base(assetPath))
}

// unknown is the error for a typed path that names nothing.
func (a *attempt) unknown(typed, fix string) error {
	reading := cmp.Or(a.readings(typed)...)
	if reading == "" {
		return outside(typed)
	}
	var paths []string
	for known := range a.draft.Plan.Assets() {
		paths = append(paths, known.Path)
	}
	paths = slices.AppendSeq(paths, a.draft.Survey.UnreadSources)
	return refusal(reading, "no asset is or was there"+suggest.Hint(reading, paths), fix)
}

func outside(typed string) error {
	return fmt.Errorf("%q is not inside the project's assets folder", typed)
}

func refusal(assetPath, message, fix string) error {
	return problem.Problem{Path: project.Display(assetPath), Message: message, Fix: fix}
}
