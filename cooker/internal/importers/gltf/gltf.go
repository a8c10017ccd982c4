// Package gltf imports glTF 2.0, as .gltf or .glb. It cooks a file's scenes
// to a model, and each animation to a clip.
package gltf

import (
	"context"
	"fmt"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/choose"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
)

// Importer cooks .gltf and .glb files.
type Importer struct{}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{
		Name:            "gltf",
		Kind:            asset.Model,
		Extensions:      []string{".gltf", ".glb"},
		InputExtensions: []string{".bin"},
		Version:         model.Layout.Version,
		Text:            true,
		Settings:        modelbuild.Schema,
	}
}

// Probe parses the JSON, and lists the textures of the materials in the scene.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	f := &file{source: source, pool: source.Pool, options: modelbuild.NewOptions(source.Settings, source.Pool)}
	if err := f.parse(source.Data); err != nil {
		return importer.Job{}, err
	}
	f.openBuffers()
	if err := f.selectScene(); err != nil {
		return importer.Job{}, err
	}
	if err := f.readMaterials(); err != nil {
		return importer.Job{}, err
	}
	if err := f.chooseClips(); err != nil {
		return importer.Job{}, err
	}
	return importer.Job{Refs: f.slots.Refs, Images: f.images, Memory: f.memory() + f.dracoMemory() + f.clipMemory(), Cook: f.cook}, nil
}

// file is one source on its way from JSON to a raw model.
type file struct {
	doc      document
	source   *importer.Source
	pool     *work.Pool
	options  modelbuild.Options
	warnings modelbuild.Warnings
	storage

	raw modelbuild.Model
	// cookedNode maps the file's nodes to raw's, or to model.None.
	cookedNode []int32
	// translated has the nodes whose translations are animated, once clipsMove has been asked.
	translated map[int]bool
	// These list what the scene uses, in the order that it is cooked.
	nodes                            []int
	meshes, materials, skins, lights selection

	// dropped marks the file's nodes that the settings leave out, and is nil if
	// they name none. Kept are the animations that they leave in.
	dropped []bool
	kept    []choose.Clip
	// timelines has the key times that have been read, by accessor.
	timelines []*timeline

	slots  modelbuild.Slots
	images []importer.Image
}

func (f *file) cook(ctx context.Context) (importer.Result, error) {
	f.loadBuffers()
	for _, step := range []func() error{f.readAbout, f.unpackDraco, f.readMeshes, f.readNodes, f.readSkins, f.readLights} {
		if err := step(); err != nil {
			return importer.Result{}, err
		}
	}
	f.raw.CookClips = func(rig modelbuild.Rig) ([]importer.Part, error) { return f.clips(ctx, rig) }
	built, err := modelbuild.Build(ctx, &f.raw, f.options, &f.warnings)
	if err != nil {
		return importer.Result{}, err
	}
	return importer.Result{Data: built.Data, Parts: built.Clips, Warnings: f.warnings.List()}, nil
}

// warn notes that something at a place, which may be empty, was dropped or approximated.
func (f *file) warn(code problem.Code, cause, place string) { f.warnings.Add(code, cause, place) }

// element returns what an index names in one of the document's lists.
func element[T any](list []T, index whole, kind string) (*T, error) {
	i := index.int()
	if i < 0 || i >= len(list) {
		return nil, fmt.Errorf("%s %v does not exist", kind, index)
	}
	return &list[i], nil
}
