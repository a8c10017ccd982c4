//go:build ci

package draco_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

func compare(t *testing.T, files ...string) {
	t.Helper()
	command := exec.Command("node", append([]string{"testdata/streams.cjs"}, files...)...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	streams := readStreams(t, bytes.NewReader(output))
	for _, s := range streams {
		s.check(t)
	}
	t.Logf("%d streams compared", len(streams))
}

// TestAgainstReference decodes what npm's draco3dgltf encodes at every speed,
// and wants the bits that it decodes itself.
func TestAgainstReference(t *testing.T) { compare(t) }

// TestFilesAgainstReference does so for the corpus, and for the files in each
// folder that GALLEY_DRACO lists as PATH does.
func TestFilesAgainstReference(t *testing.T) {
	var files []string
	for _, name := range corpus.Glob(t, "draco/*/glTF-Draco/*.gltf", "gltf/khronos-samples/*/glTF-Draco/*.gltf") {
		files = append(files, corpus.Path(t, name))
	}
	for _, folder := range filepath.SplitList(os.Getenv("GALLEY_DRACO")) {
		names, err := corpus.Find(os.DirFS(folder), ".", ".gltf", ".glb", ".drc")
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range names {
			files = append(files, filepath.Join(folder, name))
		}
	}
	compare(t, files...)
}
