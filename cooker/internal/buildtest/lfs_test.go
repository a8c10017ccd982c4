package buildtest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/inspect"
	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/internal/scratch"
)

const triangle = `{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "tri.bin", "byteLength": 36}]}`

const (
	video      = "assets/intro.webm"
	privateKey = "-----BEGIN PRIVATE KEY-----\nTm90IGEga2V5IGF0IGFsbA==\n-----END PRIVATE KEY-----\n"
)

// art has a file of each sort that a scan or a job treats in a way of its own.
func art() map[string]string {
	files := sampleFiles()
	maps.Copy(files, map[string]string{
		"assets/tri.gltf":             triangle,
		"assets/tri.bin":              "000?000?000?000@000?000?000?000@000?",
		"assets/unread.bin":           "ships raw",
		"assets/ground.png":           string(picture(2)),
		"assets/a, [b] #c*é.png":      string(picture(3)),
		"assets/hills.level.toml":     "[terrain]\nheightmap = 'ground.png'\nheight = 2\n",
		"assets/units.csv":            "id,cost\r\nknight,3\r\n",
		"assets/grid.csv":             "1,2\n3,4\n",
		"assets/service-account.json": privateKey,
		"assets/outside.note":         "read ../tools/shared.dat\nread hero.blend\n",
		"assets/hero.blend":           "read, though it does not ship",
		"tools/shared.dat":            "beside assets",
		"assets/unused.blend":         "never read",
		"assets/empty.txt":            "",
		video:                         strings.Repeat("v", jobs.LeftInSource),
	})
	return files
}

func TestLFSFetchesOnlyWhatTheCacheCannotAnswerFor(t *testing.T) {
	o := newOrigin(t, allButSidecars, art())
	needed := art()
	delete(needed, "assets/unused.blend")
	delete(needed, "assets/empty.txt")
	o.fetchesOnly(slices.Collect(maps.Keys(needed))...)
	o.fetchesOnly(video)

	o.must(os.Remove(o.path(video)))
	o.write("assets/art/t.png", string(picture(9)))
	o.commit()
	o.fetchesOnly("assets/art/t.png")
	o.fetchesOnly()

	o.write("assets/tri.bin", "000?000?000?000A000?000?000?000@000?")
	o.write("assets/hills.level.toml", "[terrain]\nheightmap = 'ground.png'\nheight = 3\n")
	o.write("tools/shared.dat", "changed")
	o.commit()
	o.fetchesOnly("assets/tri.bin", "assets/tri.gltf", "assets/hills.level.toml", "assets/ground.png",
		"tools/shared.dat", "assets/outside.note", "assets/hero.blend")

	o.must(os.Rename(o.path("assets/units.csv"), o.path("assets/art/troops.csv")))
	o.commit()
	o.fetchesOnly()
}

func TestLFSTakesTheWordOfAFullCheckout(t *testing.T) {
	o := newOrigin(t, allButSidecars, art())
	// Its state is warm, and from a build that shared nothing.
	o.options.Remote, o.options.RemoteWrite = o.server, true
	o.build()
	o.fetchesOnly(video)

	o.options.Remote, o.options.RemoteWrite = nil, false
	o.options.CacheDir = scratch.Dir(t)
	o.build()
	o.write("assets/art/t.png", string(picture(9)))
	o.commit()
	clone := o.pointers()
	clone.options.Remote, clone.options.RemoteWrite = nil, false
	clone.options.CacheDir = o.options.CacheDir
	o.packsAlike(clone)
	if got := o.downloaded(clone); !slices.Equal(got, []string{video}) {
		t.Errorf("fetched %q", got)
	}
}

func TestLFSShipsNoKey(t *testing.T) {
	// The same bytes are a key under one name, and not under another.
	o := newOrigin(t, allButSidecars, map[string]string{"assets/account.json": privateKey, "assets/a.txt": "bytes"})
	o.pointers().build()
	o.write("assets/a.key", "bytes")
	o.commit()
	for _, fetched := range []int{1, 0} {
		clone := o.pointers()
		result := clone.build()
		if got := clone.published(); result.Fetched != fetched || !maps.Equal(got, map[string]string{"a.txt": "bytes"}) {
			t.Errorf("fetched %d, and shipped %q", result.Fetched, got)
		}
		// A question about the project knows what the build found.
		clone.options.LFS = false
		if left, err := inspect.Unshipped(t.Context(), clone.options); err != nil || len(left) != 2 {
			t.Errorf("left out: %v, %v", left, err)
		}
	}
}

func TestLFSKeepsItsStateApartFromAPlainBuild(t *testing.T) {
	o := newOrigin(t, allButSidecars, art())
	clone := o.pointers()
	o.packsAlike(clone)
	// What the build folder holds is not fetched again.
	clone.must(os.RemoveAll(clone.path(".git/lfs")))
	if result := clone.build(); result.Fetched+result.Cooked != 0 || result.Changed {
		t.Errorf("the second build: %+v", result)
	}
	clone.options.LFS = false
	if got := clone.fails(); !strings.Contains(got, "assets/tri.gltf: is a Git LFS pointer") || !strings.Contains(got, "--lfs") {
		t.Error(got)
	}
	// Some files are checked out after all.
	clone.options.LFS = true
	for _, name := range []string{"assets/tri.gltf", "assets/art/t.png", video} {
		clone.write(name, o.files(name)[""])
	}
	clone.gitWithLFS("add", "-A")
	if result := o.packsAlike(clone); result.Cooked != 0 {
		t.Errorf("with real files: %+v", result)
	}
}

func TestLFSMixesPointersAndFiles(t *testing.T) {
	o := newOrigin(t, "*.bin filter=lfs -text\nt.png filter=lfs -text\n", art())
	o.fetchesOnly("assets/tri.bin", "assets/unread.bin", "assets/art/t.png")
	o.fetchesOnly()
}

func TestLFSChecksIdentity(t *testing.T) {
	o := newOrigin(t, everything, sampleFiles())
	o.packsAlike(o.pointers())
	o.gitWithLFS("mv", "assets/art/text.txt", "assets/moved.txt")
	o.write("assets/new.txt", "new")
	o.gitWithLFS("add", "-A")
	o.gitWithLFS("commit", "-qm", "with no build")
	full := o.clone("assets")
	full.options.Frozen = true
	want := full.fails()
	clone := o.pointers()
	if got := clone.fails(); got != want || !strings.Contains(got, "moved.txt") || !strings.Contains(got, "new.txt") {
		t.Errorf("got %s\nwant %s", got, want)
	}
	// At a desk, the same checkout follows the move.
	clone.options.Frozen = false
	clone.build()
	o.build()
	if got, want := clone.files("assets/art/assets.toml"), o.files("assets/art/assets.toml"); !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLFSCooksAnAuthoringFileThatIsInUse(t *testing.T) {
	// One grey pixel, with no layers.
	const psd = "8BPS\x00\x01\x00\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x01\x00\x00\x00\x01\x00\x08\x00\x01" +
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
	o := newOrigin(t, everything, map[string]string{"assets/a.note": "color used.psd\n", "assets/used.psd": psd + "a", "assets/spare.psd": psd + "b"})
	o.fetchesOnly("assets/assets.toml", "assets/a.note", "assets/used.psd")
}

func TestLFSAsksAboutAFileThatWasPulledAndThenMoved(t *testing.T) {
	o := newOrigin(t, allButSidecars, sampleFiles())
	desk := o.pointers()
	desk.options.Frozen = false
	desk.build()
	o.write("assets/art/text.txt", "pulled")
	o.options.Remote, o.options.RemoteWrite = o.server, true
	o.commit()
	desk.gitWithLFS("pull", "-q")
	desk.gitWithLFS("mv", "assets/art/text.txt", "assets/renamed.txt")
	if got := desk.fails(); !strings.Contains(got, "cook mv art/text.txt renamed.txt") {
		t.Error(got)
	}
}

func TestLFSFetchesFromASubmodulesOwnRemote(t *testing.T) {
	o := newOrigin(t, allButSidecars, sampleFiles())
	kit := newFixture(t, map[string]string{".gitattributes": allButSidecars, "stone.png": string(picture(5))})
	kit.git("init")
	kit.gitWithLFS("add", "-A")
	kit.gitWithLFS("commit", "-qm", "kit")
	o.gitWithLFS("submodule", "add", "-q", fileURL(kit.options.Dir), "assets/kit")
	o.write("assets/kit/stone.png", string(picture(5)))
	o.build()
	kit.write("assets.toml", o.files("assets/kit/assets.toml")[""])
	kit.gitWithLFS("add", "-A")
	kit.gitWithLFS("commit", "-qm", "ids")
	o.gitWithLFS("-C", "assets/kit", "fetch", "-q")
	o.gitWithLFS("-C", "assets/kit", "reset", "-q", "origin/main")
	o.options.Remote, o.options.RemoteWrite = o.server, true
	o.commit()
	o.fetchesOnly()

	clone := o.pointers()
	clone.options.Remote, clone.options.RemoteWrite = nil, false
	o.packsAlike(clone)
	if got := o.downloaded(clone); !slices.Contains(got, "assets/kit/stone.png") {
		t.Errorf("fetched %q", got)
	}
}

func TestLFSFetchesTheBaseOfAMod(t *testing.T) {
	o := newOrigin(t, allButSidecars+"cook.toml !filter\n", map[string]string{"assets/art/t.png": string(picture(9))})
	game := newFixture(t, sampleFiles())
	base, _ := game.pack()
	o.write("game.pak", base)
	o.write("cook.toml", "[mod]\nid = 'mod'\nversion = '1.0.0'\nbase = ['game.pak']\n")
	o.commit()
	o.fetchesOnly("game.pak", "assets/art/t.png")

	clone := o.pointers()
	clone.options.LFS = false
	if _, err := inspect.Unshipped(t.Context(), clone.options); err == nil || len(o.downloaded(clone)) > 0 {
		t.Errorf("a question fetched %q: %v", o.downloaded(clone), err)
	}
	clone.options.LFS = true
	clone.build()
	clone.options.LFS = false
	_, err := inspect.Unshipped(t.Context(), clone.options)
	clone.must(err)
	if got := clone.fails(); !strings.Contains(got, "game.pak: is a Git LFS pointer") {
		t.Error(got)
	}
}

func TestLFSFetchesTheSpritesOfAnAtlasInOneBatch(t *testing.T) {
	files := map[string]string{"assets/ui.atlas.toml": "sprites = ['*.png']\nexclude = ['0.png']\n"}
	for i := range 5 {
		files[fmt.Sprintf("assets/%d.png", i)] = string(picture(i))
	}
	o := newOrigin(t, allButSidecars+"*.toml !filter\n", files)
	o.pointers().build()
	o.write("assets/ui.atlas.toml", files["assets/ui.atlas.toml"]+"padding = 2\n")
	o.commit()

	// Git lfs starts the agent of a file remote once for each batch.
	clone := o.pointers()
	clone.git("config", "lfs.standalonetransferagent", "counted")
	clone.git("config", "lfs.customtransfer.counted.path", "sh")
	clone.git("config", "lfs.customtransfer.counted.args", "-c 'echo batch >>.git/batches; exec git-lfs standalone-file'")
	clone.git("config", "lfs.customtransfer.counted.concurrent", "false")
	clone.options.Jobs = 1
	result := o.packsAlike(clone)
	if batches := clone.files(".git/batches")[""]; result.Fetched != 4 || batches != "batch\n" {
		t.Errorf("fetched %d in %q", result.Fetched, batches)
	}
}

func TestLFSNamesTheFileThatItCannotHave(t *testing.T) {
	o := newOrigin(t, allButSidecars, art())
	stored := func(name string) string { return o.path(filepath.Join(".git", o.object(name))) }
	o.pointers().build()
	o.write("assets/art/t.png", string(picture(9)))
	o.write("assets/tri.gltf", triangle+"\n")
	o.commit()
	for name, said := range map[string]string{
		"assets/art/t.png": "assets/art/t.png: could not be fetched from Git LFS: ",
		"assets/tri.bin":   "assets/tri.bin: could not be fetched from Git LFS: ",
		video:              video + ": could not be fetched from Git LFS: ",
	} {
		o.must(os.Rename(stored(name), stored(name)+".away"))
		clone := o.pointers()
		clone.options.RemoteWrite = false
		if got := clone.fails(); !strings.Contains(got, said) || strings.Count(got, "could not be fetched") != 1 {
			t.Errorf("without %s: %s", name, got)
		}
		o.must(os.Rename(stored(name)+".away", stored(name)))
	}

	// Git lfs trusts an object that it has by its size.
	clone := o.pointers()
	clone.write(filepath.Join(".git", o.object("assets/art/t.png")), string(picture(8)))
	clone.write("assets/ground.png", "version https://git-lfs.github.com/spec/v1\noid sha256:12\nsize 3\n")
	got := clone.fails()
	if !strings.Contains(got, "assets/art/t.png: has a Git LFS object that does not match") || !strings.Contains(got, "assets/ground.png: is a damaged") {
		t.Error(got)
	}
	// No note was made of the wrong bytes.
	o.packsAlike(o.pointers())
}

func TestLFSCheckFetchesEverything(t *testing.T) {
	o := newOrigin(t, allButSidecars, sampleFiles())
	o.pointers().build()
	clone := o.pointers()
	clone.options.Check = true
	if result := o.packsAlike(clone); result.Fetched != len(sampleFiles()) {
		t.Errorf("%+v", result)
	}
}
