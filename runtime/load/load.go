// Package load opens cooked assets as typed views of a stack's bytes.
//
// Each function takes a *vfs.Stack or a *vfs.Snapshot, and a Key. What it
// returns lives as long as that stack's or snapshot's views, and must not be
// changed. A mod's bytes have been validated by the time they are returned.
package load

import (
	"errors"
	"fmt"
	"image"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/vfs"
)

// Key names an asset: a uuid, a reference from Slot, or a path or uuid as text.
type Key interface {
	asset.ID | asset.Ref | string
}

// Model opens a model. Its materials name textures by Slot.
func Model[K Key](assets vfs.Assets, key K) (model.Model, error) {
	return open(assets, key, asset.Model, model.Open)
}

// Clip opens an animation clip, such as "hero.glb#clip/Walk".
func Clip[K Key](assets vfs.Assets, key K) (clip.Clip, error) {
	return open(assets, key, asset.Clip, clip.Open)
}

// ClipOf opens a model's clip by its name, such as "Walk". It also takes the
// path of another file's, such as "moves.glb#clip/Walk".
func ClipOf[K Key](assets vfs.Assets, owner K, name string) (clip.Clip, error) {
	if strings.Contains(name, asset.PartSeparator) {
		return Clip(assets, name)
	}
	entry, err := Entry(assets, owner)
	if err != nil {
		return clip.Clip{}, err
	}
	return Clip(assets, entry.Path()+asset.PartSeparator+asset.Clip.String()+"/"+name)
}

// Texture opens a texture, in the variant that a reference asks for or else
// the primary one. For Basis Universal the error is ktx2.ErrNeedsTranscoder, and
// Raw gives the file.
func Texture[K Key](assets vfs.Assets, key K) (ktx2.Texture, error) {
	return open(assets, key, asset.Texture, ktx2.Open)
}

// Image decodes a texture's largest level, or a sprite's first frame. The image
// is a copy, so it outlives the stack.
func Image[K Key](assets vfs.Assets, key K) (*image.NRGBA, error) {
	if entry, err := Entry(assets, key); err == nil && (entry.Kind() == asset.Sprite || entry.Kind() == asset.Atlas) {
		return spriteImage(assets, entry.ID())
	}
	texture, err := Texture(assets, key)
	if err != nil {
		return nil, err
	}
	return texture.Image(0)
}

// Table opens a table, with every mod's patch applied, and its references.
func Table[K Key](assets vfs.Assets, key K) (table.Linked, error) {
	entry, err := Entry(assets, key)
	if err != nil {
		return table.Linked{}, err
	}
	view, err := openEntry(entry, asset.Table, table.Open)
	return table.Linked{Table: view, Refs: entry.Refs()}, err
}

// Raw returns the cooked bytes of an asset of any kind.
func Raw[K Key](assets vfs.Assets, key K) ([]byte, error) {
	entry, err := Entry(assets, key)
	if err != nil {
		return nil, err
	}
	return entry.Bytes()
}

// Slot returns what one of an asset's reference slots points to.
func Slot[K Key](assets vfs.Assets, owner K, slot int) (asset.Ref, error) {
	entry, err := Entry(assets, owner)
	if err != nil {
		return asset.Ref{}, err
	}
	refs := entry.Refs()
	if slot < 0 || slot >= len(refs) {
		return asset.Ref{}, fmt.Errorf("%s has no reference slot %d", entry.Path(), slot)
	}
	return refs[slot], nil
}

// Entry finds an asset. If there is none, the error wraps fs.ErrNotExist.
func Entry[K Key](assets vfs.Assets, key K) (vfs.Entry, error) {
	var ref asset.Ref
	switch key := any(key).(type) {
	case string:
		if entry, found := assets.FindPath(key); found {
			return entry, nil
		}
		return assets.Resolve(key)
	case asset.ID:
		ref.ID = key
	case asset.Ref:
		ref = key
	}
	if entry, found := assets.FindRef(ref); found {
		return entry, nil
	}
	return assets.Resolve(ref.ID.String())
}

func open[K Key, View any](assets vfs.Assets, key K, kind asset.Kind, opener func([]byte) (View, error)) (view View, err error) {
	entry, err := Entry(assets, key)
	if err != nil {
		return view, err
	}
	return openEntry(entry, kind, opener)
}

// openEntry insists on the kind, since that is what a mod's bytes were validated as.
func openEntry[View any](entry vfs.Entry, kind asset.Kind, opener func([]byte) (View, error)) (view View, err error) {
	data, err := entry.Bytes()
	if err != nil {
		return view, err
	}
	if entry.Kind() == asset.Sprite && kind == asset.Texture {
		return view, fmt.Errorf("%s ships only in an atlas; use load.Sprite, or set keep_textures = true in the atlas", entry.Path())
	}
	if entry.Kind() != kind && !ofUnknownVersion(data, opener) {
		return view, fmt.Errorf("%s: %s is of kind %s, not a cooked %s", entry.Layer().Name, entry.Path(), entry.Kind(), kind)
	}
	view, err = opener(data)
	if err != nil {
		return view, fmt.Errorf("%s: %s: %w", entry.Layer().Name, entry.Path(), err)
	}
	return view, nil
}

// ofUnknownVersion tells why a plain file counts as raw, where that is the better message.
func ofUnknownVersion[View any](data []byte, opener func([]byte) (View, error)) bool {
	_, err := opener(data)
	_, unknown := errors.AsType[*blob.VersionError](err)
	return unknown
}
