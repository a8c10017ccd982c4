package gpu

import (
	"fmt"
	"image"

	"github.com/Zyko0/go-sdl3/sdl"

	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/model"
)

// Format is a pixel format.
type Format sdl.GPUTextureFormat

// The formats of what is not cooked.
const (
	R8    = Format(sdl.GPU_TEXTUREFORMAT_R8_UNORM)
	R16   = Format(sdl.GPU_TEXTUREFORMAT_R16_UNORM)
	RGBA8 = Format(sdl.GPU_TEXTUREFORMAT_R8G8B8A8_UNORM)
	Depth = Format(sdl.GPU_TEXTUREFORMAT_D32_FLOAT)
)

// Use says how a texture gets its texels.
type Use uint8

// The uses.
const (
	Uploaded Use = iota
	Target
	// Multisampled is a target with four samples a pixel, which no shader reads.
	Multisampled
)

// Shape describes a texture of one level.
type Shape struct {
	Format        Format
	Width, Height int
	Use           Use
}

// Texture is an image on the GPU. Its zero value is empty.
type Texture struct {
	Shape
	texture *sdl.GPUTexture
}

// Reshape gives a texture a shape, and loses its texels unless it has that shape already.
func (d *Device) Reshape(t *Texture, shape Shape) error {
	if t.Shape == shape {
		return nil
	}
	d.ReleaseTexture(t)
	return d.createTexture(t, shape, 1)
}

func (d *Device) createTexture(t *Texture, shape Shape, levels int) error {
	if min(shape.Width, shape.Height) < 1 || max(shape.Width, shape.Height) > ktx2.MaxSide {
		return fmt.Errorf("an image cannot be %dx%d: each side is from 1 to %d", shape.Width, shape.Height, ktx2.MaxSide)
	}
	info := sdl.GPUTextureCreateInfo{
		Format: sdl.GPUTextureFormat(shape.Format), Width: uint32(shape.Width), Height: uint32(shape.Height), LayerCountOrDepth: 1, NumLevels: uint32(levels),
	}
	switch {
	case shape.Format == Depth:
		info.Usage = sdl.GPU_TEXTUREUSAGE_DEPTH_STENCIL_TARGET
	case shape.Use != Uploaded:
		info.Usage = sdl.GPU_TEXTUREUSAGE_COLOR_TARGET
	}
	if shape.Use == Multisampled {
		info.SampleCount = sdl.GPU_SAMPLECOUNT_4
	} else {
		info.Usage |= sdl.GPU_TEXTUREUSAGE_SAMPLER
	}
	texture, err := d.device.CreateTexture(&info)
	if err == nil {
		*t = Texture{shape, texture}
	}
	return err
}

// Paint gives a texture a shape and its texels, in rows with no padding.
func (d *Device) Paint(t *Texture, format Format, width, height int, texels []byte) error {
	if err := d.Reshape(t, Shape{Format: format, Width: width, Height: height}); err != nil {
		return err
	}
	return d.writeLevel(t, 0, image.Rect(0, 0, width, height), texels)
}

func (d *Device) writeLevel(t *Texture, level int, place image.Rectangle, texels []byte) error {
	return d.upload(texels, func(pass *sdl.GPUCopyPass, staging *sdl.GPUTransferBuffer) {
		region := sdl.GPUTextureRegion{Texture: t.texture, MipLevel: uint32(level), X: uint32(place.Min.X), Y: uint32(place.Min.Y), W: uint32(place.Dx()), H: uint32(place.Dy()), D: 1}
		pass.UploadToGPUTexture(&sdl.GPUTextureTransferInfo{TransferBuffer: staging}, &region, false)
	})
}

// Read waits for the GPU, and returns the colours of an RGBA8 target.
func (d *Device) Read(t *Texture) (*image.NRGBA, error) {
	picture := image.NewNRGBA(image.Rect(0, 0, t.Width, t.Height))
	staging, err := d.device.CreateTransferBuffer(&sdl.GPUTransferBufferCreateInfo{Usage: sdl.GPU_TRANSFERBUFFERUSAGE_DOWNLOAD, Size: uint32(len(picture.Pix))})
	if err != nil {
		return nil, err
	}
	defer d.device.ReleaseTransferBuffer(staging)
	err = d.copy(func(pass *sdl.GPUCopyPass) {
		pass.DownloadFromGPUTexture(&sdl.GPUTextureRegion{Texture: t.texture, W: uint32(t.Width), H: uint32(t.Height), D: 1}, &sdl.GPUTextureTransferInfo{TransferBuffer: staging})
	})
	if err != nil {
		return nil, err
	}
	if err := d.device.WaitForIdle(); err != nil {
		return nil, err
	}
	return picture, d.mapped(staging, len(picture.Pix), false, func(memory []byte) { copy(picture.Pix, memory) })
}

// ReleaseTexture empties textures, once the GPU has finished with them.
func (d *Device) ReleaseTexture(textures ...*Texture) {
	for _, t := range textures {
		if t.texture != nil {
			d.device.ReleaseTexture(t.texture)
		}
		*t = Texture{}
	}
}

// Sampler says how a texture is read. Its zero value is trilinear, and repeats.
type Sampler struct {
	WrapU, WrapV model.Wrap
	Filter       model.Filter
	// Compare tests a depth against the texture's, and passes one that is not less.
	Compare bool
}

func (d *Device) sampler(s Sampler) (*sdl.GPUSampler, error) {
	if made := d.samplers[s]; made != nil {
		return made, nil
	}
	wraps := [...]sdl.GPUSamplerAddressMode{
		model.Repeat: sdl.GPU_SAMPLERADDRESSMODE_REPEAT, model.Clamp: sdl.GPU_SAMPLERADDRESSMODE_CLAMP_TO_EDGE, model.Mirror: sdl.GPU_SAMPLERADDRESSMODE_MIRRORED_REPEAT,
	}
	info := sdl.GPUSamplerCreateInfo{AddressModeU: wraps[s.WrapU], AddressModeV: wraps[s.WrapV], EnableCompare: s.Compare, CompareOp: sdl.GPU_COMPAREOP_GREATER_OR_EQUAL}
	if s.Filter&model.NearestMagnify == 0 {
		info.MagFilter = sdl.GPU_FILTER_LINEAR
	}
	if s.Filter&model.NearestMinify == 0 {
		info.MinFilter = sdl.GPU_FILTER_LINEAR
	}
	if s.Filter&(model.NearestMip|model.NoMips) == 0 {
		info.MipmapMode = sdl.GPU_SAMPLERMIPMAPMODE_LINEAR
	}
	// A limit of zero would also turn off the filter for minifying.
	info.MaxLod = 1000
	if s.Filter&model.NoMips != 0 {
		info.MaxLod = 0.25
	}
	made, err := d.device.CreateSampler(&info)
	d.samplers[s] = made
	return made, err
}
