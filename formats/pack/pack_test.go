package pack_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
)

var header = pack.Header{Profile: "low", Manifest: &pack.Manifest{ID: "winter", Version: "1.2.0", Requires: []string{"a >=1", "b"}, Conflicts: []string{"c"}}}

// sample has ids in sequence, paths of every length, and only seven distinct blobs.
func sample(count int) (items []pack.Item, blobs map[asset.Hash][]byte) {
	blobs = map[asset.Hash][]byte{}
	for i := range count {
		data := bytes.Repeat([]byte{byte(i % 7)}, i%7*33)
		item := pack.Item{ID: asset.ID{14: byte(i >> 8), 15: byte(i), 0: 1}, Path: fmt.Sprint("Dir/", strings.Repeat("É", i%40), i), Kind: asset.Raw, Hash: asset.Sum(data), Size: uint64(len(data))}
		item.Refs = []asset.Ref{{ID: item.ID}}
		items, blobs[item.Hash] = append(items, item), data
	}
	return items, blobs
}

func write(t testing.TB, items []pack.Item, blobs map[asset.Hash][]byte, options pack.Options) (file, index []byte) {
	var out bytes.Buffer
	if err := pack.Write(&out, header, items, func(i int) ([]byte, error) { return blobs[items[i].Hash], nil }, options); err != nil {
		t.Fatal(err)
	}
	trailer, err := pack.ReadTrailer(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes(), blob.Clone(out.Bytes()[trailer.IndexOffset:][:trailer.IndexSize])
}

func TestRoundTrip(t *testing.T) {
	for _, count := range []int{0, 1, 2, 1000} {
		items, blobs := sample(count)
		file, encoded := write(t, items, blobs, pack.Options{Compress: count > 2, Jobs: 1})
		index, err := pack.OpenIndex(encoded)
		want := header
		want.Digest = pack.Digest(items)
		if err != nil || !reflect.DeepEqual(index.Header(), want) {
			t.Fatal(index.Header(), err)
		}
		offsets := map[uint64]bool{}
		for _, item := range items {
			i, found := index.Find(item.ID)
			if j, foundPath := index.FindPath(strings.ToLower(item.Path)); !found || !foundPath || i != j {
				t.Fatalf("%s is not found", item.Path)
			}
			got := index.Item(i)
			data := file[got.Offset:][:got.Size]
			if got.Codec == pack.Zstd {
				data, err = pack.Inflate(file[got.Offset:][:got.Packed], got.Size)
			}
			offsets[got.Offset] = true
			if err != nil || !got.Same(&item) || asset.Sum(data) != item.Hash || got.Offset%blob.Alignment != 0 || (got.Codec == pack.Zstd) != (count > 2 && item.Size > 0) {
				t.Fatalf("%+v, %v", got, err)
			}
		}
		if _, found := index.FindPath("Dir"); found || len(offsets) > 7 {
			t.Errorf("found a folder: %t; %d blobs", found, len(offsets))
		}
		rand.New(rand.NewPCG(1, 2)).Shuffle(count, reflect.Swapper(items))
		if again, _ := write(t, items, blobs, pack.Options{Compress: count > 2, Jobs: 3}); !bytes.Equal(again, file) {
			t.Error("the pack depends on the order of items, or on the jobs")
		}
	}
}

func TestOffsetsPast4GiB(t *testing.T) {
	items, _ := sample(1)
	items[0].Offset, items[0].Size = 5<<32, 6<<32
	index, _ := pack.OpenIndex(pack.EncodeIndex(pack.Header{}, items))
	if got := index.Items(); !reflect.DeepEqual(got, items) || index.ValidateTables() != nil {
		t.Error(got)
	}
}

func TestWriteRefusesWhatCouldNotBeMounted(t *testing.T) {
	for want, edit := range map[string]func(*pack.Item){
		"holds it twice":       func(item *pack.Item) { item.Path = "DIR/0" },
		"have this id":         func(item *pack.Item) { item.ID[15] = 0 },
		"not a clean path":     func(item *pack.Item) { item.Path = "../x" },
		"not match their hash": func(item *pack.Item) { item.Size++ },
	} {
		items, blobs := sample(2)
		edit(&items[1])
		err := pack.Write(io.Discard, header, items, func(i int) ([]byte, error) { return blobs[items[i].Hash], nil }, pack.Options{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEveryTruncatedIndexIsRefused(t *testing.T) {
	items, _ := sample(3)
	encoded := pack.EncodeIndex(header, items)
	for size := range encoded {
		if _, err := pack.OpenIndex(encoded[:size]); err == nil {
			t.Fatalf("%d bytes open", size)
		}
	}
}

func FuzzIndex(f *testing.F) {
	items, _ := sample(30)
	f.Add(pack.EncodeIndex(header, items[28:]))
	f.Fuzz(func(t *testing.T, data []byte) {
		index, err := pack.OpenIndex(blob.Clone(data))
		if err != nil {
			return
		}
		index.Header()
		valid := index.Validate() == nil && index.ValidateTables() == nil
		for _, item := range slices.Concat(index.Items(), items) {
			index.FindPath(item.Path)
			if i, found := index.Find(item.ID); valid && found && index.Entries[i].ID != item.ID {
				t.Fatal("a valid index finds another id")
			}
		}
	})
}

func ExampleEncodeIndex() {
	id := asset.MustParseID("0b6f3c1e-8a52-4d7b-9c11-5e2a7d40f9c3")
	index, _ := pack.OpenIndex(pack.EncodeIndex(pack.Header{}, []pack.Item{{ID: id, Path: "Props/Oak.glb", Kind: asset.Model}}))
	if i, found := index.FindPath("props/oak.glb"); found {
		fmt.Println(index.Path(i), index.Entries[i].Kind)
	}
	// Output: Props/Oak.glb model
}
