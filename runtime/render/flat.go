package render

import (
	"errors"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/runtime/render/scene"
)

const (
	imageBinding = firstMap + iota
	glyphBinding
)

var flatLayout = gpu.Layout{Stride: 24, Attributes: [16]gpu.Attribute{{Format: gpu.Float3}, {Format: gpu.Float2, Offset: 12}, {Format: gpu.Unorm8x4, Offset: 20}}}

func (r *Renderer) drawMarks() {
	r.drawFlat(&r.marks, r.frame.scene.Marks.Vertices, gpu.State{Vertex: "mark"}, gpu.Draw{})
}

func (r *Renderer) drawCanvas() {
	f := &r.frame
	canvas := f.scene.Canvas
	if canvas == nil {
		return
	}
	var draw gpu.Draw
	glyphs := canvas.Glyphs()
	f.err = errors.Join(f.err, r.device.Paint(&r.glyphs, gpu.R8, glyphs.Stride, glyphs.Rect.Dy(), glyphs.Pix[:glyphs.Stride*glyphs.Rect.Dy()]))
	draw.Textures[glyphBinding] = gpu.Sampled{Texture: &r.glyphs, Sampler: clamped}
	if picture := canvas.Image; picture != nil {
		f.err = errors.Join(f.err, r.device.Paint(&r.image, gpu.RGBA8, picture.Stride/4, picture.Rect.Dy(), picture.Pix))
		draw.Textures[imageBinding] = gpu.Sampled{Texture: &r.image, Sampler: clamped}
	}
	r.drawFlat(&r.canvas, canvas.Vertices, gpu.State{Vertex: "canvas", IgnoresDepth: true}, draw)
}

func (r *Renderer) drawFlat(buffer *gpu.Buffer, vertices []scene.Vertex, state gpu.State, draw gpu.Draw) {
	if len(vertices) == 0 {
		return
	}
	r.frame.err = errors.Join(r.frame.err, r.device.Fill(buffer, blob.Bytes(vertices)))
	state.Fragment, state.Layout, state.Faces.Both, state.Blend, state.KeepsDepth = "paint", flatLayout, true, gpu.Over, true
	draw.Vertices, draw.Count = buffer, uint32(len(vertices))
	r.add(&r.frame.mainPass, flatShader, state, draw)
}

// pictureUniform is Picture in flat.wgsl.
type pictureUniform struct {
	corners                  scene.Rect
	mip, channels, isSRGB, _ float32
}

func (r *Renderer) drawPicture() {
	picture := r.frame.scene.Picture
	if picture.Texture.IsZero() {
		return
	}
	t := r.texture(asset.Ref{ID: picture.Texture})
	if t == nil {
		return
	}
	// Texels that are larger than pixels show as squares.
	sampler := clamped
	if picture.Place.Size()[0] >= float32(t.Width>>picture.Mip) {
		sampler.Filter = model.NearestMagnify | model.NearestMinify
	}
	isLight := t.format.SRGB() || t.format.HDR() && t.format.Channels() == 3
	draw := gpu.Draw{Count: 6}
	draw.Uniforms[1] = bytesOf(pictureUniform{corners: picture.Place, mip: float32(picture.Mip), channels: float32(t.format.Channels()), isSRGB: flag(isLight)})
	draw.Textures[imageBinding] = gpu.Sampled{Texture: &t.Texture, Sampler: sampler}
	r.add(&r.frame.mainPass, flatShader, gpu.State{Vertex: "easel", Fragment: "show", Faces: gpu.Faces{Both: true}, IgnoresDepth: true, KeepsDepth: true}, draw)
}
