package load

import (
	"fmt"
	"image"
	"io/fs"
	"sync"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/vfs"
)

// Sprites is an opened atlas. Find and FindID give each sprite as mods have left it,
// and Linked has them as they were packed.
type Sprites struct {
	atlas.Linked
	assets vfs.Assets
	entry  vfs.Entry
	// places has each image's in Sprites. It is made on first use.
	places func() map[asset.ID]int
}

// Atlas opens an atlas.
func Atlas[K Key](assets vfs.Assets, key K) (Sprites, error) {
	entry, err := Entry(assets, key)
	if err != nil {
		return Sprites{}, err
	}
	linked, err := openEntry(entry, asset.Atlas, func(data []byte) (atlas.Linked, error) { return atlas.Link(data, entry.Refs()) })
	places := sync.OnceValue(func() map[asset.ID]int {
		byID := make(map[asset.ID]int, len(linked.Sprites))
		for i, ref := range linked.Images() {
			byID[ref.ID] = i
		}
		return byID
	})
	return Sprites{linked, assets, entry, places}, err
}

// Find returns the sprite with a name, such as "buttons/ok.png". If there is none,
// the error wraps fs.ErrNotExist.
func (s *Sprites) Find(name string) (atlas.View, error) {
	index, found := s.Index(name)
	if !found {
		return atlas.View{}, s.lacks(name)
	}
	return s.At(index)
}

// FindID is Find for the uuid of a sprite's image.
func (s *Sprites) FindID(id asset.ID) (atlas.View, error) {
	index, found := s.places()[id]
	if !found {
		index, found = s.indexOf(id)
	}
	if !found {
		return atlas.View{}, s.lacks(id.String())
	}
	return s.At(index)
}

// indexOf is IndexOf for any uuid that finds the image, such as an alias.
func (s *Sprites) indexOf(id asset.ID) (int, bool) {
	if index, found := s.IndexOf(id); found {
		return index, true
	}
	wanted, exists := s.assets.Find(id)
	if !exists {
		return 0, false
	}
	for i, ref := range s.Images() {
		if entry, found := s.assets.Find(ref.ID); found && entry.ID() == wanted.ID() {
			return i, true
		}
	}
	return 0, false
}

// At is Find for a place in Sprites.
func (s *Sprites) At(index int) (atlas.View, error) {
	if index >= len(s.Images()) {
		return s.View(index), nil
	}
	source, err := Entry(s.assets, s.Images()[index])
	if err != nil {
		return atlas.View{}, err
	}
	if s.isCurrent(source) {
		return s.View(index), nil
	}
	return Sprite(s.assets, source.ID())
}

// isCurrent reports whether the pages hold an image's present pixels. A patch is
// made of a whole build, so with one they have kept step.
func (s *Sprites) isCurrent(source vfs.Entry) bool {
	from := source.Layer()
	return from == s.entry.Layer() || from.Sort == vfs.Patch || s.entry.Layer().Sort == vfs.Patch && from.Sort == vfs.Pack
}

func (s *Sprites) lacks(name string) error {
	return fmt.Errorf("%s has no sprite %s: %w", s.entry.Path(), name, fs.ErrNotExist)
}

// Sprite finds an image wherever it ships: in its first atlas, or as a texture,
// which is then a page of its own. An Aseprite file that ships as both comes from its
// atlas, which has all of its frames.
func Sprite[K Key](assets vfs.Assets, key K) (atlas.View, error) {
	entry, err := Entry(assets, key)
	if err != nil {
		return atlas.View{}, err
	}
	switch kind := entry.Kind(); {
	case kind == asset.Sprite && len(entry.Refs()) > 0:
		return packed(assets, entry)
	case kind == asset.Atlas:
		return alone(assets, entry)
	case atlas.IsAsepriteName(entry.Path()):
		if sprite, found := inAnyAtlas(assets, entry); found {
			return sprite, nil
		}
	}
	texture, err := openEntry(entry, asset.Texture, ktx2.Open)
	if err != nil {
		return atlas.View{}, err
	}
	return atlas.Whole(asset.Ref{ID: entry.ID()}, texture.Width, texture.Height), nil
}

func packed(assets vfs.Assets, source vfs.Entry) (atlas.View, error) {
	holder, err := Atlas(assets, source.Refs()[0])
	if err != nil {
		return atlas.View{}, err
	}
	index, found := holder.indexOf(source.ID())
	if !found {
		return atlas.View{}, holder.lacks(source.Path())
	}
	return holder.View(index), nil
}

// inAnyAtlas searches for an image that has a texture, which does not list its atlases.
func inAnyAtlas(assets vfs.Assets, source vfs.Entry) (atlas.View, bool) {
	for _, entry := range assets.Entries() {
		if entry.Kind() != asset.Atlas {
			continue
		}
		holder, err := Atlas(assets, entry.ID())
		if err != nil || !holder.isCurrent(source) { // The error may be of any atlas.
			continue
		}
		if index, found := holder.IndexOf(source.ID()); found {
			return holder.View(index), true
		}
	}
	return atlas.View{}, false
}

// alone opens a mod's Aseprite file, which replaces a sprite as an atlas of one.
func alone(assets vfs.Assets, entry vfs.Entry) (atlas.View, error) {
	holder, err := Atlas(assets, entry.ID())
	if err != nil {
		return atlas.View{}, err
	}
	if len(holder.Images()) > 0 {
		return atlas.View{}, fmt.Errorf("%s is an atlas, not one of its sprites", entry.Path())
	}
	return holder.View(0), nil
}

// spriteImage cuts a sprite's first frame from its page.
func spriteImage(assets vfs.Assets, id asset.ID) (*image.NRGBA, error) {
	sprite, err := Sprite(assets, id)
	if err != nil {
		return nil, err
	}
	frame := sprite.Frames[0]
	texture, err := Texture(assets, sprite.Textures[frame.Page])
	if err != nil {
		return nil, err
	}
	page, err := texture.Image(0)
	if err != nil {
		return nil, err
	}
	return sprite.Cut(frame, page), nil
}
