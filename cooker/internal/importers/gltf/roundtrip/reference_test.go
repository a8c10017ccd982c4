//go:build ci

package roundtrip

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/corpus"
	"github.com/galley/galley/internal/export/glb"
)

// exported tells compare.cjs of one model.
type exported struct {
	Source   string    `json:"source"`
	Export   string    `json:"export"`
	Coarsest string    `json:"coarsest,omitempty"`
	Reported float32   `json:"reported"`
	Bounds   model.Box `json:"bounds"`
}

var modelFolders = []string{
	"draco", "extensions", "gltf/khronos-generator", "gltf/khronos-samples", "gltf/meshopt-compressed",
	"kits/kaykit-adventurers", "kits/kaykit-hexagon", "kits/kenney-city", "kits/kenney-platformer",
}

var (
	mustFail = regexp.MustCompile(`Compatibility_0[45]`)
	// These have specular-glossiness materials, or a channel that moves nothing.
	mayWarn = regexp.MustCompile(`/Negative/|SpecularGlossiness|Material_Mixed_0[02]|Compatibility_06|NodeMisc_08`)
	mayFail = regexp.MustCompile(`/Negative/`)
)

func TestCorpusAgainstReference(t *testing.T) {
	root, scratch := corpus.Path(t, "."), t.TempDir()
	only := regexp.MustCompile(os.Getenv("GALLEY_MODELS"))
	var list []exported
	var names []string
	for _, folder := range modelFolders {
		names = append(names, corpus.Files(t, folder, ".gltf", ".glb")...)
	}
	for _, name := range names {
		if !only.MatchString(name) {
			continue
		}
		result, options, err := cookWhole(t, os.DirFS(root), name)
		if (err != nil) != mustFail.MatchString(name) && !mayFail.MatchString(name) {
			t.Errorf("%s: cooking gave the error %v", name, err)
		}
		if result.Warnings != nil && !mayWarn.MatchString(name) {
			t.Errorf("%s: %v", name, result.Warnings)
		}
		if err == nil {
			list = append(list, export(t, result.Data, options, filepath.Join(root, name), filepath.Join(scratch, strconv.Itoa(len(list)))))
		}
	}
	if len(list) == 0 {
		t.Fatal("no model was cooked")
	}
	input, err := json.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	compare := exec.Command("node", "testdata/compare.cjs")
	compare.Stdin = bytes.NewReader(input)
	output, err := compare.CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Error(err)
	}
}

func export(t *testing.T, data []byte, options glb.Options, source, prefix string) exported {
	cooked, err := model.Open(data)
	if err != nil {
		t.Fatal(source, err)
	}
	write := func(level int) string {
		options.LOD = level
		name := prefix + "." + strconv.Itoa(level) + ".glb"
		file, err := glb.Encode(data, options)
		if err == nil {
			err = os.WriteFile(name, file, 0o644)
		}
		if err != nil {
			t.Fatal(source, err)
		}
		return name
	}
	result := exported{Source: source, Export: write(0), Reported: cooked.PositionError, Bounds: cooked.Bounds}
	options.Clips = nil
	if cooked.Levels() > 1 {
		result.Coarsest = write(cooked.Levels() - 1)
	}
	return result
}
