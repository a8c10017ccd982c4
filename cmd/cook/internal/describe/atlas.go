package describe

import (
	"encoding/json"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
)

type atlasPage struct {
	Texture string `json:"texture"`
	Width   uint16 `json:"width"`
	Height  uint16 `json:"height"`
}

type spriteFrame struct {
	Page         uint16    `json:"page"`
	Rect         [4]uint16 `json:"rect"`
	Trim         [2]uint16 `json:"trim"`
	Milliseconds uint16    `json:"milliseconds,omitempty"`
}

type spriteTag struct {
	Name      string `json:"name"`
	First     uint16 `json:"first"`
	Last      uint16 `json:"last"`
	Direction string `json:"direction"`
	Repeat    uint16 `json:"repeat,omitempty"`
}

type atlasSprite struct {
	Name   string        `json:"name"`
	Width  int           `json:"width"`
	Height int           `json:"height"`
	Frames []spriteFrame `json:"frames"`
	Tags   []spriteTag   `json:"tags,omitempty"`
}

type atlasFacts struct {
	Pages   []atlasPage   `json:"pages"`
	Sprites []atlasSprite `json:"sprites"`
}

func describeAtlas(data []byte, refs []asset.Ref, slots []string) ([]byte, error) {
	cooked, err := atlas.Link(data, refs)
	if err != nil {
		return nil, err
	}
	var facts atlasFacts
	for i, page := range cooked.Pages {
		facts.Pages = append(facts.Pages, atlasPage{slots[i], page.Width, page.Height})
	}
	for i := range cooked.Sprites {
		view := cooked.View(i)
		sprite := atlasSprite{Name: cooked.String(cooked.Sprites[i].Name), Width: view.Width, Height: view.Height}
		for _, f := range view.Frames {
			sprite.Frames = append(sprite.Frames, spriteFrame{f.Page, [...]uint16{f.X, f.Y, f.Width, f.Height}, [...]uint16{f.Left, f.Top}, f.Milliseconds})
		}
		for _, tag := range view.Tags {
			sprite.Tags = append(sprite.Tags, spriteTag{cooked.String(tag.Name), tag.First, tag.Last, tag.Direction.String(), tag.Repeat})
		}
		facts.Sprites = append(facts.Sprites, sprite)
	}
	return json.Marshal(facts)
}
