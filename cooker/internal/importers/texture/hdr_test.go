package texture_test

import (
	"bytes"
	"image/color"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/export/radiance"
	"github.com/galley/galley/internal/pixel"
)

// floatFile returns a source that is never kept, since it asks for mips that it lacks.
func floatFile(width, height int, paint func(x, y float32) [4]float32) []byte {
	const levelCountAt = 40
	file, _ := ktx2.New(ktx2.Shape{Format: ktx2.RGBA16F, Width: width, Height: height, Levels: 1})
	for i := range width * height {
		rgba := paint(float32(i%width), float32(i/width))
		pixel.Of(uint32(ktx2.RGBA16F)).PutFloats(file.Level(0)[8*i:], rgba[:])
	}
	file.Bytes()[levelCountAt] = 0
	return file.Bytes()
}

func sky(x, y float32) [4]float32 {
	if x == 40 && y == 20 {
		return [4]float32{50000, 40000, 30000, 1}
	}
	return [4]float32{0.5 + x/200, 1 + y/100, 2, 1}
}

func floatsAt(t *testing.T, cooked ktx2.Texture, level int) []float32 {
	t.Helper()
	width, height := cooked.ImageSize(level)
	values := make([]float32, 4*width*height)
	if err := cooked.Floats(values, level, 0); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestTheFormatOfFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	wild := func() float32 { return float32(math.Ldexp(1, random.IntN(24)-12)) }
	for name, c := range map[string]struct {
		paint    func(x, y float32) [4]float32
		width    int
		role     asset.Role
		settings string
		want     ktx2.Format
	}{
		"sky":       {sky, 128, asset.RoleColor, "", ktx2.BC6H},
		"bytes":     {sky, 128, asset.RoleColor, "format=rgba8", ktx2.RGBA8SRGB},
		"odd":       {sky, 127, asset.RoleColor, "", ktx2.RGBA16F},
		"forced":    {sky, 127, asset.RoleColor, "format=blocks", ktx2.BC6H},
		"data":      {sky, 128, asset.RoleData, "", ktx2.RGBA16F},
		"alpha":     {func(x, _ float32) [4]float32 { return [4]float32{1, 1, 1, x / 128} }, 128, asset.RoleColor, "", ktx2.RGBA16F},
		"positions": {func(x, y float32) [4]float32 { return [4]float32{x - 64, y, 0, 1} }, 128, asset.RoleColor, "", ktx2.RGBA16F},
		"noise":     {func(_, _ float32) [4]float32 { return [4]float32{wild(), wild(), wild(), 1} }, 128, asset.RoleColor, "", ktx2.RGBA16F},
		"normals":   {func(_, _ float32) [4]float32 { return [4]float32{0.5, 0.5, 1, 1} }, 256, asset.RoleNormal, "", ktx2.BC5},
	} {
		file := floatFile(c.width, 64, c.paint)
		cooked, _ := cook(t, sourceOf(file, c.role, strings.Fields(c.settings)...))
		isExact := bytes.HasSuffix(file, cooked.Level(0))
		if cooked.Format != c.want || cooked.Width != c.width || cooked.Levels < 7 || isExact != (c.want == ktx2.RGBA16F) {
			t.Errorf("%s: %+v", name, cooked.Shape)
		}
	}
}

func TestMipsKeepTheLightOfASunAndDoNotRing(t *testing.T) {
	cooked, _ := cook(t, sourceOf(floatFile(128, 64, sky), asset.RoleData))
	var want float64
	for level := range 5 {
		values := floatsAt(t, cooked, level)
		var mean float64
		for i := 2; i < len(values); i += 4 {
			mean += float64(values[i]) / float64(len(values)/4)
			if values[i] < 2 {
				t.Fatalf("level %d has a blue of %v", level, values[i])
			}
		}
		if level == 0 {
			want = mean
		} else if math.Abs(mean/want-1) > 0.002 {
			t.Errorf("level %d has a mean of %v, want %v", level, mean, want)
		}
	}
}

func TestAnExportedSkyCooksToTheSameLight(t *testing.T) {
	exact, _ := cook(t, sourceOf(floatFile(128, 64, sky), asset.RoleData))
	file, err := radiance.Mip(exact, 0)
	if err != nil {
		t.Fatal(err)
	}
	again, _ := cook(t, sourceOf(file, asset.RoleData))
	want := floatsAt(t, exact, 0)
	for i, got := range floatsAt(t, again, 0) {
		if peak := max(want[i&^3], want[i&^3+2]); math.Abs(float64(got-want[i])) > float64(peak)/256 {
			t.Fatalf("value %d is %v, want %v", i, got, want[i])
		}
	}
}

func TestCubes(t *testing.T) {
	strip := paint(32, 192, func(_, y uint8) color.NRGBA { return color.NRGBA{y / 32 * 40, 0, 0, 255} })
	cooked, _ := cook(t, source(strip, asset.RoleColor, "shape=cube"))
	if cooked.Shape != (ktx2.Shape{Format: ktx2.RGBA8SRGB, Width: 32, Height: 32, Levels: 6, Cube: true}) {
		t.Fatalf("%+v", cooked.Shape)
	}
	for face := range 6 {
		if red := cooked.Face(5, face)[0]; int(red) != 40*face {
			t.Errorf("face %d ends with a red of %d", face, red)
		}
	}
	s := source(strip, asset.RoleColor, "shape=cube")
	s.Variant.Flags = asset.InMaterial
	if flat, _ := cook(t, s); flat.Cube {
		t.Error("a material got a cube")
	}
	s = sourceOf(floatFile(640, 320, sky), asset.RoleColor, "shape=cube", "max_size=80")
	alone, _ := cook(t, s)
	s.Pool = work.NewPool(4)
	together, _ := cook(t, s)
	if alone.Shape != (ktx2.Shape{Format: ktx2.BC6H, Width: 80, Height: 80, Levels: 7, Cube: true}) || !bytes.Equal(alone.Bytes(), together.Bytes()) {
		t.Errorf("%+v", alone.Shape)
	}
}
