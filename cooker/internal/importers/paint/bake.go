package paint

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/paint/internal/picture"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/export/png"
)

// bakedSuffixes end the names of the maps that are made for a material.
var bakedSuffixes = [...]string{model.BaseColorMap: "_baseColor", model.MetallicRoughnessMap: "_metallicRoughness", model.NormalMap: "_normal"}

// layer is one channel of an image. With no image it is white.
type layer struct {
	image   Image
	channel picture.Channel
}

// recipe has the source of each channel of a map, or a normal map's heights first.
type recipe [4]layer

type order struct {
	which   int
	recipe  recipe
	repeats bool
}

// partNames names every image that the model has or may need made, so that an id
// does not depend on which are used. The embedded images come first.
func (p *Painter) partNames() []string {
	if p.parts == nil {
		var names []string
		for _, image := range p.Embedded {
			names = append(names, image.Name)
		}
		for _, name := range p.Materials {
			for _, suffix := range bakedSuffixes {
				names = append(names, cmp.Or(strings.ToValidUTF8(name, "_"), "material")+suffix)
			}
		}
		p.parts = importer.PartNames(asset.Texture, names)
	}
	return p.parts
}

// bake makes one of the material's maps, to be sampled as a texture is. Materials
// share the maps of one recipe.
func (b Brush) bake(which int, r recipe, sampled Texture) (importer.Image, error) {
	wanted := order{which, r, sampled.Sampling.WrapU == model.Repeat}
	if image, known := b.made[wanted]; known {
		return image, nil
	}
	planes, err := b.planesOf(r)
	if err != nil {
		return importer.Image{}, err
	}
	made := picture.Pack(planes)
	if which == model.NormalMap {
		made = picture.Normals(planes[0], wanted.repeats)
	}
	b.texels += int64(made.Width * made.Height)
	if b.texels > modelbuild.MaxBakedTexels {
		return importer.Image{}, fmt.Errorf("making maps takes more than %d texels in this model; export it as glTF", modelbuild.MaxBakedTexels)
	}
	data, err := png.Encode(b.Source.Pool, png.Picture{Width: made.Width, Height: made.Height, Rows: made.Rows})
	if err != nil {
		return importer.Image{}, err
	}
	if b.made == nil {
		b.made = map[order]importer.Image{}
	}
	b.made[wanted] = importer.Image{Part: b.partNames()[len(b.Embedded)+b.index*len(bakedSuffixes)+which], Data: data}
	b.Images = append(b.Images, b.made[wanted])
	return b.made[wanted], nil
}

func (p *Painter) planesOf(r recipe) (planes [4]picture.Plane, _ error) {
	decoded := map[Image]picture.Image{{}: {}}
	for i, from := range r {
		if _, known := decoded[from.image]; !known {
			data, err := p.read(from.image)
			if err == nil {
				decoded[from.image], err = picture.Decode(data)
			}
			if err != nil {
				return planes, fmt.Errorf("texture %q: %w", p.name(from.image), err)
			}
		}
		planes[i] = picture.Plane{Image: decoded[from.image], Channel: from.channel}
	}
	return planes, nil
}
