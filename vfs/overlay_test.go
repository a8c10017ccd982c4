package vfs_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
)

var stacks = flag.Int("stacks", 250, "how many random stacks to try")

var id, raw, removal, alias = packtest.ID, packtest.Raw, packtest.Removal, packtest.Alias

func game(records ...packtest.Record) vfs.Mount {
	return vfs.Mount{Name: "game.pak", Data: packtest.Pack(pack.Header{}, records...)}
}

func mod(records ...packtest.Record) vfs.Mount {
	return vfs.Mount{Name: "mod.pak", Data: packtest.Pack(packtest.Mod("mod"), records...)}
}

// plain mounts pairs of a path and its text.
func plain(pairs ...string) vfs.Mount {
	files := fstest.MapFS{}
	for pair := range slices.Chunk(pairs, 2) {
		files[pair[0]] = &fstest.MapFile{Data: []byte(pair[1])}
	}
	return vfs.Mount{Name: "plain", FS: files}
}

func under(prefix string, mount vfs.Mount) vfs.Mount {
	mount.Prefix = prefix
	return mount
}

func mount(t *testing.T, mounts ...vfs.Mount) *vfs.Stack {
	t.Helper()
	stack, err := vfs.New(mounts...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stack.Close() })
	return stack
}

func text(entry vfs.Entry, found bool) string {
	if !found {
		return "-"
	}
	data, err := entry.Bytes()
	if err != nil {
		return err.Error()
	}
	return string(data)
}

// listing spells every asset, having checked that its uuid, its path and the
// fs.FS all give the same.
func listing(t *testing.T, assets vfs.Assets) string {
	t.Helper()
	var lines, paths, walked []string
	for _, entry := range assets.Entries() {
		want := text(entry, true)
		read, err := fs.ReadFile(assets, entry.Path())
		for _, got := range []string{text(assets.Find(entry.ID())), text(assets.FindPath(entry.Path())), text(assets.FindPath(strings.ToUpper(entry.Path()))), string(read)} {
			if got != want {
				t.Fatalf("%s is listed with %q and found with %q (%v)", entry.Path(), want, got, err)
			}
		}
		lines, paths = append(lines, entry.Path()+"="+want), append(paths, asset.FoldPath(entry.Path()))
	}
	err := fs.WalkDir(assets, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			walked = append(walked, asset.FoldPath(name))
		}
		return err
	})
	slices.Sort(paths)
	slices.Sort(walked)
	if err != nil || !slices.Equal(walked, paths) {
		t.Fatalf("walked %q (%v), listed %q", walked, err, paths)
	}
	return strings.Join(lines, " ")
}

func TestTheLastWins(t *testing.T) {
	hero := game(raw("h", "new.glb", "h"), raw("h#walk", "new.glb#walk", "walk"), raw("h#run", "new.glb#run", "run"), alias("twin", "h"))
	for name, test := range map[string]struct {
		mounts []vfs.Mount
		want   string
		// finds has names of ids, or paths, and what each gives.
		finds map[string]string
	}{
		"a plain file takes the uuid and spelling of what it replaces": {
			[]vfs.Mount{game(raw("a", "Dir/A.txt", "1")), plain("dir/a.TXT", "2", "dir/b", "3")}, "Dir/A.txt=2 dir/b=3", map[string]string{"a": "2", `./dir\a.txt`: "2"}},
		"a large pack above small mounts": {
			[]vfs.Mount{plain("a", "0", "z", "0"), game(raw("x", "a", "1")), game(raw("a", "a", "2"), raw("b", "b", "2"))}, "a=2 b=2 z=0", map[string]string{"x": "2"}},
		"two mods add one path": {
			[]vfs.Mount{game(), mod(raw("x", "a", "1")), mod(raw("y", "a", "2"))}, "a=2", map[string]string{"x": "2", "y": "2"}},
		"an override follows a rename, with its parts": {
			[]vfs.Mount{hero, mod(raw("h", "old.glb", "H"), raw("h#walk", "old.glb#walk", "WALK"), raw("h#fly", "old.glb#fly", "FLY"), alias("own", "h"))},
			"new.glb=H new.glb#fly=FLY new.glb#run=run new.glb#walk=WALK", map[string]string{"old.glb": "H", "twin": "H", "own": "H"}},
		"an override leaves alone what now has its old path": {
			[]vfs.Mount{game(raw("a", "new", "1"), raw("b", "old", "2")), mod(raw("a", "old", "3"))}, "new=3 old=2", nil},
		"an override follows a merge": {
			[]vfs.Mount{hero, mod(raw("twin", "twin.glb", "T"))}, "new.glb=T new.glb#run=run new.glb#walk=walk", map[string]string{"h": "T"}},
		"an override replaces what the game made anew at its path": {
			[]vfs.Mount{game(raw("a", "a", "1")), game(removal("a"), raw("b", "a", "2")), mod(raw("a", "a", "3"))}, "a=3", map[string]string{"a": "3", "b": "3"}},
		"a removal hides parts and aliases": {[]vfs.Mount{hero, mod(removal("h"))}, "", map[string]string{"twin": "-", "h#run": "-"}},
		"a later mod brings an asset back":  {[]vfs.Mount{game(raw("a", "a", "1")), mod(removal("a")), mod(raw("a", "a", "2"))}, "a=2", nil},
		"a file hides a folder":             {[]vfs.Mount{game(raw("x", "a/b/c", "1"), raw("y", "ab", "1")), plain("A", "2")}, "A=2 ab=1", map[string]string{"x": "-"}},
		"a folder hides a file":             {[]vfs.Mount{game(raw("x", "a", "1")), plain("a/b", "2")}, "a/b=2", map[string]string{"x": "-"}},
		"one pack under two prefixes": {
			[]vfs.Mount{under("v1", game(raw("a", "a", "1"))), under("/É/2/", game(raw("a", "a", "2"), raw("b", "b", "3")))}, "v1/a=1 É/2/a=2 É/2/b=3", map[string]string{"a": "2", "e\u0301/2/B": "3"}},
		"the path rule": {
			[]vfs.Mount{game(raw("a", "Straße/Été.txt", "1"), raw("b", "a long name with [1]", "2"), raw("c", "a long name with {1}", "3")), plain("STRASSE/e\u0301te\u0301.txt", "4")},
			"Straße/Été.txt=4 a long name with [1]=2 a long name with {1}=3", nil},
		"aliases that lead in a circle": {[]vfs.Mount{game(alias("a", "b")), mod(alias("b", "a"))}, "", map[string]string{"a": "-"}},
	} {
		t.Run(name, func(t *testing.T) {
			stack := mount(t, test.mounts...)
			if got := listing(t, stack); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			for key, want := range test.finds {
				entry, found := stack.Find(id(key))
				if strings.ContainsAny(key, "./") {
					entry, found = stack.FindPath(key)
				}
				if got := text(entry, found); got != want {
					t.Errorf("%s gives %q, want %q", key, got, want)
				}
			}
		})
	}
}

// A name that needs folding is first probed as it stands, and in a small pack
// that probe often lands on its slot by chance.
func TestAnOverrideWinsUnderANameThatNeedsFolding(t *testing.T) {
	for i := range 400 {
		name := fmt.Sprint([]string{"Ёж", "Maß"}[i%2], i)
		stack := mount(t, game(raw("a", name, "game")), mod(raw("a", name, "mod")))
		if got := text(stack.FindPath(name)); got != "mod" {
			t.Fatalf("%s gives %q", name, got)
		}
	}
}

// randomRecords draws from so few ids and paths that mounts clash in every way.
// Pairs has the path and the text of each asset.
func randomRecords(random *rand.Rand, label int) (records []packtest.Record, pairs []string) {
	paths := []string{"a", "B", "c/d", "C/e", "c", "a/x/y", "é", "just sixteen.txt", "more than thirty-two bytes/of path", "some folder/with a long name/and/more than forty bytes"}
	names := random.Perm(8)
	for i, p := range random.Perm(len(paths))[:random.IntN(6)] {
		name, content := fmt.Sprint(names[i]), fmt.Sprint(label, ".", i)
		switch nested := slices.ContainsFunc(pairs, func(other string) bool { return strings.EqualFold(other[:1], paths[p][:1]) }); {
		case random.IntN(6) == 0:
			records = append(records, removal(name))
		case random.IntN(6) == 0:
			records = append(records, alias(name, fmt.Sprint(random.IntN(8))))
		case !nested:
			records, pairs = append(records, raw(name, paths[p], content)), append(pairs, paths[p], content)
		}
	}
	return records, pairs
}

func randomPrefix(random *rand.Rand) string { return []string{"", "", "", "c"}[random.IntN(4)] }

func randomMount(random *rand.Rand, label int) (m vfs.Mount, pairs []string) {
	records, pairs := randomRecords(random, label)
	return under(randomPrefix(random), []vfs.Mount{game(records...), mod(records...), plain(pairs...)}[random.IntN(3)]), pairs
}

func logRecords(t *testing.T, stack *vfs.Stack) {
	snapshot := stack.Snapshot()
	defer snapshot.Release()
	for i, layer := range snapshot.Layers() {
		for _, record := range snapshot.Records(i) {
			item, _ := record.Item()
			t.Logf("%d %s: record %d, %.4s -> %.4s, %q", i, layer.Sort, item.Record, item.ID, item.Target, item.Path)
		}
	}
}

func TestAnyStackIsConsistent(t *testing.T) {
	var stack *vfs.Stack
	defer func() { logRecords(t, stack) }()
	for seed := range uint64(*stacks) {
		random := rand.New(rand.NewPCG(seed, 0))
		stack, _ = vfs.New() // Its mounts are in memory, so it needs no Close.
		for layer := range 4 {
			next, pairs := randomMount(random, layer)
			if err := stack.Mount(next); err != nil {
				t.Fatal(err)
			}
			got := listing(t, stack)
			// A mod's own records can clash, through aliases, once they are on a stack.
			for pair := range slices.Chunk(pairs, 2) {
				if want := pair[1]; next.Name != "mod.pak" && !strings.Contains(got, "="+want) {
					t.Fatalf("seed %d: %q lacks the top mount's %s", seed, got, want)
				}
			}
		}
	}
}

// In a table of one key, about every other name lands on that key's slot.
func TestANameThatDiffersInOneByteIsNotFound(t *testing.T) {
	for size := 1; size <= 90; size++ {
		name := strings.Repeat("x", size)
		for _, stack := range []*vfs.Stack{mount(t, game(raw("a", name, "1"))), mount(t, mod(raw("a", name, "1")))} {
			if got := text(stack.FindPath(name)) + text(stack.FindPath(name[1:])) + text(stack.FindPath(name+"x")); got != "1--" {
				t.Fatalf("%d bytes give %q", size, got)
			}
			for at := range size {
				for _, letter := range "abcdef" {
					if _, found := stack.FindPath(name[:at] + string(letter) + name[at+1:]); found {
						t.Fatalf("byte %d of %d is not compared", at, size)
					}
				}
			}
		}
	}
}

func TestIsAnFS(t *testing.T) {
	stack := mount(t,
		game(raw("a", "Props/a.txt", "one"), raw("h", "h.glb", ""), raw("h#clip/Walk", "h.glb#clip/Walk", strings.Repeat("walk", 500)), raw("g", "gone/g", "g"), packtest.Table("t.csv", "k,1,2")),
		plain("props/b.txt", "two"), under("x/y", plain("z", "three")), mod(removal("g"), packtest.Table("t.csv", "+new,3,4")))
	if err := fstest.TestFS(stack, "Props/a.txt", "Props/b.txt", "h.glb#clip/Walk", "x/y/z", "t.csv"); err != nil {
		t.Error(err)
	}
	if _, err := stack.Stat("gone"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an emptied folder: %v", err)
	}
	if err := fstest.TestFS(mount(t)); err != nil {
		t.Error(err)
	}
}

func TestAFolderHasTheLowestOfItsSpellings(t *testing.T) {
	stack := mount(t, plain("props/b/x", "", "z", ""), plain("Props/B/y", ""), plain("pROPS/a", ""))
	if got, err := fs.Glob(stack, "*/*/*"); fmt.Sprint(got) != "[Props/B/x Props/B/y]" {
		t.Error(got, err)
	}
}

func TestAMissingNameGetsAHint(t *testing.T) {
	stack := mount(t, plain("props/oak.glb", "", "props/elm.glb", "", "units/oal.glb", "", "read.me", ""))
	for _, typed := range []string{`old\OAK.glb`, "props/oal.gl", "prop/oak.gb", "oak"} {
		if _, err := stack.Resolve(typed); !errors.Is(err, fs.ErrNotExist) || !strings.HasSuffix(err.Error(), `did you mean "props/oak.glb"?`) {
			t.Errorf("%s: %v", typed, err)
		}
	}
}

func TestVariants(t *testing.T) {
	variant := func(text string, v asset.Variant) packtest.Record {
		record := raw("t", "t.png", text)
		record.Variant = v
		return record
	}
	color, normal := asset.RoleColor, asset.RoleNormal
	base := game(variant("normal", asset.Variant{Role: normal}), variant("cut", asset.Variant{Role: color, Cutoff: 128}), variant("repeat", asset.Variant{Role: color, Wrap: 3}))
	for _, stack := range []*vfs.Stack{mount(t, base), mount(t, game(raw("a", "a", ""), raw("b", "b", ""), raw("c", "c", "")), base)} {
		for want, asked := range map[string][]asset.Variant{
			"normal": {{}, {Role: asset.RoleMask}}, "cut": {{Role: color, Cutoff: 100, Wrap: 3}}, "repeat": {{Role: color}, {Role: color, Wrap: 3}},
		} {
			for _, v := range asked {
				if got := text(stack.FindRef(asset.Ref{ID: id("t"), Variant: v})); got != want {
					t.Errorf("%+v gives %s, want %s", v, got, want)
				}
			}
		}
	}
}

func TestTablesMergeAndFingerprintsFollowContent(t *testing.T) {
	base, first, second := game(packtest.Table("t", "k,1,2", "old,0,0")), mod(packtest.Table("t", "~k,A,")), mod(packtest.Table("t", "~k,,B", "-old"))
	stack := mount(t, base, first, second)
	merged, err := table.Open([]byte(text(stack.FindPath("t"))))
	if a, b := merged.ColumnAt(1), merged.ColumnAt(2); err != nil || merged.Rows() != 1 || a.Text(0)+b.Text(0) != "AB" {
		t.Fatal(merged.Rows(), a.Text(0), b.Text(0), err)
	}
	fingerprint := func(mounts ...vfs.Mount) asset.Hash {
		hash, err := mount(t, mounts...).Fingerprint(id("t"))
		if err != nil {
			t.Fatal(err)
		}
		return hash
	}
	want := fingerprint(game(packtest.Table("t", "k,A,B"), raw("x", "x", "not in the set")))
	if fingerprint(base, first, second) != want || fingerprint(base, second, first) != want || fingerprint(base, first) == want {
		t.Error("fingerprints do not follow the merged content")
	}
}

func TestLookUpsDoNotAllocate(t *testing.T) {
	long := strings.Repeat("Folder/", 12) + "x"
	stack := mount(t, game(raw("a", "Props/A.txt", "1"), raw("b", "b", "2"), raw("c", long, "3"), raw("d", "地図/é", "4")), mod(raw("b", "b", "5")))
	if allocations := testing.AllocsPerRun(10, func() {
		for _, path := range []string{"Props/A.txt", "props/a.txt", "B", long, "地図/é"} {
			entry, _ := stack.FindPath(path)
			entry, _ = stack.Find(entry.ID())
			if data, err := entry.Bytes(); err != nil || len(data) != 1 {
				t.Fatal(path, err)
			}
		}
		if _, found := stack.FindPath("No/Such.txt"); found {
			t.Fatal("found what is not there")
		}
	}); allocations != 0 {
		t.Errorf("%v allocations", allocations)
	}
}
