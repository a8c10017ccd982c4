package buildtest

import (
	"os"
	"strings"
	"testing"
)

func TestASlowSaveOfAModelGivesItsInputNoID(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sampleFiles())
	f.write("assets/art/roof.obj", "mtllib tiles.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red\nf 1 2 3\n")
	f.write("assets/art/tiles.mtl", "newmtl red\nKd 1 0 0\n")
	w := startWatch(f)
	w.until(0, "a.note", "one")

	f.must(os.Remove(f.path("assets/art/roof.obj")))
	f.write("assets/art/text.txt", "meanwhile")
	w.until(0, "art/text.txt", "meanwhile")
	if strings.Contains(f.files("assets/art/assets.toml")[""], "tiles.mtl") {
		t.Error("the input has an entry")
	}

	w.stop()
	f.build()
	if _, ships := f.published()["art/tiles.mtl"]; !ships {
		t.Error("a plain build left out a file that no model reads")
	}
}
