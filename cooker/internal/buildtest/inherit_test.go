package buildtest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
)

func painted(t *testing.T, width, height int, paint func(x, y int) color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, paint(i%width, i/width))
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestAModCooksAnImageAsTheGameJudgedIt(t *testing.T) {
	files := map[string]string{
		// Only its pixels show a colour table.
		"assets/grade.png": painted(t, 256, 16, func(x, y int) color.NRGBA {
			return color.NRGBA{uint8(x % 16 * 17), uint8(y * 17), uint8(x / 16 * 17), 255}
		}),
		// Its alpha holds a height, which a normal map's format would drop.
		"assets/rock_normal.png": painted(t, 136, 136, func(x, y int) color.NRGBA {
			return color.NRGBA{uint8(120 + x/8), uint8(120 + y/8), 255, uint8(100 + x)}
		}),
	}
	game := newFixture(t, files)
	result := game.mod("", files).build()
	var stacks [2]*vfs.Stack
	for i, name := range []string{game.path("game.pak"), result.Dir} {
		stack, err := vfs.Open(name)
		game.must(err)
		defer func() { game.must(stack.Close()) }()
		stacks[i] = stack
	}
	for _, original := range stacks[0].Entries() {
		override, _ := stacks[1].Find(original.ID())
		want, _ := original.Bytes()
		if got, err := override.Bytes(); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s has other bytes in the mod, as %+v and not %+v: %v", original.Path(), override.Variant(), original.Variant(), err)
		}
	}
}

func TestABaseWithSettingsThatCannotBeTakenIsNamed(t *testing.T) {
	for text, want := range map[string]string{"texture.later = 1\n": `unknown setting "texture.later"`, "texture.max_size = -1\n": "must be from", "= broken": "t.png"} {
		mod := newFixture(t, map[string]string{"assets/t.png": string(picture(1)), "cook.toml": "[mod]\nid = 'mod'\nversion = '1.0.0'\nbase = ['game.pak']\n"})
		record := packtest.Raw("t", "t.png", "")
		record.Kind, record.Settings = asset.Texture, text
		mod.write("game.pak", string(packtest.Pack(pack.Header{}, record)))
		if got := mod.build().Warnings; len(got) != 1 || got[0].Code != codes.BaseSetting || !strings.Contains(got[0].Message, want) {
			t.Errorf("%q gives %v", text, got)
		}
	}
}
