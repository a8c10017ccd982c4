package texture_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/texture"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

func paint(width, height int, pixel func(x, y uint8) color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, pixel(uint8(i%width), uint8(i/width)))
	}
	return picture
}

func colored(x, y uint8) color.NRGBA { return color.NRGBA{64 + x, 64 + y/2, 230 + x*y%16, 255} }
func gray(x, y uint8) color.NRGBA    { return color.NRGBA{x + y, x + y, x + y, 255} }

// source takes each setting as "name=value".
func source(picture image.Image, role asset.Role, overrides ...string) *importer.Source {
	var data bytes.Buffer
	_ = png.Encode(&data, picture)
	values := texture.Importer{}.Spec().Settings.Defaults()
	for _, override := range overrides {
		name, text, _ := strings.Cut(override, "=")
		values = values.With(settings.Value{Name: name, Text: text})
	}
	return &importer.Source{Data: data.Bytes(), Settings: values, Variant: asset.Variant{Role: role}}
}

func cook(t *testing.T, source *importer.Source) (ktx2.Texture, problem.List) {
	t.Helper()
	_, result, err := importertest.Cook(t.Context(), texture.Importer{}, source)
	if err != nil {
		t.Fatal(err)
	}
	cooked, err := ktx2.Open(result.Data)
	if err != nil || cooked.Validate() != nil {
		t.Fatal(err, cooked.Validate())
	}
	return cooked, result.Warnings
}

func pixels(t *testing.T, cooked ktx2.Texture, level int) []byte {
	t.Helper()
	picture, err := cooked.Image(level)
	if err != nil {
		t.Fatal(err)
	}
	return picture.Pix
}

func TestEachRoleHasItsFormatAndAnExactLoss(t *testing.T) {
	tinted, faded := paint(50, 131, gray), paint(50, 131, gray)
	tinted.Pix[len(tinted.Pix)-2]++
	faded.Pix[len(faded.Pix)-1] = 0
	for _, c := range []struct {
		role   asset.Role
		source *image.NRGBA
		want   ktx2.Format
	}{
		{asset.NoRole, paint(50, 131, colored), ktx2.BC7SRGB},
		{asset.RoleColor, faded, ktx2.BC7SRGB},
		{asset.RoleData, paint(50, 131, gray), ktx2.BC7},
		{asset.RoleNormal, paint(50, 131, colored), ktx2.BC5},
		{asset.RoleMask, paint(50, 131, gray), ktx2.BC4},
		{asset.RoleMask, tinted, ktx2.BC7},
		{asset.RoleMask, faded, ktx2.BC7},
	} {
		cooked, warnings := cook(t, source(c.source, c.role, "format=blocks"))
		if want := (ktx2.Shape{Format: c.want, Width: 50, Height: 131, Levels: 8}); cooked.Shape != want || warnings != nil {
			t.Fatalf("role %q: %+v, want %+v; warnings %v", c.role, cooked.Shape, want, warnings)
		}
		var loss ktx2.Loss
		for i, value := range pixels(t, cooked, 0) {
			if c.want.SRGB() && c.source.Pix[i|3] == 0 {
				continue
			}
			off := int(value) - int(c.source.Pix[i])
			if i%4 == 3 {
				loss.Alpha += uint64(off * off)
			} else if i%4 < c.want.Channels() {
				loss.Color += uint64(off * off)
			}
		}
		if cooked.Loss() != loss || loss.Color > 50*131*3*8 {
			t.Errorf("%s: the file says %+v, and the loss is %+v", c.want, cooked.Loss(), loss)
		}
	}
}

func TestOpaqueStaysOpaqueOnAnyCores(t *testing.T) {
	s := source(paint(131, 197, colored), asset.RoleColor, "format=blocks")
	s.Variant.Cutoff, s.Variant.Wrap = 128, asset.RepeatU|asset.RepeatV
	alone, _ := cook(t, s)
	s.Pool = work.NewPool(5)
	if shared, _ := cook(t, s); !bytes.Equal(alone.Bytes(), shared.Bytes()) {
		t.Error("the bytes depend on the cores")
	}
	for level := range alone.Levels {
		if picture, _ := alone.Image(level); !picture.Opaque() {
			t.Errorf("level %d is not opaque", level)
		}
	}
}

func TestSettings(t *testing.T) {
	picture := paint(40, 10, colored)
	plain, _ := cook(t, source(picture, asset.RoleColor, "format=rgba8", "mips=false", "flip_green=true"))
	if plain.Format != ktx2.RGBA8SRGB || plain.Levels != 1 || !bytes.Equal(plain.Level(0), picture.Pix) {
		t.Errorf("rgba8 colour without mips gives %+v, or other pixels", plain.Shape)
	}
	flipped, _ := cook(t, source(picture, asset.RoleNormal, "format=rgba8", "flip_green=true"))
	if got := flipped.Level(0)[:4]; flipped.Format != ktx2.RGBA8 || !bytes.Equal(got, []byte{64, 191, 230, 255}) {
		t.Errorf("flip_green gives %v in %s", got, flipped.Format)
	}
	small, _ := cook(t, source(picture, asset.RoleColor, "format=rgba8", "max_size=20"))
	full, _ := cook(t, source(picture, asset.RoleColor, "format=rgba8"))
	if small.Width != 20 || small.Height != 5 || small.Levels != 5 || !bytes.Equal(small.Level(0), full.Level(1)) {
		t.Errorf("max_size gives %+v, or not the first mip", small.Shape)
	}
	quick, _ := cook(t, source(picture, asset.RoleColor, "format=blocks"))
	if best, _ := cook(t, source(picture, asset.RoleColor, "format=blocks", "quality=best")); best.Loss().Color >= quick.Loss().Color {
		t.Errorf("best loses %v, and default %v", best.Loss(), quick.Loss())
	}
}

func TestOnlyRepeatingAxesWrap(t *testing.T) {
	lastColumn := paint(16, 16, func(x, _ uint8) color.NRGBA { return color.NRGBA{R: 255 * (x / 15), A: 255} })
	for wrap, bleeds := range map[asset.Wrap]bool{0: false, asset.RepeatV: false, asset.RepeatU: true} {
		s := source(lastColumn, asset.RoleData, "format=rgba8")
		s.Variant.Wrap = wrap
		if cooked, _ := cook(t, s); cooked.Level(1)[0] > 0 != bleeds {
			t.Errorf("wrap %d: the first column of mip 1 is %d", wrap, cooked.Level(1)[0])
		}
	}
}

func TestNormalMapsSayWhatTheyDrop(t *testing.T) {
	for texel, want := range map[color.NRGBA]string{{128, 128, 255, 90}: "alpha", {128, 220, 40, 255}: "tangent-space", {128, 128, 0, 255}: "", {128, 250, 71, 255}: ""} {
		_, warnings := cook(t, source(paint(5, 5, func(_, _ uint8) color.NRGBA { return texel }), asset.RoleNormal, "format=blocks"))
		if len(warnings) != min(len(want), 1) || !strings.Contains(warnings.Error(), want) {
			t.Errorf("%v: %q, want %q", texel, warnings, want)
		}
	}
}

func TestPixelsOverruleATentativeRole(t *testing.T) {
	type pixel = func(x, y uint8) color.NRGBA
	flat := func(r, g, b uint8) pixel { return func(_, _ uint8) color.NRGBA { return color.NRGBA{r, g, b, 255} } }
	// framed puts another texel on the left two thirds.
	framed := func(outside color.NRGBA, inside pixel) pixel {
		return func(x, y uint8) color.NRGBA { return map[bool]color.NRGBA{true: outside, false: inside(x, y)}[x < 20] }
	}
	bumps := func(x, y uint8) color.NRGBA { return color.NRGBA{98 + x%7*10, 98 + y%7*10, 248, 255} }
	sphere := func(x, y uint8) color.NRGBA {
		sinU, cosU := math.Sincos(float64(x) * math.Pi / 15)
		sinV, cosV := math.Sincos(float64(y) * math.Pi / 30)
		return color.NRGBA{uint8(128 + 127*sinV*cosU), uint8(128 + 127*cosV), uint8(128 + 127*sinV*sinU), 255}
	}
	skin := func(x, y uint8) color.NRGBA { return color.NRGBA{150 + 3*x, 100 + 2*x + y, 80 + 2*x, 255} }
	packed := func(x, y uint8) color.NRGBA { return color.NRGBA{255 - x, 90 + x*y%40, 255 * (y / 15), 255} }
	const normal, data, mask, picture = asset.RoleNormal, asset.RoleData, asset.RoleMask, asset.RoleColor
	for name, c := range map[string]struct {
		pixel           pixel
		suggested, want asset.Role
		format          ktx2.Format
	}{
		"bumps":            {bumps, normal, normal, ktx2.BC5},
		"flat":             {flat(128, 128, 255), normal, normal, ktx2.BC5},
		"two channels":     {flat(128, 128, 0), normal, normal, ktx2.BC5},
		"baked on black":   {framed(color.NRGBA{A: 255}, bumps), normal, normal, ktx2.BC5},
		"sprite's normals": {framed(color.NRGBA{255, 255, 255, 0}, bumps), normal, normal, ktx2.BC7},
		"object space":     {sphere, normal, data, ktx2.BC7},
		"sky blue button":  {flat(80, 160, 240), normal, picture, ktx2.BC7SRGB},
		"grey button":      {flat(200, 200, 200), normal, picture, ktx2.BC7SRGB},
		"black glyph":      {framed(color.NRGBA{}, flat(0, 0, 0)), normal, picture, ktx2.BC7SRGB},
		"packed":           {framed(color.NRGBA{A: 255}, packed), data, data, ktx2.BC7},
		"an arm":           {skin, data, picture, ktx2.BC7SRGB},
		"a cut-out arm":    {framed(color.NRGBA{}, flat(200, 150, 120)), data, picture, ktx2.BC7SRGB},
		"grey mask":        {gray, mask, mask, ktx2.BC4},
		"white cut-out":    {framed(color.NRGBA{}, flat(255, 255, 255)), mask, mask, ktx2.BC7},
		"team colours":     {framed(color.NRGBA{255, 0, 0, 255}, flat(0, 255, 0)), mask, mask, ktx2.BC7},
		"a rusty door":     {flat(150, 70, 40), mask, picture, ktx2.BC7SRGB},
		"normals as bump":  {bumps, mask, normal, ktx2.BC5},
		"a face":           {skin, mask, picture, ktx2.BC7SRGB},
	} {
		s := source(paint(30, 30, c.pixel), c.suggested, "format=blocks", "flip_green=true")
		s.Tentative = true
		_, result, err := importertest.Cook(t.Context(), texture.Importer{}, s)
		cooked, _ := ktx2.Open(result.Data)
		if got := cmp.Or(result.Overruled, c.suggested); err != nil || got != c.want || cooked.Format != c.format || result.Warnings != nil {
			t.Errorf("%s: %s in %s, want %s in %s; %v %v", name, got, cooked.Format, c.want, c.format, err, result.Warnings)
		}
		if c.want != c.suggested {
			if plain, _ := cook(t, source(paint(30, 30, c.pixel), c.want, "format=blocks", "flip_green=true")); !bytes.Equal(plain.Bytes(), result.Data) {
				t.Errorf("%s differs from the same image cooked as %s", name, c.want)
			}
		}
	}
}

func ExampleImporter() {
	job, err := texture.Importer{}.Probe(context.Background(), source(image.NewGray(image.Rect(0, 0, 200, 60)), asset.RoleMask))
	if err != nil {
		fmt.Println(err)
		return
	}
	result, _ := job.Cook(context.Background())
	cooked, _ := ktx2.Open(result.Data)
	fmt.Println(cooked.Format, cooked.Width, cooked.Height, cooked.Levels)
	// Output: BC4 200 60 8
}
