// Package layout finds the parts of a user's project on disk, for the cooker
// and for programs that only read its builds.
package layout

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/galley/galley/internal/bounded"
)

// The names in a project's root folder.
const (
	ConfigName = "cook.toml"
	AssetsName = "assets"
	BuildName  = "build"
	StateName  = ".cook"
)

// MaxConfigSize is the largest cook.toml, in bytes.
const MaxConfigSize = 1 << 20

// ErrNotFound says that no folder on the way up is a project.
var ErrNotFound = errors.New("no project")

// FindRoot returns the nearest project folder at or above start.
func FindRoot(start string) (string, error) {
	folder, err := filepath.Abs(start)
	if err == nil {
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return "", err
	}
	for root := folder; ; root = filepath.Dir(root) {
		if _, err := os.Stat(filepath.Join(root, ConfigName)); err == nil {
			return root, nil
		}
		if assets, err := os.Stat(filepath.Join(root, AssetsName)); err == nil && assets.IsDir() && !insideAssets(root) {
			return root, nil
		}
		if root == filepath.Dir(root) {
			return "", fmt.Errorf("%w: neither %s nor a folder above it has a %s or an %s folder\n  run `cook init` to start one", ErrNotFound, folder, ConfigName, AssetsName)
		}
	}
}

// insideAssets reports whether a folder is among the sources of a project that
// has been set up or built. Art kits often bring an assets folder of their own.
func insideAssets(folder string) bool {
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if filepath.Base(folder) != AssetsName {
			continue
		}
		for _, mark := range []string{ConfigName, StateName} {
			if _, err := os.Stat(filepath.Join(filepath.Dir(folder), mark)); err == nil {
				return true
			}
		}
	}
	return false
}

// ReadConfig returns a project's cook.toml, which is empty if there is none.
func ReadConfig(root string) ([]byte, error) {
	data, err := bounded.ReadFile(filepath.Join(root, ConfigName), MaxConfigSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// BuildDir returns the folder that a profile's build is published in.
func BuildDir(root, profile string) string { return filepath.Join(root, BuildName, profile) }

// Place returns where a path that is written in cook.toml lies on disk.
func Place(root, written string) string {
	name := filepath.FromSlash(strings.ReplaceAll(written, `\`, "/"))
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(root, name)
}
