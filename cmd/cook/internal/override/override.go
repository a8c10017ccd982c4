// Package override starts a mod's replacement for an asset of its base: it
// writes an editable source, and records in assets.toml what that replaces.
package override

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cmd/cook/internal/export"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/vfs"
)

// extensions are those of the source that each kind is edited as.
var extensions = map[asset.Kind]string{asset.Texture: ".png", asset.Model: ".glb", asset.Table: ".csv", asset.Level: ".level.toml"}

// Source returns the file that overrides an asset, with no targets yet. An animation
// keeps its name, since a PNG would make a still of it.
func Source(base *vfs.Snapshot, entry vfs.Entry) (source cooker.Override, err error) {
	if entry.Parent().IsZero() {
		source.Data, err = export.Animation(base, entry)
	}
	if err != nil {
		return source, err
	}
	if source.Data != nil {
		source.Path = entry.Path()
		return source, checkName(source.Path)
	}
	source.Path, err = sourcePath(entry)
	if err != nil {
		return source, err
	}
	source.Data, err = export.Asset(base, entry, source.Path, export.Options{})
	return source, err
}

// sourcePath returns the path, under assets/, of the source that overrides an
// asset. That of "hero.glb#texture/Skin" is "hero.Skin.png".
func sourcePath(entry vfs.Entry) (string, error) {
	name, kind := entry.Path(), export.KindOf(entry).OfSource()
	extension, exported := extensions[kind]
	if kind == asset.Texture {
		extension = textureExtension(entry)
	}
	stem := func(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
	at := strings.LastIndex(name, asset.PartSeparator)
	switch isPart := at >= 0 && !entry.Parent().IsZero(); {
	case isPart && !exported:
		return "", fmt.Errorf("%s is a %s, which has no source of its own; override %s", name, kind, name[:at])
	case isPart:
		name = stem(name[:at]) + "." + strings.Map(portable, path.Base(name[at:])) + extension
	case kind == asset.Atlas:
		return "", fmt.Errorf("%s is an atlas, which a mod cannot pack again; override the images of its sprites", name)
	case !exported && kind != asset.Raw:
		return "", fmt.Errorf("%s is a %s, from which no source can be rebuilt; write one at %s", name, kind, project.Display(name))
	case !strings.HasSuffix(strings.ToLower(name), extension):
		name = stem(name) + extension
	}
	return name, checkName(name)
}

// checkName keeps a base, which may be a stranger's, from choosing what is written where.
func checkName(name string) error {
	if !filepath.IsLocal(filepath.FromSlash(name)) || slices.ContainsFunc(strings.Split(name, "/"), project.Hidden) || strings.EqualFold(path.Base(name), project.SidecarName) {
		return fmt.Errorf("%q cannot be the name of a source", name)
	}
	return nil
}

// textureExtension is that of the plainest file that holds all of a texture's largest level.
func textureExtension(entry vfs.Entry) string {
	data, _ := entry.Fetch() // The export reports a failure.
	texture, err := ktx2.Open(data)
	if texture.Format == ktx2.BC6H && !texture.Cube {
		return ".hdr"
	}
	isDeep := err == nil && texture.Format.Bits() > 8 && texture.Format != ktx2.R16
	if isDeep || texture.Cube || errors.Is(err, ktx2.ErrNeedsTranscoder) {
		return ".ktx2"
	}
	return extensions[asset.Texture]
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
