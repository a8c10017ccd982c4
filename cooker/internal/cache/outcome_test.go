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
		Main: part, Parts: []cache.Blob{part}, Images: []cache.Blob{part}, Inputs: []cache.Input{{Input: importer.Input{Name: "a.bin"}}},
		Refs: []importer.Ref{{Path: "a.png", Kind: asset.Texture, Line: 2}}, Warnings: problem.List{{Message: "dropped"}},
	}
	var encoded wire.Writer
	seed.Write(&encoded)
	f.Add(string(encoded))
	f.Fuzz(func(t *testing.T, record string) {
		var read, again cache.Outcome
		var written wire.Writer
		read.Read(wire.NewReader(record))
		read.Write(&written)
		if again.Read(wire.NewReader(string(written))); !reflect.DeepEqual(read, again) {
			t.Errorf("%+v came back as %+v", read, again)
		}
	})
}
