package fbx

import (
	"cmp"
	"fmt"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/motion"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/polygons"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/vec"
)

// shapeKey is what nodes have in common that draw the same vertices.
type shapeKey struct {
	geometry  *scene.Object
	unit      float64
	materials int
}

// shape is a Geometry as triangles.
type shape struct {
	shapeKey
	index int
	name  string
	parts []polygons.Part
	// origin and rounding are those of polygons.Mesh.
	origin   vec.Vec3
	rounding float32
	// loose says that it has a skin which leaves some points to their own node.
	loose    bool
	channels []blendChannel
	// meshes numbers the raw model's, for each list of materials that it is drawn with.
	meshes map[string]int32
}

// readShapes decodes each geometry that a node draws, once.
func (f *file) readShapes() error {
	var shapes []*shape
	known := map[shapeKey]*shape{}
	for _, n := range f.nodes {
		if n.geometry == nil {
			continue
		}
		key := shapeKey{n.geometry, n.unit, len(n.materials)}
		if known[key] == nil {
			known[key] = &shape{shapeKey: key, index: len(shapes), name: cmp.Or(n.geometry.Label(), n.name), meshes: map[string]int32{}}
			shapes = append(shapes, known[key])
		}
		n.shape = known[key]
	}
	errs := make([]error, len(shapes))
	f.source.Pool.For(len(shapes), func(i int) {
		if err := f.readShape(shapes[i]); err != nil {
			errs[i] = fmt.Errorf("%s: %w", shapes[i].place(), err)
		}
	})
	return cmp.Or(errs...)
}

func (s *shape) place() string { return modelbuild.Place("mesh", s.name, s.index) }

func (f *file) readShape(s *shape) error {
	warn := func(code problem.Code, cause string) { f.warnings.Add(code, cause, s.place()) }
	options := polygons.Options{Scene: f.scene, Unit: s.unit, Warn: warn}
	clusters := f.clustersOf(s.geometry)
	if len(clusters) == 0 {
		options.Build = &f.options
	}
	m, err := polygons.Read(s.geometry, options)
	if err != nil {
		return err
	}
	s.parts, s.origin, s.rounding = m.Parts(s.materials), m.Origin, m.Rounding
	if len(s.parts) == 0 && len(m.Points) > 0 {
		warn(codes.EmptyPrimitive, "a mesh with no polygons is dropped")
	}
	if len(clusters) > 0 {
		if err := s.readSkin(m, clusters); err != nil {
			return err
		}
	}
	return s.readBlendShapes(m)
}

// addMesh hangs a node's shape from it. Nodes with the same materials share a mesh.
func (f *file) addMesh(n *node) {
	s := n.shape
	materials := fmt.Sprint(n.materials)
	number, known := s.meshes[materials]
	if !known {
		number = int32(len(f.raw.Meshes))
		s.meshes[materials] = number
		f.raw.Meshes = append(f.raw.Meshes, s.mesh(n.materials))
		f.raw.ReadError = max(f.raw.ReadError, s.rounding)
	}
	n.drawn = n.inner
	if len(n.joints) == 0 {
		offset := vec.Identity()
		offset.Translation = s.origin
		n.drawn = f.hang(f.hang(n.inner, n.geometric()), offset)
	}
	drawn := &f.raw.Nodes[n.drawn]
	drawn.Mesh = number
	for _, channel := range s.channels {
		for target := range channel.names {
			drawn.Weights = append(drawn.Weights, channel.weight(target, channel.rest))
		}
	}
}

func (s *shape) mesh(materials []int32) modelbuild.Mesh {
	m := modelbuild.Mesh{Name: s.name, Extras: extrasOf(s.geometry)}
	for _, part := range s.parts {
		m.Primitives = append(m.Primitives, modelbuild.Primitive{Mesh: part.Mesh, Material: materials[part.Slot], Key: fmt.Sprint(s.index, part.Slot)})
	}
	for _, channel := range s.channels {
		m.Targets = append(m.Targets, channel.names...)
	}
	return m
}

// geometric returns the transform of what hangs on the node, in metres.
func (n *node) geometric() vec.Transform {
	place := inMetres(motion.Geometric(n.Object), n.unit)
	return place.Joined()
}

// draws reports whether the node has any triangles.
func (n *node) draws() bool { return n.shape != nil && len(n.shape.parts) > 0 }
