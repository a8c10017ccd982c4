package atlas

import (
	"errors"
	"fmt"
	"image"
	"unicode/utf8"

	"github.com/galley/galley/formats/blob"
)

// maxName bounds the work of comparing names, which may overlap.
const maxName = 4096

// Validate checks every range and rectangle, in time proportional to the size of the blob.
func (a *Atlas) Validate() error {
	if len(a.Sprites) == 0 || !utf8.Valid(a.Text) {
		return fmt.Errorf("%w: an atlas has no sprites, or bad text", blob.ErrMalformed)
	}
	for i, page := range a.Pages {
		if !isSize(page.Width, page.Height) {
			return fmt.Errorf("%w: page %d of an atlas is %dx%d", blob.ErrMalformed, i, page.Width, page.Height)
		}
	}
	var before Sprite
	for i := range a.Sprites {
		s := &a.Sprites[i]
		err := a.validSprite(s, &before)
		if err == nil && i > 0 && a.String(before.Key) >= a.String(s.Key) {
			err = errors.New("it is out of order")
		}
		if err != nil {
			return fmt.Errorf("%w: sprite %d of an atlas: %w", blob.ErrMalformed, i, err)
		}
		before = *s
	}
	return nil
}

func isSize(width, height uint16) bool {
	return min(width, height) > 0 && max(width, height) <= MaxSide
}

// follows reports whether a range starts where another ends, and ends within a length.
// Ranges that lie end to end bound the work.
func (r Range) follows(before Range, length int) bool {
	return r.First == before.First+before.Count && uint64(r.First)+uint64(r.Count) <= uint64(length)
}

func (a *Atlas) isName(text blob.Text) bool { return text.Within(a.Text) && text.Size <= maxName }

func (a *Atlas) validSprite(s, before *Sprite) error {
	if !a.isName(s.Name) || !a.isName(s.Key) || !isSize(s.Width, s.Height) || s.Frames.Count == 0 ||
		!s.Frames.follows(before.Frames, len(a.Frames)) || !s.Tags.follows(before.Tags, len(a.Tags)) {
		return errors.New("a field is out of bounds")
	}
	for i, f := range a.Frames[s.Frames.First:][:s.Frames.Count] {
		if int(f.Page) >= len(a.Pages) {
			return fmt.Errorf("frame %d is on no page", i)
		}
		page, rect := a.Pages[f.Page], f.Rect()
		if !within(rect.Max, page.Width, page.Height) || !within(f.Trim().Add(rect.Size()), s.Width, s.Height) {
			return fmt.Errorf("frame %d leaves its page or its sprite", i)
		}
	}
	for i, tag := range a.Tags[s.Tags.First:][:s.Tags.Count] {
		if !tag.Name.Within(a.Text) || tag.First > tag.Last || uint32(tag.Last) >= s.Frames.Count || tag.Direction > PingPongReverse {
			return fmt.Errorf("tag %d is out of bounds", i)
		}
	}
	return nil
}

func within(corner image.Point, width, height uint16) bool {
	return corner.X <= int(width) && corner.Y <= int(height)
}
