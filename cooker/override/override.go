// Package override starts a mod's replacement for an asset of its base: it
// writes an editable source, and records in assets.toml what that replaces.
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

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/project"
	"github.com/galley/galley/cooker/scan"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/cooker/sidecar"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/vfs"
)

// extensions are those of the source that each kind is edited as.
var extensions = map[asset.Kind]string{asset.Texture: ".png", asset.Model: ".glb", asset.Table: ".csv", asset.Level: ".level.toml"}

// SourcePath returns the path, under assets/, of the source that overrides an
// asset. That of "hero.glb#texture/Skin" is "hero.Skin.png".
func SourcePath(entry vfs.Entry) (string, error) {
	name, kind := entry.Path(), entry.Kind()
	extension, exported := extensions[kind]
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	at := strings.LastIndex(name, asset.PartSeparator)
	switch isPart := at >= 0 && !entry.Parent().IsZero(); {
	case isPart && !exported:
		return "", fmt.Errorf("%s is a %s, which has no source of its own; override %s", name, kind, name[:at])
	case isPart:
		name = stem(name[:at]) + "." + strings.Map(portable, path.Base(name[at:])) + extension
	case !exported && kind != asset.Raw:
		return "", fmt.Errorf("%s is a %s, from which no source can be rebuilt; write one at %s", name, kind, project.Display(name))
	case !strings.HasSuffix(strings.ToLower(name), extension):
		name = stem(name) + extension
	}
	// The base may be a stranger's, and must not choose what is written where.
	if !filepath.IsLocal(filepath.FromSlash(name)) || slices.ContainsFunc(strings.Split(name, "/"), scan.Hidden) || strings.EqualFold(path.Base(name), scan.SidecarName) {
		return "", fmt.Errorf("%q cannot be the name of a source", name)
	}
	return name, nil
}

// portable replaces what Windows does not allow in a file's name.
func portable(r rune) rune {
	if strings.ContainsRune(`<>:"|?*`, r) {
		return '_'
	}
	return r
}

// Copies returns an asset, and then each other that has the same content.
func Copies(base vfs.Assets, entry vfs.Entry) ([]vfs.Entry, error) {
	// Copies of an image may differ in which variants their users asked for.
	hashes := map[asset.Hash]bool{}
	for _, variant := range entry.Variants() {
		item, err := variant.Item()
		if err != nil {
			return nil, err
		}
		hashes[item.Hash] = true
	}
	copies := []vfs.Entry{entry}
	for _, other := range base.Entries() {
		if other.ID() == entry.ID() || other.Kind() != entry.Kind() || !slices.Equal(other.Refs(), entry.Refs()) {
			continue
		}
		if slices.ContainsFunc(other.Variants(), func(variant vfs.Entry) bool {
			item, err := variant.Item()
			return err == nil && hashes[item.Hash]
		}) {
			copies = append(copies, other)
		}
	}
	return copies, nil
}

// Write adds a source to a mod, as the override of targets, and returns its
// path under assets/. It never replaces a file.
func Write(ctx context.Context, options cooker.Options, targets []vfs.Entry, source []byte) (written string, err error) {
	name, err := SourcePath(targets[0])
	if err != nil {
		return "", err
	}
	err = cooker.Maintain(ctx, options, func(w *cooker.Workspace) error {
		mod := w.Identity.Project
		if err := w.Identity.Scan.Disk.MkdirAll(mod.AssetsDir()); err != nil {
			return err
		}
		tree, err := scan.Scan(ctx, mod, w.Identity.Scan)
		if err != nil {
			return err
		}
		place := locate(tree, name)
		written = place.path
		if err := checkFree(tree, place, targets); err != nil {
			return err
		}
		if kind := w.Identity.Scan.TypeOf(asset.FoldPath(path.Base(name))).Kind; kind != targets[0].Kind() && !mod.Config.Raw.Match(name) {
			return fmt.Errorf("the game ships %s as it is, and this mod would not\n  add raw = [%q] at the top of %s, and try again", name, "/"+name, project.ConfigName)
		}
		return place.write(w.Identity.Scan.Disk, targets, source)
	})
	return written, err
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
func (p place) write(files disk.Disk, targets []vfs.Entry, source []byte) error {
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
	entry.Settings, entry.Overrides = baseSettings(targets[0]).With(entry.Settings...), nil
	for _, target := range targets {
		entry.Overrides = append(entry.Overrides, target.ID())
	}
	file.Folder = cmp.Or(file.Folder, path.Dir(p.path))
	text, err := file.Bytes()
	if err == nil {
		err = files.MkdirAll(p.dir)
	}
	if err == nil {
		err = files.WriteFile(filepath.Join(p.dir, name), disk.Durable, source)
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
	return filepath.Join(p.dir, scan.SidecarName)
}

// baseSettings returns the settings that a texture's cooked bytes show.
func baseSettings(target vfs.Entry) (values settings.Values) {
	data, _ := target.Fetch() // The export has read it.
	texture, err := ktx2.Open(data)
	if err != nil || target.Kind() != asset.Texture {
		return nil
	}
	if _, compressed := texture.Format.Blocks(); !compressed {
		values = values.With(settings.Value{Name: "format", Type: settings.String, Text: "rgba8"})
	}
	if texture.Levels < ktx2.FullChain(texture.Width, texture.Height) {
		values = values.With(settings.Value{Name: "mips", Type: settings.Bool, Text: "false"})
	}
	return values
}
