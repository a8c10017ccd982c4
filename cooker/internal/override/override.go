// Package override adds to a mod a source that replaces assets of its base, and
// records in assets.toml what it replaces.
package override

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/base"
	"github.com/galley/galley/cooker/internal/identity/schema"
	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/vfs"
)

// Source is a new file of a mod.
type Source struct {
	// Path is relative to assets/.
	Path string
	Data []byte
	// Targets are the base's assets that it replaces. There is at least one.
	Targets []vfs.Entry
}

// Add writes a source and its entry, and returns its path as the folders that are
// already there spell it. It never replaces a file. The caller holds the project's lock.
func Add(ctx context.Context, mod *project.Project, options scan.Options, source Source) (written string, err error) {
	if !filepath.IsLocal(filepath.FromSlash(source.Path)) || len(source.Targets) == 0 {
		return "", fmt.Errorf("an override needs a path inside assets/ and an asset to replace, and %q lacks one", source.Path)
	}
	if err := options.Disk.MkdirAll(mod.AssetsDir()); err != nil {
		return "", err
	}
	tree, err := scan.Scan(ctx, mod, options)
	if err != nil {
		return "", err
	}
	name := source.Path
	place := locate(tree, name)
	if err := checkFree(tree, place, source.Targets); err != nil {
		return "", err
	}
	if err := checkShips(mod, &options, name); err != nil {
		return "", err
	}
	return place.path, place.write(options.Disk, source)
}

// checkShips refuses a file that the game ships, and that the mod would leave out.
func checkShips(mod *project.Project, options *scan.Options, name string) error {
	if options.KindAt(&mod.Config, name) != 0 {
		return nil
	}
	return fmt.Errorf("the game ships %s, and this mod would not\n  add include = [%q] at the top of %s, and try again", name, "/"+name, project.ConfigName)
}

// place is where a new source goes.
type place struct {
	// path and dir keep the spelling of the folders that are already there.
	path, dir string
	folder    *scan.Folder // nil if it has yet to be made
}

func locate(tree *scan.Tree, name string) place {
	existing := path.Dir(name)
	for tree.Folder(existing) == nil {
		existing = path.Dir(existing)
	}
	folder, rest := tree.Folder(existing), strings.TrimPrefix(name, existing+"/")
	found := place{path: path.Join(folder.Path, rest), dir: filepath.Join(folder.Dir, filepath.FromSlash(path.Dir(rest)))}
	if path.Dir(rest) == "." {
		found.folder = folder
	}
	return found
}

// checkFree refuses a path that is taken, and a target that another source overrides.
func checkFree(tree *scan.Tree, at place, targets []vfs.Entry) error {
	if folder, _ := tree.Find(at.path); folder != nil {
		return fmt.Errorf("%s is there already; edit it, or delete it to start afresh", project.Display(at.path))
	}
	for _, folder := range tree.Folders {
		file, err := readSidecar(folder)
		if err != nil {
			return err
		}
		for _, entry := range file.Assets {
			_, present := folder.Find(entry.Name)
			if i := slices.IndexFunc(targets, func(target vfs.Entry) bool { return slices.Contains(entry.Overrides, target.ID()) }); present && i >= 0 {
				return fmt.Errorf("%s already overrides %s; edit it, or delete it to start afresh", project.Display(path.Join(folder.Path, entry.Name)), targets[i].Path())
			}
		}
	}
	return nil
}

func readSidecar(folder *scan.Folder) (*sidecar.File, error) {
	if folder == nil || folder.Sidecar == nil {
		return new(sidecar.File), nil
	}
	data, err := folder.Read(folder.Sidecar, nil)
	var file *sidecar.File
	if err == nil {
		file, err = sidecar.Parse(data)
	}
	return file, problem.From(project.Display(folder.PathOf(folder.Sidecar)), err).Err()
}

// write saves the source and then its entry. If the entry cannot be saved the
// source goes too, since a build would ship it as a new asset.
func (p place) write(files disk.Disk, source Source) error {
	file, err := readSidecar(p.folder)
	if err != nil {
		return err
	}
	name := path.Base(p.path)
	at := slices.IndexFunc(file.Assets, func(entry sidecar.Entry) bool { return asset.FoldPath(entry.Name) == asset.FoldPath(name) })
	if at < 0 {
		at, file.Assets = len(file.Assets), append(file.Assets, sidecar.Entry{Name: name})
	}
	entry := &file.Assets[at]
	if base.ExportIsAltered(source.Targets[0]) {
		entry.Settings = entry.Settings.With(settings.Value{Name: schema.Exported, Type: settings.Bool, Text: "true"})
	}
	if source.Targets[0].Kind() == asset.Raw {
		entry.Settings = entry.Settings.With(importers.RawMark(name)...)
	}
	entry.Overrides = nil
	for _, target := range source.Targets {
		entry.Overrides = append(entry.Overrides, target.ID())
	}
	file.Folder = cmp.Or(file.Folder, path.Dir(p.path))
	text, err := file.Bytes()
	if err == nil {
		err = files.MkdirAll(p.dir)
	}
	if err == nil {
		err = files.WriteFile(filepath.Join(p.dir, name), disk.Durable, source.Data)
	}
	if err != nil {
		return err
	}
	if err := files.WriteFile(p.sidecarName(), disk.Durable, text); err != nil {
		return errors.Join(err, files.Remove(filepath.Join(p.dir, name)))
	}
	return nil
}

func (p place) sidecarName() string {
	if p.folder != nil && p.folder.Sidecar != nil {
		return p.folder.DiskPathOf(p.folder.Sidecar)
	}
	return filepath.Join(p.dir, project.SidecarName)
}
