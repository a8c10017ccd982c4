package mesh

import "github.com/galley/galley/formats/vec"

// findShells groups triangles that are joined by corners in one place. It returns a
// number for the shell of each vertex, and says of each shell whether it has a border.
func findShells(indices []uint32, positions []vec.Vec3) (shellOf []uint32, open []bool) {
	w := newWorkspace(&Mesh{Indices: indices}, nil)
	defer w.release()
	nodeOf, members := numberFirsts(w, firstEqual(w, []stream{floatStream(positions)}, len(positions)))
	joined, balance := Sequence(len(members)), temporary[uint64](w, len(members))
	for ; len(indices) >= 3; indices = indices[3:] {
		a, b, c := nodeOf[indices[0]], nodeOf[indices[1]], nodeOf[indices[2]]
		// At an inner node each neighbour comes once before and once after, as in addFacePlanes.
		hashA, hashB, hashC := scramble(a), scramble(b), scramble(c)
		balance[a] += hashB - hashC
		balance[b] += hashC - hashA
		balance[c] += hashA - hashB
		a, b, c = survivor(joined, a), survivor(joined, b), survivor(joined, c)
		first := min(a, b, c)
		joined[a], joined[b], joined[c] = first, first, first
	}
	// Each node is joined to an earlier one, which has its shell's number by now.
	for n, earlier := range joined {
		if earlier == uint32(n) {
			joined[n], open = uint32(len(open)), append(open, false)
		} else {
			joined[n] = joined[earlier]
		}
		open[joined[n]] = open[joined[n]] || balance[n] != 0
	}
	return gather(nil, joined, nodeOf), open
}
