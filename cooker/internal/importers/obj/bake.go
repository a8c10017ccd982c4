package obj

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/obj/internal/picture"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/export/png"
)

// bakedSuffixes end the names of the maps that are made for a material.
var bakedSuffixes = [...]string{model.BaseColorMap: "_baseColor", model.MetallicRoughnessMap: "_metallicRoughness", model.NormalMap: "_normal"}

// layer is one channel of an image file. With no path it is white.
type layer struct {
	path    string
	channel picture.Channel
}

// recipe has the source of each channel of a map, or a normal map's heights first.
type recipe [4]layer

// bakery makes maps, which become sub-assets. Materials share those of one recipe.
type bakery struct {
	// materials are the names of all the file's, from which parts are made when
	// the first is needed.
	materials, parts []string
	images           []importer.Image
	made             map[order]importer.Image
	texels           int64
}

type order struct {
	which   int
	recipe  recipe
	repeats bool
}

func (b *bakery) part(material, which int) string {
	if b.parts == nil {
		var names []string
		for _, name := range b.materials {
			for _, suffix := range bakedSuffixes {
				names = append(names, cmp.Or(strings.ToValidUTF8(name, "_"), "material")+suffix)
			}
		}
		b.parts = importer.PartNames(asset.Texture, names)
	}
	return b.parts[material*len(bakedSuffixes)+which]
}

// bake makes one of the material's maps, to be sampled as a texture is.
func (m *mapper) bake(which int, r recipe, sampled texture) (importer.Image, error) {
	b, wanted := &m.bakery, order{which, r, sampled.sampling.WrapU == model.Repeat}
	if image, known := b.made[wanted]; known {
		return image, nil
	}
	planes, err := m.planesOf(r)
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
	data, err := png.Encode(m.source.Pool, png.Picture{Width: made.Width, Height: made.Height, Rows: made.Rows})
	if err != nil {
		return importer.Image{}, err
	}
	if b.made == nil {
		b.made = map[order]importer.Image{}
	}
	b.made[wanted] = importer.Image{Part: b.part(m.index, which), Data: data}
	b.images = append(b.images, b.made[wanted])
	return b.made[wanted], nil
}

func (f *file) planesOf(r recipe) (planes [4]picture.Plane, _ error) {
	decoded := map[string]picture.Image{"": {}}
	for i, from := range r {
		if _, known := decoded[from.path]; !known {
			data, err := f.source.Read(from.path)
			if err == nil {
				decoded[from.path], err = picture.Decode(data)
			}
			if err != nil {
				return planes, fmt.Errorf("texture %q: %w", from.path, err)
			}
		}
		planes[i] = picture.Plane{Image: decoded[from.path], Channel: from.channel}
	}
	return planes, nil
}
