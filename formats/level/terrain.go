package level

import (
	"math"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// The limits of a level.
const (
	MaxPlayers   = 8
	MaxGrounds   = 16
	MaxResources = 15
	MaxObstacle  = 64
	// MaxCoordinate bounds every length, in metres.
	MaxCoordinate = 1e6
)

// Ground is a type of terrain, which covers a band of heights.
type Ground struct {
	Name blob.Text
	// Below is the top of the band, in metres. The last has no top, and holds Topless.
	Below   float32
	Color   Color
	Texture Slot
	// Walkable is 1 or 0.
	Walkable uint32
}

// Topless is the top of the highest ground.
const Topless = math.MaxFloat32

// Cell packs what is known of a square metre: its ground in bits 0 to 3, its
// resource plus one in bits 4 to 7, and the flags.
type Cell uint16

// The flags.
const (
	// Occupied marks a cell under an obstacle, or under the middle of a building or a deposit.
	Occupied Cell = 1 << (8 + iota)
	Steep
	Flooded
)

// Ground returns an index into Level.Grounds.
func (c Cell) Ground() int { return int(c & 15) }

// Resource returns an index into Level.Resources, or None.
func (c Cell) Resource() int { return int(c>>4&15) - 1 }

// WithResource returns c with another resource.
func (c Cell) WithResource(resource int) Cell { return c&^0xf0 | Cell(resource+1)<<4 }

// ChunkCells is the most cells along each side of a chunk.
const ChunkCells = 32

// Chunk is a part of the terrain mesh that is culled and drawn by itself.
// Neighbours repeat the vertices of their common edge exactly.
type Chunk struct {
	Min, Max vec.Vec3
	// Indices count from FirstVertex, and make counter-clockwise triangles.
	FirstVertex, Vertices uint32
	FirstIndex, Indices   uint32
}

// Vertex is a corner of a cell: four 16-bit integers and four signed bytes.
type Vertex struct {
	// X and Z are in metres, and Y is a value of Level.Heights.
	X, Y, Z uint16
	Ground  uint16
	// Normal is scaled by 127. Its last lane is zero.
	Normal [4]int8
}

// Heightfield is the terrain's surface.
type Heightfield struct {
	Width, Depth int32
	// Height is that of the value 65535, in metres.
	Height float32
	// Values has one for each corner of a cell, row by row.
	Values []uint16
}

// Heightfield returns the level's surface, which is empty without terrain.
func (l *Level) Heightfield() Heightfield { return Heightfield{l.Width, l.Depth, l.Height, l.Heights} }

// Value returns that of a corner, or of the nearest corner to one outside.
func (h *Heightfield) Value(x, z int32) uint16 {
	return h.Values[min(max(z, 0), h.Depth)*(h.Width+1)+min(max(x, 0), h.Width)]
}

// Corner returns Value in metres.
func (h *Heightfield) Corner(x, z int32) float32 {
	return float32(h.Value(x, z)) * h.Height / math.MaxUint16
}

// SplitsForward reports whether a cell's triangles share the diagonal from its
// lowest x and z to its highest. The more level diagonal is the one shared, so
// that edges run along ridges and shores instead of across them.
func (h *Heightfield) SplitsForward(x, z int32) bool {
	forward := int32(h.Value(x, z)) - int32(h.Value(x+1, z+1))
	backward := int32(h.Value(x+1, z)) - int32(h.Value(x, z+1))
	return max(forward, -forward) <= max(backward, -backward)
}

// At returns the height of the mesh at a place. Outside it returns that of the
// nearest edge, and with no terrain it returns zero.
func (h *Heightfield) At(x, z float32) float32 {
	if len(h.Values) == 0 || !vec.Finite(x, z) {
		return 0
	}
	x, z = min(max(x, 0), float32(h.Width)), min(max(z, 0), float32(h.Depth))
	column, row := min(int32(x), h.Width-1), min(int32(z), h.Depth-1)
	u, v := x-float32(column), z-float32(row)
	// Mirroring a cell that splits backward makes it one that splits forward.
	near, far := column, column+1
	if !h.SplitsForward(column, row) {
		near, far, u = far, near, 1-u
	}
	first, last, middle := h.Corner(near, row), h.Corner(far, row+1), h.Corner(far, row)
	if v > u {
		middle, u, v = h.Corner(near, row+1), v, u
	}
	return vec.MulAdd(v, last-middle, vec.MulAdd(u, middle-first, first))
}

// Normal returns the smooth normal at a corner.
func (h *Heightfield) Normal(x, z int32) vec.Vec3 {
	left, right, back, front := max(x-1, 0), min(x+1, h.Width), max(z-1, 0), min(z+1, h.Depth)
	return vec.Vec3{
		(h.Corner(left, z) - h.Corner(right, z)) / float32(right-left), 1,
		(h.Corner(x, back) - h.Corner(x, front)) / float32(front-back),
	}.Normalize()
}
