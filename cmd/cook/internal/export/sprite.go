package export

import (
	"bytes"
	"fmt"
	"image/png"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/formats/ktx2"
)

// exportSprite cuts a sprite's first frame from its page.
func exportSprite(s subject) ([]byte, error) {
	sprite, err := s.findSprite()
	if err != nil {
		return nil, err
	}
	frame := sprite.Frames[0]
	data, _, err := s.follow(sprite.Textures[frame.Page], asset.Texture)
	if err != nil {
		return nil, err
	}
	texture, err := ktx2.Open(data)
	if err != nil {
		return nil, err
	}
	page, err := texture.Image(0)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = png.Encode(&file, sprite.Cut(frame, page))
	return file.Bytes(), err
}

func (s subject) findSprite() (atlas.View, error) {
	for _, ref := range s.entry.Refs() {
		data, refs, err := s.follow(ref, asset.Atlas)
		if err != nil {
			return atlas.View{}, err
		}
		holder, err := atlas.Link(data, refs)
		if err != nil {
			return atlas.View{}, err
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
