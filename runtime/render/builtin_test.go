package render

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/cooker"
)

func TestTheEmbeddedPackIsCurrent(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "assets"), os.DirFS("builtin/assets")); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "shaders.pak")
	if _, err := cooker.Pack(t.Context(), cooker.Options{Dir: dir, Frozen: true, Strict: true}, cooker.PackOptions{File: file}); err != nil {
		t.Fatal(err)
	}
	if fresh, err := os.ReadFile(file); err != nil || !bytes.Equal(fresh, builtInPack) {
		t.Errorf("shaders.pak is out of date: run `go generate ./runtime/render` (%v)", err)
	}
}
