package pack_test

import (
	"testing"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

func FuzzRoutes(f *testing.F) {
	items, _ := sample(12)
	seed, err := pack.EncodeRoutes([][]pack.Item{items[:5], items[5:]})
	if err != nil {
		f.Fatal(err)
	}
	part, _ := pack.OpenIndex(pack.EncodeIndex(pack.Header{}, items[5:]))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		routes, err := pack.OpenRoutes(blob.Clone(data))
		if err != nil {
			return
		}
		routes.MayHaveFolder("a")
		if routes.Validate(1, &part) == nil && routes.ID(items[5].ID) != 1 {
			t.Error("valid routes lead elsewhere")
		}
	})
}
