package main

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/fbx"
)

func init() {
	register(benchmark{name: "fbx-read", about: "read FBX from memory to triangles and sampled takes on one core, beside ufbx", run: benchReadFBX})
	register(benchmark{name: "fbx-cook", about: "cold cook of the hexagon kit's 221 FBX files, with lods = 0", run: benchCookFBX})
}

const hexagonFBXFolder = "fbx/kaykit-hexagon"

func benchReadFBX(h *harness) error {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, set := range [][2]string{
		{"the hexagon kit", hexagonFBXFolder}, {"four characters", "fbx/quaternius-animated"}, {"74 props, as text", "fbx/kenney-platformer"},
	} {
		folder, err := h.corpus(set[1])
		if err == nil {
			err = raceReadFBX(h, set[0], folder)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// raceReadFBX runs the peer as "ufbx-driver FILE...". That reads the files into memory, and
// prints the nanoseconds of its second pass of ufbx_load_memory and ufbx_free_scene over them.
func raceReadFBX(h *harness, about, folder string) error {
	files, err := findFiles(folder, ".fbx")
	if err != nil {
		return err
	}
	sources := make([]*importer.Source, len(files))
	for i, file := range files {
		sources[i], err = importertest.Source(fbx.Importer{}, os.DirFS(filepath.Dir(file)), filepath.Base(file))
		if err != nil {
			return err
		}
		// Neither side looks for textures.
		sources[i].Inputs = func(importer.Input) ([]byte, error) { return nil, os.ErrNotExist }
	}
	sides := []side{func() (timing, error) {
		start := time.Now()
		for _, source := range sources {
			if _, err := fbx.Read(context.Background(), source); err != nil {
				return timing{}, err
			}
		}
		return timing{wall: time.Since(start)}, nil
	}}
	if driver, found := h.peer("ufbx-driver"); found {
		sides = append(sides, func() (timing, error) {
			printed, err := exec.Command(driver, files...).Output()
			if err != nil {
				return timing{}, err
			}
			nanoseconds, err := strconv.Atoi(string(bytes.TrimSpace(printed)))
			return timing{wall: time.Duration(nanoseconds)}, err
		})
	}
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	printRatio(about, costs[0].wall, "ufbx", append(costs, timing{})[1].wall)
	return nil
}

func benchCookFBX(h *harness) error {
	kit, err := h.corpus(hexagonFBXFolder)
	if err != nil {
		return err
	}
	sides := []side{func() (timing, error) { return cookKit(h, kit, "[defaults]\nmodel.lods = 0\n", "build") }}
	assimp, hasAssimp := h.peer("assimp")
	if gltfpack, found := h.peer("gltfpack"); found && hasAssimp {
		sides = append(sides, func() (timing, error) { return convertAndPackEach(h, assimp, gltfpack, kit) })
	}
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	costs = append(costs, timing{})
	printRatio("textures included", costs[0].wall, "assimp and gltfpack", costs[1].wall)
	printRatio("the same, in CPU time", costs[0].cpu, "assimp and gltfpack", costs[1].cpu)
	return nil
}

// convertAndPackEach takes as many files at a time as there are cores.
func convertAndPackEach(h *harness, assimp, gltfpack, kit string) (total timing, _ error) {
	files, err := findFiles(kit, ".fbx")
	if err != nil {
		return total, err
	}
	output, err := h.folder()
	if err != nil {
		return total, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	cpus := make([]time.Duration, len(files))
	start := time.Now()
	for i, file := range files {
		group.Go(func() error {
			stem := filepath.Join(output, strconv.Itoa(i))
			converting, err := timeCommand(exec.Command(assimp, "export", file, stem+".gltf", "-fgltf2"))
			if err != nil {
				return err
			}
			packing, err := timeCommand(exec.Command(gltfpack, "-i", stem+".gltf", "-o", stem+".packed.gltf"))
			cpus[i] = converting.cpu + packing.cpu
			return err
		})
	}
	err = group.Wait()
	total.wall = time.Since(start)
	for _, cpu := range cpus {
		total.cpu += cpu
	}
	return total, err
}
