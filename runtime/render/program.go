package render

import (
	"fmt"
	"slices"

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/shader"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/vfs"
)

// The renderer's shaders. An asset at one of these paths replaces the built-in one.
const (
	modelShader = "galley/model.wgsl"
	landShader  = "galley/land.wgsl"
	flatShader  = "galley/flat.wgsl"
)

// program is a shader, and the pipelines that have been made of it.
type program struct {
	shader    shader.Shader
	name      string
	pipelines map[gpu.State]*gpu.Pipeline
	warned    bool
}

func (p program) release(device *gpu.Device) {
	for _, pipeline := range p.pipelines {
		device.ReleasePipeline(pipeline)
	}
}

// Trust says whether to run the shaders of a mount that is not trusted. Nil runs none.
type Trust func(*vfs.Layer) bool

func (t Trust) runs(layer *vfs.Layer) bool { return layer.Trusted || t != nil && t(layer) }

// findShader returns the highest that may be run. The built-in shaders are the lowest mount.
func (r *Renderer) findShader(path string) (vfs.Entry, error) {
	entry, found := r.assets.FindPath(path)
	if !found {
		return r.builtIn.Resolve(path)
	}
	if r.Trust.runs(entry.Layer()) {
		return entry, nil
	}
	if version := versionOf(entry, nil); !r.refused[version] {
		r.refused[version] = true
		r.warn(about(entry, load.ErrUntrustedShader))
	}
	for _, record := range slices.Backward(r.assets.History(path)) {
		if record.Record() == pack.Asset && r.Trust.runs(record.Layer()) {
			return record, nil
		}
	}
	return r.builtIn.Resolve(path)
}

// loadProgram refuses a shader that cannot do all that its last version did.
func (r *Renderer) loadProgram(entry vfs.Entry, last *program) (*program, error) {
	view, err := load.AnyShader(entry)
	if err != nil {
		return nil, err
	}
	p := &program{name: entry.Layer().Name + ": " + entry.Path(), pipelines: map[gpu.State]*gpu.Pipeline{}}
	if p.shader, err = shader.Open(view.Encode()); err != nil || last == nil {
		return p, err
	}
	for state := range last.pipelines {
		pipeline, err := r.device.NewPipeline(&p.shader, state)
		if err != nil {
			p.release(r.device)
			return nil, about(entry, err)
		}
		p.pipelines[state] = pipeline
	}
	return p, nil
}

// pipeline returns nil after an error, which ends the frame.
func (r *Renderer) pipeline(path string, state gpu.State) *gpu.Pipeline {
	p := r.programs.get(r, path, r.findShader, r.loadProgram)
	if p == nil {
		p = &program{pipelines: map[gpu.State]*gpu.Pipeline{}, warned: true}
		r.programs[path].value = p
	}
	if known := p.pipelines[state]; known != nil {
		return known
	}
	pipeline, err := r.device.NewPipeline(&p.shader, state)
	if err != nil {
		if !p.warned {
			p.warned = true
			r.warn(fmt.Errorf("%s: %w", p.name, err))
		}
		if pipeline, err = r.builtInPipeline(path, state); err != nil {
			r.frame.err = err
			return nil
		}
	}
	p.pipelines[state] = pipeline
	return pipeline
}

func (r *Renderer) builtInPipeline(path string, state gpu.State) (*gpu.Pipeline, error) {
	own, err := load.Shader(r.builtIn, path)
	if err != nil {
		return nil, err
	}
	return r.device.NewPipeline(&own, state)
}
