package buildtest

import (
	"os"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

func TestKitsCookWithNoConfiguration(t *testing.T) {
	if testing.Short() {
		t.Skip("cooks every kit")
	}
	for _, kit := range []string{"kaykit-adventurers", "kaykit-hexagon", "kenney-city", "kenney-platformer"} {
		t.Run(kit, func(t *testing.T) {
			t.Parallel()
			sources := os.DirFS(corpus.Path(t, "kits/"+kit))
			f := fixtureIn(t, t.TempDir(), nil)
			f.must(os.CopyFS(f.path("assets"), sources))
			if report := f.build(); report.Cooked != report.Assets {
				t.Errorf("the first build: %+v", report)
			}
			blobs := f.published()
			names, err := corpus.Find(sources, ".", ".gltf", ".glb", ".obj", ".png")
			f.must(err)
			for _, name := range names {
				if blobs[name] == "" {
					t.Errorf("%s was not cooked", name)
				}
			}
			if report := f.build(); report.Cooked != 0 || report.Changed {
				t.Errorf("the second build: %+v", report)
			}
		})
	}
}
