package blob_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
)

// grown is layout after it has gained two optional sections.
var grown = blob.Layout{Kind: asset.Model, Version: 3, Sections: 4, Optional: 2}

func TestAReaderIgnoresSectionsThatItDoesNotKnow(t *testing.T) {
	data := grown.Encode([]byte("abc"), blob.Bytes([]uint32{1, 2, 3}), nil, []byte("new"))
	view, err := layout.Open(data)
	if err != nil || string(blob.Section[byte](&view, 0)) != "abc" || !slices.Equal(blob.Section[uint32](&view, 1), []uint32{1, 2, 3}) {
		t.Fatalf("the old reader: %v", err)
	}
	view, err = grown.Open(data)
	if err != nil || string(blob.Section[byte](&view, 3)) != "new" {
		t.Fatalf("the new reader: %v", err)
	}
	// What passes here may be handed to a reader that knows more.
	blob.Cast[blob.Span](data[32:])[3].Size = 1000
	if _, err := layout.Open(data); !errors.Is(err, blob.ErrMalformed) {
		t.Errorf("an unknown section out of bounds: %v", err)
	}
}

func TestAnAbsentSectionIsEmptyOnlyIfItIsOptional(t *testing.T) {
	view, err := grown.Open(sample())
	if err != nil || blob.Section[uint32](&view, 2) != nil || blob.Section[byte](&view, 3) != nil || view.Err() != nil {
		t.Errorf("got %v, %v", err, view.Err())
	}
	needsThree := blob.Layout{Kind: asset.Model, Version: 3, Sections: 4, Optional: 1}
	if _, err := needsThree.Open(sample()); !errors.Is(err, blob.ErrMalformed) {
		t.Errorf("without a section that is not optional: %v", err)
	}
}

func TestGrowthChangesNoBlobThatDoesNotUseIt(t *testing.T) {
	if !bytes.Equal(grown.Encode([]byte("abc"), blob.Bytes([]uint32{1, 2, 3}), nil, nil), sample()) {
		t.Error("empty optional sections were written")
	}
	if !bytes.Equal(grown.EncodeWithRoom([][]byte{nil, nil}, 0, 0), layout.Encode(nil, nil)) {
		t.Error("empty sections that are not optional were left out")
	}
}

// A playlist's version 1 has slots. Version 2 gives each a volume in percent, in
// a section of its own, and version 3 makes one record of the two.
type track struct {
	Slot   uint32
	Volume float32
}

var (
	playlist, _ = asset.ParseKind("playlist")

	playlist1 = blob.Layout{Kind: playlist, Version: 1, Sections: 1}
	playlist2 = blob.Layout{Kind: playlist, Version: 2, Sections: 2, Older: &blob.Older{Layout: playlist1, Upgrade: addVolumes}}
	playlist3 = blob.Layout{Kind: playlist, Version: 3, Sections: 1, Older: &blob.Older{Layout: playlist2, Upgrade: joinTracks}}
)

func addVolumes(old *blob.View) ([][]byte, error) {
	slots := blob.Section[uint32](old, 0)
	return [][]byte{blob.Bytes(slots), bytes.Repeat([]byte{100}, len(slots))}, nil
}

func joinTracks(old *blob.View) ([][]byte, error) {
	slots, percents := blob.Section[uint32](old, 0), blob.Section[uint8](old, 1)
	if len(slots) != len(percents) {
		return nil, errors.New("a track has no volume")
	}
	tracks := make([]track, len(slots))
	for i := range tracks {
		tracks[i] = track{slots[i], float32(percents[i]) / 100}
	}
	return [][]byte{blob.Bytes(tracks)}, nil
}

func ExampleOlder() {
	for _, data := range [][]byte{
		playlist1.Encode(blob.Bytes([]uint32{7, 8})),
		playlist2.Encode(blob.Bytes([]uint32{7, 8}), []byte{50, 25}),
		playlist3.Encode(blob.Bytes([]track{{7, 0.125}})),
		blob.Layout{Kind: playlist, Version: 4}.Encode(),
		blob.Layout{Kind: playlist, Version: 0}.Encode(),
	} {
		view, err := playlist3.Open(data)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(blob.Section[track](&view, 0))
	}
	// Output:
	// [{7 1} {8 1}]
	// [{7 0.5} {8 0.25}]
	// [{7 0.125}]
	// playlist has format version 4, and this program reads versions 1 to 3; use a newer release
	// playlist has format version 0, and this program reads versions 1 to 3; cook it again
}

func TestADamagedOlderBlobIsRefused(t *testing.T) {
	whole := playlist1.Encode(blob.Bytes([]uint32{7, 8}))
	for name, data := range map[string][]byte{
		"cut short":               whole[:len(whole)-1],
		"with part of a record":   playlist1.Encode([]byte("12345")),
		"that its upgrade blames": playlist2.Encode(blob.Bytes([]uint32{7, 8}), []byte{50}),
		"without a section":       blob.Layout{Kind: playlist, Version: 2, Sections: 1}.Encode(nil),
	} {
		if _, err := playlist3.Open(data); !errors.Is(err, blob.ErrMalformed) {
			t.Errorf("a blob %s: %v", name, err)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(sample())
	f.Add(grown.Encode([]byte("abc"), nil, []byte("x"), []byte("new")))
	f.Add(playlist1.Encode(blob.Bytes([]uint32{7, 8})))
	f.Add(playlist2.Encode(blob.Bytes([]uint32{7, 8}), []byte{50, 25}))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, l := range []blob.Layout{layout, grown, playlist3} {
			view, err := l.Open(blob.Clone(data))
			if _, isVersion := errors.AsType[*blob.VersionError](err); err != nil && !isVersion && !errors.Is(err, blob.ErrMalformed) {
				t.Error(err)
			}
			for i := range l.Sections {
				if section := blob.Section[byte](&view, i); l.Older == nil && !bytes.Contains(data, section) {
					t.Errorf("section %d is not of the blob", i)
				}
			}
		}
	})
}
