package buildtest

import (
	"context"
	"errors"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/watch"
)

// watched is a project under Watch.
type watched struct {
	*fixture
	reports chan *report.Report
	builds  atomic.Int32
	stop    func()
}

func startWatch(f *fixture) *watched {
	ctx, cancel := context.WithCancel(f.Context())
	w, options, ended := &watched{fixture: f, reports: make(chan *report.Report, 64)}, f.options, make(chan error)
	options.Progress = func(event report.Event) {
		if event.Idle {
			w.builds.Add(1)
		}
	}
	go func() {
		ended <- watch.Watch(ctx, options, func(report *report.Report, _ time.Duration) { w.reports <- report })
	}()
	w.stop = sync.OnceFunc(func() {
		cancel()
		if err := <-ended; !errors.Is(err, context.Canceled) {
			f.Error(err)
		}
	})
	f.Cleanup(w.stop)
	return w
}

// until waits for a build with so many errors, after which an asset holds some text.
func (w *watched) until(errors int, name, text string) {
	w.Helper()
	for deadline := time.After(20 * time.Second); ; {
		select {
		case report := <-w.reports:
			if len(report.Errors) == errors && strings.Contains(w.published()[name], text) {
				return
			}
		case <-deadline:
			w.Fatalf("%s never held %q with %d errors: %q", name, text, errors, w.published())
		}
	}
}

// rest waits until no more builds start, and fails if they never stop.
func (w *watched) rest() {
	w.Helper()
	for range 50 {
		before := w.builds.Load()
		time.Sleep(3 * watch.QuietTime)
		if w.builds.Load() == before {
			return
		}
	}
	w.Fatal("it builds without end")
}

func TestWatch(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sampleFiles())
	w := startWatch(f)
	until := w.until
	until(0, "a.note", "one")
	texture := f.published()["art/t.png"]

	f.write("assets/data.inc", "saved")
	until(0, "a.note", "saved")

	f.write("assets/art/text.txt.tmp", "by rename")
	f.must(os.Rename(f.path("assets/art/text.txt.tmp"), f.path("assets/art/text.txt")))
	until(0, "art/text.txt", "by rename")

	f.write("assets/new/deep/n.txt", "in a new folder")
	until(0, "new/deep/n.txt", "in a new folder")
	f.write("assets/new/deep/n.txt", "edited there")
	until(0, "new/deep/n.txt", "edited there")

	// What is broken, half written or dangling stays as it was, and the rest goes on.
	f.write("assets/art/b.note", "fail")
	until(1, "art/b.note", "normal t.png")
	if got := f.published(); got["art/t.png"] != texture || got["art/b.note#texture/1"] == "" {
		t.Error("a broken source lost its textures")
	}
	f.write("assets/art/t.png", string(picture(1)[:30]))
	f.write("assets/a.note", "color nowhere.png")
	f.write("assets/art/text.txt", "meanwhile")
	until(3, "art/text.txt", "meanwhile")
	if got := f.published(); got["art/t.png"] != texture || !strings.Contains(got["a.note"], "saved") {
		t.Errorf("published %q", got)
	}
	f.write("assets/art/t.png", string(picture(1)))
	f.write("assets/art/b.note", "fixed")
	f.write("assets/a.note", "read ../beside.inc")
	until(0, "art/b.note", "fixed")
	f.write("beside.inc", "outside assets")
	until(0, "a.note", "outside assets")

	sidecar := f.files("assets/art/assets.toml")[""]
	f.must(os.Remove(f.path("assets/art/text.txt")))
	f.write("assets/art/b.note", "during a slow save")
	until(0, "art/b.note", "during a slow save")
	if f.files("assets/art/assets.toml")[""] != sidecar || f.published()["art/text.txt"] != "meanwhile" {
		t.Error("a missing file was taken for a deleted one")
	}

	w.stop()
	f.build()
	if _, kept := f.published()["art/text.txt"]; kept {
		t.Error("a plain build kept what was deleted")
	}
}

func TestWatchFollowsFoldersThatMoveOrAreReplaced(t *testing.T) {
	t.Parallel()
	// The project lies in another, which must never be built in its place.
	outer := newFixture(t, map[string]string{"assets/outer.txt": "outer", "inner/assets/keep.txt": "kept"})
	f := fixtureIn(t, outer.path("inner"), map[string]string{"assets/a/deep/x.txt": "one", "shared/s.txt": "shared"})
	linked := os.Symlink("../shared/s.txt", f.path("assets/link.txt")) == nil
	w := startWatch(f)
	w.until(0, "a/deep/x.txt", "one")
	w.rest()
	if linked {
		f.write("shared/s.txt", "through a link")
		w.until(0, "link.txt", "through a link")
		f.must(os.Remove(f.path("assets/link.txt")))
	}

	f.must(os.Rename(f.path("assets/a"), f.path("assets/b")))
	w.until(0, "b/deep/x.txt", "one")
	w.rest()
	if _, stays := f.published()["a/deep/x.txt"]; stays {
		t.Error("a moved asset is also at its old path")
	}

	f.must(os.Rename(f.path("assets"), f.path("old")))
	w.rest()
	if f.published()["b/deep/x.txt"] != "one" || f.published()["keep.txt"] != "kept" || len(outer.files("build")) > 0 {
		t.Errorf("while assets/ is away: %q", f.published())
	}
	f.must(os.CopyFS(f.path("new"), os.DirFS(f.path("old"))))
	f.must(os.Rename(f.path("new"), f.path("assets")))
	w.rest()
	f.write("assets/b/deep/x.txt", "after a checkout")
	w.until(0, "b/deep/x.txt", "after a checkout")

	for _, name := range []string{"cook.toml", "assets/b/deep/assets.toml"} {
		sound := f.files(name)[""]
		f.write(name, "= broken")
		w.until(1, "keep.txt", "kept")
		f.write("assets/keep.txt", "kept, with "+name)
		f.write(name, sound)
		w.until(0, "keep.txt", name)
	}
}

func TestWatchHoldsBackOnlyWhatIsInDoubt(t *testing.T) {
	t.Parallel()
	start := newFixture(t, map[string]string{
		"assets/a/assets.toml": "[defaults]\nnote.level = 3\n", "assets/a/x.note": "x", "assets/a/y.note": "y", "assets/a/deep/z.note": "z",
		"assets/a/t.png": string(picture(1)), "assets/b/user.note": "normal ../a/t.png", "assets/b/other.note": "color ../a/t.png",
	})
	start.build()
	edit := func(f *fixture, name, old, now string) {
		f.write(name, strings.Replace(f.files(name)[""], old, now, 1))
	}
	for name, c := range map[string]struct {
		spoil func(f *fixture)
		held  []string
	}{
		"broken TOML":     {func(f *fixture) { edit(f, "assets/a/assets.toml", "[assets]", "[assets") }, []string{"a/x.note", "a/y.note"}},
		"a wrong default": {func(f *fixture) { edit(f, "assets/a/assets.toml", "= 3", "= 30") }, []string{"a/x.note", "a/y.note"}},
		"a wrong setting": {func(f *fixture) { edit(f, "assets/a/assets.toml", `"x.note" = {`, `"x.note" = { levle = 1,`) }, []string{"a/x.note"}},
		"a question":      {func(f *fixture) { f.must(os.Rename(f.path("assets/a/x.note"), f.path("assets/a/w.note"))) }, []string{"a/x.note"}},
		"no local state": {func(f *fixture) {
			edit(f, "assets/a/assets.toml", "[assets]", "[assets")
			f.must(os.RemoveAll(f.path(".cook")))
		}, []string{"a/x.note", "a/y.note", "a/deep/z.note", "b/other.note"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := start.clone("assets", ".cook", "build")
			f.T = t
			want, refs := f.published(), f.refs("b/user.note")
			for _, name := range []string{"a/x.note", "a/y.note", "a/deep/z.note"} {
				f.write("assets/"+name, "edited "+name)
				if !slices.Contains(c.held, name) {
					want[name] = "edited " + name + " level 3"
				}
			}
			edit(f, "assets/b/assets.toml", `"other.note" = {`, `"other.note" = { level = 7,`)
			if !slices.Contains(c.held, "b/other.note") {
				want["b/other.note"] = "color ../a/t.png level 7"
			}
			f.write("assets/b/new.txt", "waits for an id")
			c.spoil(f)
			sources := f.files("assets")
			if report := f.watchOnce(); len(report.Errors) != 1 || !maps.Equal(f.published(), want) {
				t.Fatalf("%+v published\n%q, want\n%q", report, f.published(), want)
			}
			if !maps.Equal(f.files("assets"), sources) || !slices.Equal(f.refs("b/user.note"), refs) {
				t.Error("something was written under assets/, or a reference changed")
			}
		})
	}
}

func TestWatchPublishesNoReferenceToAFileWithoutAnID(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a/x.txt": "x", "assets/b/user.note": "plain"})
	f.must(f.watchOnce().Errors.Err())
	sound := f.files("assets/a/assets.toml")[""]
	f.write("assets/a/assets.toml", "= broken")
	f.write("assets/b/t.png", string(picture(1)))
	f.write("assets/b/user.note", "color t.png")
	if err := f.watchOnce().Errors.Err(); err == nil || !strings.Contains(err.Error(), "waits for assets/b/t.png") || f.published()["b/user.note"] != "plain level 0" {
		t.Errorf("%v, and published %q", err, f.published())
	}
	f.write("assets/a/assets.toml", sound)
	f.must(f.watchOnce().Errors.Err())
	f.equalsClean()
}

func TestANewFileThatCannotBeReadIsTheOnlyError(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/user.note": "plain"})
	f.build()
	f.write("assets/t.png", "version https://git-lfs.github.com/spec/v1\noid sha256:"+strings.Repeat("0", 64)+"\nsize 100\n")
	f.write("assets/user.note", "color t.png")
	built, _ := pipeline.Build(t.Context(), f.options)
	for _, result := range []*report.Report{built, f.watchOnce()} {
		if result.Failed != 1 || len(result.Errors) != 1 || result.Errors[0].Path != "assets/t.png" || f.published()["user.note"] != "plain level 0" {
			t.Errorf("%+v, and published %q", result, f.published())
		}
	}
}
