package pack_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

func TestSettingsAreSmallAndChangeNoDigest(t *testing.T) {
	choices := []string{"", "model.scale = 0.01\n", "texture.mips = false\n"}
	items, want := make([]pack.Item, 300), map[asset.ID]string{}
	for i := range items {
		items[i] = pack.Item{ID: asset.ID{}.Part(fmt.Sprint(i)), Path: fmt.Sprint(i), Kind: asset.Raw}
	}
	without, digest := pack.EncodeIndex(pack.Header{}, items), pack.Digest(items)
	for i := range items {
		items[i].Settings = choices[i%3]
		want[items[i].ID] = choices[i%3]
	}
	with := pack.EncodeIndex(pack.Header{}, items)
	if grown := len(with) - len(without); grown > 200*8+160 || pack.Digest(items) != digest {
		t.Errorf("the index has grown by %d bytes, and the digest is %s", grown, pack.Digest(items))
	}
	for _, data := range [][]byte{without, with} {
		if entries := blob.Cast[blob.Span](data[32:])[0]; entries.Offset%64 != 0 {
			t.Errorf("the entries start at %d, and so straddle cache lines", entries.Offset)
		}
	}
	index, err := pack.OpenIndex(with)
	if err != nil || index.Validate() != nil {
		t.Fatal(err, index.Validate())
	}
	for _, item := range index.Items() {
		if item.Settings != want[item.ID] {
			t.Fatalf("%s has %q, want %q", item.Path, item.Settings, want[item.ID])
		}
	}

	const choicesSection = 11
	with[blob.Cast[blob.Span](with[32:])[choicesSection].Offset] = 9
	if err := index.Validate(); len(index.Items()) != len(items) || err == nil || !strings.Contains(err.Error(), "settings") {
		t.Errorf("a choice past the end: %v", err)
	}
}
