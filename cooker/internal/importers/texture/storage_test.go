package texture_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/measure"
)

func smooth(x, y uint8) color.NRGBA { return color.NRGBA{x, y, 90, 255} }

func sprite(x, y uint8) color.NRGBA { return color.NRGBA{x / 3 % 4 * 80, y / 3 % 4 * 80, 20, 255} }

// grainy is smooth, with noise of a given range in each channel.
func grainy(grain uint32) func(x, y uint8) color.NRGBA {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(value uint8) uint8 { return value/2 + uint8(random.Uint32N(grain)) }
	return func(x, y uint8) color.NRGBA { return color.NRGBA{noisy(x), noisy(y), noisy(90), 255} }
}

func flagged(s *importer.Source, flags asset.Flags) *importer.Source {
	s.Variant.Flags = flags
	return s
}

func TestAutoChoosesTheFormat(t *testing.T) {
	const picture, used = asset.RoleColor, asset.InMaterial
	shape := func(format ktx2.Format, width, height, levels int) ktx2.Shape {
		return ktx2.Shape{Format: format, Width: width, Height: height, Levels: levels}
	}
	for name, c := range map[string]struct {
		source *importer.Source
		shape  ktx2.Shape
		reason ktx2.Reason
	}{
		"small":               {source(paint(128, 128, smooth), picture), shape(ktx2.RGBA8SRGB, 128, 128, 1), ktx2.Small},
		"small, with mips":    {source(paint(128, 128, smooth), picture, "mips=true"), shape(ktx2.RGBA8SRGB, 128, 128, 8), ktx2.Small},
		"small and used":      {flagged(source(paint(30, 30, colored), asset.RoleNormal), used), shape(ktx2.RGBA8, 30, 30, 5), ktx2.Small},
		"not small":           {source(paint(132, 64, smooth), picture), shape(ktx2.BC7SRGB, 132, 64, 8), ktx2.Compressible},
		"nearest":             {flagged(source(paint(160, 160, smooth), picture), used|asset.Nearest), shape(ktx2.RGBA8SRGB, 160, 160, 8), ktx2.Nearest},
		"looked up":           {flagged(source(paint(160, 160, smooth), asset.RoleData), asset.LookUp), shape(ktx2.RGBA8, 160, 160, 1), ktx2.LookUp},
		"few colours":         {source(paint(160, 160, sprite), picture), shape(ktx2.RGBA8SRGB, 160, 160, 1), ktx2.FewColors},
		"a grey photograph":   {source(paint(160, 64, gray), picture), shape(ktx2.BC7SRGB, 160, 64, 8), ktx2.Compressible},
		"odd":                 {source(paint(133, 64, smooth), picture), shape(ktx2.RGBA8SRGB, 133, 64, 1), ktx2.OddSize},
		"an odd mask":         {source(paint(129, 65, gray), asset.RoleMask), shape(ktx2.RGBA8, 129, 65, 1), ktx2.OddSize},
		"odd and used":        {flagged(source(paint(133, 66, smooth), picture), used), shape(ktx2.BC7SRGB, 136, 68, 8), ktx2.Compressible},
		"under max_size":      {flagged(source(paint(200, 200, smooth), picture, "max_size=150"), used), shape(ktx2.BC7SRGB, 148, 148, 8), ktx2.Compressible},
		"noise":               {source(paint(160, 160, grainy(128)), picture), shape(ktx2.RGBA8SRGB, 160, 160, 1), ktx2.TooLossy},
		"odd, used and noisy": {flagged(source(paint(133, 66, grainy(128)), picture), used), shape(ktx2.RGBA8SRGB, 133, 66, 8), ktx2.TooLossy},
		"blocks":              {source(paint(30, 30, grainy(128)), picture, "format=blocks"), shape(ktx2.BC7SRGB, 30, 30, 5), ktx2.BySetting},
	} {
		cooked, _ := cook(t, c.source)
		if cooked.Shape != c.shape || cooked.Origin().Reason != c.reason {
			t.Errorf("%s: %+v for reason %d, want %+v for %d", name, cooked.Shape, cooked.Origin().Reason, c.shape, c.reason)
		}
	}
}

func TestNoImageFallsUnderTheFloor(t *testing.T) {
	reasons := map[ktx2.Reason]bool{}
	for grain := uint32(12); grain < 44; grain++ {
		picture := paint(132, 200, grainy(grain))
		s := source(picture, asset.RoleColor, "mips=false")
		cooked, _ := cook(t, s)
		reasons[cooked.Origin().Reason] = true
		var squares uint64
		for i, value := range pixels(t, cooked, 0) {
			off := int(value) - int(picture.Pix[i])
			squares += uint64(off * off)
		}
		if psnr := measure.PSNR(squares, 3*132*200); psnr < 35 {
			t.Errorf("a grain of %d comes out at %.2f dB", grain, psnr)
		}
		s.Pool = work.NewPool(4)
		if shared, _ := cook(t, s); !bytes.Equal(shared.Bytes(), cooked.Bytes()) {
			t.Errorf("a grain of %d depends on the cores", grain)
		}
	}
	if !reasons[ktx2.Compressible] || !reasons[ktx2.Searched] || !reasons[ktx2.TooLossy] {
		t.Errorf("only the reasons %v were met", reasons)
	}
}

func TestEmptySpaceDoesNotHideDamage(t *testing.T) {
	noise := grainy(64)
	cutOut := paint(256, 256, func(x, y uint8) color.NRGBA {
		if x < 32 && y < 32 {
			return noise(x, y)
		}
		return color.NRGBA{}
	})
	if cooked, _ := cook(t, source(cutOut, asset.RoleColor)); cooked.Origin().Reason != ktx2.TooLossy {
		t.Errorf("%s, for reason %d", cooked.Format, cooked.Origin().Reason)
	}
}

func TestSixteenBitGrayKeepsItsDepth(t *testing.T) {
	heights := image.NewGray16(image.Rect(0, 0, 33, 70))
	asColor := image.NewRGBA64(heights.Rect)
	var want []byte
	for i := range 33 * 70 {
		height := color.Gray16{Y: uint16(30000 + 3*(i%33))}
		heights.SetGray16(i%33, i/33, height)
		asColor.Set(i%33, i/33, height)
		want = binary.LittleEndian.AppendUint16(want, height.Y)
	}
	for _, picture := range []image.Image{heights, asColor} {
		unnamed := source(picture, asset.RoleColor, "mips=true")
		unnamed.Tentative = true
		cooked, _ := cook(t, unnamed)
		if cooked.Format != ktx2.R16 || !bytes.Equal(cooked.Level(0), want) {
			t.Fatalf("%T is %s, or has other heights", picture, cooked.Format)
		}
		if middle := binary.LittleEndian.Uint16(cooked.Level(cooked.Levels - 1)); middle != 30048 {
			t.Errorf("the last mip is %d", middle)
		}
	}
	asColor.Pix[len(asColor.Pix)-3]++
	for name, s := range map[string]*importer.Source{
		"tinted":          source(asColor, asset.RoleMask),
		"a base colour":   flagged(source(heights, asset.RoleColor), asset.InMaterial),
		"packed channels": flagged(source(heights, asset.RoleData), asset.InMaterial),
		"by a setting":    source(heights, asset.RoleMask, "format=blocks"),
	} {
		if cooked, _ := cook(t, s); cooked.Format == ktx2.R16 || cooked.Origin().Bits != 16 {
			t.Errorf("%s: %s from %d bits", name, cooked.Format, cooked.Origin().Bits)
		}
	}
}

func TestAColorTableIsKnownByItsPixels(t *testing.T) {
	sepia := func(x, y uint8) color.NRGBA {
		light := x%16*5 + (15-y)*8 + x/16*2
		return color.NRGBA{light + 20, light, light / 2, 255}
	}
	frames := func(x, y uint8) color.NRGBA {
		light := uint8(200 - 15*math.Hypot(float64(x%16)-7.5, float64(y)-7.5))
		return color.NRGBA{light + x/8, light, x, 255}
	}
	for want, picture := range map[ktx2.Reason]*image.NRGBA{ktx2.LookUp: paint(256, 16, sepia), ktx2.Compressible: paint(256, 16, frames)} {
		s := source(picture, asset.RoleColor)
		s.Tentative = true
		if cooked, _ := cook(t, s); cooked.Origin().Reason != want || cooked.Format.SRGB() == (want == ktx2.LookUp) {
			t.Errorf("%s for reason %d, want %d", cooked.Format, cooked.Origin().Reason, want)
		}
	}
}

func TestAlphaWeighsOnlyAsCoverage(t *testing.T) {
	stripes := paint(16, 16, func(x, _ uint8) color.NRGBA { return color.NRGBA{255 * (x % 2), 0, 255 * (1 - x%2), 255 * (x % 2)} })
	for name, c := range map[string]struct {
		source *importer.Source
		// hidden is a transparent texel at full size, and mean the last mip.
		hidden, mean []byte
	}{
		"blended":     {flagged(source(stripes, asset.RoleColor), asset.InMaterial), []byte{255, 0, 0, 0}, []byte{255, 0, 0, 128}},
		"a sprite":    {source(stripes, asset.RoleColor, "mips=true"), []byte{255, 0, 0, 0}, []byte{255, 0, 0, 128}},
		"as they are": {source(stripes, asset.RoleColor, "format=rgba8"), []byte{0, 0, 255, 0}, []byte{255, 0, 0, 128}},
		"opaque":      {flagged(source(stripes, asset.RoleColor), asset.InMaterial|asset.NoCoverage), []byte{0, 0, 255, 0}, []byte{188, 0, 188, 128}},
	} {
		c.source.Variant.Wrap = asset.RepeatU
		cooked, _ := cook(t, c.source)
		if hidden, mean := cooked.Level(0)[:4], cooked.Level(4); !bytes.Equal(hidden, c.hidden) || !bytes.Equal(mean, c.mean) {
			t.Errorf("%s: %v and %v, want %v and %v", name, hidden, mean, c.hidden, c.mean)
		}
	}
}

func TestOnlyAnImageOfNoMaterialIsShownAsInABrowser(t *testing.T) {
	linear := func(role asset.Role, flags asset.Flags) uint8 {
		s := flagged(source(paint(2, 2, func(_, _ uint8) color.NRGBA { return color.NRGBA{128, 0, 0, 255} }), role), flags)
		const headerEnd = 33
		s.Data = slices.Insert(s.Data, headerEnd, []byte("\x00\x00\x00\x04gAMA\x00\x01\x86\xa0\x31\xe8\x96\x5f")...)
		cooked, _ := cook(t, s)
		return cooked.Level(0)[0]
	}
	shown, used, data := linear(asset.RoleColor, 0), linear(asset.RoleColor, asset.InMaterial), linear(asset.RoleData, 0)
	if shown != 188 || used != 128 || data != 128 {
		t.Errorf("half of the light is %d when shown, %d in a material and %d as data", shown, used, data)
	}
}
