package gltf_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/internal/corpus"
)

// BenchmarkImport cooks whole folders from memory, on one core, with no LODs.
func BenchmarkImport(b *testing.B) {
	for _, folder := range []string{"kits/kaykit-hexagon/Assets/gltf", "kits/kaykit-adventurers/Characters", "gltf/khronos-samples/ToyCar"} {
		b.Run(strings.Split(folder, "/")[1], func(b *testing.B) {
			disk, files := os.DirFS(corpus.Path(b, ".")), fstest.MapFS{}
			_ = fs.WalkDir(disk, folder, func(name string, _ fs.DirEntry, _ error) error {
				if data, err := fs.ReadFile(disk, name); err == nil {
					files[name] = &fstest.MapFile{Data: data}
				}
				return nil
			})
			models := corpus.Files(b, folder, ".gltf", ".glb")
			b.ReportAllocs()
			for b.Loop() {
				for _, name := range models {
					source, _ := importertest.Source(gltf.Importer{}, files, name, settings.Value{Name: "lods", Type: settings.Int, Text: "0"})
					if _, _, err := importertest.Cook(b.Context(), gltf.Importer{}, source); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}
