package buildtest

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/inspect"
	"github.com/galley/galley/cooker/internal/pipeline"
)

// listed returns the names that a published note was given.
func (f *fixture) listed(note string) string {
	f.Helper()
	_, names, _ := strings.Cut(f.published()[note], " listed ")
	names, _, _ = strings.Cut(names, "] [")
	return names + "]"
}

func TestAPatternListsTheSameFilesInAProjectAndInImportertest(t *testing.T) {
	files := fstest.MapFS{}
	for _, name := range []string{
		"top.txt", "ui/b.txt", "ui/A.TXT", "ui/c.inc", "ui/d.blend", "ui/.hidden.txt", "ui/e.txt~",
		"ui/icons/f.txt", "ui/icons/small/g.txt", "ui/icons-old/h.txt", "ui.more/i.txt", "ui2/j.txt",
	} {
		files[name] = &fstest.MapFile{Data: []byte(name)}
	}
	f := newFixture(t, nil)
	f.must(os.CopyFS(f.path("assets"), files))
	for pattern, want := range map[string]string{
		"*.txt":         "[A.TXT b.txt]",
		"*":             "[A.TXT b.txt c.inc d.blend]",
		"*.{inc,BLEND}": "[c.inc d.blend]",
		"b.txt":         "[b.txt]",
		"*/*.txt":       "[icons-old/h.txt icons/f.txt]",
		"**/*.txt":      "[A.TXT b.txt icons-old/h.txt icons/f.txt icons/small/g.txt]",
		`icons\**`:      "[icons/f.txt icons/small/g.txt]",
		"./icons/*":     "[./icons/f.txt]",
		"../*.txt":      "[../top.txt]",
		"/*.txt":        "[/top.txt]",
		"/ui?/*":        "[/ui2/j.txt]",
		"/**/[g-i].txt": "[/ui.more/i.txt /ui/icons-old/h.txt /ui/icons/small/g.txt]",
		"[a-b].TXT":     "[A.TXT b.txt]",
		"B*":            "[b.txt]",
	} {
		f.write("assets/ui/list.note", "list "+pattern)
		f.build()
		if got := f.listed("ui/list.note"); got != want {
			t.Errorf("%s lists %s, want %s", pattern, got, want)
		}
		files["ui/list.note"] = &fstest.MapFile{}
		source, err := importertest.Source(notes{}, files, "ui/list.note")
		f.must(err)
		if names, err := source.List(pattern); err != nil || fmt.Sprint(names) != want {
			t.Errorf("in importertest %s lists %s and %v, want %s", pattern, names, err, want)
		}
	}
}

func TestASourceCooksAgainOnlyWhenOtherFilesMatch(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a/list.note": "list Frames/*.inc", "assets/a/frames/1.inc": "one"})
	f.build()
	step := func(what string, cooked int, want string) {
		t.Helper()
		if report := f.build(); report.Cooked != cooked || f.listed("a/list.note") != want {
			t.Fatalf("after %s, %d cooked and it lists %s", what, report.Cooked, f.listed("a/list.note"))
		}
		f.equalsClean()
	}
	f.write("assets/a/frames/other.blend", "")
	step("a change that does not concern it", 0, "[Frames/1.inc]")

	f.write("assets/a/frames/2.inc", "two")
	why, err := inspect.Why(t.Context(), f.options, "a/list.note")
	if err != nil || !slices.Equal(why.Next, []string{`other files match "Frames/*.inc"`}) {
		t.Errorf("why says %q, %v", why.Next, err)
	}
	step("a new file", 1, "[Frames/1.inc Frames/2.inc]")

	f.write("cook.toml", "ignore = ['1.inc']")
	step("ignoring one", 1, "[Frames/2.inc]")

	f.write("cook.toml", "")
	f.must(os.Remove(f.path("assets/a/frames/2.inc")))
	step("a return to the first files", 0, "[Frames/1.inc]")

	f.must(os.Rename(f.path("assets/a"), f.path("assets/b")))
	f.write("assets/c/list.note", "list Frames/*.inc")
	f.write("assets/c/frames/3.inc", "three")
	if report := f.build(); report.Cooked != 1 || f.listed("b/list.note") != "[Frames/1.inc]" || f.listed("c/list.note") != "[Frames/3.inc]" {
		t.Errorf("after a move, and a copy among other files: %+v, %q", report, f.published())
	}
}

func TestABadPatternIsNamed(t *testing.T) {
	f := newFixture(t, map[string]string{"secret.txt": "secret"})
	for pattern, want := range map[string]string{
		"[":                        "is not a valid pattern",
		"frames/":                  "is not a valid pattern",
		strings.Repeat("{a,b}", 9): "is not a valid pattern",
		"../*":                     "starts outside assets/",
		"/../../**":                "starts outside assets/",
	} {
		f.write("assets/a.note", "list "+pattern)
		if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("assets/a.note: %q %s", pattern, want)) {
			t.Errorf("%s: %v", pattern, err)
		}
	}
}

func TestAPatternThatAMoveLeavesWithoutFilesFails(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a/list.note": "list frames/*.txt", "assets/a/frames/1.txt": "one"})
	f.build()
	f.must(os.Rename(f.path("assets/a/frames"), f.path("assets/a/old")))
	if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.Contains(err.Error(), `nothing matches "frames/*.txt"`) {
		t.Errorf("got %v", err)
	}
}

func TestFoldersThatDifferOnlyInCaseAreListedAsOne(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "list FRAMES/*.inc", "assets/frames/1.inc": "one", "assets/Frames/2.inc": "two"})
	f.build()
	if got := f.listed("a.note"); got != "[FRAMES/1.inc FRAMES/2.inc]" {
		t.Errorf("it lists %s", got)
	}
}

func TestManySourcesWithOnePatternAreAllFoundInEveryCache(t *testing.T) {
	f := newFixture(t, nil)
	for i := range 40 {
		f.write(fmt.Sprintf("assets/%d/all.note", i), "list *.inc")
		f.write(fmt.Sprintf("assets/%d/%[1]d.inc", i), "its own")
	}
	f.options.Remote, f.options.RemoteWrite = serve(t, &cacheServer{files: map[string][]byte{}}), true
	f.build()
	f.write("cook.toml", "cache_size = '1B'") // Trimming keeps what is in use.
	f.write("assets/new.txt", "opens the cache")
	f.build()
	local := f.clone("assets", ".cook/cache")
	for _, other := range []*fixture{local, f.checkout(f.options.Remote, false)} {
		if report := other.build(); report.Cooked != 0 || !maps.Equal(other.published(), f.published()) {
			t.Errorf("got %+v", report)
		}
	}
}

func TestAFileThatIsOnlyListedMayBeRemoved(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "list *.txt\nread named.lua", "assets/1.txt": "1", "assets/2.txt": "2", "assets/named.lua": "3"})
	f.build()
	options := cooker.Options{Dir: f.options.Dir, Importers: f.options.Importers}
	if _, err := cooker.Remove(t.Context(), options, cooker.Removal{Names: []string{"named.lua"}}); err == nil {
		t.Error("a file that is read by name was removed")
	}
	_, err := cooker.Remove(t.Context(), options, cooker.Removal{Names: []string{"1.txt"}})
	f.must(err)
	f.build()
	if got := f.listed("a.note"); got != "[2.txt]" {
		t.Errorf("it lists %s", got)
	}
}

func TestAnOverrideListsTheBasesAssetsToo(t *testing.T) {
	game := newFixture(t, map[string]string{"assets/ui/a.note": "list *", "assets/ui/1.txt": "1", "assets/ui/2.txt": "2", "assets/ui/3.txt": "3", "assets/4.txt": "4"})
	mod := game.mod("remove = ['ui/2.txt']", map[string]string{"assets/ui/a.note": "list *", "assets/ui/own.note": "list *.txt", "assets/ui/3.TXT": "new", "assets/ui/5.txt": "5"})
	mod.build()
	if override, own := mod.listed("ui/a.note"), mod.listed("ui/own.note"); override != "[1.txt 3.TXT 5.txt own.note]" || own != "[3.TXT 5.txt]" {
		t.Errorf("the override lists %s, and the mod's own source %s", override, own)
	}
}
