// Package project finds a user's project, reads its cook.toml, and keeps two
// cookers from working in it at once.
package project

import (
	"context"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/layout"
)

// The names in a project's root folder.
const (
	ConfigName = layout.ConfigName
	AssetsName = layout.AssetsName
	BuildName  = layout.BuildName
	StateName  = layout.StateName
)

// DefaultProfile exists in every project.
const DefaultProfile = "desktop"

// Project is a folder with a cook.toml or an assets folder.
type Project struct {
	// Root is absolute, with links resolved.
	Root   string
	Config Config
}

// ErrNotFound says that no folder on the way up is a project.
var ErrNotFound = layout.ErrNotFound

// FindRoot returns the nearest project folder at or above start.
func FindRoot(start string) (string, error) { return layout.FindRoot(start) }

// Find opens the nearest project at or above start.
func Find(start string) (*Project, error) {
	root, err := FindRoot(start)
	if err != nil {
		return nil, err
	}
	return Open(root)
}

// Open opens the project in a folder that FindRoot returned.
func Open(root string) (*Project, error) {
	data, err := layout.ReadConfig(root)
	if err != nil {
		return nil, err
	}
	config, err := ParseConfig(data)
	if err != nil {
		return nil, err
	}
	return &Project{Root: root, Config: config}, nil
}

// AssetsDir returns the folder of sources.
func (p *Project) AssetsDir() string { return filepath.Join(p.Root, AssetsName) }

// BuildDir returns the folder that a profile's build is published in.
func (p *Project) BuildDir(profile string) string { return layout.BuildDir(p.Root, profile) }

// StatePath returns the place of a file of local state.
func (p *Project) StatePath(name string) string { return filepath.Join(p.Root, StateName, name) }

// Display turns an asset's path into the form that messages use.
func Display(assetPath string) string { return path.Join(AssetsName, assetPath) }

// Lock makes .cook/ and takes the project for this process. If another has it,
// Lock calls waiting, which may be nil, and waits. The system frees the lock of
// a process that dies.
func (p *Project) Lock(ctx context.Context, d disk.Disk, waiting func()) (unlock func(), err error) {
	if err := d.MakeIgnored(filepath.Join(p.Root, StateName), "*"); err != nil {
		return nil, err
	}
	lock := flock.New(p.StatePath("lock"), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		if waiting != nil {
			waiting()
		}
		_, err = lock.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// TrimAssets undoes Display for a path that a user typed, if it starts at assets/.
func TrimAssets(typed string) (assetPath string, found bool) {
	return strings.CutPrefix(path.Clean(strings.ReplaceAll(typed, `\`, "/")), AssetsName+"/")
}
