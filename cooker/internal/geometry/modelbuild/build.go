// Package modelbuild cooks a model, as any importer or generator describes it,
// to the layout of formats/model. It optimises each mesh, and then gives it the
// narrowest vertex layout whose measured error is within the budget.
package modelbuild

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// extentShare is the share of a model's extent by which a vertex may move.
const extentShare = 1.0 / 2048

// Result is a cooked model.
type Result struct {
	Data []byte
	// Clips are what Model.CookClips returned.
	Clips []importer.Part
}

// Build cooks a model, and adds what it had to repair to warnings.
func Build(ctx context.Context, raw *Model, options Options, warnings *Warnings) (Result, error) {
	if err := raw.check(); err != nil {
		return Result{}, err
	}
	b := newBuilder(raw.recentred(options), options, warnings)
	if err := b.optimizeAll(ctx); err != nil {
		return Result{}, err
	}
	if err := b.place(); err != nil {
		return Result{}, err
	}
	extent := b.bounds().Extent()
	if !isFinite(extent) {
		return Result{}, errors.New("the model's transforms put a vertex beyond any finite place")
	}
	if slices.ContainsFunc(b.parts, (*part).deforms) {
		b.travel = newTravel(b.hierarchy())
	}
	clips, err := b.animate(extent)
	if err != nil {
		return Result{}, err
	}
	allowed := budget{atRest: min(options.MaxError, extent*extentShare), posed: extent * extentShare}
	b.quantize(allowed)
	data, err := b.assemble()
	if err != nil {
		return Result{}, err
	}
	return Result{Data: data, Clips: clips}, b.write(data)
}

// budget is how far a vertex may move, in metres of model space.
type budget struct {
	atRest, posed float32
}

// builder is one call of Build.
type builder struct {
	// Model is a shallow copy, whose nodes, skins and lights are scaled.
	Model
	options  Options
	warnings *Warnings
	// shapes are distinct, and shapeOf has one of them for each mesh.
	shapes, shapeOf []*shape
	parts           []*part
	bindings        []binding
	world           []vec.Mat4
	// origin is the point of model space that world is measured from.
	origin vec.Vec3
	// travel is nil unless some part is skinned or morphed.
	travel *travel
}

// shape is a mesh's geometry on its way to the blob. Its name and index are
// those of the first mesh that has it.
type shape struct {
	name       string
	index      int
	targets    int
	parts      []*part
	placements []placement
	box        model.Box
	// grid is where its vertices land, but for the exceptions.
	grid       grid
	exceptions map[pointKey]exception
	excepted   *exceptionFilter
	// moved is the farthest that one goes, and slack the farthest that it may, in the mesh's units.
	moved, slack float32
	// readError is how far one had gone before that.
	readError float32
	// positionError is in model space.
	positionError float32
}

func (s *shape) String() string { return Place("mesh", s.name, s.index) }

// part is a primitive on its way to the blob.
type part struct {
	Primitive
	shape    *shape
	index    int  // among its mesh's primitives
	hull     hull // of Positions
	uvHulls  []hull
	position model.Attribute
	uvs      []model.Attribute
	weights  model.Format
	// awaitsLevels says that its LODs and its order are left for finishLevels.
	awaitsLevels bool
	// weightError is how far rounded weights move a vertex in a pose, in the mesh's units.
	weightError float32
	cooked      model.Primitive
}

func newBuilder(raw *Model, options Options, warnings *Warnings) *builder {
	b := &builder{Model: raw.scaled(options.Scale), options: options, warnings: warnings}
	known := map[string]*shape{}
	for i, mesh := range raw.Meshes {
		key := raw.geometryKey(mesh)
		s := known[key]
		if s == nil {
			s = &shape{name: mesh.Name, index: i, targets: len(mesh.Targets)}
			b.shapes = append(b.shapes, s)
			if key != "" {
				known[key] = s
			}
			for j, primitive := range mesh.Primitives {
				b.parts = append(b.parts, &part{Primitive: primitive, shape: s, index: j})
			}
		}
		b.shapeOf = append(b.shapeOf, s)
	}
	return b
}

// geometryKey is the same for meshes that cook to the same vertices and
// indices, and empty where that is not known.
func (m *Model) geometryKey(mesh Mesh) string {
	var key []byte
	for i := range mesh.Primitives {
		p := &mesh.Primitives[i]
		if p.Key == "" {
			return ""
		}
		key = fmt.Appendf(key, "%q%v%d", p.Key, m.needsOf(p), len(mesh.Targets))
	}
	return string(key)
}

// each is Pool.For, but hands out thousands of small meshes several at a time.
func (b *builder) each(count int, body func(i int)) {
	b.options.Pool.Ranges(count, 1+count/1024, func(first, end int) {
		for i := first; i < end; i++ {
			body(i)
		}
	})
}

// optimizeAll works in parallel, and returns the first part's error.
func (b *builder) optimizeAll(ctx context.Context) error {
	errs := make([]error, len(b.parts))
	b.each(len(b.parts), func(i int) {
		if ctx.Err() != nil {
			return
		}
		if err := b.optimize(b.parts[i]); err != nil {
			errs[i] = fmt.Errorf("%s: %w", b.parts[i].shape, err)
		}
	})
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}
