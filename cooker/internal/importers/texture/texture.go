// Package texture cooks PNG, JPEG and TGA images into KTX2 textures.
//
// Decoding, mips and block compression overlap, band by band, on as many cores
// as are idle.
package texture

import (
	"context"
	"errors"
	"image"
	"sync/atomic"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/internal/texture/mip"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/bcn"
)

// Importer cooks an image for the recipe in Source.Variant. No role means colour.
type Importer struct{}

var schema = settings.Schema{
	{Name: "role", Type: settings.String, Choices: []string{"color", "normal", "data", "mask"}, Doc: "what the channels mean; by default from materials, then from the file's name"},
	{Name: "format", Type: settings.String, Default: "auto", Choices: []string{"auto", "rgba8"}, Doc: "block compression that suits the role, or none"},
	{Name: "quality", Type: settings.String, Default: "default", Choices: []string{"default", "best"}, Doc: "how hard block compression searches"},
	{Name: "mips", Type: settings.Bool, Default: "true", Doc: "make mips down to 1x1"},
	{Name: "max_size", Type: settings.Int, Default: "16384", Min: 1, Max: ktx2.MaxSide, Doc: "scale down until no side is longer"},
	{Name: "flip_green", Type: settings.Bool, Default: "false", Doc: "invert a normal map's green, to turn DirectX's convention into glTF's"},
}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{
		Name: "texture", Kind: asset.Texture, Version: ktx2.Layout.Version,
		Extensions: []string{".png", ".jpg", ".jpeg", ".tga"}, Settings: schema,
	}
}

// Probe reads the image's header.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	file, err := decode.Open(source.Data)
	if err != nil {
		return importer.Job{}, err
	}
	j := newJob(file, source, source.Variant.Role)
	// A mask or a normal map may turn out to need BC7.
	output := max(j.format.Size(j.chain.Top.X, j.chain.Top.Y), ktx2.BC7.Size(j.chain.Top.X, j.chain.Top.Y))
	memory := int64(len(source.Data)) + file.Memory + j.chain.Memory(source.Pool.Cores()) + int64(output)*4/3
	return importer.Job{Cook: j.cook, Memory: memory}, nil
}

// job is one image with its settings resolved.
type job struct {
	file      *decode.File
	source    *importer.Source
	role      asset.Role
	chain     mip.Chain
	format    ktx2.Format
	quality   bc.Quality
	flipGreen bool
	// tentative says that the pixels have yet to bear out the role.
	tentative bool
}

// roles gives each role's filtering, and its format with and without compression.
var roles = map[asset.Role]struct {
	content           mip.Content
	compressed, plain ktx2.Format
}{
	asset.NoRole:     {mip.Color, ktx2.BC7SRGB, ktx2.RGBA8SRGB},
	asset.RoleColor:  {mip.Color, ktx2.BC7SRGB, ktx2.RGBA8SRGB},
	asset.RoleNormal: {mip.Normal, ktx2.BC5, ktx2.RGBA8},
	asset.RoleData:   {mip.Data, ktx2.BC7, ktx2.RGBA8},
	asset.RoleMask:   {mip.Data, ktx2.BC4, ktx2.RGBA8},
}

func newJob(file *decode.File, source *importer.Source, role asset.Role) job {
	values, variant, recipe := source.Settings, source.Variant, roles[role]
	size := image.Pt(file.Width, file.Height)
	j := job{file: file, source: source, role: role, format: recipe.compressed}
	j.tentative = source.Tentative && role == variant.Role && role != asset.RoleColor
	// The setting is often a folder's default, and must spare the colour maps there.
	j.flipGreen = values.Bool("flip_green") && role == asset.RoleNormal
	j.chain = mip.Chain{
		Source: size, Top: mip.Fit(size, values.Int("max_size")), Levels: 1, Content: recipe.content,
		RepeatU: variant.Wrap&asset.RepeatU != 0, RepeatV: variant.Wrap&asset.RepeatV != 0, Cutoff: variant.Cutoff,
	}
	if values.Bool("mips") {
		j.chain.Levels = ktx2.FullChain(j.chain.Top.X, j.chain.Top.Y)
	}
	if values.String("format") == "rgba8" {
		j.format = recipe.plain
	}
	if values.String("quality") == "best" {
		j.quality = bc.Best
	}
	return j
}

// cook takes the image to be what its role says, so that the usual one is
// decoded once, and starts again where the pixels show otherwise.
func (j job) cook(ctx context.Context) (importer.Result, error) {
	rows, err := j.file.Rows()
	if err != nil {
		return importer.Result{}, err
	}
	source := &checkedRows{rows: rows, format: j.format, flipGreen: j.flipGreen}
	if j.tentative {
		source.census = &census{size: j.chain.Source}
	}
	data, err := j.encode(ctx, source.read)
	switch {
	case errors.Is(err, errNotGray):
		j.format = ktx2.BC7
		return j.cook(ctx)
	case err != nil:
		return importer.Result{}, err
	case j.tentative && source.census.role(j.role) != j.role:
		return newJob(j.file, j.source, source.census.role(j.role)).cook(ctx)
	case j.tentative && source.warnings() != nil:
		// A name alone is not enough to drop a channel.
		j.format, j.tentative = ktx2.BC7, false
		return j.cook(ctx)
	}
	result := importer.Result{Data: data, Warnings: source.warnings()}
	if j.role != j.source.Variant.Role {
		result.Overruled = j.role
	}
	return result, nil
}

func (j job) encode(ctx context.Context, read func(pixels []byte) error) ([]byte, error) {
	output, err := ktx2.New(ktx2.Shape{Format: j.format, Width: j.chain.Top.X, Height: j.chain.Top.Y, Levels: j.chain.Levels})
	if err != nil {
		return nil, err
	}
	var colorLoss, alphaLoss atomic.Uint64
	err = j.chain.Run(ctx, j.source.Pool, read, func(band mip.Band) {
		if loss := j.encodeBand(output.Level(band.Level), band); band.Level == 0 {
			colorLoss.Add(loss.Color)
			alphaLoss.Add(loss.Alpha)
		}
	})
	if err != nil {
		return nil, err
	}
	output.SetLoss(ktx2.Loss{Color: colorLoss.Load(), Alpha: alphaLoss.Load()})
	return output.Bytes(), nil
}

// encodeBand writes a band to its place in a level.
func (j job) encodeBand(level []byte, band mip.Band) bc.Loss {
	place := level[j.format.Size(band.Width, band.Y):]
	blocks, compressed := bcn.OfVulkan(uint32(j.format))
	if !compressed {
		copy(place, band.Pixels)
		return bc.Loss{}
	}
	return bc.Encode(place, bc.Band{Pixels: band.Pixels, Stride: 4 * band.Width, Width: band.Width, Height: band.Height}, blocks, j.quality)
}
