package texture

import (
	"image"

	"github.com/galley/galley/cooker/internal/texture/bc"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

// storage is one way to keep an image.
type storage struct {
	// format is zero for the role's exact one.
	format  ktx2.Format
	quality bc.Quality
	reason  ktx2.Reason
}

func exactly(reason ktx2.Reason) storage { return storage{reason: reason} }

var blockFormats = map[asset.Role]ktx2.Format{
	asset.RoleColor:  ktx2.BC7SRGB,
	asset.RoleNormal: ktx2.BC5,
	asset.RoleData:   ktx2.BC7,
	asset.RoleMask:   ktx2.BC4,
}

func (j job) format(as storage) ktx2.Format {
	switch {
	case as.format != 0:
		return as.format
	case j.role == asset.RoleColor:
		return ktx2.RGBA8SRGB
	}
	return ktx2.RGBA8
}

// smallSide is the longest side of an image that is always exact. Blocks would
// save it at most 48 KiB, and in pixel art and palettes every texel is seen.
const smallSide = 128

// choose applies the rules that need no encoding.
func (j job) choose() storage {
	blocks := storage{format: blockFormats[j.role], quality: j.quality(), reason: ktx2.Compressible}
	size := j.size()
	switch {
	case j.setting("format") == "rgba8":
		return exactly(ktx2.BySetting)
	case j.setting("format") == "blocks":
		blocks.reason = ktx2.BySetting
	case j.lookUp:
		return exactly(ktx2.LookUp)
	case j.has(asset.InAtlas):
		return exactly(ktx2.AtlasPage)
	case j.has(asset.Nearest):
		return exactly(ktx2.Nearest)
	case max(size.X, size.Y) <= smallSide:
		return exactly(ktx2.Small)
	case j.has(asset.InMaterial):
	case wholeBlocks(size, blocks.format, ktx2.MaxSide) != size:
		return exactly(ktx2.OddSize)
	case j.role == asset.RoleColor && hasFewColors(j.file):
		return exactly(ktx2.FewColors)
	}
	return blocks
}

// wholeBlocks rounds a size up to whole blocks, or down where that would pass maxSide.
func wholeBlocks(size image.Point, format ktx2.Format, maxSide int) image.Point {
	block, compressed := format.Blocks()
	if !compressed {
		return size
	}
	round := func(side, step int) int { return max(min(side+step-1, maxSide)/step, 1) * step }
	return image.Pt(round(size.X, block.Width), round(size.Y, block.Height))
}

// asDeepGray returns the job that keeps 16 bits, if the image may need them. It
// is sampled as one channel, which does not serve a material's colour or packed maps.
func (j job) asDeepGray() (deep job, may bool) {
	deep = job{source: j.source, stored: j.stored, file: j.stored.AsDeepGray(), role: asset.RoleMask}
	if j.role == asset.RoleData && !j.has(asset.InMaterial) {
		deep.role = j.role
	}
	return deep, deep.file != nil && j.setting("format") == "auto" && (deep.role == j.role || j.source.Tentative)
}

// mayBeUnnamedTable reports whether the image is a colour only by default.
func (j job) mayBeUnnamedTable() bool {
	return j.role == asset.RoleColor && j.source.Tentative && !j.file.Cube && j.setting("format") == "auto"
}

// hasMips follows the setting, or else a source that has them. An image that auto keeps exact, and that no
// material uses, is most likely drawn at its own size, unless it is a sky.
func (j job) hasMips(as storage) bool {
	if j.setting("mips") != "" {
		return j.source.Settings.Bool("mips")
	}
	if stored := j.stored.Stored; stored != nil && (stored.Levels > 1 || stored.WantsMips) {
		return true
	}
	isLight := j.file.HDR != nil && as.reason != ktx2.NotLight && as.reason != ktx2.LookUp
	_, compressed := j.format(as).Blocks()
	return compressed || isLight || j.file.Cube || j.has(asset.InMaterial) || as.reason == ktx2.BySetting
}
