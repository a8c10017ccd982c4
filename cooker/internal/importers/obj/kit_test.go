//go:build ci

package obj_test

import (
	"io/fs"
	"os"
	"path"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

func TestWholeKit(t *testing.T) {
	kit, cooked := corpus.Path(t, "kits/kaykit-hexagon"), 0
	err := fs.WalkDir(os.DirFS(kit), ".", func(name string, _ fs.DirEntry, err error) error {
		if path.Ext(name) == ".obj" {
			cookFile(t, kit, name)
			cooked++
		}
		return err
	})
	if err != nil || cooked != 263 {
		t.Errorf("cooked %d files: %v", cooked, err)
	}
}
