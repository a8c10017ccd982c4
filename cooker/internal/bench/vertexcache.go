package main

import (
	"fmt"

	"github.com/galley/galley/internal/measure"
)

func init() {
	register(benchmark{name: "vertexcache", about: "triangle order (ACMR with a FIFO of 16), beside meshoptimizer", run: benchVertexCache})
}

// benchVertexCache uses two of the driver's operations. "cache" is
// meshopt_optimizeVertexCache, and "overdraw" follows that with
// meshopt_optimizeOverdraw at a threshold of 1.05.
func benchVertexCache(h *harness) error {
	sets, err := h.meshSets()
	if err != nil {
		return err
	}
	for _, set := range sets {
		for _, operation := range []string{"cache", "overdraw"} {
			race, err := h.raceMeshes(set, operation, nil, func(i int) []uint32 {
				m := *set.meshes[i]
				m.OrderForCache()
				if operation == "overdraw" {
					m.OrderForOverdraw()
				}
				return m.Indices
			})
			if err != nil {
				return err
			}
			printRatio(fmt.Sprintf("%s, to %s order", set.name, operation), race.times[0], "meshoptimizer", race.times[1])
			fmt.Printf("    ACMR: galley %.3f", meanACMR(race.indices[0]))
			if race.indices[1] != nil {
				fmt.Printf("   meshoptimizer %.3f", meanACMR(race.indices[1]))
			}
			fmt.Println()
		}
	}
	return nil
}

func meanACMR(meshes [][]uint32) float64 {
	var sum, count float64
	for _, indices := range meshes {
		sum, count = sum+float64(measure.ACMR(indices))*float64(len(indices)), count+float64(len(indices))
	}
	return sum / count
}
