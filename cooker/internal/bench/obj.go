package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
)

func init() {
	register(benchmark{name: "obj", about: "cold cook of a generated scan of 270,000 triangles, with lods = 0", run: benchOBJ})
}

func benchOBJ(h *harness) error {
	scan := meshtest.Scan(scanTriangles)
	if err := raceOBJ(h, "with normals and UVs", scan); err != nil {
		return err
	}
	// Galley gives these flat normals, and so six times the vertices; gltfpack adds none.
	return raceOBJ(h, "positions alone", &mesh.Mesh{Positions: scan.Positions, Indices: scan.Indices})
}

func raceOBJ(h *harness, about string, m *mesh.Mesh) error {
	folder, err := h.folder()
	if err != nil {
		return err
	}
	file, err := os.Create(filepath.Join(folder, "scan.obj"))
	if err != nil {
		return err
	}
	if err := errors.Join(meshtest.WriteOBJ(file, m), file.Close()); err != nil {
		return err
	}
	sides := []side{func() (timing, error) { return cookKit(h, folder, "[defaults]\nmodel.lods = 0\n", "build") }}
	if peer, found := h.peer("gltfpack"); found {
		sides = append(sides, func() (timing, error) {
			return timeCommand(exec.Command(peer, "-i", file.Name(), "-o", filepath.Join(h.scratch, "scan.glb")))
		})
	}
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	printRatio(about, costs[0].wall, "gltfpack", append(costs, timing{})[1].wall)
	return nil
}
