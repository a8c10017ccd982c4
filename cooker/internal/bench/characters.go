package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

func init() {
	register(benchmark{name: "characters", about: "cold cook of five characters with 380 clips, in CPU time", run: benchCharacters})
}

const charactersFolder = "kits/kaykit-adventurers/Characters/gltf"

func benchCharacters(h *harness) error {
	folder, err := h.corpus(charactersFolder)
	if err != nil {
		return err
	}
	files, err := filepath.Glob(filepath.Join(folder, "*.glb"))
	if err != nil || len(files) == 0 {
		return fmt.Errorf("found no characters in %s", folder)
	}
	sides := []side{func() (timing, error) { return cookCharacters(h, files) }}
	if peer, found := h.peer("gltfpack"); found {
		sides = append(sides, func() (total timing, err error) {
			for _, file := range files {
				cost, err := timeCommand(exec.Command(peer, "-af", "60", "-i", file, "-o", filepath.Join(h.scratch, "packed.glb")))
				if err != nil {
					return total, err
				}
				total.cpu += cost.cpu
			}
			return total, nil
		})
	}
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	costs = append(costs, timing{})
	printRatio("default settings, textures included", costs[0].cpu, "gltfpack -af 60", costs[1].cpu)
	return nil
}

// cookCharacters builds a new project that holds copies of the files.
func cookCharacters(h *harness, files []string) (timing, error) {
	project, err := h.folder()
	if err != nil {
		return timing{}, err
	}
	assets := filepath.Join(project, "assets")
	if err := os.Mkdir(assets, 0o777); err != nil {
		return timing{}, err
	}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(filepath.Join(assets, filepath.Base(file)), data, 0o666)
		}
		if err != nil {
			return timing{}, err
		}
	}
	build, err := h.cook(project, "build")
	if err != nil {
		return timing{}, err
	}
	return timeCommand(build)
}
