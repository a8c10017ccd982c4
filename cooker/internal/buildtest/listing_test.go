package buildtest

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/inspect"
	"github.com/galley/galley/cooker/internal/pipeline"
)

// listed returns the names that a published note was given.
func (f *fixture) listed(note string) string {
	f.Helper()
	_, names, _ := strings.Cut(f.published()[note], " listed ")
	return names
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
		"*.txt":            "[A.TXT b.txt]",
		"*":                "[A.TXT b.txt c.inc d.blend]",
		"*.{inc,BLEND}":    "[c.inc d.blend]",
		"b.txt":            "[b.txt]",
		"*/*.txt":          "[icons-old/h.txt icons/f.txt]",
		"**/*.txt":         "[A.TXT b.txt icons-old/h.txt icons/f.txt icons/small/g.txt]",
		`icons\**`:         "[icons/f.txt icons/small/g.txt]",
		"./icons/*":        "[./icons/f.txt]",
		"../*.txt":         "[../top.txt]",
		"/*.txt":           "[/top.txt]",
		"/ui?/*":           "[/ui2/j.txt]",
		"/**/[g-i].txt":    "[/ui.more/i.txt /ui/icons-old/h.txt /ui/icons/small/g.txt]",
		"nowhere/**/*.txt": "[]",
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
	f.write("assets/a/frames/1.inc", "edited")
	f.write("assets/a/frames/other.blend", "")
	step("changes that do not concern it", 0, "[Frames/1.inc]")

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
	if report := f.build(); report.Cooked != 1 || f.listed("b/list.note") != "[Frames/1.inc]" || f.listed("c/list.note") != "[]" {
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
