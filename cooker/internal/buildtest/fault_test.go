package buildtest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/report"
)

// changed returns a built project whose sources have since been edited, moved,
// added and deleted, and what is published before and after its next build.
func changed(t *testing.T) (f *fixture, before, after map[string]string) {
	f = newFixture(t, sampleFiles())
	f.write("assets/gone.txt", "gone")
	f.build()
	before = f.published()
	f.write("assets/data.inc", "two")
	f.write("assets/art/t.png", string(picture(2)))
	f.write("assets/new/c.note", "embed xx\n")
	f.must(os.Rename(f.path("assets/art/text.txt"), f.path("assets/text.txt")))
	f.must(os.Remove(f.path("assets/gone.txt")))
	done := f.clone("assets", ".cook")
	done.build()
	return f, before, done.published()
}

// survives checks a project after a build that may have been cut short.
func (f *fixture) survives(before, after map[string]string) {
	f.Helper()
	if got := f.published(); !maps.Equal(got, before) && !maps.Equal(got, after) {
		f.Fatalf("neither the old build nor the new one is published: %q", got)
	}
	f.options.Disk.Fault = nil
	f.build()
	if got := f.published(); !maps.Equal(got, after) {
		f.Fatalf("the next build published %q", got)
	}
	f.equalsClean()
}

func TestEachFileOperationMayFail(t *testing.T) {
	// A lasting fault is a full disk, or one that has become read-only.
	for _, lasting := range []bool{false, true} {
		t.Run(fmt.Sprint("lasting ", lasting), func(t *testing.T) {
			t.Parallel()
			start, before, after := changed(t)
			for failing := int32(1); ; failing++ {
				f := start.clone("assets", ".cook", "build")
				var operations atomic.Int32
				f.options.Disk.Fault = func(string, string) error {
					if n := operations.Add(1); n == failing || lasting && n > failing {
						return syscall.ENOSPC
					}
					return nil
				}
				report, err := pipeline.Build(t.Context(), f.options)
				if err == nil && !maps.Equal(f.published(), after) || err != nil && strings.Count(report.Errors[0].Message, syscall.ENOSPC.Error()) != 1 {
					t.Fatalf("operation %d failed, and the build said %+v", failing, report)
				}
				f.survives(before, after)
				if operations.Load() < failing {
					if failing < 20 {
						t.Fatalf("only %d operations were seen", failing)
					}
					return
				}
			}
		})
	}
}

func TestIDsThatCouldNotBeSavedAreNeitherPublishedNorAnnounced(t *testing.T) {
	f, before, _ := changed(t)
	f.options.Disk.Fault = func(_, name string) error {
		if filepath.Base(name) == "assets.toml" {
			return syscall.EROFS
		}
		return nil
	}
	if report, err := pipeline.Build(t.Context(), f.options); err == nil || len(report.Notices) > 0 || !maps.Equal(f.published(), before) {
		t.Errorf("got %+v, and published %q", report, f.published())
	}
	f.options.Disk.Fault = nil
	if len(f.build().Notices) != 2 {
		t.Error("the move and the deletion were not announced once they were saved")
	}
}

const childVariable = "GALLEY_TEST_BUILD"

func TestMain(m *testing.M) {
	if dir := os.Getenv(childVariable); dir != "" {
		// Each operation is slowed, so that a kill lands anywhere among them.
		options := pipeline.Options{Dir: dir, Importers: []importer.Importer{notes{}}}
		options.Disk.Fault = func(string, string) error {
			_, err := fmt.Print(".")
			time.Sleep(200 * time.Microsecond)
			return err
		}
		_, _ = pipeline.Build(context.Background(), options)
		return
	}
	m.Run()
}

func TestKillAtRandomMoments(t *testing.T) {
	t.Parallel()
	start, before, after := changed(t)
	random, killed := rand.New(rand.NewPCG(1, 2)), 0
	for range 25 {
		f := start.clone("assets", ".cook", "build")
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), childVariable+"="+f.options.Dir)
		dots, err := child.StdoutPipe()
		f.must(errors.Join(err, child.Start()))
		for range 1 + random.IntN(70) {
			_, _ = dots.Read([]byte{0})
		}
		_ = child.Process.Kill()
		if child.Wait() != nil {
			killed++
		}
		f.survives(before, after)
	}
	if killed < 5 {
		t.Errorf("only %d builds were killed before their end", killed)
	}
}

func TestDamagedStateAndOutputsAreRepaired(t *testing.T) {
	t.Parallel()
	start := newFixture(t, sampleFiles())
	start.build()
	want := start.files("build/desktop")
	random := rand.New(rand.NewPCG(3, 4))
	damages := map[string]func(string) string{
		"emptied":   func(string) string { return "" },
		"truncated": func(content string) string { return content[:len(content)/2] },
		"flipped": func(content string) string {
			data := []byte(content)
			for range 3 {
				data[random.IntN(len(data))] ^= 4
			}
			return string(data)
		},
		"deleted": nil,
	}
	for _, folder := range []string{".cook", "build"} {
		files := start.files(folder)
		for _, name := range slices.Sorted(maps.Keys(files)) {
			for _, how := range slices.Sorted(maps.Keys(damages)) {
				if files[name] == "" {
					continue
				}
				f := start.clone("assets", ".cook", "build")
				f.build() // Now the stamps are this copy's.
				if folder == ".cook" {
					f.must(os.RemoveAll(f.path("build"))) // So that the cache must be read.
				}
				t.Log(folder+name, how)
				if damages[how] == nil {
					f.must(os.Remove(f.path(folder + name)))
				} else {
					f.write(folder+name, damages[how](files[name]))
				}
				f.build()
				if !maps.Equal(f.files("build/desktop"), want) {
					t.Fatal("the next build is not a clean one")
				}
				f.must(os.RemoveAll(f.path("build")))
				if report := f.build(); report.Cooked != 0 {
					t.Fatalf("the cache was not repaired: %+v", report)
				}
			}
		}
	}
}

// stalled starts a build that waits inside an importer until release is called.
func (f *fixture) stalled(ctx context.Context) (release func(), result <-chan error) {
	entered, released, ended := make(chan bool, 16), make(chan bool), make(chan error, 1)
	options := f.options
	options.Jobs = 1
	options.Importers = []importer.Importer{notes{func(ctx context.Context, source *importer.Source) {
		if strings.Contains(string(source.Data), "stall") {
			entered <- true
			select {
			case <-released:
			case <-ctx.Done():
			}
		}
	}}}
	go func() {
		_, err := pipeline.Build(ctx, options)
		ended <- err
	}()
	<-entered
	return func() { close(released) }, ended
}

func TestASecondBuildAndGCWait(t *testing.T) {
	f := newFixture(t, sampleFiles())
	f.write("assets/z.note", "stall")
	f.options.CacheDir = t.TempDir()
	release, first := f.stalled(t.Context())

	var others sync.WaitGroup
	var ended atomic.Int32
	waiting := make(chan bool, 1)
	second := f.options
	second.Progress = func(event report.Event) { waiting <- event.Waiting }
	others.Go(func() {
		if report, err := pipeline.Build(t.Context(), second); err != nil || report.Cooked != 0 {
			t.Errorf("the second build: %+v", report)
		}
		ended.Add(1)
	})
	// Another project shares the cache, and empties it.
	neighbour := newFixture(t, nil).options
	neighbour.CacheDir = f.options.CacheDir
	others.Go(func() {
		if _, after, err := pipeline.GC(t.Context(), neighbour, 0); err != nil || after != 0 {
			t.Errorf("gc left %d bytes, %v", after, err)
		}
		ended.Add(1)
	})
	time.Sleep(50 * time.Millisecond)
	if !<-waiting || ended.Load() != 0 {
		t.Error("something went ahead during the first build")
	}
	release()
	f.must(<-first)
	others.Wait()
	f.equalsClean()
	f.write("assets/data.inc", "edited")
	f.build()
	f.equalsClean()
}

func TestCancelKeepsFinishedWorkAndPublishesNothing(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/big.txt": "the largest goes first", "assets/z.note": "stall"})
	ctx, cancel := context.WithCancel(t.Context())
	_, result := f.stalled(ctx)
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) || len(f.files("build")) > 0 {
		t.Fatalf("got %v, and %d files in build/", err, len(f.files("build")))
	}
	if report := f.build(); report.Cooked != 1 || report.Cached != 1 {
		t.Errorf("the next build: %+v", report)
	}
}

func TestAPanicIsThatAssetsError(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "panic", "assets/b.note": "fine", "assets/c.note": "fail"})
	report, err := pipeline.Build(t.Context(), f.options)
	if err == nil || report.Cooked != 1 || report.Failed != 2 || !strings.HasPrefix(err.Error(), "assets/a.note: the note importer crashed: told to") {
		t.Errorf("got %+v", report)
	}
}

func TestInputsStayInsideTheProject(t *testing.T) {
	outside := filepath.Join(t.TempDir(), "secret.inc")
	f := newFixture(t, map[string]string{".env": "secret", "Shared/Data.bin": "beside assets"})
	f.must(os.WriteFile(outside, []byte("secret"), 0o666))
	relative, err := filepath.Rel(f.path("assets"), outside)
	f.must(err)
	names := []string{relative, "../.env"}
	if os.Symlink(outside, f.path("assets/link.inc")) == nil && os.Symlink(filepath.Dir(outside), f.path("door")) == nil {
		f.must(os.Symlink("../.env", f.path("assets/env.inc")))
		names = append(names, "link.inc", "../door/secret.inc", "env.inc")
	}
	for _, name := range names {
		f.write("assets/a.note", "read "+name)
		if report, err := pipeline.Build(t.Context(), f.options); err == nil || report.Failed != 1 {
			t.Errorf("reading %s: %+v", name, report)
		}
	}
	f.write("assets/a.note", `read ..\shared\data.BIN`)
	f.build()
	if !strings.Contains(f.published()["a.note"], "beside assets") {
		t.Errorf("published %q", f.published())
	}
}

func TestAFolderThatCannotBeEnteredFailsTheBuild(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/shut/inner/a.txt": "a"})
	f.build()
	f.must(os.Chmod(f.path("assets/shut"), 0o444))
	defer func() { f.must(os.Chmod(f.path("assets/shut"), 0o777)) }()
	if _, err := os.Stat(f.path("assets/shut/inner")); err == nil {
		t.Skip("permissions do not bind this user")
	}
	if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.HasPrefix(err.Error(), "assets/shut: cannot be read") || f.published()["shut/inner/a.txt"] != "a" {
		t.Errorf("got %v", err)
	}
}

func TestASourceMayNotHaveASubAssetsPath(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "part p.txt\n", "assets/a.note#raw/other.txt": "fine", "assets/c#/d.txt": "fine"})
	f.build()
	before := f.published()
	f.write("assets/a.note#raw/P.txt", "taken")
	if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.Contains(err.Error(), "has the path of a sub-asset of assets/a.note") || !maps.Equal(f.published(), before) {
		t.Errorf("got %v", err)
	}
}
