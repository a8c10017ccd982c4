package inputs

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

var errOutside = errors.New("is outside the project, and a cook reads nothing there")

// readUnscanned reads a file that is in the project but that the scan did not
// hash: beside assets/, ignored, or of no known type.
func (r *Reader) readUnscanned(assetPath string, limit uint32) ([]byte, error) {
	name, err := r.findUnscanned(assetPath)
	if err != nil {
		return nil, err
	}
	return scan.ReadFile(name, limit)
}

// unscannedPointer finds such a file if it is a Git LFS pointer that the build follows.
func (r *Reader) unscannedPointer(assetPath string) scan.Place {
	if !r.sources.Tree.FollowsPointers() {
		return scan.Place{}
	}
	name, err := r.findUnscanned(assetPath)
	if err != nil {
		return scan.Place{} // The read that follows says why.
	}
	return r.sources.Tree.FollowUnscanned(name)
}

func (r *Reader) findUnscanned(assetPath string) (string, error) {
	fromRoot := path.Join(project.AssetsName, assetPath)
	if fromRoot == ".." || strings.HasPrefix(fromRoot, "../") {
		return "", errOutside
	}
	name := r.sources.Project.Root
	for element := range strings.SplitSeq(fromRoot, "/") {
		// Nothing under .git, nor a .env, may find its way into a pack.
		if project.Hidden(element) {
			return "", errors.New("is a hidden or temporary file, and a cook reads none")
		}
		if strings.HasPrefix(assetPath, "../") {
			r.noteOutside(name)
		}
		found, err := findInFolder(name, element)
		if err != nil {
			return "", err
		}
		name, err = scan.Confine(r.sources.Project, found)
		if err != nil {
			return "", err
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.unscanned[name] = true
	return name, nil
}

// Unscanned returns the place on disk of each input that was found outside the scanned files.
func (r *Reader) Unscanned() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Sorted(maps.Keys(r.unscanned))
}

func (r *Reader) noteOutside(dir string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.outside[dir] = true
}

// Outside returns each folder on disk, outside assets/, in which an input has been looked for.
func (r *Reader) Outside() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Sorted(maps.Keys(r.outside))
}

// findInFolder looks up one name on disk by the path rule.
func findInFolder(dir, name string) (string, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", fs.ErrNotExist
	}
	if exact := filepath.Join(dir, name); filepath.IsLocal(name) {
		if _, err := os.Lstat(exact); err == nil {
			return exact, scan.CheckLink(exact)
		}
	}
	listed, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	folded := asset.FoldPath(name)
	for _, file := range listed {
		if asset.FoldPath(file.Name()) == folded {
			return filepath.Join(dir, file.Name()), nil
		}
	}
	return "", fs.ErrNotExist
}
