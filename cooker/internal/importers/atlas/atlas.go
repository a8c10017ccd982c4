// Package atlas cooks an .atlas.toml: it packs the images that its patterns match
// into pages, which the importer of textures then cooks.
package atlas

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/internal/texture/rectpack"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/formats/blob"
)

// Extension ends the name of an atlas's source.
const Extension = ".atlas.toml"

// Importer cooks atlases. It also takes an Aseprite file, as an atlas of one sprite,
// which is how a mod replaces a sprite with frames of its own.
type Importer struct{}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{Name: "atlas", Kind: asset.Atlas, Version: atlas.Layout.Version, Extensions: []string{Extension}, Text: true, MaxSize: maxSourceSize}
}

// Probe does all of the work, since the plan needs the pages.
func (Importer) Probe(ctx context.Context, source *importer.Source) (importer.Job, error) {
	from, sprites, err := openSprites(source)
	if err != nil {
		return importer.Job{}, err
	}
	pictures, err := readFrames(ctx, source.Pool, sprites, from.trim)
	if err != nil {
		return importer.Job{}, err
	}
	pages, err := pack(ctx, pictures, from)
	if errors.Is(err, rectpack.ErrTooManyPages) {
		err = problem.Problem{Message: fmt.Sprintf("the sprites need more than %d pages", rectpack.MaxPages), Fix: "raise page_size, or split the atlas"}
	}
	if err != nil {
		return importer.Job{}, err
	}
	job := importer.Job{Images: make([]importer.Image, len(pages))}
	source.Pool.For(len(pages), func(i int) {
		job.Images[i] = importer.Image{Part: pageName(i), Data: drawPage(&pages[i], pictures)}
	})
	for _, page := range job.Images {
		job.Refs = append(job.Refs, importer.Ref{Part: page.Part, Kind: asset.Texture, Use: inAtlas})
	}
	if !decode.IsAseprite(source.Data) {
		for _, s := range sprites {
			job.Refs = append(job.Refs, s.ref(from))
		}
	}
	result := importer.Result{Data: encode(sprites, pages)}
	job.Cook = func(context.Context) (importer.Result, error) { return result, nil }
	return job, nil
}

var inAtlas = asset.Variant{Flags: asset.InAtlas}

func pageName(page int) string { return asset.Texture.String() + "/" + strconv.Itoa(page) }

// ref refers to a sprite's image, and says whether that needs a texture of its own. One
// of an animation would have only the first frame, so keep_textures leaves those out.
func (s *sprite) ref(from *recipe) importer.Ref {
	ref := importer.Ref{Path: s.name, Line: from.line, Use: inAtlas}
	if !s.fitsPages || from.keepTextures && len(s.frames) == 1 {
		ref.Use = asset.Variant{}
	}
	return ref
}

func encode(sprites []*sprite, pages []rectpack.Page) []byte {
	var a atlas.Atlas
	var text blob.Texts
	for _, page := range pages {
		a.Pages = append(a.Pages, atlas.Page{Width: uint16(page.Size.X), Height: uint16(page.Size.Y)})
	}
	for _, s := range sprites {
		name := spriteName(s.name)
		record := atlas.Sprite{
			Name:   text.Add(name),
			Frames: atlas.Range{First: uint32(len(a.Frames)), Count: uint32(len(s.frames))},
			Tags:   atlas.Range{First: uint32(len(a.Tags)), Count: uint32(len(s.Tags))},
			Width:  uint16(s.size.X),
			Height: uint16(s.size.Y),
		}
		record.Key = record.Name
		if key := asset.FoldPath(name); key != name {
			record.Key = text.Add(key)
		}
		a.Sprites = append(a.Sprites, record)
		for _, f := range s.frames {
			a.Frames = append(a.Frames, f.record())
		}
		for _, tag := range s.Tags {
			a.Tags = append(a.Tags, atlas.Tag{
				Name: text.Add(tag.Name), First: uint16(tag.First), Last: uint16(tag.Last), Repeat: tag.Repeat, Direction: atlas.Direction(tag.Direction),
			})
		}
	}
	a.Text = text
	return a.Encode()
}

// SpriteImporter cooks an image that only atlases use, in place of the importer of
// textures, so that its pixels ship once. The plan chooses it, and the link gives the
// blob its atlases. The hash makes sprites differ where their files do.
type SpriteImporter struct{}

// Spec describes the importer.
func (SpriteImporter) Spec() importer.Spec {
	return importer.Spec{Name: "sprite", Kind: asset.Sprite, Version: atlas.SpriteLayout.Version}
}

// Probe hashes the file.
func (SpriteImporter) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	hash := asset.Sum(source.Data)
	result := importer.Result{Data: atlas.SpriteLayout.Encode(hash[:])}
	return importer.Job{Cook: func(context.Context) (importer.Result, error) { return result, nil }}, nil
}
