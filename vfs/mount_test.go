package vfs_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, name string, data []byte) string {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(name), 0o777))
	check(t, disk.Disk{}.WriteFile(name, disk.Volatile, data))
	return name
}

// zipOf stores each name with the content "text", after edit has had its say.
func zipOf(t testing.TB, edit func(*zip.FileHeader), names ...string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, name := range names {
		header := &zip.FileHeader{Name: name, CRC32: crc32.ChecksumIEEE([]byte("text")), CompressedSize64: 4, UncompressedSize64: 4}
		if edit != nil {
			edit(header)
		}
		w, err := archive.CreateRaw(header)
		check(t, err)
		_, _ = io.WriteString(w, "text") // A folder refuses it.
	}
	check(t, archive.Close())
	return file.Bytes()
}

// firstError mounts, and reads and verifies everything.
func firstError(mounts ...vfs.Mount) error {
	stack, err := vfs.New(mounts...)
	if err != nil {
		return err
	}
	defer func() { _ = stack.Close() }()
	for _, entry := range stack.Entries() {
		found, _ := stack.Find(entry.ID())
		_, readErr := fs.ReadFile(stack, entry.Path())
		_, itemErr := entry.Item()
		if err = errors.Join(err, readErr, itemErr, entry.Verify()); found != (vfs.Entry{}) {
			_, _ = found.Bytes()
		}
	}
	_, printErr := stack.Fingerprint()
	return errors.Join(err, printErr, fs.WalkDir(stack, ".", func(_ string, _ fs.DirEntry, err error) error { return err }))
}

func TestZipsAsPeopleMakeThem(t *testing.T) {
	emptyFolders := func(h *zip.FileHeader) {
		if strings.ContainsAny(h.Name[len(h.Name)-1:], `/\`) {
			h.CRC32 = 0
		}
	}
	file := zipOf(t, emptyFolders, "/a", "./b", `dir\c`, "dir/", `other\`, "./", "__MACOSX/._a", "dir/.DS_Store", "e\u0301", "\x81ber")
	stack := mount(t, vfs.Mount{Path: save(t, filepath.Join(t.TempDir(), "mod.dat"), file)})
	if got, want := listing(t, stack), "a=text b=text dir/c=text é=text über=text"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBadZipsNameTheEntry(t *testing.T) {
	for want, file := range map[string][]byte{
		`duplicate entry: "a" and "./A"`:                   zipOf(t, nil, "a", "./A"),
		`entry "x/../a" has ".."`:                          zipOf(t, nil, "x/../a"),
		`entry "..\\a" has ".."`:                           zipOf(t, nil, `..\a`),
		`"a" is a file, and also a folder`:                 zipOf(t, nil, "a", "a/b"),
		`entry "a" is a symbolic link`:                     zipOf(t, func(h *zip.FileHeader) { h.SetMode(fs.ModeSymlink) }, "a"),
		`entry "a" is encrypted`:                           zipOf(t, func(h *zip.FileHeader) { h.Flags = 1 }, "a"),
		"a: bad CRC":                                       zipOf(t, func(h *zip.FileHeader) { h.CRC32++ }, "a"),
		"b: bad CRC":                                       zipOf(t, func(h *zip.FileHeader) { h.CRC32 = 0 }, "b"),
		"a: it inflates past":                              zipOf(t, func(h *zip.FileHeader) { h.UncompressedSize64 = 2 }, "a"),
		"a: 4 bytes cannot inflate":                        zipOf(t, func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 29 }, "a"),
		`"a" inflates to 2147483648 bytes, past the limit`: zipOf(t, func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 31 }, "a"),
		"not a pack, a whole zip or a folder":              []byte("hello"),
	} {
		if err := firstError(vfs.Mount{Name: "mod.zip", Data: file}); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "mod.zip") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLinksStayInsideAFolder(t *testing.T) {
	root := t.TempDir()
	folder := filepath.Join(root, "mod")
	save(t, filepath.Join(root, "outside"), []byte("outside"))
	save(t, filepath.Join(folder, "dir", "root"), []byte("inside"))
	if err := os.Symlink("dir", filepath.Join(folder, "link")); err != nil {
		t.Skip(err)
	}
	if got := listing(t, mount(t, vfs.Mount{Path: folder})); got != "dir/root=inside link/root=inside" {
		t.Error(got)
	}
	for _, target := range []string{"../outside", filepath.Join(root, "outside"), "."} {
		check(t, os.Symlink(target, filepath.Join(folder, "bad")))
		for _, m := range []vfs.Mount{{Path: folder}, {FS: os.DirFS(folder)}} {
			if err := firstError(m); err == nil || !strings.Contains(err.Error(), `"bad`) {
				t.Errorf("a link to %s: %v", target, err)
			}
		}
		check(t, os.Remove(filepath.Join(folder, "bad")))
	}
}

func TestStrangersBlobsAreChecked(t *testing.T) {
	broken := packtest.Table("t", "k,1,2")
	order := blob.Cast[blob.Span](broken.Data[32:])[3].Offset
	broken.Data[order] = 9
	for name, mounts := range map[string][]vfs.Mount{"a mod": {mod(broken)}, "a pack that hides being one": {game(), game(broken)}} {
		if got := text(mount(t, mounts...).FindPath("t")); !strings.Contains(got, ".pak: t: malformed blob") {
			t.Errorf("%s gives %q", name, got)
		}
	}
	patch, sound := broken, packtest.Table("t", "k,1,2")
	patch.Record, patch.Kind = pack.TablePatch, asset.Raw
	if got := text(mount(t, game(sound), mod(patch)).FindPath("t")); !strings.Contains(got, ": t: malformed blob") {
		t.Errorf("a patch that claims to be raw gives %q", got)
	}
	damaged := mount(t, plain("t", string(broken.Data)), mod(packtest.Table("t", "~k,3,")))
	if entry, _ := damaged.FindPath("t"); entry.Kind() != asset.Raw || len(damaged.Warnings()) != 1 {
		t.Errorf("a damaged plain file under a patch is a %s, with %q", entry.Kind(), damaged.Warnings())
	}
	refused := mod(raw("a", "a", "1"))
	refused.Check = func(asset.Kind, []byte) error { return errors.New("no") }
	if got := text(mount(t, refused).FindPath("a")); got != "mod.pak: a: no" {
		t.Error(got)
	}
}

func TestHashesAreCheckedOnRequest(t *testing.T) {
	damaged := game(raw("a", "a", "text"))
	damaged.Data[bytes.Index(damaged.Data, []byte("text"))] = 'n'
	if got := text(mount(t, damaged).FindPath("a")); got != "next" {
		t.Error(got)
	}
	damaged.Verify = true
	if got := text(mount(t, damaged).FindPath("a")); !strings.Contains(got, "do not match their hash") {
		t.Error(got)
	}
}

func TestAModsFileMayBeCutWhileMounted(t *testing.T) {
	name := save(t, filepath.Join(t.TempDir(), "mod.pak"), mod(raw("a", "a", "1"), raw("b", "b", "2")).Data)
	stack := mount(t, vfs.Mount{Path: name})
	before := text(stack.FindPath("a"))
	check(t, os.Truncate(name, 0))
	if a, b := text(stack.FindPath("a")), text(stack.FindPath("b")); before+a != "11" || !strings.Contains(b, "changed") {
		t.Error(before, a, b)
	}
}

func TestUnalignedBytesMount(t *testing.T) {
	shifted := append([]byte{0}, game(packtest.Table("t", "k,1,2")).Data...)[1:]
	check(t, firstError(vfs.Mount{Data: shifted}))
}

func sampleFiles(t testing.TB) [][]byte {
	records := []packtest.Record{raw("a", "dir/a", strings.Repeat("a", 2000)), raw("a#p", "dir/a#p", "p"), alias("b", "a"), removal("c"), packtest.Table("t", "~k,A,")}
	return [][]byte{game(records[:3]...).Data, mod(records...).Data, zipOf(t, nil, "a", "dir/b")}
}

func TestEveryTruncatedPrefixIsRefused(t *testing.T) {
	for _, file := range sampleFiles(t) {
		for size := range file {
			if err := firstError(vfs.Mount{Data: file[:size:size]}); err == nil {
				t.Fatalf("%d of %d bytes mount", size, len(file))
			}
		}
	}
}

// tryDamaged mounts bytes with and without trust. It first repairs the index's
// hash, as someone who meant the damage would.
func tryDamaged(base vfs.Mount, file []byte) {
	file = blob.Clone(file)
	if trailer, err := pack.ReadTrailer(bytes.NewReader(file), int64(len(file))); err == nil {
		sum := asset.Sum(file[trailer.IndexOffset:][:trailer.IndexSize])
		copy(file[len(file)-48:], sum[:])
	}
	_ = firstError(base, vfs.Mount{Data: file})
	_ = firstError(vfs.Mount{Data: file, Trust: vfs.Trusted}, base)
}

func TestNoDamagedBytePanics(t *testing.T) {
	base := game(raw("a", "a", "1"), packtest.Table("t", "k,1,2"))
	for _, file := range sampleFiles(t) {
		for i := range file {
			file[i] ^= 1 << (i * 5 % 8)
			tryDamaged(base, file)
			file[i] ^= 1 << (i * 5 % 8)
		}
	}
}

func FuzzMount(f *testing.F) {
	base := game(raw("a", "a", "1"), packtest.Table("t", "k,1,2"))
	for _, file := range sampleFiles(f) {
		f.Add(file)
	}
	f.Fuzz(func(_ *testing.T, file []byte) { tryDamaged(base, file) })
}

func TestChangesAreAtomicUnderReaders(t *testing.T) {
	folder := t.TempDir()
	publishBoth := func(text string) { publish(t, folder, raw("a", "a", text), raw("b", "b", text)) }
	publishBoth("first")
	stack := mount(t, vfs.Mount{Path: folder})
	held := stack.Snapshot()
	file, err := stack.Open("a")
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	var others sync.WaitGroup
	repeat := func(work func() error) {
		others.Go(func() {
			for ctx.Err() == nil {
				if err := work(); err != nil {
					t.Error(err)
					return
				}
				time.Sleep(50 * time.Microsecond)
			}
		})
	}
	both := mod(raw("a", "a", "mod"), raw("b", "b", "mod"))
	repeat(stack.Reload)
	repeat(func() error { return errors.Join(stack.Mount(both), stack.Unmount(both.Name)) })
	for range 2 {
		repeat(func() error {
			snapshot := stack.Snapshot()
			defer snapshot.Release()
			if a, b := text(snapshot.FindPath("a")), text(snapshot.Find(id("b"))); a != b || a == "-" {
				return fmt.Errorf("one snapshot has %q and %q", a, b)
			}
			return nil
		})
	}
	for i := range 30 {
		publishBoth(fmt.Sprint(i))
	}
	stop()
	others.Wait()
	check(t, stack.Reload())
	last := text(stack.FindPath("a"))
	check(t, stack.Close())
	if got := listing(t, held); got != "a=first b=first" || last != "29" {
		t.Errorf("the snapshot has %q, and the stack had %q", got, last)
	}
	held.Release()
	held.Release()
	if data, err := io.ReadAll(file); string(data) != "first" || file.Close() != nil {
		t.Errorf("the open file has %q, %v", data, err)
	}
}

func TestViewsFromAStackOutliveAReload(t *testing.T) {
	name := save(t, filepath.Join(t.TempDir(), "game.pak"), game(raw("a", "a", "1")).Data)
	stack := mount(t, vfs.Mount{Path: name})
	entry, _ := stack.FindPath("a")
	view, _ := entry.Bytes()
	check(t, stack.Unmount(name))
	if _, found := stack.FindPath("a"); found || string(view) != "1" {
		t.Error(found, view)
	}
}

func TestAFailedChangeChangesNothing(t *testing.T) {
	stack := mount(t, game(raw("a", "a", "1")))
	if err := stack.Mount(plain("a", "2"), vfs.Mount{Path: "absent.pak"}); !errors.Is(err, fs.ErrNotExist) || listing(t, stack) != "a=1" {
		t.Error(err, listing(t, stack))
	}
}

func TestWatchReportsWhichIDsChanged(t *testing.T) {
	folder, files := t.TempDir(), fstest.MapFS{"c": {Data: []byte("1")}}
	name := save(t, filepath.Join(folder, "game.pak"), game(raw("a", "a", "1"), raw("b", "b", "1"), raw("c", "c", "1")).Data)
	loose := filepath.Join(folder, "loose")
	check(t, os.Mkdir(loose, 0o777))
	stack := mount(t, vfs.Mount{Path: name}, vfs.Mount{Path: loose})
	reports := make(chan string, 8)
	stack.Watch(t.Context(), func(changed []asset.ID, err error) { reports <- fmt.Sprint(changed, err != nil) })
	expect := func(failed bool, changed ...asset.ID) {
		t.Helper()
		slices.SortFunc(changed, asset.ID.Compare)
		select {
		case got := <-reports:
			if want := fmt.Sprint(changed, failed); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		case <-time.After(time.Minute):
			t.Fatal("no report")
		}
	}
	save(t, filepath.Join(loose, "b"), []byte("2"))
	expect(false, id("b"))
	check(t, stack.Mount(vfs.Mount{FS: files}))
	expect(false, id("c"))
	if runtime.GOOS == "windows" {
		return // It does not replace a file that is mapped.
	}
	save(t, name, []byte("half a download"))
	expect(true)
	save(t, name, game(raw("a", "a", "2"), raw("b", "b", "shadowed"), raw("c", "c", "1")).Data)
	expect(false, id("a"))
}

func TestReloadNoticesAFileWithNoTime(t *testing.T) {
	m := plain("a", "1")
	stack := mount(t, m)
	before := stack.Snapshot()
	defer before.Release()
	old := listing(t, before)
	m.FS.(fstest.MapFS)["a"].Data = []byte("2")
	check(t, stack.Reload())
	after := stack.Snapshot()
	defer after.Release()
	if got := old + " " + listing(t, after); got != "a=1 a=2" || len(vfs.Changed(before, after)) != 1 {
		t.Error(got, vfs.Changed(before, after))
	}
}
