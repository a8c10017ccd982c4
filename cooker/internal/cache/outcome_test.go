package cache_test

import (
	"reflect"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/wire"
)

// FuzzOutcome reads what a shared cache may send.
func FuzzOutcome(f *testing.F) {
	part := cache.Blob{Part: "clip/Walk", Kind: asset.Clip, Hash: asset.Sum(nil), Size: 9, Version: 1}
	seed := cache.Outcome{
		Main: part, Parts: []cache.Part{{Blob: part, Slots: []int{0}}}, Images: []cache.Image{{Blob: part, Format: ".png"}}, Inputs: []cache.Input{{Input: importer.Input{Name: "a.bin"}}},
		Refs: []importer.Ref{{Path: "a.png", Kind: asset.Texture, Line: 2}}, Warnings: problem.List{{Message: "dropped"}},
	}
	var encoded wire.Writer
	cache.WriteOutcome(&encoded, &seed)
	f.Add(string(encoded))
	f.Fuzz(func(t *testing.T, record string) {
		var read, again cache.Outcome
		var written wire.Writer
		cache.ReadOutcome(wire.NewReader(record), &read)
		cache.WriteOutcome(&written, &read)
		cache.ReadOutcome(wire.NewReader(string(written)), &again)
		if !reflect.DeepEqual(read, again) {
			t.Errorf("%+v came back as %+v", read, again)
		}
	})
}
