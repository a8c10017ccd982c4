package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/internal/corpus"
)

func init() {
	register(benchmark{name: "hexagon", about: "cold cook of a kit of 221 modular models", headline: true, run: benchHexagon})
	register(benchmark{name: "godot", about: "the same kit with default settings, beside an engine's import and pack", run: benchGodot})
}

const hexagonFolder = "kits/kaykit-hexagon/Assets/gltf"

// benchHexagon gives gltfpack, which leaves textures alone, one process for
// each file and as many at a time as there are cores.
func benchHexagon(h *harness) error {
	kit, err := h.corpus(hexagonFolder)
	if err != nil {
		return err
	}
	sides := []side{func() (timing, error) { return cookKit(h, kit, "[defaults]\nmodel.lods = 0\n", "build") }}
	if peer, found := h.peer("gltfpack"); found {
		sides = append(sides, func() (timing, error) { return packEach(h, peer, kit) })
	}
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	printRatio("lods = 0, textures included", costs[0].wall, "gltfpack", append(costs, timing{})[1].wall)
	return nil
}

// copyKit makes a new project with a copy of a kit as its assets.
func copyKit(h *harness, kit string) (string, error) {
	project, err := h.folder()
	if err != nil {
		return "", err
	}
	return project, os.CopyFS(filepath.Join(project, "assets"), os.DirFS(kit))
}

// cookKit times a command in a new project, whose assets.toml may be given.
func cookKit(h *harness, kit, sidecar string, args ...string) (timing, error) {
	project, err := copyKit(h, kit)
	if err == nil && sidecar != "" {
		err = os.WriteFile(filepath.Join(project, "assets", "assets.toml"), []byte(sidecar), 0o666)
	}
	if err != nil {
		return timing{}, err
	}
	command, err := h.cook(project, args...)
	if err != nil {
		return timing{}, err
	}
	return timeCommand(command)
}

// findFiles returns the files at or below a place that have an extension. None is an error.
func findFiles(place, extension string) ([]string, error) {
	parent := filepath.Dir(filepath.Clean(place))
	files, err := corpus.Find(os.DirFS(parent), filepath.Base(place), extension)
	for i := range files {
		files[i] = filepath.Join(parent, files[i])
	}
	return files, err
}

func packEach(h *harness, gltfpack, kit string) (timing, error) {
	files, err := findFiles(kit, ".gltf")
	if err != nil {
		return timing{}, err
	}
	output, err := h.folder()
	if err != nil {
		return timing{}, err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	start := time.Now()
	for i, file := range files {
		// A .gltf refers to its textures, where a .glb would copy them in.
		group.Go(exec.Command(gltfpack, "-i", file, "-o", filepath.Join(output, strconv.Itoa(i)+".gltf")).Run)
	}
	err = group.Wait()
	return timing{wall: time.Since(start)}, err
}

func benchGodot(h *harness) error {
	kit, err := h.corpus(hexagonFolder)
	if err != nil {
		return err
	}
	sides := []side{func() (timing, error) { return cookKit(h, kit, "", "pack", "-o", "kit.pak") }}
	if peer, found := h.peer("godot3-server"); found {
		sides = append(sides, func() (timing, error) { return packWithGodot(h, peer, kit) })
	}
	// The peer takes seconds.
	defer func(rounds int) { h.rounds = rounds }(h.rounds)
	h.rounds = min(h.rounds, 3)
	costs, err := h.race(sides...)
	if err != nil {
		return err
	}
	printRatio("cook pack", costs[0].wall, "godot3-server", append(costs, timing{})[1].wall)
	return nil
}

const godotPreset = `[preset.0]
name="Pack"
platform="Linux/X11"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
patch_list=PoolStringArray(  )

[preset.0.options]
texture_format/s3tc=true
`

func packWithGodot(h *harness, godot, kit string) (timing, error) {
	project, err := copyKit(h, kit)
	for name, text := range map[string]string{"project.godot": "config_version=4\n", "export_presets.cfg": godotPreset} {
		if err == nil {
			err = os.WriteFile(filepath.Join(project, name), []byte(text), 0o666)
		}
	}
	if err != nil {
		return timing{}, err
	}
	command := exec.Command(godot, "--path", project, "--export-pack", "Pack", "kit.pck")
	// The editor's own settings and caches stay out of the user's home.
	command.Env = append(os.Environ(), "XDG_CONFIG_HOME="+h.scratch, "XDG_DATA_HOME="+h.scratch, "XDG_CACHE_HOME="+h.scratch)
	cost, err := timeCommand(command)
	if err != nil {
		return timing{}, err
	}
	// Godot exits with success whatever happened.
	sources, _ := findFiles(kit, ".gltf")
	scenes, _ := findFiles(filepath.Join(project, ".import"), ".scn")
	if _, err := os.Stat(filepath.Join(project, "kit.pck")); err != nil || len(scenes) != len(sources) {
		return timing{}, fmt.Errorf("godot imported %d of %d models, or wrote no pack", len(scenes), len(sources))
	}
	return cost, nil
}
