// Package fbx imports FBX 7, in binary or as text. It cooks a file's scene to a
// model, and each take to a clip.
//
// The probe reads objects and connections, and so finds the textures. No array is
// decoded before the cook.
package fbx

import (
	"cmp"
	"context"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/choose"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/motion"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
)

// Importer cooks .fbx files.
type Importer struct{}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{
		Name:       "fbx",
		Kind:       asset.Model,
		Extensions: []string{".fbx"},
		Version:    model.Layout.Version,
		Text:       true,
		Settings:   modelbuild.Schema,
	}
}

// Probe reads the materials of the nodes that are kept, and finds their textures.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	f, err := open(source)
	if err != nil {
		return importer.Job{}, err
	}
	// Each number of an array goes through a few forms on its way to a vertex or a frame.
	const perArrayByte = 12
	memory := 2*int64(len(source.Data)) + perArrayByte*min(f.scene.ArrayBytes, 256*int64(len(source.Data)))
	return importer.Job{Refs: f.painter.Slots.Refs, Images: f.painter.Images, Memory: memory, Cook: f.cook}, nil
}

// Read returns a source as a raw model, with its takes sampled and nothing optimised.
func Read(ctx context.Context, source *importer.Source) (*modelbuild.Model, error) {
	f, err := open(source)
	if err != nil {
		return nil, err
	}
	return &f.raw, f.read(ctx)
}

// file is one source on its way to a raw model.
type file struct {
	source   *importer.Source
	options  modelbuild.Options
	scene    *scene.Scene
	space    space
	warnings modelbuild.Warnings
	painter  paint.Painter

	// nodes are those that are kept, parents first.
	nodes    []*node
	byObject map[*scene.Object]*node
	takes    *motion.Takes
	// kept are the takes that the settings leave in, and clips has each once it is sampled.
	kept  []choose.Clip
	clips []sampledTake

	raw modelbuild.Model
}

func open(source *importer.Source) (*file, error) {
	s, err := scene.Open(source.Data)
	if err != nil {
		return nil, err
	}
	f := &file{source: source, scene: s, options: modelbuild.NewOptions(source.Settings, source.Pool)}
	f.painter.Source = source
	return f, f.run(f.readSpace, f.selectNodes, f.readMaterials, f.chooseClips)
}

// run takes steps until one fails. A damaged array reads as empty, so it is the
// cause of any error that follows.
func (f *file) run(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil || f.scene.Err() != nil {
			return cmp.Or(f.scene.Err(), err)
		}
	}
	return nil
}

func (f *file) read(ctx context.Context) error {
	f.raw.CookClips = func(rig modelbuild.Rig) ([]importer.Part, error) { return f.cookClips(ctx, &rig) }
	return f.run(f.openTakes, f.carrySkeletons, f.sampleTakes, ctx.Err, f.readShapes, f.addNodes, f.addSkins, f.aimAtTargets, ctx.Err)
}

func (f *file) cook(ctx context.Context) (importer.Result, error) {
	if err := f.read(ctx); err != nil {
		return importer.Result{}, err
	}
	built, err := modelbuild.Build(ctx, &f.raw, f.options, &f.warnings)
	if err != nil {
		return importer.Result{}, err
	}
	return importer.Result{Data: built.Data, Parts: built.Clips, Warnings: f.warnings.List()}, nil
}
