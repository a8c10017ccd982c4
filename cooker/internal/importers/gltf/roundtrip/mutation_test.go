//go:build ci

package roundtrip

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/internal/corpus"
	"github.com/galley/galley/internal/export/glb"
)

// Fuzzing bytes seldom gets past the JSON, so this changes the numbers in real
// files. Whatever still cooks must be a valid blob that can be exported.
func TestCorpusWithWrongNumbers(t *testing.T) {
	root := os.DirFS(corpus.Path(t, "."))
	names := corpus.Glob(t, "gltf/khronos-generator/Positive/*/*_0[036].gltf", "gltf/khronos-samples/*[Sp][ih]*/glTF/*.gltf")
	number := regexp.MustCompile(`[:,\[]\s*(-?[\d.]+(e-?\d+)?)`)
	wrong := []string{"0", "1", "2", "3", "4", "5", "-1", "0.5", "5120", "5123", "5126", "65535", "2147483647", "1e38", "-3e38", "1e-40", "null"}
	random, cooked, tried := rand.New(rand.NewPCG(1, 2)), 0, 0
	for _, name := range names {
		files := folderOf(t, root, name)
		source := files[path.Base(name)]
		original := source.Data
		for attempt := 0; attempt < 150 && len(original) < 20000; attempt++ {
			source.Data = original
			for range 1 + random.IntN(3) {
				places := number.FindAllSubmatchIndex(source.Data, -1)
				place := places[random.IntN(len(places))]
				source.Data = slices.Concat(source.Data[:place[2]], []byte(wrong[random.IntN(len(wrong))]), source.Data[place[3]:])
			}
			tried++
			if data, options, err := cook(t, files, path.Base(name)); err == nil {
				cooked++
				options.Texture = nil
				if _, err := glb.Encode(data, options); err != nil {
					t.Fatalf("%s: %v\n%s", name, err, source.Data)
				}
			}
		}
	}
	t.Logf("%d of %d still cooked", cooked, tried)
	if cooked == 0 || cooked == tried {
		t.Error("some should cook, and some be refused")
	}
}

// folderOf copies a file, and the buffers beside it, into memory.
func folderOf(t *testing.T, root fs.FS, name string) fstest.MapFS {
	buffers, _ := fs.Glob(root, path.Dir(name)+"/*.bin")
	files := fstest.MapFS{}
	for _, name := range append(buffers, name) {
		data, err := fs.ReadFile(root, name)
		if err != nil {
			t.Fatal(err)
		}
		files[path.Base(name)] = &fstest.MapFile{Data: data}
	}
	return files
}
