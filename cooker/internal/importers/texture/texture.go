// Package texture cooks images into KTX2 textures.
//
// Decoding, mips and block compression overlap, band by band, on as many cores
// as are idle.
package texture

import (
	"cmp"
	"context"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

// Importer cooks an image for the recipe in Source.Variant. No role means colour.
type Importer struct{}

var schema = settings.Schema{
	{Name: "role", Type: settings.String, Choices: []string{"color", "normal", "data", "mask"}, Doc: "what the channels mean; by default from materials, then from the file's name"},
	{Name: "format", Type: settings.String, Default: "auto", Choices: []string{"auto", "rgba8", "blocks"}, Doc: "chosen by measurement, exact, or always block-compressed"},
	{Name: "shape", Type: settings.String, Default: "flat", Choices: []string{"flat", "cube"}, Doc: "cube makes a cube map of a panorama, a cross or a strip"},
	{Name: "quality", Type: settings.String, Default: "default", Choices: []string{"default", "best"}, Doc: "how hard block compression searches"},
	{Name: "mips", Type: settings.Bool, Doc: "make mips down to 1x1; by default yes, unless auto stores the image exactly and no material uses it"},
	{Name: "max_size", Type: settings.Int, Default: "16384", Min: 1, Max: ktx2.MaxSide, Doc: "scale down until no side is longer"},
	{Name: "flip_green", Type: settings.Bool, Doc: "invert a normal map's green, to turn DirectX's convention into glTF's; by default if its name says DirectX"},
}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{
		Name: "texture", Kind: asset.Texture, Version: ktx2.Layout.Version,
		Extensions: []string{".png", ".jpg", ".jpeg", ".tga", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".psd", ".psb", ".ase", ".aseprite", ".ktx2", ".dds", ".hdr", ".exr"},
		Settings:   schema,
	}
}

// Probe reads the image's header.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	if ktx2.IsUniversal(source.Data) {
		return probeUniversal(source.Data)
	}
	file, err := decode.Open(source.Data)
	if err != nil {
		return importer.Job{}, err
	}
	if file.Cube && source.Variant.Flags&asset.InMaterial != 0 {
		return importer.Job{}, problem.Problem{Message: "the image is a cube map, and a material that uses it needs a flat one", Fix: "give the material a 2D image"}
	}
	role := cmp.Or(source.Variant.Role, asset.RoleColor)
	if file.Stored != nil && source.Tentative {
		role = storedRole(file.Stored, role)
	}
	// The setting may be a folder's default, and a material can sample only a flat image.
	if source.Settings.String("shape") == "cube" && source.Variant.Flags&asset.InMaterial == 0 {
		if role == asset.RoleColor {
			file = file.AsShown()
		}
		if file, err = file.AsCube(source.Pool, role == asset.RoleColor); err != nil {
			return importer.Job{}, err
		}
	}
	j := newJob(file, source, role)
	if first, count := j.keptLevels(); count > 0 {
		keep := func(context.Context) (importer.Result, error) { return j.keep(first, count) }
		return importer.Job{Cook: keep, Memory: int64(len(source.Data)) + 2*file.Stored.Bytes()}, nil
	}
	// Any image may turn out to need exact storage.
	chain := j.chain(exactly(ktx2.TooLossy))
	output := ktx2.RGBA8.Size(chain.Top.X, chain.Top.Y) * j.faces()
	if file.HDR != nil {
		output = 2 * ktx2.RGBA32F.Size(chain.Top.X, chain.Top.Y) * j.faces()
	}
	memory := int64(len(source.Data)) + j.file.Memory + chain.Memory(source.Pool.Cores()) + int64(output)*4/3
	return importer.Job{Cook: j.cook, Memory: memory}, nil
}
