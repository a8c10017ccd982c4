package texture

import (
	"bytes"
	"context"
	"errors"
	"image"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/importers/raw"
	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/internal/texture/mip"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

// job is one image in one role.
type job struct {
	source *importer.Source
	// stored is the image as its file has it, and file as the role reads it.
	stored, file *decode.File
	role         asset.Role
	// tentative says that the pixels have yet to bear out a role that a name gave.
	tentative bool
	// lookUp says that the image is taken for a look-up table or a distance field.
	lookUp bool
	// clamped says that file is an HDR image whose values do not all fit in bytes.
	clamped bool
}

func newJob(stored *decode.File, source *importer.Source, role asset.Role) job {
	j := job{source: source, stored: stored, file: stored, role: role}
	j.lookUp = j.has(asset.LookUp) && role == source.Variant.Role
	j.tentative = source.Tentative && role == source.Variant.Role && role != asset.RoleColor && !j.lookUp
	// glTF says to ignore the gamma and the orientation of a material's images.
	if role == asset.RoleColor && !j.has(asset.InMaterial) {
		j.file = stored.AsShown()
	}
	return j
}

func (j job) has(flag asset.Flags) bool { return j.source.Variant.Flags&flag != 0 }

func (j job) setting(name string) string { return j.source.Settings.String(name) }

// faces counts the images that the file has, one under another.
func (j job) faces() int {
	if j.file.Cube {
		return ktx2.CubeFaces
	}
	return 1
}

// sourceSize is that of one face.
func (j job) sourceSize() image.Point { return image.Pt(j.file.Width, j.file.Height/j.faces()) }

// size is that of a face once it fits max_size.
func (j job) size() image.Point { return mip.Fit(j.sourceSize(), j.source.Settings.Int("max_size")) }

func (j job) quality() bc.Quality {
	if j.setting("quality") == "best" {
		return bc.Best
	}
	return bc.Default
}

// flipsGreen spares other roles, since the setting is often a folder's default.
func (j job) flipsGreen() bool {
	return j.role == asset.RoleNormal && (j.source.Settings.Bool("flip_green") || j.has(asset.DirectX))
}

// cook first tries what the pixels may show the image to be, whatever its name.
func (j job) cook(ctx context.Context) (importer.Result, error) {
	if j.file.HDR != nil {
		return j.cookHDR(ctx)
	}
	if deep, may := j.asDeepGray(); may {
		cooked, err := deep.encode(ctx, storage{format: ktx2.R16, reason: ktx2.DeepGray})
		if !errors.Is(err, errNotGray) {
			return deep.result(cooked), err
		}
	}
	if j.lookUp && j.source.Tentative && isPlainlyPicture(j.stored) {
		picture := newJob(j.stored, j.source, asset.RoleColor)
		return picture.store(ctx, picture.choose())
	}
	if j.mayBeUnnamedTable() && isColorTable(j.stored) {
		return newJob(j.stored, j.source, asset.RoleData).store(ctx, exactly(ktx2.LookUp))
	}
	return j.store(ctx, j.choose())
}

// store takes the image to be what its role says, and to survive compression, so
// that the usual one is decoded once. It starts again where either proves wrong.
func (j job) store(ctx context.Context, as storage) (importer.Result, error) {
	cooked, err := j.encode(ctx, as)
	switch {
	case errors.Is(err, errNotGray):
		as.format = ktx2.BC7
		return j.store(ctx, as)
	case errors.Is(err, errHopeless):
		return j.store(ctx, exactly(ktx2.TooLossy))
	case err != nil:
		return importer.Result{}, err
	}
	if j.tentative {
		j.tentative = false
		if role := cooked.rows.census.role(j.role); role != j.role {
			overruled := newJob(j.stored, j.source, role)
			return overruled.store(ctx, overruled.choose())
		}
		// A name alone is not enough to drop a channel.
		if cooked.rows.warnings() != nil {
			as.format = ktx2.BC7
			return j.store(ctx, as)
		}
	}
	switch {
	case !as.hasFloor() || !cooked.loss.isUnder(floor):
		return j.result(cooked), nil
	case cooked.loss.isUnder(as.hope()):
		return j.store(ctx, exactly(ktx2.TooLossy))
	}
	as.quality, as.reason = bc.Best, ktx2.Searched
	return j.store(ctx, as)
}

func (j job) result(cooked encoded) importer.Result {
	result := importer.Result{Data: cooked.data, Warnings: cooked.rows.warnings()}
	if planned := j.source.Variant.Role; planned != asset.NoRole && j.role != planned {
		result.Overruled = j.role
	}
	// A texture is one frame. The file goes with it, for a game that plays the rest.
	if j.stored.Animated {
		name := importer.PartNames(asset.Raw, []string{"animation"})[0]
		result.Parts = []importer.Part{{Name: name, Kind: asset.Raw, Version: raw.Importer{}.Spec().Version, Data: bytes.Clone(j.source.Data)}}
	}
	return result
}
