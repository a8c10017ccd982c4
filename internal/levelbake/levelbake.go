// Package levelbake works out the parts of a level that follow from its others.
// The cooker and the merge of mods' patches both use it, so they give the same bytes.
package levelbake

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

// Terrain makes the cells and the mesh of a level that has heights and grounds.
func Terrain(l *level.Level) {
	b, heights := baker{l}, l.Heightfield()
	b.bakeCells(&heights)
	b.bakeMesh(&heights)
}

// Entities marks a level's entities in its cells, in place of any marks that
// those have, and makes its grid and its bounds. It comes after Terrain.
func Entities(l *level.Level) {
	b := baker{l}
	b.bound()
	if l.Width == 0 {
		return
	}
	for i, cell := range l.Cells {
		l.Cells[i] = cell.WithResource(level.None) &^ level.Occupied
	}
	b.markObstacles()
	l.Grid = grid.New(l.Width, l.Depth, func(x, z int32) bool {
		cell := l.Cells[z*l.Width+x]
		return cell&(level.Occupied|level.Steep|level.Flooded) == 0 && l.Grounds[cell.Ground()].Walkable != 0
	})
	b.markPieces()
}

type baker struct{ *level.Level }

func (b *baker) bound() {
	empty := true
	include := func(point vec.Vec3) {
		if empty {
			b.Min, b.Max, empty = point, point, false
		}
		b.Min, b.Max = b.Min.Min(point), b.Max.Max(point)
	}
	for _, chunk := range b.Chunks {
		include(chunk.Min)
		include(chunk.Max)
	}
	for _, transform := range b.Transforms {
		include(transform.Translation)
	}
}

func (b *baker) groundAt(height float32) int {
	return slices.IndexFunc(b.Grounds, func(g level.Ground) bool { return height < g.Below })
}

func (b *baker) bakeCells(h *level.Heightfield) {
	_, cosine := vec.SinCos(float32(b.MaxSlope * (math.Pi / 180)))
	b.Cells = make([]level.Cell, 0, h.Width*h.Depth)
	for z := range h.Depth {
		for x := range h.Width {
			h00, h10, h01, h11 := h.Corner(x, z), h.Corner(x+1, z), h.Corner(x, z+1), h.Corner(x+1, z+1)
			middle := (h00 + h10 + h01 + h11) / 4
			cell := level.Cell(b.groundAt(middle))
			if middle < b.Water {
				cell |= level.Flooded
			}
			normal := vec.Vec3{max(h10-h00, h00-h10, h11-h01, h01-h11), 1, max(h01-h00, h00-h01, h11-h10, h10-h11)}
			if normal.Normalize()[1] < cosine {
				cell |= level.Steep
			}
			b.Cells = append(b.Cells, cell)
		}
	}
}

// mark changes the cells of the square whose middle is nearest to an entity.
func (b *baker) mark(entity uint32, size int32, change func(level.Cell) level.Cell) {
	at := b.Transforms[entity].Translation
	first := func(middle float32) int32 { return int32(math.Floor(float64(middle - float32(size-1)/2))) }
	left, top := first(at[0]), first(at[2])
	for z := max(top, 0); z < min(top+size, b.Depth); z++ {
		for x := max(left, 0); x < min(left+size, b.Width); x++ {
			b.Cells[z*b.Width+x] = change(b.Cells[z*b.Width+x])
		}
	}
}

func occupy(cell level.Cell) level.Cell { return cell | level.Occupied }

func (b *baker) markObstacles() {
	for _, obstacle := range b.Obstacles {
		b.mark(obstacle.Entity, obstacle.Size, occupy)
	}
}

func (b *baker) markPieces() {
	for _, piece := range b.Pieces {
		if piece.Class != level.Unit {
			b.mark(piece.Entity, 1, occupy)
		}
		if piece.Class == level.Deposit {
			b.mark(piece.Entity, 1, func(cell level.Cell) level.Cell { return cell.WithResource(slices.Index(b.Resources, piece.Type)) })
		}
	}
}

func (b *baker) bakeMesh(h *level.Heightfield) {
	chunks := func(cells int32) int32 { return (cells + level.ChunkCells - 1) / level.ChunkCells }
	b.Vertices = make([]level.Vertex, 0, (h.Width+chunks(h.Width))*(h.Depth+chunks(h.Depth)))
	b.Indices = make([]uint16, 0, 6*h.Width*h.Depth)
	for top := int32(0); top < h.Depth; top += level.ChunkCells {
		for left := int32(0); left < h.Width; left += level.ChunkCells {
			b.addChunk(h, left, top, min(left+level.ChunkCells, h.Width), min(top+level.ChunkCells, h.Depth))
		}
	}
}

func (b *baker) addChunk(h *level.Heightfield, left, top, right, bottom int32) {
	chunk := level.Chunk{
		Min: vec.Vec3{float32(left), h.Corner(left, top), float32(top)}, Max: vec.Vec3{float32(right), 0, float32(bottom)},
		FirstVertex: uint32(len(b.Vertices)), FirstIndex: uint32(len(b.Indices)),
	}
	for z := top; z <= bottom; z++ {
		for x := left; x <= right; x++ {
			height, normal := h.Corner(x, z), h.Normal(x, z)
			chunk.Min[1], chunk.Max[1] = min(chunk.Min[1], height), max(chunk.Max[1], height)
			b.Vertices = append(b.Vertices, level.Vertex{
				X: uint16(x), Y: h.Value(x, z), Z: uint16(z), Ground: uint16(b.groundAt(height)),
				Normal: [4]int8{snorm(normal[0]), snorm(normal[1]), snorm(normal[2])},
			})
		}
	}
	stride := right - left + 1
	for z := top; z < bottom; z++ {
		for x := left; x < right; x++ {
			v00 := uint16((z-top)*stride + x - left)
			v10, v01, v11 := v00+1, v00+uint16(stride), v00+uint16(stride)+1
			if h.SplitsForward(x, z) {
				b.Indices = append(b.Indices, v00, v01, v11, v00, v11, v10)
			} else {
				b.Indices = append(b.Indices, v00, v01, v10, v10, v01, v11)
			}
		}
	}
	chunk.Vertices, chunk.Indices = uint32(len(b.Vertices))-chunk.FirstVertex, uint32(len(b.Indices))-chunk.FirstIndex
	b.Chunks = append(b.Chunks, chunk)
}

func snorm(x float32) int8 { return int8(int32(vec.MulAdd(x, 127, 128.5)) - 128) }
