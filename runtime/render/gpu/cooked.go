package gpu

import (
	"image"
	"math/bits"

	"github.com/Zyko0/go-sdl3/sdl"

	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/pixel"
)

// cookedFormats has those that SDL names, and whose texels a shader reads as it
// does those of the decoded format.
var cookedFormats = map[ktx2.Format]sdl.GPUTextureFormat{
	ktx2.R8:         sdl.GPU_TEXTUREFORMAT_R8_UNORM,
	ktx2.RG8:        sdl.GPU_TEXTUREFORMAT_R8G8_UNORM,
	ktx2.RGBA8:      sdl.GPU_TEXTUREFORMAT_R8G8B8A8_UNORM,
	ktx2.RGBA8SRGB:  sdl.GPU_TEXTUREFORMAT_R8G8B8A8_UNORM_SRGB,
	ktx2.RGB10A2:    sdl.GPU_TEXTUREFORMAT_R10G10B10A2_UNORM,
	ktx2.R16:        sdl.GPU_TEXTUREFORMAT_R16_UNORM,
	ktx2.RG16:       sdl.GPU_TEXTUREFORMAT_R16G16_UNORM,
	ktx2.RGBA16:     sdl.GPU_TEXTUREFORMAT_R16G16B16A16_UNORM,
	ktx2.R16F:       sdl.GPU_TEXTUREFORMAT_R16_FLOAT,
	ktx2.RG16F:      sdl.GPU_TEXTUREFORMAT_R16G16_FLOAT,
	ktx2.RGBA16F:    sdl.GPU_TEXTUREFORMAT_R16G16B16A16_FLOAT,
	ktx2.RG11B10F:   sdl.GPU_TEXTUREFORMAT_R11G11B10_UFLOAT,
	ktx2.BC1:        sdl.GPU_TEXTUREFORMAT_BC1_RGBA_UNORM,
	ktx2.BC1SRGB:    sdl.GPU_TEXTUREFORMAT_BC1_RGBA_UNORM_SRGB,
	ktx2.BC2:        sdl.GPU_TEXTUREFORMAT_BC2_RGBA_UNORM,
	ktx2.BC2SRGB:    sdl.GPU_TEXTUREFORMAT_BC2_RGBA_UNORM_SRGB,
	ktx2.BC3:        sdl.GPU_TEXTUREFORMAT_BC3_RGBA_UNORM,
	ktx2.BC3SRGB:    sdl.GPU_TEXTUREFORMAT_BC3_RGBA_UNORM_SRGB,
	ktx2.BC4:        sdl.GPU_TEXTUREFORMAT_BC4_R_UNORM,
	ktx2.BC5:        sdl.GPU_TEXTUREFORMAT_BC5_RG_UNORM,
	ktx2.BC6H:       sdl.GPU_TEXTUREFORMAT_BC6H_RGB_UFLOAT,
	ktx2.BC6HSigned: sdl.GPU_TEXTUREFORMAT_BC6H_RGB_FLOAT,
	ktx2.BC7:        sdl.GPU_TEXTUREFORMAT_BC7_RGBA_UNORM,
	ktx2.BC7SRGB:    sdl.GPU_TEXTUREFORMAT_BC7_RGBA_UNORM_SRGB,
}

// NewTexture uploads a cooked texture's levels as they lie. They are decoded only
// for a GPU that cannot sample their format.
//
// No shader here samples a cube map, so one becomes a sheet for the viewer, of
// three faces by two, with the positive ones on top. It has the levels whose
// faces halve evenly and are whole blocks.
func (d *Device) NewTexture(cooked ktx2.Texture) (t Texture, err error) {
	format, levels, sheet := d.uploadFormat(cooked), cooked.Levels, image.Pt(1, 1)
	if cooked.Cube {
		block, _ := format.Blocks()
		levels = min(levels, 1+bits.TrailingZeros(uint(cooked.Width/max(block.Width, 1))))
		sheet = image.Pt(3, 2)
	}
	err = d.createTexture(&t, Shape{Format: Format(cookedFormats[format]), Width: cooked.Width * sheet.X, Height: cooked.Height * sheet.Y}, levels)
	for level := 0; level < levels && err == nil; level++ {
		var texels []byte
		texels, err = levelAs(cooked, level, format)
		// A level has its true size, even where that is less than its blocks cover.
		size := image.Pt(cooked.LevelSize(level))
		length := format.Size(size.X, size.Y)
		for face := 0; face < cooked.Faces() && err == nil; face++ {
			corner := image.Pt(face/2*size.X, face%2*size.Y)
			err = d.writeLevel(&t, level, image.Rectangle{Max: size}.Add(corner), texels[face*length:][:length])
		}
	}
	if err != nil {
		d.ReleaseTexture(&t)
	}
	return t, err
}

func (d *Device) uploadFormat(cooked ktx2.Texture) ktx2.Format {
	format, named := cookedFormats[cooked.Format]
	block, compressed := cooked.Format.Blocks()
	splitsBlocks := cooked.Cube && compressed && cooked.Width%block.Width != 0
	switch {
	case named && !splitsBlocks && d.device.TextureSupportsFormat(format, sdl.GPU_TEXTURETYPE_2D, sdl.GPU_TEXTUREUSAGE_SAMPLER):
		return cooked.Format
	case cooked.Format.HDR():
		return ktx2.RGBA16F
	}
	return ktx2.RGBA8.WithSRGB(cooked.Format.SRGB())
}

func levelAs(cooked ktx2.Texture, level int, format ktx2.Format) ([]byte, error) {
	if format == cooked.Format {
		return cooked.Level(level), nil
	}
	width, height := cooked.ImageSize(level)
	texels := make([]byte, format.Size(width, height))
	if !format.HDR() {
		return texels, cooked.Rows(texels, level, 0)
	}
	values := make([]float32, 4*width*height)
	err := cooked.Floats(values, level, 0)
	pixel.Of(uint32(format)).PutFloats(texels, values)
	return texels, err
}
