//go:build ci

package obj_test

import (
	"testing"

	"github.com/galley/galley/internal/corpus"
)

func TestWholeKit(t *testing.T) {
	names := corpus.Files(t, "kits/kaykit-hexagon", ".obj")
	for _, name := range names {
		cookFile(t, corpus.Path(t, "."), name)
	}
	if len(names) != 263 {
		t.Errorf("cooked %d files", len(names))
	}
}
