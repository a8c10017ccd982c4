package editor

import (
	"slices"

	"golang.org/x/text/encoding"

	"github.com/galley/galley/editor/internal/autosave"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/vfs"
)

// reading is all that follows from one reading of the level's file. A reload makes another.
type reading struct {
	*world
	encoding encoding.Encoding
	// onDisk is the hash of the file as it was last read or written.
	onDisk asset.Hash
	log    *autosave.Log

	done, undone []step
	// nextID is apart from the document's, so that a failed call uses up no ids.
	nextID level.EntityID
}

// world is a level's entities in their places. It only reads the document.
type world struct {
	path string
	doc  *level.Document

	terrain level.Heightfield
	library *library
	// nodes only grows: that of a removed entity stays, with no entity.
	nodes []*node
	byID  map[level.EntityID]*node
	index space.Index[*node]
}

// node is an entity in its place.
type node struct {
	id        level.EntityID
	entity    *level.Entity
	transform vec.Transform
	// look is nil without a cooked model, and bounds is then the position.
	look   *look
	bounds space.Box
}

// newWorld returns one that is empty until it adopts a build.
func newWorld(path string, doc *level.Document) *world { return &world{path: path, doc: doc} }

func (w *world) hasHeightmap() bool {
	return w.doc.Terrain != nil && w.doc.Terrain.Heightmap.Name != ""
}

// adopt takes over a snapshot of a build, and places every entity by it.
func (w *world) adopt(assets *vfs.Snapshot) {
	former := map[string]asset.ID{}
	if w.library != nil {
		former = w.library.former
	}
	w.library = newLibrary(assets, w.path, w.doc, former)
	if cooked := w.library.level; w.hasHeightmap() && cooked != nil && cooked.Width > 0 {
		w.terrain = cooked.Heightfield()
		w.terrain.Values = slices.Clone(w.terrain.Values)
	}
	w.nodes, w.byID, w.index = nil, make(map[level.EntityID]*node, len(w.byID)), space.Index[*node]{}
	for entity := range w.doc.Entities() {
		w.follow(entity.ID)
	}
}

// follow brings an entity's node up to date with the document.
func (w *world) follow(id level.EntityID) {
	n := w.byID[id]
	if n == nil {
		n = &node{id: id}
		w.nodes, w.byID[id] = append(w.nodes, n), n
	}
	if n.entity != nil {
		w.index.Remove(n.extent(), n)
	}
	if n.entity = w.doc.Entity(id); n.entity != nil {
		*n = w.place(n.entity)
		w.index.Add(n.extent(), n)
	}
}

// place works out where an entity is, whether or not the level has it.
func (w *world) place(entity *level.Entity) node {
	n := node{id: entity.ID, entity: entity, transform: entity.Transform(&w.terrain), look: w.library.lookOf(entity)}
	if n.bounds = space.Around(n.position()); n.look != nil {
		matrix := n.transform.Matrix()
		n.bounds = n.look.bounds.Placed(&matrix)
	}
	return n
}

func (n *node) position() vec.Vec3 { return n.transform.Translation }

// footprint is the room that the entity takes up, with the cells of an obstacle.
func (n *node) footprint() space.Box {
	half := float32(n.entity.Obstacle) / 2
	if half == 0 {
		return n.bounds
	}
	return n.bounds.Union(space.Box{Min: n.position().Sub(vec.Vec3{half, 0, half}), Max: n.position().Add(vec.Vec3{half, 0, half})})
}

// extent is the node's box in the index. A model need not hold its own origin.
func (n *node) extent() space.Box { return n.footprint().Union(space.Around(n.position())) }

// isSolid tells things from lights and markers.
func (n *node) isSolid() bool {
	return n.entity.Model.Name != "" || n.entity.Class != level.NoClass || n.entity.Obstacle != 0
}

// frontOf returns the way that an entity faces before it is turned: a light
// shines along -Z, and a model faces +Z.
func frontOf(entity *level.Entity) vec.Vec3 {
	if entity.Light != nil && entity.Light.Type != level.Point {
		return vec.Vec3{0, 0, -1}
	}
	return vec.Vec3{0, 0, 1}
}

func (n *node) forward() vec.Vec3 { return n.transform.Rotation.Rotate(frontOf(n.entity)) }

// foot returns how far above the origin the entity meets the ground. That is at
// the origin if it is in the lowest third, since roots and foundations are
// modelled to be buried, and otherwise at the lowest point.
func (n *node) foot() float32 {
	const centimetre = 0.01
	lowest := n.bounds.Min[1] - n.position()[1]
	if n.entity.Class != level.NoClass || lowest <= centimetre && -lowest <= max(n.bounds.Size()[1]/3, centimetre) {
		return 0
	}
	return lowest
}

// clearance returns how far the entity is above where it would stand.
func (w *world) clearance(n *node) float32 {
	return n.position()[1] + n.foot() - w.terrain.At(n.position()[0], n.position()[2])
}

// isClear reports whether no solid entity is within a circle.
func (w *world) isClear(middle vec.Vec2, radius float32) bool {
	for n := range w.index.Overlapping(space.Column(middle, radius)) {
		if n.isSolid() && n.footprint().Gap(middle) <= radius {
			return false
		}
	}
	return true
}
