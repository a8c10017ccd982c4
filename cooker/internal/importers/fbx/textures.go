package fbx

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/locate"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// fileTexture returns the first texture with a file, at or below an object. Layered
// textures, and Max's nodes such as Normal Bump, hold others. It may return nil.
func fileTexture(o *scene.Object) *scene.Object {
	const mostVisits = 64
	pending := []*scene.Object{o}
	for visits := 0; visits < mostVisits && len(pending) > 0; visits++ {
		o, pending = pending[0], pending[1:]
		if !o.Is("Texture") && !o.Is("LayeredTexture") {
			continue
		}
		if fileNameOf(o) != (fileName{}) {
			return o
		}
		for _, link := range o.Sources[:min(len(o.Sources), mostVisits)] {
			pending = append(pending, link.Object)
		}
	}
	return nil
}

// fileName is the two paths that a file has for an image, with forward slashes.
type fileName struct{ relative, absolute string }

// fileNameOf reads a Texture or a Video.
func fileNameOf(o *scene.Object) fileName {
	read := func(record string) string { return strings.ReplaceAll(o.Child(record).Values().Text(), `\`, "/") }
	name := fileName{read("RelativeFilename"), cmp.Or(read("FileName"), read("Filename"))}
	if video := o.First("Video", ""); name == (fileName{}) && video != nil && !o.Is("Video") {
		return fileNameOf(video)
	}
	return name
}

func (n fileName) written() string { return cmp.Or(n.relative, n.absolute) }

// imageFinder finds each texture's image, in the file or in the project.
type imageFinder struct {
	*file
	// Only the first Video of an image has its bytes, so the others are found by name.
	inVideo map[*scene.Object]paint.Image
	found   map[fileName]paint.Image
}

func newImageFinder(f *file) *imageFinder {
	finder := &imageFinder{f, map[*scene.Object]paint.Image{}, map[fileName]paint.Image{}}
	for video := range f.scene.All("Video") {
		content := video.Child("Content").Content()
		if len(content) == 0 {
			continue
		}
		name := fileNameOf(video)
		image, known := finder.found[name]
		if !known || !slices.Equal(f.painter.Embedded[image.Embedded-1].Data, content) {
			base := path.Base(cmp.Or(name.written(), video.Label()))
			f.painter.Embedded = append(f.painter.Embedded, paint.Embedded{Name: strings.TrimSuffix(base, path.Ext(base)), Data: content})
			image = paint.Image{Embedded: len(f.painter.Embedded)}
		}
		finder.inVideo[video], finder.found[name] = image, image
	}
	return finder
}

// find warns of an image that is nowhere, and returns none for it.
func (f *imageFinder) find(texture *scene.Object) (image paint.Image, err error) {
	name := fileNameOf(texture)
	image, known := f.found[name]
	if video := texture.First("Video", ""); video != nil {
		if embedded := cmp.Or(f.inVideo[video], f.found[fileNameOf(video)]); embedded.Embedded > 0 {
			image, known = embedded, true
		}
	}
	if !known {
		image.Path, err = locate.Image(f.source, name.written())
	}
	if !image.Exists() {
		f.warnings.Add(codes.MissingTexture, "a texture is left out, as no image in the project has its name", path.Base(name.written()))
	}
	f.found[name] = image
	return image, err
}

func uvSetOf(texture *scene.Object, uvSets []string) int {
	return max(slices.Index(uvSets[:min(len(uvSets), model.MaxSets)], texture.Text("UVSet")), 0)
}

// samplingOf restates a texture's placement with V counted from the top.
func samplingOf(texture *scene.Object, uvSets []string) model.Map {
	const clamps = 1
	sampling := model.DefaultMaterial().Maps[0]
	sampling.UVSet = uint8(uvSetOf(texture, uvSets))
	if texture.Int("WrapModeU", 0) == clamps {
		sampling.WrapU = model.Clamp
	}
	if texture.Int("WrapModeV", 0) == clamps {
		sampling.WrapV = model.Clamp
	}
	offset, scale := texture.Triple("Translation", 0), texture.Triple("Scaling", 1)
	placed := sampling
	placed.Scale = vec.Vec2{float32(scale[0]), float32(scale[1])}
	placed.Rotation = float32(math.Mod(texture.Triple("Rotation", 0)[2], 360) * radiansPerDegree)
	sin, cos := vec.SinCos(placed.Rotation)
	placed.Offset = vec.Vec2{vec.MulAdd(-sin, placed.Scale[1], float32(offset[0])), vec.MulAdd(-cos, placed.Scale[1], float32(1-offset[1]))}
	if vec.Finite(placed.Offset[0], placed.Offset[1], placed.Scale[0]) {
		return placed
	}
	return sampling
}
