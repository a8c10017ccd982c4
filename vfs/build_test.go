package vfs_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
)

// publish writes a build with a part for each record, as the cooker does: the
// new files, then the root, then unlinking the old.
func publish(t *testing.T, folder string, records ...packtest.Record) {
	files := packtest.Build(pack.Header{}, append(slices.Collect(slices.Chunk(records, 1)), nil)...)
	for name, data := range files {
		if _, err := os.Stat(filepath.Join(folder, name)); err != nil && name != pack.RootName {
			save(t, filepath.Join(folder, name), data)
		}
	}
	save(t, filepath.Join(folder, pack.RootName), files[pack.RootName])
	present, _ := os.ReadDir(folder)
	for _, file := range present {
		if files[file.Name()] == nil {
			_ = os.Remove(filepath.Join(folder, file.Name())) // Windows keeps what is mapped.
		}
	}
}

func TestABuildInPartsIsTheSameAsItsPack(t *testing.T) {
	everything := func(stack *vfs.Stack) (all string) {
		for i := range 8 {
			all += text(stack.Find(id(fmt.Sprint(i)))) + " "
		}
		return all + listing(t, stack)
	}
	for seed := range uint64(*stacks / 3) {
		random, folder := rand.New(rand.NewPCG(seed, 1)), t.TempDir()
		records, _ := randomRecords(random, 1)
		publish(t, folder, records...)
		below, _ := randomMount(random, 0)
		above, _ := randomMount(random, 2)
		prefix, trust := randomPrefix(random), []vfs.Trust{vfs.Trusted, vfs.Untrusted}[seed%2]
		got := everything(mount(t, below, vfs.Mount{Path: folder, Prefix: prefix, Trust: trust}, above))
		if want := everything(mount(t, below, under(prefix, game(records...)), above)); got != want {
			t.Fatalf("seed %d: the build has %q, and the pack %q", seed, got, want)
		}
	}
}

func TestAReloadedBuildSharesWhatDidNotChange(t *testing.T) {
	folder := t.TempDir()
	publish(t, folder, raw("same", "same", "1"), raw("edited", "edited", "2"), alias("twin", "edited"), raw("gone", "gone", "3"))
	stack := mount(t, vfs.Mount{Path: folder})
	before := stack.Snapshot()
	publish(t, folder, raw("same", "same", "1"), raw("edited", "edited", "4"), alias("twin", "edited"), raw("new", "new", "5"))
	check(t, stack.Reload())
	after := stack.Snapshot()
	defer after.Release()
	want := slices.SortedFunc(slices.Values([]asset.ID{id("edited"), id("twin"), id("gone"), id("new")}), asset.ID.Compare)
	if got := vfs.Changed(before, after); !slices.Equal(got, want) {
		t.Errorf("%v changed, want %v", got, want)
	}
	start := func(assets *vfs.Snapshot) *byte {
		entry, _ := assets.FindPath("same")
		data, _ := entry.Bytes()
		return &data[0]
	}
	if start(before) != start(after) {
		t.Error("an unchanged segment was mapped again")
	}
	before.Release()
	if listing(t, after) != "edited=4 new=5 same=1" {
		t.Error(listing(t, after))
	}
}

func TestDamagedRoutesAreRefusedOrHarmless(t *testing.T) {
	folder := t.TempDir()
	publish(t, folder, raw("a", "dir/a", "1"), raw("b", "b", "2"))
	names, _ := filepath.Glob(filepath.Join(folder, "*.routes"))
	routes, err := os.ReadFile(names[0])
	encoded, rootErr := os.ReadFile(filepath.Join(folder, pack.RootName))
	root, decodeErr := pack.DecodeRoot(encoded)
	check(t, errors.Join(err, rootErr, decodeErr))
	misled := 0
	for i := range routes {
		damaged := bytes.Clone(routes)
		damaged[i] ^= 1 << (i % 2 * 7)
		root.Routes = asset.Sum(damaged)
		save(t, filepath.Join(folder, pack.RoutesName(root.Routes)), damaged)
		save(t, filepath.Join(folder, pack.RootName), root.Encode())
		_ = firstError(vfs.Mount{Path: folder}, mod(raw("a", "a", "3")))
		if err := firstError(vfs.Mount{Path: folder, Verify: true}); err != nil && strings.Contains(err.Error(), "do not lead to") {
			misled++
		}
	}
	if misled == 0 {
		t.Error("no wrong route was noticed")
	}
}

func TestAPassOverAPackReadsCopies(t *testing.T) {
	m := game(raw("a", "a", "text"))
	entry, _ := mount(t, m).FindPath("a")
	view, _ := entry.Bytes()
	fetched, err := entry.Fetch()
	if string(fetched) != "text" || &view[0] != &m.Data[bytes.Index(m.Data, fetched)] || &fetched[0] == &view[0] {
		t.Error(fetched, err)
	}
}

func TestADeletedBuildStaysUntilTheNextIsWhole(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "desktop")
	publish(t, folder, raw("a", "a", "old"))
	stack := mount(t, vfs.Mount{Path: folder})
	stillOld := func(moment, want string) {
		t.Helper()
		if err := stack.Reload(); err == nil || !strings.Contains(err.Error(), want) || listing(t, stack) != "a=old" {
			t.Fatalf("%s, the stack has %q: %v", moment, listing(t, stack), err)
		}
	}
	if err := os.RemoveAll(folder); err != nil {
		t.Skip(err) // Windows keeps what is mapped.
	}
	stillOld("with no folder", "has no root")
	check(t, os.Mkdir(folder, 0o777))
	stillOld("with an empty folder", "has no root")

	files := packtest.Build(pack.Header{}, []packtest.Record{raw("a", "a", "new")})
	segment := pack.SegmentName(asset.Sum([]byte("new")))
	save(t, filepath.Join(folder, segment), []byte("n"))
	stillOld("with a data file", "has no root")
	if _, err := vfs.Open(folder); err == nil || !strings.Contains(err.Error(), "has no root") {
		t.Errorf("mounting half a build: %v", err)
	}
	for name, data := range files {
		if name != segment {
			save(t, filepath.Join(folder, name), data)
		}
	}
	stillOld("while a data file is being copied", "cut short")

	save(t, filepath.Join(folder, segment), files[segment])
	check(t, stack.Reload())
	if entry, _ := stack.FindPath("a"); listing(t, stack) != "a=new" || !entry.Layer().Trusted {
		t.Errorf("the stack has %q, from %+v", listing(t, stack), entry.Layer())
	}
}

func TestAFirstBuildIsTrustedThoughItsFolderWasEmpty(t *testing.T) {
	folder := t.TempDir()
	stack := mount(t, vfs.Mount{Path: folder})
	publish(t, folder, raw("a", "a", "1"))
	check(t, stack.Reload())
	if entry, _ := stack.FindPath("a"); !entry.Layer().Trusted {
		t.Error("it is not")
	}
}
