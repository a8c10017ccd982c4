package mesh

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/galley/galley/formats/blob"
)

// Weld merges the vertices that are equal in every attribute, and drops the
// triangles that then name a vertex twice. Unused vertices may stay until
// OrderForFetch.
func (m *Mesh) Weld() {
	if len(m.Positions) > len(m.Indices) {
		// Many small meshes may share one large vertex buffer.
		m.OrderForFetch()
	}
	numbers, kept := numberFirsts(m.space, firstEqual(m.space, m.streams(), len(m.Positions)))
	if len(kept) < len(m.Positions) {
		m.pick(kept)
		m.renumber(numbers)
	}
	if m.Topology == Triangles {
		m.Indices = withoutDegenerate(m.Indices)
	}
}

// numberFirsts takes the result of firstEqual, and numbers its classes in
// place. It also returns the first member of each.
func numberFirsts(w *workspace, first []uint32) (numbers, members []uint32) {
	members = temporary[uint32](w, len(first))[:0]
	for v, earlier := range first {
		if earlier == uint32(v) {
			first[v], members = uint32(len(members)), append(members, earlier)
		} else {
			first[v] = first[earlier]
		}
	}
	return first, members
}

// withoutDegenerate leaves out the triangles that name a vertex twice.
func withoutDegenerate(indices []uint32) []uint32 {
	var kept []uint32
	from := 0
	for i := 0; i+2 < len(indices); i += 3 {
		if a, b, c := indices[i], indices[i+1], indices[i+2]; a == b || b == c || c == a {
			kept, from = append(kept, indices[from:i]...), i+3
		}
	}
	if from == 0 {
		return indices
	}
	return append(kept, indices[from:]...)
}

// hashSeeds keep a file from being made to collide. No result depends on them.
var hashSeeds = [2]uint64{rand.Uint64(), rand.Uint64()}

// firstEqual returns, for each of count vertices, the first vertex that equals
// it in every stream. It probes a hash table with open addressing.
func firstEqual(w *workspace, streams []stream, count int) []uint32 {
	first := temporary[uint32](w, count)
	w.cores().Ranges(count, sharedVertices, func(from, end int) { hashVertices(first[from:end], streams, from) })
	// A slot holds a vertex's number plus one, under the bits of its hash that
	// the number leaves free.
	slots := temporary[uint32](w, 1<<bits.Len(uint(count+count/2)))
	slotMask, numberMask := uint32(len(slots)-1), uint32(1)<<bits.Len(uint(count))-1
	for v, hash := range first {
		tag := hash &^ numberMask
		for at := hash & slotMask; ; at = (at + 1) & slotMask {
			slot := slots[at]
			if slot == 0 {
				slots[at], first[v] = tag|uint32(v+1), uint32(v)
				break
			}
			if other := slot&numberMask - 1; slot&^numberMask == tag && equalVertices(streams, v, int(other)) {
				first[v] = other
				break
			}
		}
	}
	return first
}

// hashVertices mixes each stream into the hashes of the vertices from first on.
func hashVertices(hashes []uint32, streams []stream, first int) {
	seedA, seedB := hashSeeds[0], hashSeeds[1]
	mix := func(hash uint32, a, b uint64) uint32 {
		high, low := bits.Mul64(a^seedA, b^seedB^uint64(hash)*golden)
		return uint32((high ^ low) * golden >> 32)
	}
	for _, s := range streams {
		words := blob.Bytes(s.words[first*s.width:])
		switch s.width {
		case 1:
			for v, vertex := range blob.Cast[uint32](words)[:len(hashes)] {
				hashes[v] = mix(hashes[v], uint64(vertex), 0)
			}
		case 2:
			for v, vertices := 0, blob.Cast[[2]float32](words)[:len(hashes)]; v < len(hashes); v++ {
				hashes[v] = mix(hashes[v], word(vertices[v][0]), word(vertices[v][1]))
			}
		case 3:
			for v, vertices := 0, blob.Cast[[3]float32](words)[:len(hashes)]; v < len(hashes); v++ {
				hashes[v] = mix(hashes[v], word(vertices[v][0])<<32|word(vertices[v][1]), word(vertices[v][2]))
			}
		default:
			for v, vertices := 0, blob.Cast[[4]float32](words)[:len(hashes)]; v < len(hashes); v++ {
				hashes[v] = mix(hashes[v], word(vertices[v][0])<<32|word(vertices[v][1]), word(vertices[v][2])<<32|word(vertices[v][3]))
			}
		}
	}
}

// golden is 2^64 divided by the golden ratio, which spreads bits well.
const golden = 0x9e3779b97f4a7c15

// word returns a float's bits, with negative zero as zero.
func word(x float32) uint64 { return uint64(math.Float32bits(x + 0)) }

func equalVertices(streams []stream, a, b int) bool {
	for i := range streams {
		s := &streams[i]
		others := s.words[b*s.width : (b+1)*s.width]
		for j, word := range s.words[a*s.width : (a+1)*s.width] {
			if word != others[j] && (!s.floats || (word|others[j])<<1 != 0) {
				return false
			}
		}
	}
	return true
}
