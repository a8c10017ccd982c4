package export

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/export/aseprite"
	"github.com/galley/galley/vfs"
)

// KindOf returns the kind that an asset is exported as. A mod's Aseprite file is an
// atlas of one, in the place of a sprite.
func KindOf(entry vfs.Entry) asset.Kind {
	if entry.Kind() == asset.Atlas && atlas.IsAsepriteName(entry.Path()) {
		return asset.Sprite
	}
	return entry.Kind()
}

// Animation returns a file with every frame of an image, in the format that the image's
// own path names. It returns nil for a still, and for any other asset.
func Animation(assets *vfs.Snapshot, entry vfs.Entry) ([]byte, error) {
	if KindOf(entry) == asset.Sprite {
		sprite, err := subject{assets: assets, entry: entry}.findSprite()
		if err != nil || len(sprite.Frames) == 1 {
			return nil, err
		}
		return Asset(assets, entry, ".aseprite", Options{})
	}
	file, found := assets.FindPath(entry.Path() + asset.PartSeparator + "raw/animation")
	// The file outlasts a texture that a mod has replaced with a still.
	if !found || entry.Kind() != asset.Texture || entry.IsOverride() && file.Layer() != entry.Layer() {
		return nil, nil
	}
	return file.VerifiedBytes()
}

// exportSprite cuts a sprite's first frame from its page.
func exportSprite(s subject) ([]byte, error) {
	sprite, err := s.findSprite()
	if err != nil {
		return nil, err
	}
	first, err := s.cutter(sprite)(sprite.Frames[0])
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = png.Encode(&file, first)
	return file.Bytes(), err
}

func exportAseprite(s subject) ([]byte, error) {
	sprite, err := s.findSprite()
	if err != nil {
		return nil, err
	}
	return aseprite.Encode(sprite, s.cutter(sprite))
}

// cutter returns a function that cuts out a frame. It decodes each page once.
func (s subject) cutter(sprite atlas.View) func(atlas.Frame) (*image.NRGBA, error) {
	pages := map[uint16]*image.NRGBA{}
	return func(frame atlas.Frame) (*image.NRGBA, error) {
		if pages[frame.Page] == nil {
			page, err := s.decodePage(sprite.Textures[frame.Page])
			if err != nil {
				return nil, err
			}
			pages[frame.Page] = page
		}
		return sprite.Cut(frame, pages[frame.Page]), nil
	}
}

func (s subject) decodePage(ref asset.Ref) (*image.NRGBA, error) {
	data, _, err := s.follow(ref, asset.Texture)
	if err != nil {
		return nil, err
	}
	texture, err := ktx2.Open(data)
	if err != nil {
		return nil, err
	}
	return texture.Image(0)
}

func (s subject) findSprite() (atlas.View, error) {
	alone := s.entry.Kind() == asset.Atlas
	holders := s.entry.Refs()
	if alone {
		holders = []asset.Ref{{ID: s.entry.ID()}}
	}
	for _, ref := range holders {
		data, refs, err := s.follow(ref, asset.Atlas)
		if err != nil {
			return atlas.View{}, err
		}
		holder, err := atlas.Link(data, refs)
		if err != nil {
			return atlas.View{}, err
		}
		if alone {
			return holder.View(0), nil
		}
		if index, found := holder.IndexOf(s.entry.ID()); found {
			return holder.View(index), nil
		}
	}
	return atlas.View{}, fmt.Errorf("%s is a sprite that no atlas holds", s.entry.Path())
}

// follow returns the validated bytes of an asset that the subject needs, and its slots.
func (s subject) follow(ref asset.Ref, kind asset.Kind) ([]byte, []asset.Ref, error) {
	entry, found := s.assets.FindRef(ref)
	if !found || entry.Kind() != kind {
		return nil, nil, fmt.Errorf("%s needs the %s %s, which is missing", s.entry.Path(), kind, ref.ID)
	}
	data, err := entry.VerifiedBytes()
	return data, entry.Refs(), err
}
