// Package atlas is the layout of a cooked atlas: where each sprite lies on its
// pages, which are textures. docs/formats/atlas.md has every byte.
//
// Open is enough for a blob that the game's own cooker made. Call Validate on
// any other. A game uses load.Atlas and load.Sprite, which also follow mods.
package atlas

import (
	"image"
	"sort"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Layout names this version of the format.
var Layout = blob.Layout{Kind: asset.Atlas, Version: 1, Sections: sectionCount}

// SpriteLayout is that of an image whose pixels ship only in atlases. Its one section
// is the hash of the image's file, and its reference slots are those atlases.
var SpriteLayout = blob.Layout{Kind: asset.Sprite, Version: 1, Sections: 1}

const (
	sectionPages = iota
	sectionSprites
	sectionFrames
	sectionTags
	sectionText
	sectionCount
)

// MaxSide is the longest side of a page or a sprite.
const MaxSide = 16384

// Atlas is a view of a blob's sections, which must not be changed.
type Atlas struct {
	// Pages are the first reference slots, in order.
	Pages []Page
	// Sprites are sorted by Key. The slots after the pages are their images, in order.
	Sprites []Sprite
	Frames  []Frame
	Tags    []Tag
	Text    []byte
}

// Page is the size that a page was packed at, in pixels. Its texture is smaller only
// if the setting max_size scaled it, so divide by this to get texture coordinates.
type Page struct {
	Width, Height uint16
}

// Range is a run of elements in another section.
type Range struct {
	First, Count uint32
}

// Sprite is one image file.
type Sprite struct {
	// Name is its path as the pattern spelled it, and Key the asset.FoldPath of that.
	Name, Key blob.Text
	// Frames has at least one.
	Frames, Tags Range
	// Width and Height are the image's, before it was trimmed.
	Width, Height uint16
}

// Frame is one picture of a sprite, in pixels from the top left.
type Frame struct {
	Page uint16
	// X, Y, Width and Height are its rectangle on the page, without the padding.
	// All are zero if nothing of it is visible.
	X, Y, Width, Height uint16
	// Left and Top are how much was trimmed from those sides.
	Left, Top uint16
	// Milliseconds is how long it is shown, or zero for a still image.
	Milliseconds uint16
}

// Rect returns a frame's rectangle on its page.
func (f Frame) Rect() image.Rectangle {
	return image.Rect(0, 0, int(f.Width), int(f.Height)).Add(image.Pt(int(f.X), int(f.Y)))
}

// Trim returns where that rectangle starts in the whole sprite.
func (f Frame) Trim() image.Point { return image.Pt(int(f.Left), int(f.Top)) }

// Tag names a run of a sprite's frames.
type Tag struct {
	Name blob.Text
	// First and Last count from the sprite's own first frame. Both are in the run.
	First, Last uint16
	// Repeat counts the passes, of which there and back is two. Zero sets no end.
	Repeat    uint16
	Direction Direction
	_         uint8
}

// Direction is the order in which a tag's frames play.
type Direction uint8

// The directions.
const (
	Forward Direction = iota
	Reverse
	PingPong        // forward and then back
	PingPongReverse // back and then forward
)

func (d Direction) String() string {
	return [...]string{"forward", "reverse", "ping-pong", "reverse ping-pong", "unknown"}[min(d, PingPongReverse+1)]
}

// Open views data as an atlas. It checks the header and the bounds of each
// section, and neither copies nor allocates.
func Open(data []byte) (Atlas, error) {
	view, err := Layout.Open(data)
	if err != nil {
		return Atlas{}, err
	}
	return Atlas{
		Pages:   blob.Section[Page](&view, sectionPages),
		Sprites: blob.Section[Sprite](&view, sectionSprites),
		Frames:  blob.Section[Frame](&view, sectionFrames),
		Tags:    blob.Section[Tag](&view, sectionTags),
		Text:    blob.Section[byte](&view, sectionText),
	}, view.Err()
}

// Encode writes a as a blob.
func (a *Atlas) Encode() []byte {
	return Layout.Encode(blob.Bytes(a.Pages), blob.Bytes(a.Sprites), blob.Bytes(a.Frames), blob.Bytes(a.Tags), a.Text)
}

// String returns a piece of the text section, as a view of the blob.
func (a *Atlas) String(text blob.Text) string { return text.In(a.Text) }

// Index returns the place in Sprites of the one with a name, in any letter case.
func (a *Atlas) Index(name string) (index int, found bool) {
	key := asset.FoldPath(name)
	return sort.Find(len(a.Sprites), func(i int) int { return strings.Compare(key, a.String(a.Sprites[i].Key)) })
}
