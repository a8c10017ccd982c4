//go:build ci

package roundtrip

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path"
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

var (
	mustFail = regexp.MustCompile(`Draco|Compatibility_0[45]`)
	mayFail  = regexp.MustCompile(`/Negative/`)
)

func TestCorpusAgainstReference(t *testing.T) {
	root, scratch := corpus.Path(t, "."), t.TempDir()
	only := regexp.MustCompile(os.Getenv("GALLEY_MODELS"))
	var list []exported
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if extension := path.Ext(name); err != nil || extension != ".gltf" && extension != ".glb" || !only.MatchString(name) {
			return err
		}
		data, options, err := cook(t, os.DirFS(root), name)
		if (err != nil) != mustFail.MatchString(name) && !mayFail.MatchString(name) {
			t.Errorf("%s: cooking gave the error %v", name, err)
		}
		if err == nil {
			list = append(list, export(t, data, options, filepath.Join(root, name), filepath.Join(scratch, strconv.Itoa(len(list)))))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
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
	if options.Clips = nil; cooked.Levels() > 1 {
		result.Coarsest = write(cooked.Levels() - 1)
	}
	return result
}
