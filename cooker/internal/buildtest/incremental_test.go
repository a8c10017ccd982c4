package buildtest

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/inspect"
	"github.com/galley/galley/cooker/internal/pipeline"
)

// edit makes one random change to a project, from a small world of names and
// contents, so that files often return to an earlier state.
func (f *fixture) edit(random *rand.Rand, step int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	folder := pick("assets/", "assets/x/", "assets/y/")
	note, content := folder+pick("a", "b", "c")+".note", ""
	for range random.IntN(4) {
		content += pick("read i.inc", "read ../j.inc", "read /x/i.inc", "normal /t.png", "color /t.png", "embed "+pick("x", "xx"), "text") + "\n"
	}
	name := note
	switch random.IntN(10) {
	case 0, 1, 2:
		f.write(note, content)
	case 3, 4:
		name = pick(folder+"i.inc", "assets/j.inc", "j.inc")
		f.write(name, pick("1", "2", "3"))
	case 5:
		name = pick(note, folder+"i.inc", "assets/j.inc")
		_ = os.Remove(f.path(name))
	case 6:
		name = pick("assets/t.png", folder+"rock_normal.png")
		f.write(name, string(picture(random.IntN(3))))
	case 7:
		name = fmt.Sprintf("%smoved%d.note", folder, step)
		_ = os.Rename(f.path(note), f.path(name))
	case 8:
		name = "cook.toml"
		f.write(name, pick("", "[profiles.desktop]\nlevel = 3\n", "[profiles.desktop]\ntexture.mips = false\n", "ignore = ['y']\n"))
	case 9:
		name = pick(".cook/cache", ".cook/hashes", ".cook/memo-desktop", ".cook/outputs-desktop", "build")
		f.must(os.RemoveAll(f.path(name)))
	}
	return name
}

func TestIncrementalEqualsClean(t *testing.T) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 4))
			f := newFixture(t, map[string]string{"assets/t.png": string(picture(0))})
			for step := range 40 {
				f.options.Jobs = 1 + random.IntN(4)
				t.Log(step, f.edit(random, step))
				f.build()
				if step%4 == 3 {
					clean := f.clone("assets", "cook.toml", "j.inc")
					clean.build()
					if !maps.Equal(f.files("build/desktop"), clean.files("build/desktop")) {
						t.Fatalf("the build differs from a clean one:\n%q\n%q", f.published(), clean.published())
					}
				}
			}
		})
	}
}

func TestSameSizeEditsAreSeenAtOnceAndWithTheirTimeRestored(t *testing.T) {
	f := newFixture(t, nil)
	old := time.Now().Add(-time.Hour)
	for i := range 40 {
		want := fmt.Sprintf("%02d", i)
		f.write("assets/a.txt", want)
		f.must(os.Chtimes(f.path("assets/a.txt"), old, old))
		if i%10 == 0 {
			time.Sleep(20 * time.Millisecond) // So that this stamp is remembered.
		}
		f.build()
		if got := f.published()["a.txt"]; got != want {
			t.Fatalf("published %q, want %q", got, want)
		}
	}
}

func TestAFileThatChangesDuringItsBuildIsNeverCachedWrongly(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "read data.inc\n", "assets/data.inc": "old"})
	// The input's stamp is remembered first, so that the job has to read it.
	time.Sleep(20 * time.Millisecond)
	f.build()
	f.write("assets/a.note", "read data.inc\nedited")
	change := sync.OnceFunc(func() { f.write("assets/data.inc", "new") })
	f.options.Importers = []importer.Importer{notes{func(context.Context, *importer.Source) { change() }}}
	for _, want := range []string{"new", "old"} {
		f.build()
		if got := f.published()["a.note"]; !strings.Contains(got, want) {
			t.Fatalf("published %q, want %q in it", got, want)
		}
		f.write("assets/data.inc", "old")
	}
}

func TestEqualSourcesCookOnceUnlessTheirInputsDiffer(t *testing.T) {
	f := newFixture(t, nil)
	for i, data := range []string{"same", "same", "other", "same"} {
		f.write(fmt.Sprintf("assets/%d/a.note", i), "read data.inc\n")
		f.write(fmt.Sprintf("assets/%d/data.inc", i), data)
	}
	var cooks atomic.Int32
	f.options.Importers = []importer.Importer{notes{func(context.Context, *importer.Source) { cooks.Add(1) }}}
	if report := f.build(); cooks.Load() != 2 || report.Cooked != 4 {
		t.Errorf("%d imports for %d cooked assets, want 2 for 4", cooks.Load(), report.Cooked)
	}
	if blobs := f.published(); blobs["0/a.note"] != blobs["3/a.note"] || !strings.Contains(blobs["2/a.note"], "other") {
		t.Errorf("published %q", blobs)
	}
}

func TestBigSourcesStartFirstAndMemoryIsBounded(t *testing.T) {
	f := newFixture(t, nil)
	for i := range 12 {
		f.write(fmt.Sprintf("assets/%02d.note", i), strings.Repeat("x", 1000+i))
	}
	var sizes []int
	var running atomic.Int32
	f.options.Importers = []importer.Importer{notes{func(_ context.Context, source *importer.Source) {
		if running.Add(1) > 1 {
			t.Error("two jobs ran in the memory of one")
		}
		sizes = append(sizes, -len(source.Data))
		time.Sleep(time.Millisecond)
		running.Add(-1)
	}}}
	f.options.Jobs = 1
	f.build()
	if len(sizes) != 12 || !slices.IsSorted(sizes) {
		t.Errorf("sources started in the order %v", sizes)
	}
	f.options.Jobs, f.options.Memory, f.options.Check = 8, 9000, true
	f.build()
	if len(sizes) != 24 {
		t.Errorf("%d jobs ran, want 24", len(sizes))
	}
}

func TestOneEditRewritesLittle(t *testing.T) {
	t.Parallel()
	f := fixtureIn(t, t.TempDir(), nil)
	data := make([]byte, 256<<10)
	for i := range 160 {
		_, _ = rand.NewChaCha8([32]byte{byte(i)}).Read(data)
		f.write(fmt.Sprintf("assets/%03d.wav", i), string(data))
	}
	f.build()
	before := f.files("build")
	f.write("assets/080.wav", "edited")
	f.build()
	written := 0
	for name, content := range f.files("build") {
		if before[name] != content {
			written += len(content)
		}
	}
	if total := 160 * len(data); written == 0 || written > total/3 {
		t.Errorf("one edit wrote %d of %d bytes", written, total)
	}
}

func TestCheckNamesWhatDiffers(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/steady.txt": "x", "assets/fickle.note": "text"})
	var runs atomic.Int32
	f.options.Importers = []importer.Importer{notes{func(_ context.Context, source *importer.Source) {
		if runs.Add(1) == 1 {
			_, _ = source.Read("only the first time")
		}
	}}}
	f.build()
	f.options.Check = true
	report, err := pipeline.Build(t.Context(), f.options)
	if err == nil || report.Failed != 1 || report.Errors[0].Path != "assets/fickle.note" {
		t.Fatalf("got %+v", report)
	}
	f.build()
}

func TestEmbeddedImagesCookAgainFromAnEmptiedCache(t *testing.T) {
	const count = 3 * pipeline.MostPasses
	f := newFixture(t, nil)
	for i := range count {
		f.write(fmt.Sprintf("assets/%d.note", i), "embed "+strings.Repeat("x", i+1))
	}
	f.build()
	f.must(os.RemoveAll(f.path(".cook/cache")))
	f.write("cook.toml", "[profiles.desktop]\ntexture.mips = false\n")
	if report := f.build(); report.Cooked != count {
		t.Errorf("got %+v", report)
	}
	f.equalsClean()
}

func TestAWarningKeepsItsPlaceInEveryCache(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "warn data.inc"})
	for _, from := range []string{"the importer", "the memo", "the store"} {
		if from == "the store" {
			f.must(os.Remove(f.path(".cook/memo-desktop")))
		}
		if warnings := f.build().Warnings; len(warnings) != 1 || warnings[0].Path != "assets/data.inc" {
			t.Errorf("from %s: %v", from, warnings)
		}
	}
}

func TestWhyAnswersBesideOtherChanges(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.note": "normal t.png", "assets/t.png": string(picture(1))})
	f.build()
	f.write("assets/a.note", "normal t.png\nedited")
	f.write("assets/new.txt", "new")
	sources, state := f.files("assets"), f.files(".cook/identity")
	for name, want := range map[string]string{"a.note": "the source changed", "t.png": "", "new.txt": "it is new at this path in the desktop profile"} {
		why, err := inspect.Why(t.Context(), f.options, name)
		if got := strings.Join(why.Next, "; "); err != nil || got != want || why.ID.IsZero() != (name == "new.txt") {
			t.Errorf("%s: %+v, %v", name, why, err)
		}
	}
	if _, err := inspect.Why(t.Context(), f.options, "a.nite"); err == nil || !strings.Contains(err.Error(), `"a.note"`) {
		t.Errorf("a slip in the name gave %v", err)
	}
	if !maps.Equal(f.files("assets"), sources) || !maps.Equal(f.files(".cook/identity"), state) {
		t.Error("asking settled an id")
	}
}

// heavyProbes counts the probes that run at once, after each has read its input.
type heavyProbes struct {
	notes
	running, most *atomic.Int32
}

func (h heavyProbes) Probe(ctx context.Context, source *importer.Source) (importer.Job, error) {
	_, _ = source.Read("data.inc")
	if running := h.running.Add(1); running > 1 {
		h.most.Store(running)
	}
	defer h.running.Add(-1)
	time.Sleep(time.Millisecond)
	return h.notes.Probe(ctx, source)
}

func TestProbesCountAgainstTheMemoryBudget(t *testing.T) {
	for _, large := range []string{"a.note", "data.inc"} {
		f := newFixture(t, nil)
		for i := range 8 {
			f.write(fmt.Sprintf("assets/%d/a.note", i), fmt.Sprint(i))
			f.write(fmt.Sprintf("assets/%d/%s", i, large), strings.Repeat("x", 6000+i))
		}
		probes := heavyProbes{running: new(atomic.Int32), most: new(atomic.Int32)}
		f.options.Importers, f.options.Jobs, f.options.Memory = []importer.Importer{probes}, 8, 9000
		f.build()
		if probes.most.Load() > 0 {
			t.Errorf("with a large %s, %d probes ran in the memory of one", large, probes.most.Load())
		}
	}
}
