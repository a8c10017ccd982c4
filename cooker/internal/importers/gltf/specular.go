package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/gltf/internal/specgloss"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/export/png"
)

// bakedSuffixes end the names of the maps that are made for a material.
var bakedSuffixes = [...]string{model.BaseColorMap: "_baseColor", model.MetallicRoughnessMap: "_metallicRoughness"}

// recipe is all that baked maps depend on, so materials that share one share them.
type recipe struct {
	factors           specgloss.Surface
	diffuse, specular binding
}

// convertSpecular gives a specular-glossiness material its base colour,
// metalness and roughness. Where metalness or roughness varies over the
// surface, it bakes maps, which become sub-assets as embedded images do.
func (r *textureReader) convertSpecular(m *modelbuild.Material, source *material, place string) error {
	given := source.Extensions.SpecularGlossiness
	diffuse, diffuseErr := r.resolve(given.DiffuseTexture, place)
	specular, specularErr := r.resolve(given.Texture, place)
	if err := cmp.Or(diffuseErr, specularErr); err != nil {
		return err
	}
	factors := specgloss.Surface{Diffuse: factor[vec.Vec4](given.DiffuseFactor), Specular: factor[vec.Vec3](given.SpecularFactor), Glossiness: or(given.GlossinessFactor, 1)}
	m.Metallic, m.Roughness = factors.Convert(&m.BaseColor), factors.Roughness()
	if !factors.Shines() {
		// No texel can be metal, so the diffuse map serves as it is.
		if err := r.bind(m, model.BaseColorMap, diffuse); err != nil {
			return err
		}
		diffuse = binding{}
	}
	if diffuse.image == nil && specular.image == nil {
		return nil
	}
	if diffuse.image != nil && specular.image != nil && !diffuse.liesLike(specular) {
		return problem.Problem{
			Message: "its diffuse and specular-glossiness textures have different coordinates, so no one base colour map can stand for both",
			Fix:     "give them the same UV set and transform, or export the material as metallic-roughness",
		}
	}
	parts, err := r.bake(recipe{factors, diffuse, specular}, r.bakedParts[source])
	if err != nil {
		return err
	}
	if factors.Shines() {
		m.BaseColor = vec.Vec4{1, 1, 1, 1}
		r.bindRef(m, model.BaseColorMap, cmp.Or(diffuse, specular), importer.Ref{Part: parts[model.BaseColorMap]})
	}
	m.Metallic, m.Roughness = 1, 1
	r.bindRef(m, model.MetallicRoughnessMap, cmp.Or(specular, diffuse), importer.Ref{Part: parts[model.MetallicRoughnessMap]})
	return nil
}

// liesLike reports whether two textures cover a surface in the same way.
func (b binding) liesLike(other binding) bool {
	return b.UVSet == other.UVSet && b.Offset == other.Offset && b.Rotation == other.Rotation && b.Scale == other.Scale
}

// bake makes a recipe's maps under the given names, unless they have others already.
func (r *textureReader) bake(from recipe, parts []string) ([]string, error) {
	if known := r.baked[from]; known != nil {
		return known, nil
	}
	diffuse, diffuseErr := r.decode(from.diffuse)
	specular, specularErr := r.decode(from.specular)
	if err := cmp.Or(diffuseErr, specularErr); err != nil {
		return nil, err
	}
	material := specgloss.Material{Factors: from.factors, Diffuse: diffuse, Specular: specular}
	size := material.Size()
	r.bakedTexels += int64(size.X * size.Y)
	if r.bakedTexels > modelbuild.MaxBakedTexels {
		return nil, fmt.Errorf("converting specular-glossiness takes more than %d texels in this model; export it as metallic-roughness", modelbuild.MaxBakedTexels)
	}
	var maps [len(bakedSuffixes)][]byte
	maps[model.BaseColorMap], maps[model.MetallicRoughnessMap] = material.Bake(r.pool.Ranges)
	for which, pixels := range maps {
		if which == model.BaseColorMap && !from.factors.Shines() {
			continue
		}
		data, err := png.Encode(r.pool, png.Picture{Width: size.X, Height: size.Y, Rows: func(rows []byte, y int) error {
			copy(rows, pixels[4*size.X*y:])
			return nil
		}})
		if err != nil {
			return nil, err
		}
		r.images = append(r.images, importer.Image{Part: parts[which], Data: data})
	}
	r.baked[from] = parts
	return parts, nil
}

// decode returns the pixels of a texture, if there is one.
func (r *textureReader) decode(b binding) (decoded specgloss.Map, err error) {
	if b.image == nil {
		return decoded, nil
	}
	defer func() { err = b.blame(err) }()
	data, err := r.imageBytes(b.image)
	if err != nil {
		return decoded, err
	}
	picture, err := decode.Open(data)
	if err != nil {
		return decoded, err
	}
	decoded.Size.X, decoded.Size.Y, decoded.Nearest = picture.Width, picture.Height, b.Filter&model.NearestMagnify != 0
	decoded.Pixels, err = picture.Pixels()
	return decoded, err
}

// imageBytes returns an image's file, wherever it is.
func (r *textureReader) imageBytes(source *image) ([]byte, error) {
	if source.isEmbedded() {
		return r.embeddedBytes(source)
	}
	path, err := source.path()
	if err != nil {
		return nil, err
	}
	data, err := r.source.Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Problem{Message: fmt.Sprintf("texture %q not found", path), Fix: "put it in this project: converting specular-glossiness needs its pixels"}
	}
	return data, err
}
