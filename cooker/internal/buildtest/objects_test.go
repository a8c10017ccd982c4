package buildtest

import (
	"context"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
	"weak"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/cooker/internal/store"
)

func sound(text string) string { return strings.Repeat(text, jobs.LeftInSource/len(text)+1) }

func TestALargeRawFileShipsFromItsSource(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.wav": sound("one\r\n"), "assets/copy.wav": sound("one\r\n")})
	if report := f.build(); report.Cooked != 2 {
		t.Errorf("got %+v", report)
	}
	if size, err := store.Size(f.path(".cook/cache")); err != nil || size > 4096 {
		t.Errorf("the cache takes %d bytes, %v", size, err)
	}
	f.must(os.RemoveAll(f.path("build")))
	f.must(os.Rename(f.path("assets/a.wav"), f.path("assets/b.wav")))
	if report := f.build(); report.Cooked != 0 || f.published()["b.wav"] != sound("one\r\n") {
		t.Errorf("got %+v, and other bytes", report)
	}
	f.equalsClean()
}

func TestALargeRawFileMayChangeBeforeItIsPublished(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.wav": sound("old")})
	f.write("assets/b.note", "first")
	f.build()
	f.must(os.RemoveAll(f.path("build")))
	f.write("assets/b.note", "second")
	change := sync.OnceFunc(func() { f.write("assets/a.wav", sound("new")) })
	f.options.Importers = []importer.Importer{notes{func(context.Context, *importer.Source) { change() }}}
	f.build()
	if f.published()["a.wav"] != sound("new") {
		t.Error("the new bytes were not published")
	}
}

func TestWatchKeepsALargeRawFileThatIsGone(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.wav": sound("kept")})
	for _, name := range []string{"0", "1", "b", "c"} {
		f.write("assets/"+name+".txt", name)
	}
	f.must(f.watchOnce().Errors.Err())
	f.must(os.Remove(f.path("assets/a.wav")))
	f.write("assets/0.txt", "its file in the build is written again")
	f.must(f.watchOnce().Errors.Err())
	if f.published()["a.wav"] != sound("kept") {
		t.Error("it was dropped")
	}
}

// probing is an importer that is made of a function.
type probing struct {
	spec  importer.Spec
	probe func(*importer.Source) importer.Job
}

func (p probing) Spec() importer.Spec { return p.spec }

func (p probing) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	return p.probe(source), nil
}

func giving(data []byte) importer.Job {
	return importer.Job{Cook: func(context.Context) (importer.Result, error) { return importer.Result{Data: data}, nil }}
}

// copying imports ".copy" files as they are.
func copying(spec importer.Spec) []importer.Importer {
	spec.Name, spec.Kind, spec.Extensions = "copy", noteKind, []string{".copy"}
	return []importer.Importer{probing{spec, func(source *importer.Source) importer.Job { return giving(source.Data) }}}
}

func TestLargeVerbatimTextSurvivesOtherLineEnds(t *testing.T) {
	text := sound("line\n")
	f := newFixture(t, map[string]string{"assets/a.copy": text})
	f.options.Importers = copying(importer.Spec{Text: true, Verbatim: true})
	f.build()
	f.must(os.RemoveAll(f.path("build")))
	f.write("assets/a.copy", strings.ReplaceAll(text, "\n", "\r\n"))
	f.build()
	if f.published()["a.copy"] != text {
		t.Error("other bytes were published")
	}
}

func TestALimitHoldsForAFileThatWasHashedWithoutIt(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.copy": sound("large"), "cook.toml": `raw = ["*.copy"]`})
	f.options.Importers = copying(importer.Spec{MaxSize: 1 << 20})
	time.Sleep(20 * time.Millisecond) // The hash of a file that is as new as the scan is not kept.
	f.build()
	f.write("cook.toml", "")
	if _, err := pipeline.Build(t.Context(), f.options); err == nil || !strings.Contains(err.Error(), "limit of 1 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestAnEmbeddedImageDoesNotHoldItsSourceInMemory(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.model": "a"})
	var held weak.Pointer[byte]
	spec := importer.Spec{Name: "model", Kind: noteKind, Extensions: []string{".model"}}
	f.options.Importers = []importer.Importer{probing{spec, func(*importer.Source) importer.Job {
		job, whole := giving([]byte("cooked")), append(make([]byte, 4096), picture(1)...)
		job.Images, held = []importer.Image{{Part: "texture/1", Data: whole[4096:]}}, weak.Make(&whole[0])
		return job
	}}}
	freed := false
	f.options.Jobs, f.options.Progress = 1, func(event report.Event) {
		if event.Cooked == "a.model#texture/1" {
			runtime.GC()
			freed = held.Value() == nil
		}
	}
	f.build()
	if !freed {
		t.Error("the source was still held when its image was cooked")
	}
}
