// Package render draws a scene.Scene from cooked assets. It keeps nothing but
// what it has uploaded, which it replaces when the assets change.
// docs/shaders.md describes the passes and how to override their shaders.
package render

import (
	"errors"
	"image"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

// ErrNoDriver is wrapped by the error for a machine that cannot draw.
var ErrNoDriver = gpu.ErrNoDriver

// Renderer draws on one device, from the goroutine that opened it.
type Renderer struct {
	// Trust, if set before the first Draw, lets in shaders from mods.
	Trust Trust

	device  *gpu.Device
	builtIn *vfs.Stack
	warn    func(error)

	assets   *vfs.Snapshot
	models   cache[asset.ID, prop]
	textures cache[asset.Ref, texture]
	lands    cache[asset.ID, land]
	programs cache[string, program]
	// refused has each version of a shader that was not trusted, and has had its warning.
	refused map[asset.Hash]bool

	color, depth, resolved, shadowMap gpu.Texture
	// The shadow pass cannot read the map that it draws, and has noShadow.
	noShadow, white, sight, glyphs, image gpu.Texture
	instances, poses, marks, canvas       gpu.Buffer

	frame frame
}

// New returns a renderer. It calls warn once for each version of an asset that
// it cannot use, and draws with the last good version, or else without it.
func New(device *gpu.Device, warn func(error)) (*Renderer, error) {
	builtIn, err := vfs.New(builtInMount())
	if err != nil {
		return nil, err
	}
	r := &Renderer{device: device, builtIn: builtIn, warn: warn, refused: map[asset.Hash]bool{}}
	err = errors.Join(
		device.Paint(&r.white, gpu.RGBA8, 1, 1, scene.White[:]),
		device.Reshape(&r.noShadow, gpu.Shape{Format: gpu.Depth, Width: 1, Height: 1, Use: gpu.Target}),
		device.Reshape(&r.shadowMap, gpu.Shape{Format: gpu.Depth, Width: shadowSide, Height: shadowSide, Use: gpu.Target}))
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close releases all that the renderer has on its device.
func (r *Renderer) Close() {
	r.models.release(r.device)
	r.textures.release(r.device)
	r.lands.release(r.device)
	r.programs.release(r.device)
	r.device.ReleaseTexture(&r.color, &r.depth, &r.resolved, &r.shadowMap, &r.noShadow, &r.white, &r.sight, &r.glyphs, &r.image)
	r.device.ReleaseBuffer(&r.instances, &r.poses, &r.marks, &r.canvas)
	_ = r.builtIn.Close()
}

// Draw draws a scene, and returns its target, which the next Draw reuses. Given
// another snapshot than before, it reloads whatever differs, and lets go of the old one.
func (r *Renderer) Draw(assets *vfs.Snapshot, s *scene.Scene, width, height int) (*gpu.Texture, scene.Stats, error) {
	r.assets = assets
	f := &r.frame
	f.reset(s, width, height)
	r.collectModels()
	r.drawModels(&f.shadowPass, f.casters.frontToBack())
	r.drawModels(&f.mainPass, f.solid.frontToBack())
	ground := r.drawTerrain()
	r.drawSkyAndWater(ground)
	r.drawMarks()
	r.drawModels(&f.mainPass, f.translucent.backToFront())
	r.drawPicture()
	r.drawCanvas()
	if err := errors.Join(f.err, r.prepare(width, height)); err != nil {
		return nil, scene.Stats{}, err
	}
	return &r.resolved, f.stats, r.device.Run(&f.shadowPass, &f.mainPass)
}

var clamped = gpu.Sampler{WrapU: model.Clamp, WrapV: model.Clamp}

// prepare sizes the targets, and uploads and binds what all draws of the frame share.
func (r *Renderer) prepare(width, height int) error {
	f, d := &r.frame, r.device
	f.poses = append(f.poses, vec.Vec4{}) // A buffer that is bound cannot be empty.
	var blank [maxUniform]byte
	shared := gpu.Bindings{Uniforms: [...][]byte{nil, blank[:], blank[:]}, Storage: [...]*gpu.Buffer{&r.poses, &r.poses}}
	for i := range shared.Textures {
		shared.Textures[i] = gpu.Sampled{Texture: &r.white, Sampler: clamped}
	}
	shared.Textures[shadowBinding] = gpu.Sampled{Texture: &r.noShadow, Sampler: gpu.Sampler{WrapU: model.Clamp, WrapV: model.Clamp, Compare: true}}
	shared.Uniforms[frameBinding] = f.uniform(f.shadow.matrix)
	f.shadowPass.Depth, f.shadowPass.Bindings = &r.shadowMap, shared

	var sightErr error
	if sight := f.scene.Sight; sight != nil {
		sightErr = d.Paint(&r.sight, gpu.R8, sight.Stride, sight.Rect.Dy(), sight.Pix)
		shared.Textures[sightBinding].Texture = &r.sight
	}
	shared.Textures[shadowBinding].Texture, shared.Uniforms[frameBinding] = &r.shadowMap, f.uniform(f.view.Matrix())
	f.mainPass.Color, f.mainPass.Resolved, f.mainPass.Depth, f.mainPass.Bindings = &r.color, &r.resolved, &r.depth, shared
	if err := d.Reshape(&r.resolved, gpu.Shape{Format: gpu.RGBA8, Width: width, Height: height, Use: gpu.Target}); err != nil {
		return err
	}
	return errors.Join(sightErr,
		d.Reshape(&r.color, gpu.Shape{Format: gpu.RGBA8, Width: width, Height: height, Use: gpu.Multisampled}),
		d.Reshape(&r.depth, gpu.Shape{Format: gpu.Depth, Width: width, Height: height, Use: gpu.Multisampled}),
		d.Fill(&r.instances, blob.Bytes(f.instances)), d.Fill(&r.poses, blob.Bytes(f.poses)))
}

// Shot says how to take a screenshot.
type Shot struct {
	Width, Height int
	// Warn is told of each asset that cannot be used. Without it, one is an error.
	Warn func(error)
	// Trust is the renderer's.
	Trust Trust
}

// Screenshot draws one scene off screen. It needs no display, and opens a
// device for the call, so calls wait for each other and for an open window.
func Screenshot(assets *vfs.Snapshot, s *scene.Scene, shot Shot) (*image.NRGBA, error) {
	device, err := gpu.Open()
	if err != nil {
		return nil, err
	}
	defer device.Close()
	var faults error
	if shot.Warn == nil {
		shot.Warn = func(err error) { faults = errors.Join(faults, err) }
	}
	r, err := New(device, shot.Warn)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	r.Trust = shot.Trust
	target, _, err := r.Draw(assets, s, shot.Width, shot.Height)
	if err = errors.Join(err, faults); err != nil {
		return nil, err
	}
	return device.Read(target)
}
