package patch_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/internal/patch"
	"github.com/galley/galley/vfs"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func between(t *testing.T, folder string, old, now []byte) []byte {
	names := [2]string{filepath.Join(folder, "old"), filepath.Join(folder, "new")}
	check(t, os.WriteFile(names[0], old, 0o666))
	check(t, os.WriteFile(names[1], now, 0o666))
	diff, err := patch.Compare(names[0], names[1])
	check(t, err)
	defer diff.Close()
	var written bytes.Buffer
	check(t, diff.Write(&written, pack.Options{}))
	return written.Bytes()
}

var paths = []string{"a", "B", "b", "c/d", "c", "e", "f", "g"}

// randomPack draws from so few ids, paths and blobs that versions swap and reuse them.
func randomPack(random *rand.Rand) []byte {
	var records []packtest.Record
	taken := map[string]bool{}
	for i, p := range random.Perm(len(paths))[:6] {
		name, first := fmt.Sprint(i), strings.ToLower(paths[p][:1])
		switch choice := random.IntN(5); {
		case choice == 0:
			records = append(records, packtest.Alias(name, fmt.Sprint(random.IntN(6))))
		case choice > 1 && !taken[first]:
			for variant := range 1 + choice/4 {
				record := packtest.Raw(name, paths[p], fmt.Sprint("blob", random.IntN(4)))
				record.Variant.Cutoff = uint8(variant)
				records, taken[first] = append(records, record), true
			}
		}
	}
	return packtest.Pack(pack.Header{}, records...)
}

// observe spells all that a game could learn from a stack.
func observe(t *testing.T, files ...[]byte) string {
	stack, err := vfs.New()
	check(t, err)
	defer func() { _ = stack.Close() }()
	for _, file := range files {
		check(t, stack.Mount(vfs.Mount{Data: file}))
	}
	fingerprint, err := stack.Fingerprint()
	check(t, err)
	seen := fingerprint.String()
	see := func(entry vfs.Entry, found bool) {
		seen += "\n"
		if found {
			data, err := entry.Bytes()
			seen += fmt.Sprint(entry.ID(), entry.Path(), len(entry.Variants()), string(data), err)
		}
	}
	for _, entry := range stack.Entries() {
		see(entry, true)
	}
	for i, path := range paths {
		see(stack.FindPath(path))
		see(stack.FindRef(asset.Ref{ID: packtest.ID(fmt.Sprint(i)), Variant: asset.Variant{Cutoff: 1}}))
	}
	return seen
}

func TestBasePlusPatchesIsTheNewPack(t *testing.T) {
	folder := t.TempDir()
	for seed := range uint64(50) {
		random := rand.New(rand.NewPCG(seed, 0))
		old := randomPack(random)
		stack := [][]byte{old}
		for range 3 {
			now := randomPack(random)
			stack, old = append(stack, between(t, folder, old, now)), now
			if got, want := observe(t, stack...), observe(t, now); got != want {
				t.Fatalf("seed %d:\n%s\nwant:\n%s", seed, got, want)
			}
		}
	}
}

func TestAPatchHoldsOnlyNewBlobsAndNeedsItsBase(t *testing.T) {
	old := packtest.Pack(pack.Header{}, packtest.Raw("a", "a", "kept bytes"), packtest.Raw("b", "b", "moved bytes"))
	now := packtest.Pack(pack.Header{}, packtest.Raw("a", "a", "kept bytes"), packtest.Raw("b", "z", "moved bytes"), packtest.Raw("c", "copy", "kept bytes"), packtest.Raw("d", "d", "new bytes"))
	written := between(t, t.TempDir(), old, now)
	if bytes.Count(written, []byte(" bytes")) != 1 {
		t.Error("the patch repeats a blob of its base")
	}
	for _, below := range [][]vfs.Mount{nil, {{Data: now}}, {{Data: old}, {Data: written}}} {
		if _, err := vfs.New(append(below, vfs.Mount{Data: written})...); err == nil || !strings.Contains(err.Error(), "another base") {
			t.Errorf("on %d mounts: %v", len(below), err)
		}
	}
}
