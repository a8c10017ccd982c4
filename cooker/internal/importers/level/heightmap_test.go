package level_test

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/vfs"
)

func hills(t *testing.T, picture draw.Image) string {
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			picture.Set(x, y, color.Gray16{Y: uint16(32000 + 20000*math.Sin(float64(x)/23)*math.Cos(float64(y)/17) + 3000*math.Sin(float64(x+y)/5))})
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// packed cooks a project, and returns its pack and whether it was warned of a lossy heightmap.
func packed(t *testing.T, files map[string]string) (pack string, lossy bool) {
	t.Helper()
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "assets"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	pack = filepath.Join(dir, "out.pak")
	report, err := cooker.Pack(t.Context(), cooker.Options{Dir: dir}, cooker.PackOptions{File: pack})
	if err != nil {
		t.Fatal(err)
	}
	return pack, slices.ContainsFunc(report.Warnings, func(p problem.Problem) bool { return p.Code == codes.LossyHeightmap })
}

func heightsOf(t *testing.T, name string, packs ...string) []uint16 {
	t.Helper()
	stack, err := vfs.Open(packs...)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = stack.Close() }()
	data, err := fs.ReadFile(stack, name)
	if err != nil {
		t.Fatal(err)
	}
	l, err := level.Open(blob.Clone(data))
	if err != nil {
		t.Fatal(err)
	}
	return l.Heights
}

func TestAModUsesItsBasesHeightmap(t *testing.T) {
	const (
		original = "[terrain]\nheightmap = 'height.png'\n[[terrain.flat]]\nat = [40, 40]\nradius = 5\nheight = 6\n"
		extended = original + "[[terrain.flat]]\nat = [50, 44]\nradius = 3\nheight = 6.1\n"
	)
	raised := strings.Replace(original, "height = 6", "height = 6.05", 1)
	for name, c := range map[string]struct {
		picture         draw.Image
		config, sidecar string
		lossy           bool
	}{
		"16 bits":    {picture: image.NewGray16(image.Rect(0, 0, 129, 129))},
		"raw":        {picture: image.NewGray(image.Rect(0, 0, 129, 129)), config: "raw = ['height.png']"},
		"compressed": {picture: image.NewGray(image.Rect(0, 0, 256, 256)), lossy: true},
		"resampled":  {picture: image.NewGray(image.Rect(0, 0, 257, 129)), sidecar: "[defaults]\ntexture.format = 'blocks'", lossy: true},
	} {
		t.Run(name, func(t *testing.T) {
			game, _ := packed(t, map[string]string{
				"cook.toml": c.config, "assets/assets.toml": c.sidecar, "assets/height.png": hills(t, c.picture),
				"assets/a.level.toml": original, "assets/extended.level.toml": extended, "assets/raised.level.toml": raised,
			})
			for _, use := range []struct {
				file, text, like string
				// pictured says that the picture is all that there is to go by.
				pictured bool
			}{
				{"a.level.toml", original, "a.level.toml", false},
				{"a.level.toml", extended, "extended.level.toml", false},
				{"a.level.toml", raised, "raised.level.toml", true},
				{"new.level.toml", original, "a.level.toml", true},
				{"new.level.toml", "terrain.heightmap = 'a.level.toml'", "a.level.toml", false},
				{"a.level.toml", "terrain.heightmap = 'a.level.toml'", "a.level.toml", false},
			} {
				config := "[mod]\nid = 'm'\nversion = '1.0.0'\nbase = ['" + game + "']"
				mod, warned := packed(t, map[string]string{"cook.toml": config, "assets/" + use.file: use.text})
				got, want := heightsOf(t, use.file, game, mod), heightsOf(t, use.like, game)
				slack := uint16(0)
				if warned {
					slack = 8 * 257
				}
				near := func(a, b uint16) bool { return max(a, b)-min(a, b) <= slack }
				middle := 40*c.picture.Bounds().Dx() + 40
				if warned != (c.lossy && use.pictured) || !slices.EqualFunc(got, want, near) || got[middle] != want[middle] {
					t.Errorf("%s is not as %s, or the warning (%t) is wrong:\n%s", use.file, use.like, warned, use.text)
				}
			}
		})
	}
}
