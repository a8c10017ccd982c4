package atlas

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/internal/asepritetest"
	"github.com/galley/galley/internal/corpus"
)

// noise is a PNG of 40x30 that is visible within a rectangle.
func noise(t testing.TB, seed uint64, visible image.Rectangle) *fstest.MapFile {
	t.Helper()
	random, picture := rand.New(rand.NewPCG(seed, 0)), image.NewNRGBA(image.Rect(0, 0, 40, 30))
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		for x := visible.Min.X; x < visible.Max.X; x++ {
			bits := random.Uint32()
			picture.SetNRGBA(x, y, color.NRGBA{uint8(bits), uint8(bits >> 8), uint8(bits >> 16), uint8(bits>>24) | 1})
		}
	}
	picture.Pix[len(picture.Pix)-2] = uint8(visible.Min.X) // A colour that does not show.
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return &fstest.MapFile{Data: file.Bytes()}
}

type cooked struct {
	atlas.Linked
	job   importer.Job
	data  []byte
	pages []*image.NRGBA
}

func cook(files fstest.MapFS, text string, pool *work.Pool) (c cooked, err error) {
	files["ui.atlas.toml"] = &fstest.MapFile{Data: []byte(text)}
	source, err := importertest.Source(Importer{}, files, "ui.atlas.toml")
	if err != nil {
		return c, err
	}
	source.Pool = pool
	job, result, err := importertest.Cook(context.Background(), Importer{}, source)
	if err != nil {
		return c, err
	}
	c.job, c.data = job, result.Data
	c.Linked, err = atlas.Link(result.Data, make([]asset.Ref, len(job.Refs)))
	return c, err
}

func mustCook(t *testing.T, files fstest.MapFS, text string) cooked {
	t.Helper()
	c, err := cook(files, text, nil)
	if err == nil {
		err = c.Validate()
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range c.job.Images {
		file, err := decode.Open(page.Data)
		if err != nil {
			t.Fatal(err)
		}
		picture := image.NewNRGBA(image.Rect(0, 0, file.Width, file.Height))
		picture.Pix, err = file.Pixels()
		if err != nil {
			t.Fatal(err)
		}
		c.pages = append(c.pages, picture)
	}
	return c
}

func (c *cooked) find(t *testing.T, name string) atlas.View {
	t.Helper()
	index, found := c.Index(name)
	if !found {
		t.Fatalf("there is no %s", name)
	}
	return c.View(index)
}

// checkSprites compares each sprite with what image/png makes of its file.
func (c *cooked) checkSprites(t *testing.T, files fs.FS) {
	t.Helper()
	for i := range c.Sprites {
		name, view := c.String(c.Sprites[i].Name), c.View(i)
		data, _ := fs.ReadFile(files, name)
		want, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(name, err)
		}
		got := view.Cut(view.Frames[0], c.pages[view.Frames[0].Page])
		if a, b := premultiplied(got), premultiplied(want); a.Rect != b.Rect || !bytes.Equal(a.Pix, b.Pix) {
			t.Errorf("%s differs from its source", name)
		}
	}
}

// premultiplied has enough bits to keep every visible colour apart.
func premultiplied(picture image.Image) *image.RGBA64 {
	copied := image.NewRGBA64(picture.Bounds())
	draw.Draw(copied, copied.Rect, picture, image.Point{}, draw.Src)
	return copied
}

func TestSpritesAreExactAndPadded(t *testing.T) {
	files := fstest.MapFS{}
	for i := range 60 {
		files[fmt.Sprintf("ui/%d/Icon.png", i)] = noise(t, uint64(i), image.Rect(i%7, i%5, 40-i%30, 30-i%20))
	}
	const text = "sprites = ['ui/**/*.png']\npadding = 2\npage_size = 96"
	c := mustCook(t, files, text)
	if len(c.Sprites) != 60 || len(c.Pages) < 2 {
		t.Fatalf("%d sprites on %d pages", len(c.Sprites), len(c.Pages))
	}
	c.checkSprites(t, files)
	if f := c.find(t, "UI/9/icon.png").Frames[0]; f.Trim() != image.Pt(2, 4) || f.Rect().Size() != image.Pt(29, 17) {
		t.Errorf("it is trimmed to %+v", f)
	}
	for _, f := range c.Frames {
		page, inner, outer := c.pages[f.Page], f.Rect(), f.Rect().Inset(-2)
		for i := range outer.Dx() * outer.Dy() {
			x, y := outer.Min.X+i%outer.Dx(), outer.Min.Y+i/outer.Dx()
			if page.NRGBAAt(x, y) != page.NRGBAAt(min(max(x, inner.Min.X), inner.Max.X-1), min(max(y, inner.Min.Y), inner.Max.Y-1)) {
				t.Fatalf("the padding of %v is wrong at %d, %d", inner, x, y)
			}
		}
	}
	if again, err := cook(files, text, work.NewPool(4)); err != nil || !bytes.Equal(again.data, c.data) {
		t.Errorf("four cores give another atlas: %v", err)
	}
}

func TestEqualAndEmptySprites(t *testing.T) {
	files := fstest.MapFS{
		"a.png":     noise(t, 1, image.Rect(0, 0, 6, 4)),
		"moved.png": noise(t, 1, image.Rect(9, 3, 15, 7)),
		"tall.png":  noise(t, 1, image.Rect(0, 0, 4, 6)),
		"empty.png": noise(t, 1, image.Rectangle{}),
	}
	c := mustCook(t, files, `sprites = ["*.png", "./a.png"]`)
	c.checkSprites(t, files)
	rect := func(name string) image.Rectangle { return c.find(t, name).Frames[0].Rect() }
	if len(c.Sprites) != 4 || rect("a.png") != rect("moved.png") || rect("a.png").Overlaps(rect("tall.png")) || !rect("empty.png").Empty() {
		t.Errorf("the frames are %+v", c.Frames)
	}
	c = mustCook(t, files, "sprites = '*.png'\ntrim = false\npage_size = 40")
	c.checkSprites(t, files)
	if rect("moved.png").Size() != image.Pt(40, 30) || c.Pages[0].Width != 40 {
		t.Errorf("untrimmed, it is %v on %v", rect("moved.png"), c.Pages)
	}
	c = mustCook(t, files, "sprites = 'empty.png'")
	c.checkSprites(t, files)
}

func TestPatternsTakeOnlyImages(t *testing.T) {
	picture := noise(t, 1, image.Rect(0, 0, 2, 2))
	files := fstest.MapFS{"ui/a.PNG": picture, "ui/old/b.png": picture, "ui/notes.txt": {}, "ui/brand.ase": {Data: []byte("ASEF\x00\x01\x00\x00")}}
	c := mustCook(t, files, "sprites = ['ui/**']\nexclude = ['ui/old/**', 'gone/*']")
	if len(c.Sprites) != 1 || c.job.Refs[1].Path != "ui/a.PNG" {
		t.Errorf("it refers to %v", c.job.Refs)
	}
}

func TestAsepriteFrames(t *testing.T) {
	c := mustCook(t, fstest.MapFS{"hero.aseprite": {Data: asepritetest.Walk(10, 20, 10)}}, `sprites = ["*"]`)
	hero := c.find(t, "hero.aseprite")
	for i, red := range []byte{10, 20, 10} {
		f := hero.Frames[i]
		if got := hero.Cut(f, c.pages[0]).NRGBAAt(i, 1); got != (color.NRGBA{R: red, A: 255}) || int(f.Milliseconds) != 10*(i+1) {
			t.Errorf("frame %d is %+v, with %v", i, f, got)
		}
	}
	if tag, found := hero.Tag("walk"); !found || tag.First != 1 || tag.Last != 2 || tag.Direction != atlas.PingPong || tag.Repeat != 3 {
		t.Errorf("the tag is %+v", tag)
	}
}

func TestFaultsAreNamed(t *testing.T) {
	huge := asepritetest.File{Width: 16384, Height: 16384, Frames: make([][]asepritetest.Chunk, 5)}
	files := fstest.MapFS{"a.png": noise(t, 1, image.Rect(0, 0, 2, 2)), "huge.ase": {Data: huge.Bytes()}}
	files["cut.png"] = &fstest.MapFile{Data: files["a.png"].Data[:60]}
	for text, want := range map[string]string{
		"":                                     "names no sprites",
		"sprite = ['a.png']":                   `did you mean "sprites"`,
		"sprites = ['b*.png']":                 `no image matches "b*.png"`,
		"sprites = ['[']":                      "not a valid pattern",
		"sprites = ['a.png']\npadding = -1":    "padding",
		"sprites = ['a.png']\nexclude = ['*']": "no sprites",
		"sprites = ['cut.png']":                "cut short",
		"sprites = ['huge.ase']":               "more than 1073741824 pixels",
	} {
		if _, err := cook(files, text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestCorpus(t *testing.T) {
	folder, files := os.DirFS(corpus.Path(t, "sprites")), fstest.MapFS{}
	names, err := corpus.Find(folder, ".", ".png")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		files[name] = &fstest.MapFile{Data: corpus.Read(t, "sprites/"+name)}
	}
	c := mustCook(t, files, `sprites = ["**/*.png"]`)
	c.checkSprites(t, files)
	used, seen := 0, map[image.Rectangle]bool{}
	for _, f := range c.Frames {
		if !seen[f.Rect()] {
			seen[f.Rect()] = true
			used += int(f.Width) * int(f.Height)
		}
	}
	if page := c.Pages[0]; len(c.Pages) != 1 || 100*used < 85*int(page.Width)*int(page.Height) {
		t.Errorf("%d pixels are on %v", used, c.Pages)
	}
}

func FuzzAtlas(f *testing.F) {
	f.Add("sprites = ['**']\nexclude = 'b*'\npadding = 9\npage_size = 17\ntrim = false\nkeep_textures = true")
	picture, walk := noise(f, 1, image.Rect(1, 2, 30, 9)), asepritetest.Walk(1, 2)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := cook(fstest.MapFS{"a.png": picture, "ui/b.ase": {Data: walk}}, text, nil); err == nil && c.Validate() != nil {
			t.Error(c.Validate())
		}
	})
}
