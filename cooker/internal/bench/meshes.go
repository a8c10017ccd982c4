package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/mesh/meshtest"
	"github.com/galley/galley/cooker/internal/importers/obj"
	"github.com/galley/galley/formats/blob"
)

// scanTriangles is the size of the generated scan.
const scanTriangles = 270_000

// meshSet is meshes that are timed together.
type meshSet struct {
	name   string
	meshes []*mesh.Mesh
}

// meshSets returns a generated scan, the hexagon kit, and each OBJ file or
// folder of them that GALLEY_MESHES lists as PATH does.
func (h *harness) meshSets() ([]meshSet, error) {
	kit, err := h.corpus("kits/kaykit-hexagon")
	if err != nil {
		return nil, err
	}
	sets := []meshSet{{"generated scan", []*mesh.Mesh{meshtest.Scan(scanTriangles)}}}
	for _, root := range append([]string{kit}, filepath.SplitList(os.Getenv("GALLEY_MESHES"))...) {
		set := meshSet{name: filepath.Base(root)}
		files, err := findFiles(root, ".obj")
		if err != nil {
			return nil, err
		}
		for _, name := range files {
			if err := set.read(name); err != nil {
				return nil, err
			}
		}
		sets = append(sets, set)
	}
	return sets, nil
}

func (set *meshSet) read(name string) error {
	source, err := importertest.Source(obj.Importer{}, os.DirFS(filepath.Dir(name)), filepath.Base(name))
	if err != nil {
		return err
	}
	raw, err := obj.Read(context.Background(), source)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	for _, shape := range raw.Meshes {
		for _, primitive := range shape.Primitives {
			primitive.Weld()
			if primitive.Topology == mesh.Triangles && len(primitive.Indices) > 0 {
				set.meshes = append(set.meshes, &primitive.Mesh)
			}
		}
	}
	return nil
}

func (set meshSet) triangles() (count int) {
	for _, m := range set.meshes {
		count += len(m.Indices) / 3
	}
	return count
}

// meshRace is the outcome of one operation on a set: Galley's, then the peer's if it ran.
type meshRace struct {
	times   [2]time.Duration
	indices [2][][]uint32
}

// raceMeshes times a function beside meshoptimizer, which it runs as
//
//	meshopt-driver OPERATION INPUT OUTPUT
//
// Both files are little-endian 32-bit words. For each mesh, INPUT holds its
// numbers of vertices and indices and a target number of indices, then its
// positions, normals and UVs (zeros where it has none) as floats, then its
// indices. OUTPUT gets the number of indices and the indices. The driver prints
// the nanoseconds that its second pass over the meshes spent in the library.
func (h *harness) raceMeshes(set meshSet, operation string, targets []int, ours func(i int) []uint32) (meshRace, error) {
	var result meshRace
	result.indices[0] = make([][]uint32, len(set.meshes))
	sides := []side{inProcess(func() {
		for i := range set.meshes {
			result.indices[0][i] = ours(i)
		}
	})}
	input, output := filepath.Join(h.scratch, "meshes.in"), filepath.Join(h.scratch, "meshes.out")
	driver, found := h.peer("meshopt-driver")
	if found {
		if err := os.WriteFile(input, set.encode(targets), 0o666); err != nil {
			return result, err
		}
		sides = append(sides, timedByItself(driver, operation, input, output))
	}
	times, err := h.race(sides...)
	for i, cost := range times {
		result.times[i] = cost.wall
	}
	if err != nil || !found {
		return result, err
	}
	data, err := os.ReadFile(output)
	for words := blob.Cast[uint32](data); len(words) > 0; words = words[1+words[0]:] {
		result.indices[1] = append(result.indices[1], words[1:1+words[0]])
	}
	return result, err
}

func (set meshSet) encode(targets []int) (data []byte) {
	for i, m := range set.meshes {
		header := []uint32{uint32(len(m.Positions)), uint32(len(m.Indices)), 0}
		if targets != nil {
			header[2] = uint32(3 * targets[i])
		}
		normals, uvs := make([]byte, 12*len(m.Positions)), make([]byte, 8*len(m.Positions))
		copy(normals, blob.Bytes(m.Normals))
		if len(m.UVs) > 0 {
			copy(uvs, blob.Bytes(m.UVs[0]))
		}
		data = append(data, slices.Concat(blob.Bytes(header), blob.Bytes(m.Positions), normals, uvs, blob.Bytes(m.Indices))...)
	}
	return data
}
