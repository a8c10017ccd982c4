package texture_test

import (
	"image/color"
	"math"
	"testing"

	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/texture"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

func TestAScreenshotIsNoLookUpTable(t *testing.T) {
	type pixel = func(x, y uint8) color.NRGBA
	// ramp turns a distance in texels into a field that crosses its range in so many.
	ramp := func(distance, texels float64) uint8 { return uint8(255 * min(max(0.5+distance/texels, 0), 1)) }
	discs := func(texels float64) pixel {
		return func(x, y uint8) color.NRGBA {
			level := ramp(7-math.Hypot(float64(x%20)-10, float64(y%20)-10), texels)
			return color.NRGBA{level, level, level, 255}
		}
	}
	wideCorner := func(x, y uint8) color.NRGBA {
		return color.NRGBA{ramp(float64(x)-90, 300), ramp(float64(y)-50, 300), ramp(float64(x)-float64(y)-40, 300), 255}
	}
	inAlpha := func(x, y uint8) color.NRGBA {
		texel := sprite(x, y)
		texel.A = discs(8)(x, y).R
		return texel
	}
	onBackdrop := func(x, y uint8) color.NRGBA {
		level := max(discs(2)(x, y).R, 60)
		return color.NRGBA{level, level, level, 255}
	}
	text := discs(0.1)
	for name, c := range map[string]struct {
		width, height int
		pixel         pixel
		isPicture     bool
	}{
		"text":             {200, 112, text, true},
		"a backdrop":       {200, 112, onBackdrop, true},
		"a scene":          {200, 112, grainy(40), true},
		"a narrow field":   {200, 112, discs(2), false},
		"a wide field":     {200, 112, wideCorner, false},
		"a field in alpha": {200, 112, inAlpha, false},
		"a square":         {200, 200, text, false},
		"palettes":         {200, 37, text, false},
		"slices in rows":   {5 * 17, 4 * 17, text, false},
	} {
		s := flagged(source(paint(c.width, c.height, c.pixel), asset.RoleData), asset.LookUp)
		s.Tentative = true
		_, result, err := importertest.Cook(t.Context(), texture.Importer{}, s)
		if err != nil {
			t.Fatal(err)
		}
		cooked, _ := ktx2.Open(result.Data)
		isTable := cooked.Format == ktx2.RGBA8 && cooked.Origin().Reason == ktx2.LookUp
		if isTable == c.isPicture || c.isPicture != (result.Overruled == asset.RoleColor) {
			t.Errorf("%s: %s for reason %d, and overruled to %q", name, cooked.Format, cooked.Origin().Reason, result.Overruled)
		}
	}
}
