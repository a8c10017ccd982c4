package mesh

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/formats/vec"
)

// One heap is of triangles too long to part.
func TestSearchesFindTheLayersThatEveryPairGives(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	within := func(size float32) vec.Vec3 {
		return vec.Vec3{random.Float32() - 0.5, random.Float32() - 0.5, random.Float32() - 0.5}.Scale(size)
	}
	for _, size := range []float32{0.1, 2} {
		var piece Piece
		for range 700 {
			at := within(1)
			corners := []vec.Vec3{at.Add(within(size)), at.Add(within(size)), at.Add(within(size))}
			piece.Points = append(piece.Points, corners...)
			if random.IntN(2) == 0 {
				slices.Reverse(corners)
			}
			for _, corner := range corners {
				piece.Points = append(piece.Points, corner.Add(within(0.004)))
			}
		}
		piece.Triangles = Sequence(len(piece.Points))
		s := &layerSearch{Gaps: Gaps{Noise: 1e-6, Near: 0.001}, pieces: []Piece{piece}, shells: make([]shells, 1)}
		all := slabGroup{layerSearch: s, slabs: make([]slab, 0, s.triangles())}
		for i := range s.triangles() {
			all.add(Element{Number: uint32(i)})
			for j := range i {
				all.test(&all.slabs[i], &all.slabs[j])
			}
		}
		for name, search := range map[string]func(){"whole": func() { s.searchWhole() }, "by slope": func() { s.searchBySlope(nil) }} {
			search()
			missed := slices.ContainsFunc(all.layers, func(l Layer) bool { return !slices.Contains(s.groups[0].layers, l) })
			if missed || len(all.layers) < 100 {
				t.Errorf("size %v, %s: %d found of %d", size, name, len(s.groups[0].layers), len(all.layers))
			}
		}
	}
}
