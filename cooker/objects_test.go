package cooker

import (
	"context"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/store"
)

func sound(text string) string { return strings.Repeat(text, leftInSource/len(text)+1) }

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
	if f.build(); f.published()["a.wav"] != sound("new") {
		t.Error("the new bytes were not published")
	}
}

func TestWatchKeepsALargeRawFileThatIsGone(t *testing.T) {
	f := newFixture(t, map[string]string{"assets/a.wav": sound("kept")})
	for _, name := range []string{"0", "1", "b", "c"} {
		f.write("assets/"+name+".txt", name)
	}
	f.options.watching = true
	f.build()
	f.must(os.Remove(f.path("assets/a.wav")))
	f.write("assets/0.txt", "its file in the build is written again")
	if f.build(); f.published()["a.wav"] != sound("kept") {
		t.Error("it was dropped")
	}
}
