package main

import (
	"fmt"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
)

func init() {
	register(benchmark{name: "simplify", about: "simplify to 25% on one core, beside meshoptimizer", run: benchSimplify})
}

// benchSimplify uses two of the driver's operations, both with locked borders
// and no limit on error. "simplify" is meshopt_simplify. "attributes" is
// meshopt_simplifyWithAttributes with weights of 0.5 for normals and 1 for UVs.
func benchSimplify(h *harness) error {
	sets, err := h.meshSets()
	if err != nil {
		return err
	}
	for _, set := range sets {
		shapes := meshSet{name: set.name}
		for _, m := range set.meshes {
			shape := &mesh.Mesh{Positions: m.Positions, Indices: m.Indices}
			shape.Weld()
			shapes.meshes = append(shapes.meshes, shape)
		}
		quarters := make([]int, len(set.meshes))
		for i, m := range set.meshes {
			quarters[i] = len(m.Indices) / 3 / 4
		}
		if _, err := raceSimplify(h, shapes, "simplify", "positions", quarters); err != nil {
			return err
		}
		reached, err := raceSimplify(h, set, "attributes", "normals and UVs", quarters)
		// The peer keeps hard edges, and so stops early on flat-shaded art.
		if err == nil && sum(reached) > sum(quarters)*5/4 {
			_, err = raceSimplify(h, set, "attributes", "as far as the peer got", reached)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func sum(counts []int) (total int) {
	for _, count := range counts {
		total += count
	}
	return total
}

// raceSimplify returns how many triangles the peer left of each mesh.
func raceSimplify(h *harness, set meshSet, operation, about string, targets []int) (reached []int, err error) {
	race, err := h.raceMeshes(set, operation, targets, func(i int) []uint32 { return mesh.Simplify(set.meshes[i], targets[i]) })
	if err != nil {
		return nil, err
	}
	for _, indices := range race.indices[1] {
		reached = append(reached, len(indices)/3)
	}
	printRatio(fmt.Sprintf("%s, %s", set.name, about), race.times[0], "meshoptimizer", race.times[1])
	for side, results := range race.indices {
		var mean meshtest.Gap
		left := 0
		for i, indices := range results {
			left += len(indices) / 3
			if len(indices) > 0 {
				gap := meshtest.Between(set.meshes[i].Positions, set.meshes[i].Indices, indices)
				mean.Max, mean.RMS = mean.Max+gap.Max/float64(len(results)), mean.RMS+gap.RMS/float64(len(results))
			}
		}
		if len(results) > 0 {
			fmt.Printf("    %-13s %5.2f Mtri/s, %.1f%% left, measured distance: max %.3g, RMS %.3g\n", [2]string{"galley", "meshoptimizer"}[side],
				float64(set.triangles())/race.times[side].Seconds()/1e6, 100*float64(left)/float64(set.triangles()), mean.Max, mean.RMS)
		}
	}
	return reached, nil
}
