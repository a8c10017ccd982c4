package store_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/scratch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// session opens the cache for the length of use.
func session(t *testing.T, dir string, use func(*store.Store)) {
	t.Helper()
	s, err := store.Open(t.Context(), dir, disk.Disk{})
	must(t, err)
	use(s)
	must(t, s.Close())
}

func object(n, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
	return data
}

func put(t *testing.T, s *store.Store, n, size int) {
	t.Helper()
	hash, err := s.PutObject(object(n, size))
	must(t, err)
	must(t, s.Put(store.Key{byte(n)}, store.Record{Value: fmt.Append(nil, n), Objects: []asset.Hash{hash}}))
}

// holds reports whether entry n is whole, and fails the test on wrong bytes.
func holds(t *testing.T, s *store.Store, n, size int) bool {
	t.Helper()
	record, found := s.Get(store.Key{byte(n)})
	if !found {
		return false
	}
	data, found := s.Object(record.Objects[0])
	if string(record.Value) != fmt.Sprint(n) || found && !bytes.Equal(data, object(n, size)) {
		t.Fatalf("entry %d came back wrong", n)
	}
	return found
}

func logs(t *testing.T, dir string) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(dir, "*-log"))
	must(t, err)
	return names
}

func TestEntriesAreReadBeforeAndAfterClosing(t *testing.T) {
	dir, sizes := scratch.Dir(t), []int{0, 1, 17, 200_000, 300_000, 5, 100_000}
	check := func(s *store.Store) {
		for n, size := range sizes {
			if !holds(t, s, n, size) {
				t.Errorf("entry %d of %d bytes is missing", n, size)
			}
		}
	}
	session(t, dir, func(s *store.Store) {
		for n, size := range sizes {
			put(t, s, n, size)
		}
		check(s)
	})
	session(t, dir, check)
}

func TestDamageIsAMissAndIsRepaired(t *testing.T) {
	dir := scratch.Dir(t)
	session(t, dir, func(s *store.Store) { put(t, s, 1, 20) })
	name := logs(t, dir)[0]
	sound, err := os.ReadFile(name)
	must(t, err)
	misses := 0
	for i := range 2 * len(sound) {
		damaged := bytes.Clone(sound[:min(i, len(sound))])
		if i >= len(sound) {
			damaged[i-len(sound)] ^= 0x80
		}
		for _, other := range logs(t, dir) {
			must(t, os.Remove(other))
		}
		must(t, os.WriteFile(name, damaged, 0o666))
		session(t, dir, func(s *store.Store) {
			if !holds(t, s, 1, 20) {
				misses++
				put(t, s, 1, 20)
			}
		})
		session(t, dir, func(s *store.Store) {
			if !holds(t, s, 1, 20) {
				t.Fatalf("damage %d was not repaired", i)
			}
		})
	}
	if misses == 0 || misses > 3*len(sound)/2 {
		t.Errorf("%d misses: entries before a cut should survive it", misses)
	}
}

func TestTrimKeepsWhatIsInUseAndThenTheMostRecent(t *testing.T) {
	const size = 10_000
	dir := scratch.Dir(t)
	for n := range 6 {
		session(t, dir, func(s *store.Store) { put(t, s, n, size) })
	}
	session(t, dir, func(s *store.Store) { holds(t, s, 1, size) })
	limit := store.Limit{Bytes: 35_000, InUse: func() []store.Key { return []store.Key{{0}} }}
	must(t, store.Trim(t.Context(), dir, disk.Disk{}, limit))
	if total, _ := store.Size(dir); total > limit.Bytes {
		t.Errorf("the cache takes %d bytes", total)
	}
	session(t, dir, func(s *store.Store) {
		for n, want := range []bool{true, true, false, false, false, true} {
			if holds(t, s, n, size) != want {
				t.Errorf("entry %d kept: %t, want %t", n, !want, want)
			}
		}
	})
	limit.Bytes = 1
	must(t, store.Tidy(t.Context(), dir, disk.Disk{}, limit))
	session(t, dir, func(s *store.Store) {
		if !holds(t, s, 0, size) || holds(t, s, 5, size) {
			t.Error("tidying must keep just what is in use")
		}
	})
	must(t, store.Trim(t.Context(), dir, disk.Disk{}, limit))
	if total, _ := store.Size(dir); total != 0 {
		t.Errorf("%d bytes are left", total)
	}
}

func TestTidyMergesSmallLogsAndLosesNothing(t *testing.T) {
	dir := scratch.Dir(t)
	for n := range 60 {
		session(t, dir, func(s *store.Store) { put(t, s, n, 100) })
		must(t, store.Tidy(t.Context(), dir, disk.Disk{}, store.Limit{Bytes: 1 << 30}))
	}
	if count := len(logs(t, dir)); count > 24 {
		t.Errorf("%d logs", count)
	}
	session(t, dir, func(s *store.Store) {
		for n := range 60 {
			if !holds(t, s, n, 100) {
				t.Errorf("entry %d was lost", n)
			}
		}
	})
}

func TestTrimmingBringsBackNoOlderRecord(t *testing.T) {
	dir, key := scratch.Dir(t), store.Key{9}
	session(t, dir, func(s *store.Store) { must(t, s.Put(key, store.Record{Value: []byte("old")})) })
	// This log is large and all of it is needed, so it is not rewritten.
	session(t, dir, func(s *store.Store) {
		put(t, s, 1, 9<<20)
		must(t, s.Put(key, store.Record{Value: []byte("new")}))
	})
	must(t, store.Trim(t.Context(), dir, disk.Disk{}, store.Limit{Bytes: 1 << 30, InUse: func() []store.Key { return nil }}))
	session(t, dir, func(s *store.Store) {
		if record, _ := s.Get(key); string(record.Value) != "new" {
			t.Errorf("got %q", record.Value)
		}
	})
}
