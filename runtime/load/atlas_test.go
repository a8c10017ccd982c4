package load_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/internal/asepritetest"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

// redDot is a PNG of 4x4 whose one visible pixel is at (0, 1).
func redDot(red byte) *fstest.MapFile {
	picture := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	picture.SetNRGBA(0, 1, color.NRGBA{R: red, A: 255})
	var file bytes.Buffer
	_ = png.Encode(&file, picture) // A buffer takes all.
	return &fstest.MapFile{Data: file.Bytes()}
}

func spriteGame() fstest.MapFS {
	return fstest.MapFS{
		"assets/ui/ui.atlas.toml":  {Data: []byte(`sprites = ["**"]`)},
		"assets/ui/buttons/ok.png": redDot(1),
		"assets/ui/coin.png":       redDot(2),
		"assets/ui/hero.aseprite":  {Data: asepritetest.Walk(3, 4, 5)},
	}
}

// packProject cooks files in a folder of dir, and returns their pack.
func packProject(dir, name string, files fstest.MapFS) (string, error) {
	options, pack := cooker.Options{Dir: filepath.Join(dir, name)}, filepath.Join(dir, name+".pak")
	if err := os.CopyFS(options.Dir, files); err != nil {
		return "", err
	}
	_, err := cooker.Pack(context.Background(), options, cooker.PackOptions{File: pack})
	return pack, err
}

func ExampleAtlas() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "game")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	pack, err := packProject(dir, "game", spriteGame())
	check(err)
	stack, err := vfs.Open(pack)
	check(err)
	defer func() { check(stack.Close()) }()

	ui, err := load.Atlas(stack, "ui/ui.atlas.toml")
	check(err)
	hero, err := ui.Find("hero.aseprite")
	check(err)
	walk, _ := hero.Tag("walk")
	for _, frame := range hero.Frames[walk.First : walk.Last+1] {
		page, err := load.Texture(stack, hero.Textures[frame.Page])
		check(err)
		fmt.Println(frame.Rect(), "of a page", page.Width, "wide, at", frame.Trim(), "for", frame.Milliseconds, "ms")
	}
	// Output:
	// (1,10)-(2,11) of a page 4 wide, at (1,1) for 20 ms
	// (1,13)-(2,14) of a page 4 wide, at (2,1) for 30 ms
}

func TestModsReplaceOneSprite(t *testing.T) {
	for _, keep := range []bool{false, true} {
		dir, game := t.TempDir(), spriteGame()
		game["assets/ui/ui.atlas.toml"].Data = fmt.Appendf(nil, "sprites = ['**']\nkeep_textures = %v", keep)
		pack := func(name string, files fstest.MapFS, more string) string {
			if name != "game" {
				files["cook.toml"] = &fstest.MapFile{Data: fmt.Appendf(nil, "[mod]\nid = %q\nversion = '1.0.0'\n%s", name, more)}
			}
			file, err := packProject(dir, name, files)
			if err != nil {
				t.Fatal(err)
			}
			return file
		}
		base := pack("game", game, "")
		still := pack("still", fstest.MapFS{"assets/ui/coin.png": redDot(20), "assets/ui/hero.aseprite": {Data: asepritetest.Walk(30)}}, "base = ['../game.pak']")
		moving := pack("moving", fstest.MapFS{"assets/ui/hero.aseprite": {Data: asepritetest.Walk(40, 41)}}, "base = ['../game.pak']\nremove = ['ui/coin.png']")
		onTop := pack("top", fstest.MapFS{"assets/ui/hero.aseprite": {Data: asepritetest.Walk(50, 51, 52)}}, "base = ['../game.pak', '../moving.pak']")
		checkSprites(t, map[string][]byte{"hero.aseprite": {50, 51, 52}}, base, moving, onTop)
		checkSprites(t, map[string][]byte{"buttons/OK.png": {1}, "coin.png": {2}, "hero.aseprite": {3, 4, 5}}, base)
		checkSprites(t, map[string][]byte{"buttons/ok.png": {1}, "coin.png": {20}, "hero.aseprite": {30}}, base, still)
		checkSprites(t, map[string][]byte{"coin.png": nil, "hero.aseprite": {40, 41}}, base, still, moving)
		checkSprites(t, map[string][]byte{"coin.png": {20}, "hero.aseprite": {30}}, base, moving, still)
	}
}

func TestAnAnimationThatAMaterialUsesKeepsItsFrames(t *testing.T) {
	game := spriteGame()
	game["assets/sign.obj"] = &fstest.MapFile{Data: []byte("mtllib sign.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl face\nf 1/1 2/1 3/1\n")}
	game["assets/sign.mtl"] = &fstest.MapFile{Data: []byte("newmtl face\nmap_Kd ui/hero.aseprite\n")}
	pack, err := packProject(t.TempDir(), "game", game)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := load.Texture(openPacks(t, pack), "ui/hero.aseprite"); err != nil {
		t.Fatal(err)
	}
	checkSprites(t, map[string][]byte{"hero.aseprite": {3, 4, 5}}, pack)
}

func openPacks(t *testing.T, packs ...string) *vfs.Stack {
	t.Helper()
	stack, err := vfs.Open(packs...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stack.Close() })
	return stack
}

// checkSprites finds sprites in each way, given the red of each of their frames.
func checkSprites(t *testing.T, want map[string][]byte, packs ...string) {
	t.Helper()
	stack := openPacks(t, packs...)
	ui, err := load.Atlas(stack, "ui/ui.atlas.toml")
	if err != nil {
		t.Fatal(err)
	}
	for name, reds := range want {
		byName, err := ui.Find(name)
		if reds == nil && errors.Is(err, fs.ErrNotExist) {
			continue
		}
		entry, _ := stack.FindPath("ui/" + name)
		byID, idErr := ui.FindID(entry.ID())
		byPath, pathErr := load.Sprite(stack, "ui/"+name)
		picture, imageErr := load.Image(stack, entry.ID())
		if err := errors.Join(err, idErr, pathErr, imageErr); err != nil {
			t.Fatal(name, err)
		}
		if got := picture.NRGBAAt(0, 1).R; got != reds[0] {
			t.Errorf("%s over %d packs: its image has red %d", name, len(packs), got)
		}
		for _, view := range []atlas.View{byName, byID, byPath} {
			if got := redsOf(t, stack, view); !bytes.Equal(got, reds) {
				t.Errorf("%s over %d packs: got %v, want %v", name, len(packs), got, reds)
			}
		}
	}
}

func redsOf(t *testing.T, stack *vfs.Stack, view atlas.View) (reds []byte) {
	t.Helper()
	for i, frame := range view.Frames {
		page, err := load.Image(stack, view.Textures[frame.Page])
		if err != nil {
			t.Fatal(err)
		}
		reds = append(reds, view.Cut(frame, page).NRGBAAt(i, 1).R)
	}
	return reds
}

func TestASpriteIsNoTexture(t *testing.T) {
	pack, err := packProject(t.TempDir(), "game", spriteGame())
	if err != nil {
		t.Fatal(err)
	}
	stack := openPacks(t, pack)
	if _, err := load.Texture(stack, "ui/coin.png"); err == nil || !strings.Contains(err.Error(), "use load.Sprite") {
		t.Error(err)
	}
}
