// Package world is a level in space: where its entities and its ground are, what
// a selector or a ray finds, and where there is room. It changes no component,
// and knows nothing of calls, history or files.
package world

import (
	"slices"

	"github.com/galley/galley/editor/internal/library"
	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/vfs"
)

// World is a level's entities in their places. It only reads the document.
type World struct {
	Path string
	Doc  *leveldoc.Document

	Terrain level.Heightfield
	Library *library.Library
	// Nodes only grows: that of a removed entity stays, with no entity.
	Nodes []*Node
	ByID  map[level.EntityID]*Node
	Index space.Index[*Node]
}

// New returns one that is empty until it adopts a build.
func New(path string, doc *leveldoc.Document) *World { return &World{Path: path, Doc: doc} }

// HasHeightmap reports whether the heights must come from the build.
func (w *World) HasHeightmap() bool {
	return w.Doc.Terrain != nil && w.Doc.Terrain.Heightmap.Name != ""
}

// Adopt takes over a snapshot of a build, and places every entity by it.
func (w *World) Adopt(assets *vfs.Snapshot) {
	former := map[string]asset.ID{}
	if w.Library != nil {
		former = w.Library.Former
	}
	w.Library = library.New(assets, w.Path, w.Doc, former)
	if cooked := w.Library.Level; w.HasHeightmap() && cooked != nil && cooked.Width > 0 {
		w.Terrain = cooked.Heightfield()
		w.Terrain.Values = slices.Clone(w.Terrain.Values)
	}
	w.Nodes, w.ByID, w.Index = nil, make(map[level.EntityID]*Node, len(w.ByID)), space.Index[*Node]{}
	for entity := range w.Doc.Entities() {
		w.Follow(entity.ID)
	}
}

// Follow brings an entity's node up to date with the document.
func (w *World) Follow(id level.EntityID) {
	n := w.ByID[id]
	if n == nil {
		n = &Node{ID: id}
		w.Nodes, w.ByID[id] = append(w.Nodes, n), n
	}
	if n.Entity != nil {
		w.Index.Remove(n.extent(), n)
	}
	n.Entity = w.Doc.Entity(id)
	if n.Entity != nil {
		*n = w.place(n.Entity)
		w.Index.Add(n.extent(), n)
	}
}

// place works out where an entity is, whether or not the level has it.
func (w *World) place(entity *leveldoc.Entity) Node {
	n := Node{ID: entity.ID, Entity: entity, Transform: entity.Transform(&w.Terrain), Look: w.Library.LookOf(entity)}
	n.Bounds = space.Around(n.Position())
	if n.Look != nil {
		matrix := n.Transform.Matrix()
		n.Bounds = n.Look.Bounds.Placed(&matrix)
	}
	return n
}

// Clearance returns how far the entity is above where it would stand.
func (w *World) Clearance(n *Node) float32 {
	return n.Position()[1] + n.Foot() - w.Terrain.At(n.Position()[0], n.Position()[2])
}

// isClear reports whether no solid entity is within a circle.
func (w *World) isClear(middle vec.Vec2, radius float32) bool {
	for n := range w.Index.Overlapping(space.Column(middle, radius)) {
		if n.isSolid() && n.footprint().Gap(middle) <= radius {
			return false
		}
	}
	return true
}

// Point returns where a place is on the level's terrain.
func (w *World) Point(p param.Place) vec.Vec3 {
	if p.OnGround {
		p.Vec3[1] = w.Terrain.At(p.Vec3[0], p.Vec3[2])
	}
	return p.Vec3
}
