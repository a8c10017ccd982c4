package atlas_test

import (
	"image"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/formats/blob"
)

func sample() *atlas.Atlas {
	a, b := blob.Text{Size: 1}, blob.Text{Offset: 1, Size: 1}
	return &atlas.Atlas{
		Pages: []atlas.Page{{8, 8}},
		Sprites: []atlas.Sprite{
			{Name: a, Key: a, Frames: atlas.Range{Count: 1}, Width: 4, Height: 4},
			{Name: b, Key: b, Frames: atlas.Range{First: 1, Count: 2}, Tags: atlas.Range{Count: 1}, Width: 4, Height: 4},
		},
		Frames: []atlas.Frame{{X: 5, Y: 5, Width: 3, Height: 3, Left: 1, Top: 1}, {}, {Width: 1, Height: 1}},
		Tags:   []atlas.Tag{{Name: a, Last: 1}},
		Text:   []byte("ab"),
	}
}

func TestValidate(t *testing.T) {
	if err := sample().Validate(); err != nil {
		t.Fatal(err)
	}
	for name, damage := range map[string]func(*atlas.Atlas){
		"no sprites":       func(a *atlas.Atlas) { a.Sprites = nil },
		"an empty page":    func(a *atlas.Atlas) { a.Pages[0].Width = 0 },
		"no such page":     func(a *atlas.Atlas) { a.Frames[1].Page = 1 },
		"off its page":     func(a *atlas.Atlas) { a.Frames[0].X++ },
		"off its sprite":   func(a *atlas.Atlas) { a.Frames[0].Top++ },
		"too many frames":  func(a *atlas.Atlas) { a.Sprites[1].Frames.Count++ },
		"a tag too long":   func(a *atlas.Atlas) { a.Tags[0].Last++ },
		"a name left over": func(a *atlas.Atlas) { a.Sprites[1].Name.Size++ },
		"out of order":     func(a *atlas.Atlas) { a.Text = []byte("ba") },
	} {
		a := sample()
		damage(a)
		if a.Validate() == nil {
			t.Errorf("%s passes", name)
		}
	}
	if _, err := atlas.Link(sample().Encode(), nil); err == nil {
		t.Error("a page with no slot passes")
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(sample().Encode())
	page := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := atlas.Link(blob.Clone(data), make([]asset.Ref, 3))
		if err != nil || a.Validate() != nil {
			return
		}
		for i := range a.Sprites {
			if view := a.View(i); view.Width*view.Height < 1<<12 && view.Cut(view.Frames[0], page).Rect.Dx() != view.Width {
				t.Errorf("sprite %d has another width", i)
			}
		}
	})
}
