package gltf

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// textureReader turns materials' uses of textures into reference slots.
type textureReader struct {
	*file
	// parts names each embedded image, and extracted marks those in file.images.
	parts     map[*image]string
	extracted map[*image]bool
	// bakedParts names the maps that a material may need made, in the order of
	// bakedSuffixes, and baked has those that were.
	bakedParts  map[*material][]string
	baked       map[recipe][]string
	bakedTexels int64
}

// newTextureReader names unused images too, so that an id does not change when
// a material stops using another image.
func newTextureReader(f *file) *textureReader {
	var embedded []*image
	var converted []*material
	var names []string
	for i := range f.doc.Images {
		if source := &f.doc.Images[i]; source.isEmbedded() {
			embedded, names = append(embedded, source), append(names, source.Name)
		}
	}
	for i := range f.doc.Materials {
		if source := &f.doc.Materials[i]; source.Extensions.SpecularGlossiness != nil {
			converted = append(converted, source)
			for _, suffix := range bakedSuffixes {
				names = append(names, cmp.Or(source.Name, "material")+suffix)
			}
		}
	}
	r := &textureReader{file: f, parts: map[*image]string{}, extracted: map[*image]bool{}, bakedParts: map[*material][]string{}, baked: map[recipe][]string{}}
	parts := importer.PartNames(asset.Texture, names)
	for i, source := range embedded {
		r.parts[source] = parts[i]
	}
	for i, source := range converted {
		r.bakedParts[source] = parts[len(embedded)+i*len(bakedSuffixes):]
	}
	return r
}

// binding is an image and how it is sampled. Its zero value is no texture.
type binding struct {
	model.Map
	image *image
	index int
}

// blame says which image an error, if there is one, is about.
func (b binding) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", modelbuild.Place("image", b.image.Name, b.index), err)
}

// resolve follows a material's use of a texture, which may be nil, to its image.
func (r *textureReader) resolve(use *textureUse, place string) (b binding, err error) {
	if use == nil || or(use.Index, unset) == unset {
		return b, nil
	}
	source, err := element(r.doc.Textures, *use.Index, "texture")
	if err != nil {
		return b, err
	}
	picture := source.image()
	if picture == nil {
		if source.Extensions.AVIF != nil {
			return b, problem.Problem{
				Message: fmt.Sprintf("texture %v has its image only as AVIF, which Galley does not read", *use.Index),
				Fix:     "export the model with PNG or JPEG images",
			}
		}
		r.warn(codes.EmptyTexture, "a texture with no image is dropped", place)
		return b, nil
	}
	transform := &use.Extensions.Transform
	set := max(or(transform.TexCoord, use.TexCoord), 0)
	if set.int() < 0 || set >= model.MaxSets {
		return b, fmt.Errorf("texture %v reads UV set %v, and a mesh keeps sets 0 to %d; move its coordinates to one of those", *use.Index, set, model.MaxSets-1)
	}
	b.UVSet, b.Offset, b.Rotation, b.Scale = uint8(set), transform.Offset, transform.Rotation, factor[vec.Vec2](transform.Scale)
	if source.Sampler != nil {
		settings, err := element(r.doc.Samplers, *source.Sampler, "sampler")
		if err != nil {
			return b, err
		}
		b.WrapU, b.WrapV = wraps[settings.WrapS], wraps[settings.WrapT]
		b.Filter = magnifying[settings.MagFilter] | minifying[settings.MinFilter]
	}
	b.index = picture.int()
	b.image, err = element(r.doc.Images, *picture, "image")
	return b, err
}

// image prefers a texture's own to the same picture in an extension's format,
// which was most likely made from it.
func (t *texture) image() *whole {
	source := t.Source
	for _, other := range [...]*otherSource{t.Extensions.WebP, t.Extensions.DDS, t.Extensions.Basis} {
		if source == nil && other != nil {
			source = other.Source
		}
	}
	return source
}

// bind points one of a material's maps at a binding's image, if it has one.
func (r *textureReader) bind(m *modelbuild.Material, which int, b binding) error {
	if b.image == nil {
		return nil
	}
	ref, err := r.refTo(b.image)
	if err == nil {
		r.bindRef(m, which, b, ref)
	}
	return b.blame(err)
}

func (r *textureReader) bindRef(m *modelbuild.Material, which int, sampling binding, ref importer.Ref) {
	m.Maps[which] = sampling.Map
	r.slots.Bind(m, which, ref)
}

// These are by OpenGL's codes. Any other code repeats, and filters trilinearly.
var (
	wraps      = map[whole]model.Wrap{33071: model.Clamp, 33648: model.Mirror}
	magnifying = map[whole]model.Filter{9728: model.NearestMagnify}
	minifying  = map[whole]model.Filter{
		9728: model.NearestMinify | model.NoMips,
		9729: model.NoMips,
		9984: model.NearestMinify | model.NearestMip,
		9985: model.NearestMip,
		9986: model.NearestMinify,
	}
)

func (i *image) isEmbedded() bool { return i.BufferView != nil || isDataURI(i.URI) }

// path returns the file of an image that is not embedded.
func (i *image) path() (string, error) {
	if i.URI == "" {
		return "", errors.New("it has neither a URI nor a buffer view")
	}
	return relativePath(i.URI)
}

func (r *textureReader) refTo(source *image) (importer.Ref, error) {
	part, embedded := r.parts[source]
	if !embedded {
		path, err := source.path()
		return importer.Ref{Path: path}, err
	}
	if !r.extracted[source] {
		data, err := r.embeddedBytes(source)
		if err != nil {
			return importer.Ref{}, err
		}
		r.extracted[source], r.images = true, append(r.images, importer.Image{Part: part, Data: data})
	}
	return importer.Ref{Part: part}, nil
}

func (r *textureReader) embeddedBytes(source *image) ([]byte, error) {
	if source.BufferView == nil {
		return decodeDataURI(source.URI)
	}
	data, _, err := r.view(*source.BufferView)
	if err != nil {
		return nil, err
	}
	return data, r.spend(len(data), 1)
}
