package atlas

import (
	"fmt"
	"image"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// Linked is an atlas with its reference slots.
type Linked struct {
	Atlas
	Refs []asset.Ref
}

// Link opens a blob, and checks that refs has a slot for each page.
func Link(data []byte, refs []asset.Ref) (Linked, error) {
	a, err := Open(data)
	if err == nil && len(refs) < len(a.Pages) {
		err = fmt.Errorf("%w: an atlas has %d pages and %d reference slots", blob.ErrMalformed, len(a.Pages), len(refs))
	}
	return Linked{a, refs}, err
}

// Images returns the image that each sprite was made from. An Aseprite file that is
// an atlas by itself has none.
func (l *Linked) Images() []asset.Ref {
	images := l.Refs[len(l.Pages):]
	return images[:min(len(images), len(l.Sprites))]
}

// IsAsepriteName reports whether a path is that of an Aseprite file, the one kind of
// image of which an atlas holds every frame.
func IsAsepriteName(name string) bool {
	extension := path.Ext(name)
	return strings.EqualFold(extension, ".aseprite") || strings.EqualFold(extension, ".ase")
}

// IndexOf returns the place in Sprites of the one that was made from an image.
func (l *Linked) IndexOf(id asset.ID) (index int, found bool) {
	index = slices.IndexFunc(l.Images(), func(ref asset.Ref) bool { return ref.ID == id })
	return index, index >= 0
}

// View is all that it takes to draw one sprite. Its slices must not be changed.
type View struct {
	// Width and Height are the image's, before it was trimmed.
	Width, Height int
	Frames        []Frame
	Tags          []Tag
	// Pages and Textures are what a frame's Page numbers.
	Pages    []Page
	Textures []asset.Ref
	// Text holds the names of the tags.
	Text []byte
}

// View returns the sprite at a place in Sprites, without allocating.
func (l *Linked) View(index int) View {
	s := &l.Sprites[index]
	return View{
		Width:    int(s.Width),
		Height:   int(s.Height),
		Frames:   l.Frames[s.Frames.First:][:s.Frames.Count],
		Tags:     l.Tags[s.Tags.First:][:s.Tags.Count],
		Pages:    l.Pages,
		Textures: l.Refs[:len(l.Pages)],
		Text:     l.Text,
	}
}

// Whole returns a texture as a sprite that fills a page of its own.
func Whole(texture asset.Ref, width, height int) View {
	page := Page{Width: uint16(width), Height: uint16(height)}
	return View{
		Width:    width,
		Height:   height,
		Frames:   []Frame{{Width: page.Width, Height: page.Height}},
		Pages:    []Page{page},
		Textures: []asset.Ref{texture},
	}
}

// Tag returns the first tag with a name.
func (v *View) Tag(name string) (Tag, bool) {
	for _, tag := range v.Tags {
		if tag.Name.In(v.Text) == name {
			return tag, true
		}
	}
	return Tag{}, false
}

// Cut copies a frame out of its decoded page, and gives it back what was trimmed.
// From a page that was scaled down, it takes the nearest pixels.
func (v *View) Cut(frame Frame, page *image.NRGBA) *image.NRGBA {
	whole := image.NewNRGBA(image.Rect(0, 0, v.Width, v.Height))
	packed, size := v.Pages[frame.Page], page.Rect.Size()
	for y := range int(frame.Height) {
		row := (int(frame.Y) + y) * size.Y / int(packed.Height)
		for x := range int(frame.Width) {
			column := (int(frame.X) + x) * size.X / int(packed.Width)
			whole.SetNRGBA(int(frame.Left)+x, int(frame.Top)+y, page.NRGBAAt(column, row))
		}
	}
	return whole
}
