package mods_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
	"github.com/galley/galley/vfs/mods"
)

func ExampleOrder() {
	ordered, _, _ := mods.Order([]mods.Mod{
		{Manifest: pack.Manifest{ID: "blizzard", Version: "1.0.0", Requires: []string{"winter >=1.2"}}},
		{Manifest: pack.Manifest{ID: "winter", Version: "1.3.0"}},
		{Manifest: pack.Manifest{ID: "balance", Version: "0.1.0"}},
	}, nil, nil)
	for _, mod := range ordered {
		fmt.Println(mod.ID)
	}
	// Output:
	// balance
	// winter
	// blizzard
}

func TestOrder(t *testing.T) {
	// A mod is written as its id, then +required, ^after and !conflicting ones.
	for _, test := range []struct{ mods, preferred, want string }{
		{"c b A", "", "A b c"},
		{"a b c", "c B", "c b a"},
		{"a,+c b c", "a b", "c a b"},
		{"a,^b,^absent b", "a b", "b a"},
		{"a,!b<1 b", "", "a b"},
		{"a,+b", "", `mod a 1.0.0 (a.pak) requires "b", which is missing`},
		{"a,+b>=2 b", "", `mod a 1.0.0 (a.pak) requires "b>=2", and the version here is b 1.0.0 (b.pak)`},
		{"a b,!a", "", "mod b 1.0.0 (b.pak) conflicts with a 1.0.0 (a.pak); remove one of them"},
		{"a,+b b,+c c,^b", "", "mods form a cycle, in which each requires or is after the next: b -> c -> b"},
		{"a A", "", "two mods have one id: a 1.0.0 (a.pak) and A 1.0.0 (A.pak); keep one"},
	} {
		var found []mods.Mod
		for spec := range strings.FieldsSeq(test.mods) {
			words := strings.Split(spec, ",")
			mod := mods.Mod{Manifest: pack.Manifest{ID: words[0], Version: "1.0.0"}, Mount: vfs.Mount{Path: words[0] + ".pak"}}
			for _, word := range words[1:] {
				list := map[byte]*[]string{'+': &mod.Requires, '^': &mod.After, '!': &mod.Conflicts}[word[0]]
				*list = append(*list, word[1:])
			}
			found = append(found, mod)
		}
		ordered, _, err := mods.Order(found, strings.Fields(test.preferred), nil)
		var got []string
		for _, mod := range ordered {
			got = append(got, mod.ID)
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%q gives %q, want %q", test.mods, got, test.want)
		}
	}
}

func TestMountFindsPacksInSubfoldersAndZips(t *testing.T) {
	packOf := func(id string) *fstest.MapFile { return &fstest.MapFile{Data: packtest.Pack(packtest.Mod(id))} }
	var zipped bytes.Buffer
	archive, folder := zip.NewWriter(&zipped), t.TempDir()
	err := errors.Join(archive.AddFS(fstest.MapFS{"v1/c.pak": packOf("c"), "a.pak": packOf("a"), "__MACOSX/v1/._c.pak": {}}), archive.Close())
	err = errors.Join(err, os.CopyFS(folder, fstest.MapFS{
		"z.PAK": packOf("a"), "sub/b.pak": packOf("b"), "download.zip": {Data: zipped.Bytes()}, "._z.pak": {}, "readme.txt": {},
		"bare.pak":  {Data: packtest.Pack(pack.Header{})},
		"Order.txt": {Data: []byte("\ufeff# lowest first\r\n\r\n C \r\nb.pak # by file\r\nbaer\r\n")},
	}))
	stack, _ := vfs.New()
	defer func() { _ = stack.Close() }()
	warnings, mountErr := mods.Mount(stack, folder)
	if err != nil || mountErr != nil || len(warnings) != 3 || !strings.Contains(warnings[2], `did you mean "bare"`) {
		t.Fatal(err, mountErr, warnings)
	}
	snapshot := stack.Snapshot()
	defer snapshot.Release()
	got := ""
	for _, layer := range snapshot.Layers() {
		got += " " + string(layer.Sort)
		if layer.Manifest != nil && !layer.Trusted {
			got += ":" + layer.Manifest.ID
		}
	}
	if got != " mod:c mod:b mod:a pack" {
		t.Error(got)
	}
}
