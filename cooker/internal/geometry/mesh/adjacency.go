package mesh

// adjacency lists, for each vertex, the triangles that name it, in ascending order.
type adjacency struct {
	starts, triangles []uint32
}

func newAdjacency(w *workspace, indices []uint32, vertexCount int) adjacency {
	starts := temporary[uint32](w, vertexCount+2)
	for _, v := range indices {
		starts[v+2]++
	}
	for v := 2; v < len(starts); v++ {
		starts[v] += starts[v-1]
	}
	triangles := temporary[uint32](w, len(indices))
	for i, v := range indices {
		triangles[starts[v+1]] = uint32(i) / 3
		starts[v+1]++
	}
	return adjacency{starts[:vertexCount+1], triangles}
}

func (a adjacency) around(v uint32) []uint32 { return a.triangles[a.starts[v]:a.starts[v+1]] }
