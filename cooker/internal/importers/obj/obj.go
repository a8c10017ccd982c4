// Package obj imports Wavefront OBJ files, with their MTL materials, as models.
//
// A file is cut into chunks of whole lines. The probe surveys each chunk for
// its materials and for how many vertices it holds. That tells every chunk
// where its vertices go and what a negative index means, so that the cook can
// parse all of them at once.
package obj

import (
	"context"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
)

// Importer cooks .obj files.
type Importer struct{}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{
		Name:            "obj",
		Kind:            asset.Model,
		Extensions:      []string{".obj"},
		InputExtensions: []string{".mtl"},
		MaxInputSize:    16 << 20,
		Version:         model.Layout.Version,
		Text:            true,
		Settings:        modelbuild.Schema,
	}
}

// Probe reads the materials that the file uses, and so finds its textures.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	f, err := open(source)
	if err != nil {
		return importer.Job{}, err
	}
	cook := func(ctx context.Context) (importer.Result, error) {
		raw, err := f.model(ctx)
		if err != nil {
			return importer.Result{}, err
		}
		built, err := modelbuild.Build(ctx, raw, modelbuild.NewOptions(f.source.Settings, f.source.Pool), &f.warnings)
		if err != nil {
			return importer.Result{}, err
		}
		return importer.Result{Data: built.Data, Warnings: f.warnings.List()}, nil
	}
	return importer.Job{Refs: f.painter.Slots.Refs, Images: f.painter.Images, Memory: 6 * int64(len(source.Data)), Cook: cook}, nil
}

// Read returns a source as a raw model, which has not been optimised. Its
// materials' slots number the references that Probe gives.
func Read(ctx context.Context, source *importer.Source) (*modelbuild.Model, error) {
	f, err := open(source)
	if err != nil {
		return nil, err
	}
	return f.model(ctx)
}

// file is a surveyed source.
type file struct {
	// source lacks its data, so that the text can go with the chunks.
	source importer.Source
	chunks []chunk
	// totals counts the positions, UVs and normals.
	totals counts
	// objects are the names of the meshes.
	objects   []string
	materials []modelbuild.Material
	painter   paint.Painter
	warnings  modelbuild.Warnings
}

func open(source *importer.Source) (*file, error) {
	text, err := logicalLines(source.Data, source.Pool)
	if err != nil {
		return nil, err
	}
	f := &file{source: *source, chunks: cutChunks(text)}
	f.source.Data = nil
	f.painter.Source = &f.source
	source.Pool.For(len(f.chunks), func(i int) { f.chunks[i].survey() })
	return f, f.followStatements()
}

func (f *file) model(ctx context.Context) (*modelbuild.Model, error) {
	pools, err := f.parse(ctx)
	if err != nil {
		return nil, err
	}
	placed := f.place(pools, modelbuild.NewOptions(f.source.Settings, nil))
	pools.addMissingNormals(f.chunks, f.source.Pool)
	raw, size := f.assemble(pools, placed), len(f.chunks)*chunkBytes
	f.chunks = nil
	mesh.Reclaim(size)
	return raw, ctx.Err()
}
