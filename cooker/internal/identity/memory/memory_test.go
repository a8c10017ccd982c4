package memory_test

import (
	"reflect"
	"testing"

	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// full has something in every field, and the ids 1 to 5. It overrides the id 6.
func full() *memory.Folder {
	values := settings.Values{{Name: "texture.max_size", Type: settings.Int, Text: "64"}}
	details := sidecar.Details{
		Settings:  values,
		Aliases:   []asset.ID{{2}},
		Parts:     []sidecar.PartAlias{{Old: "clip/Walk", New: "clip/Stroll"}},
		Was:       []string{"old/a.png"},
		Overrides: []asset.ID{{6}},
	}
	tombstone := sidecar.Entry{Name: "gone.png", ID: asset.ID{4}, Hash: 7, Earlier: []sidecar.Hash{8}}
	tombstone.Aliases = []asset.ID{{5}}
	return &memory.Folder{
		Path:    "props",
		Summary: memory.Summary{Sidecar: memory.SidecarOf([]byte("# note")), Settled: true, Defaults: values, Tombstones: []sidecar.Entry{tombstone}},
		Entries: []memory.Entry{
			{Entry: sidecar.Entry{Name: "a.png", ID: asset.ID{1}, Hash: 9, Details: details}, Latest: 10},
			{Entry: sidecar.Entry{Name: "b.png", ID: asset.ID{3}}, Presence: memory.NoFile},
		},
	}
}

func TestAFolderComesBackWhole(t *testing.T) {
	want := full()
	if got := want.Encode().Decode(want.Path); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestHoldsAny(t *testing.T) {
	for _, gone := range []bool{false, true} {
		folder := full()
		folder.Gone = gone
		encoded := folder.Encode()
		if encoded.Gone() != gone {
			t.Errorf("Gone is not %t", gone)
		}
		for number := byte(1); number <= 6; number++ {
			want := number <= 5 && !gone
			if got := encoded.HoldsAny(map[asset.ID]bool{{number}: true}); got != want {
				t.Errorf("for the id %d, with Gone %t, got %t", number, gone, got)
			}
		}
	}
}
