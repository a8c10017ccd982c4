// Package galley has no code of its own. Its tests hold the packages to their
// layers, and list those that other programs may import.
package galley

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

const module = "github.com/galley/galley/"

// public lists the packages that other programs can import. Each is a promise,
// so one is added only for what a game or a studio's importer needs.
var public = []string{
	"cmd/cook/commands",
	"cooker",
	"cooker/importer",
	"cooker/importer/importertest",
	"cooker/problem",
	"cooker/settings",
	"cooker/work",
	"editor",
	"editor/control",
	"formats/asset",
	"formats/atlas",
	"formats/blob",
	"formats/clip",
	"formats/grid",
	"formats/ktx2",
	"formats/level",
	"formats/leveldoc",
	"formats/model",
	"formats/pack",
	"formats/shader",
	"formats/table",
	"formats/vec",
	"runtime/anim",
	"runtime/game",
	"runtime/input",
	"runtime/load",
	"runtime/play",
	"runtime/probe",
	"runtime/render",
	"runtime/render/gpu",
	"runtime/render/scene",
	"runtime/sim",
	"runtime/sim/ai",
	"runtime/sim/match",
	"runtime/view",
	"runtime/window",
	"vfs",
	"vfs/mods",
}

// allowed lists what each layer may link, beside itself. The packages under the
// top internal/ are in no layer, so a layer may use one only if it may link all
// that the package does.
var allowed = map[string][]string{
	"formats":      {},
	"vfs":          {"formats"},
	"cooker":       {"formats", "vfs"},
	"runtime":      {"formats", "vfs"},
	"editor":       {"formats", "vfs", "runtime"},
	"cmd/internal": {"formats", "vfs"},
	"cmd/cook":     {"formats", "vfs", "cooker", "cmd/internal"},
	"cmd/galley":   {"formats", "vfs", "runtime", "editor", "cmd/internal"},
}

// benchmarks times every layer.
const benchmarks = "cooker/internal/bench"

// mayUseUnsafe lists the packages that view memory as another type, or hand it to the GPU.
var mayUseUnsafe = []string{"formats/blob", "runtime/render/gpu"}

// goPackage is one of the module's. Its own packages are named from its top folder.
type goPackage struct {
	path    string
	program bool
	// links has all that it imports, directly or not.
	imports, links []string
}

var listing = sync.OnceValues(func() ([]byte, error) {
	const format = `{{if .GoFiles}}{{.ImportPath}}|{{.Name}}|{{join .Imports " "}}|{{join .Deps " "}}{{end}}`
	return exec.Command("go", "list", "-f", format, "./...").Output()
})

func packages(t *testing.T) (all []goPackage) {
	text, err := listing()
	if err != nil || len(text) == 0 {
		t.Fatalf("no packages were listed: %v", err)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(text), module, "")) {
		fields := strings.Split(line, "|")
		all = append(all, goPackage{fields[0], fields[1] == "main", strings.Fields(fields[2]), strings.Fields(fields[3])})
	}
	return all
}

func layerOf(name string) string {
	for layer := range allowed {
		if name == layer || strings.HasPrefix(name, layer+"/") {
			return layer
		}
	}
	return ""
}

func TestPackagesKeepToTheirLayers(t *testing.T) {
	all := packages(t)
	// The standard library has a runtime too, so only the module's own names count.
	ours := map[string]bool{}
	for _, p := range all {
		ours[p.path] = true
	}
	for _, p := range all {
		if slices.Contains(p.imports, "unsafe") && !slices.Contains(mayUseUnsafe, p.path) {
			t.Errorf("%s imports unsafe", p.path)
		}
		from := layerOf(p.path)
		if from == "" || p.path == benchmarks {
			continue
		}
		for _, linked := range p.links {
			if to := layerOf(linked); ours[linked] && to != "" && to != from && !slices.Contains(allowed[from], to) {
				t.Errorf("%s links %s", p.path, linked)
			}
		}
	}
}

func TestAShippedGameLinksNoSourceParser(t *testing.T) {
	shipped := regexp.MustCompile(`^(vfs|runtime|examples/load-level)(/|$)`)
	parser := regexp.MustCompile(`(?i)toml|^formats/leveldoc$`)
	for _, p := range packages(t) {
		if !shipped.MatchString(p.path) {
			continue
		}
		if at := slices.IndexFunc(p.links, parser.MatchString); at >= 0 {
			t.Errorf("%s links %s", p.path, p.links[at])
		}
	}
}

func TestOnlyTheListedPackagesArePublic(t *testing.T) {
	var found []string
	for _, p := range packages(t) {
		if !p.program && !slices.Contains(strings.Split(p.path, "/"), "internal") {
			found = append(found, p.path)
		}
	}
	for _, path := range found {
		if !slices.Contains(public, path) {
			t.Errorf("%s is public; move it under an internal folder, or list it", path)
		}
	}
	for _, path := range public {
		if !slices.Contains(found, path) {
			t.Errorf("%s is gone, and programs may import it", path)
		}
	}
}
