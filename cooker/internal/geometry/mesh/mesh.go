// Package mesh turns the geometry that an artist exported into geometry that a
// GPU draws quickly. It knows nothing of files, materials or quantisation.
//
// Each stage is a method of [Mesh], which is plain slices, and [Optimize] runs
// them in order. All of them give the same bits on every processor, accept
// any floats and any connectivity, and take time in proportion to their input.
// Their one demand is that each index names a vertex.
package mesh

import (
	"slices"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/vec"
)

// Topology says what a mesh's indices list.
type Topology uint8

// The topologies.
const (
	Triangles Topology = iota // three indices each, counter-clockwise from the front
	Lines                     // two indices each
	Points                    // one index each
)

// Mesh is geometry of one material. Every attribute is empty, or as long as
// Positions.
//
// Methods replace a mesh's slices and never write to them, so meshes may share
// attributes and indices with each other and with a source's bytes.
type Mesh struct {
	Topology  Topology
	Positions []vec.Vec3
	Normals   []vec.Vec3
	// Tangents hold in w the sign that glTF gives the bitangent.
	Tangents []vec.Vec4
	// UVs are sets of texture coordinates with glTF's origin, the top left.
	UVs [][]vec.Vec2
	// Colors are sets of linear RGBA.
	Colors [][]vec.Vec4
	// Joints and Weights are matching sets of four influences each.
	Joints  [][][4]uint16
	Weights [][]vec.Vec4
	Targets []Target

	Indices []uint32
	// LODs are ever coarser triangle lists over the same vertices.
	LODs []LOD
	// Anchors are positions whose vertices every LOD must keep.
	Anchors map[vec.Vec3]bool

	// space is set while Optimize runs.
	space *workspace
}

// Target is a morph target: what a weight of one adds to each vertex.
type Target struct {
	Positions, Normals, Tangents []vec.Vec3
}

// LOD is a coarser version of a mesh.
type LOD struct {
	Indices []uint32
	// Error bounds the distance from any point of it to the full mesh, and from any
	// point of that to it, in the units of Positions.
	Error float32
}

// Options steer Optimize.
type Options struct {
	// Welded says that the mesh has been through Optimize before.
	Welded bool
	// FlatNormals asks for those in place of any that the mesh has.
	FlatNormals bool
	// Tangents asks for new ones, for the set of UVs that TangentUVs numbers.
	Tangents   bool
	TangentUVs int
	// LODs is the most levels to build beside the full mesh.
	LODs int
	// Motions are the ways in which the mesh is posed, if it is skinned or morphed.
	Motions []Motion
	// KeepOrder leaves triangles in their order, which a blended material shows.
	KeepOrder bool
	// Pool, which may be nil, lends cores to a large mesh. The result does not depend on it.
	Pool *work.Pool
}

// Optimize runs the stages in the one order that works: each undoes
// the gains of any stage that should have followed it. The mesh then shares
// no memory with any other.
func Optimize(m *Mesh, opts Options) {
	m.space = newWorkspace(m, opts.Pool)
	if opts.FlatNormals && m.Topology == Triangles {
		m.dropDirections()
	}
	if !opts.Welded {
		m.Weld()
	}
	if opts.FlatNormals {
		m.FlatNormals()
	}
	if opts.Tangents {
		m.GenerateTangents(opts.TangentUVs)
	}
	m.BuildLODs(opts.LODs, opts.Motions...)
	Reclaim(simplifierBytes * len(m.Indices) * min(len(m.LODs), 1))
	if !opts.KeepOrder {
		m.OrderForCache()
		m.OrderForOverdraw()
	}
	m.space.last = true
	m.OrderForFetch()
	m.space.release()
	m.space = nil
}

// reorder replaces each triangle list, the full one and those of the LODs.
func (m *Mesh) reorder(order func(indices []uint32) []uint32) {
	if m.Topology != Triangles {
		return
	}
	if len(m.LODs) == 0 {
		m.Indices = order(m.Indices)
		return
	}
	m.LODs = slices.Clone(m.LODs)
	m.space.cores().For(1+len(m.LODs), func(level int) {
		list := &m.Indices
		if level > 0 {
			list = &m.LODs[level-1].Indices
		}
		*list = order(*list)
	})
}

// mapped returns a new slice of what change makes of each value.
func mapped[T any](values []T, change func(T) T) []T {
	if len(values) == 0 {
		return nil
	}
	changed := make([]T, len(values))
	for i, value := range values {
		changed[i] = change(value)
	}
	return changed
}
