package decode

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	ase "github.com/galley/galley/internal/asepritetest"
)

type chunks = []ase.Chunk

// dot is a document of one pixel.
func dot(frame ...ase.Chunk) ase.File { return ase.File{Width: 1, Height: 1, Frames: []chunks{frame}} }

func paint(layer int, pixel ...byte) ase.Chunk { return ase.Cel{Layer: layer}.Pixels(1, 1, pixel...) }

func changed(f ase.File, change func(*ase.File)) ase.File {
	change(&f)
	return f
}

// asepriteCases gives documents with the pixels of their last frames.
func asepriteCases() map[string]struct {
	file ase.File
	want []byte
} {
	red, green, blue := []byte{255, 0, 0, 255}, []byte{0, 255, 0, 255}, []byte{0, 0, 255, 255}
	plain, inner := ase.Layer{}.Chunk(), ase.Layer{Depth: 1}.Chunk()
	faded := dot(ase.Layer{Group: true, Fade: 127}.Chunk(), inner, inner, paint(1, red...), paint(2, green...))
	palette := ase.Palette(0, [4]byte{1, 2, 3, 255}, [4]byte{4, 5, 6, 77})
	depth := func(bits int) func(*ase.File) { return func(f *ase.File) { f.Depth = bits } }
	var tiled []byte
	for _, gray := range []byte{1, 2, 2, 1, 3, 4, 1, 3, 3, 1, 0, 0, 3, 4, 4, 3, 1, 2, 2, 4, 4, 2, 0, 0} {
		tiled = append(tiled, gray, gray, gray, min(gray, 1)*255)
	}
	return map[string]struct {
		file ase.File
		want []byte
	}{
		"a faint pixel keeps its colour": {dot(plain, paint(0, 200, 100, 50, 3)), []byte{200, 100, 50, 3}},
		"both opacities count":           {dot(ase.Layer{Fade: 127}.Chunk(), ase.Cel{Fade: 127}.Pixels(1, 1, red...)), []byte{255, 0, 0, 64}},
		"grey fades once":                {changed(dot(ase.Layer{Fade: 127}.Chunk(), paint(0, 90, 255)), depth(16)), []byte{90, 90, 90, 128}},
		"a hidden layer":                 {dot(plain, ase.Layer{Hidden: true}.Chunk(), paint(0, red...), paint(1, green...)), red},
		"a reference layer":              {dot(plain, ase.Layer{Reference: true}.Chunk(), paint(0, red...), paint(1, green...)), red},
		"a hidden group": {
			dot(ase.Layer{Group: true, Hidden: true}.Chunk(), ase.Layer{Group: true, Depth: 1}.Chunk(), ase.Layer{Depth: 2}.Chunk(), plain, paint(2, red...), paint(3, 0, 0, 255, 9)),
			[]byte{0, 0, 255, 9},
		},
		"a group that only hides":  {faded, green},
		"a group fades as a whole": {changed(faded, func(f *ase.File) { f.GroupsBlend = true }), []byte{0, 255, 0, 128}},
		"z wins a tie":             {dot(plain, plain, ase.Cel{Z: 1}.Pixels(1, 1, red...), paint(1, green...)), red},
		"z falls short":            {dot(plain, plain, plain, ase.Cel{Z: 1}.Pixels(1, 1, red...), paint(2, blue...)), blue},
		"a cel over the edge":      {dot(plain, ase.Cel{X: -1}.Pixels(3, 1, slices.Concat(red, green, blue)...)), green},
		"a linked cel":             {ase.File{Width: 1, Height: 1, Frames: []chunks{{plain, paint(0, red...)}, {paint(0, blue...)}, {ase.Cel{}.Link(0)}}}, red},
		"the transparent index":    {changed(dot(palette, plain, paint(0, 0)), depth(8)), make([]byte, 4)},
		"shows in a background":    {changed(dot(palette, ase.Layer{Background: true}.Chunk(), paint(0, 0)), depth(8)), []byte{1, 2, 3, 255}},
		"a palette with alpha":     {changed(dot(palette, plain, paint(0, 1)), depth(8)), []byte{4, 5, 6, 77}},
		"a palette that changes": {
			ase.File{Width: 1, Height: 1, Depth: 8, Frames: []chunks{{palette, plain, paint(0, 1)}, {ase.Palette(1, [4]byte(blue)), ase.Cel{}.Link(0)}}},
			blue,
		},
		"flipped tiles": {
			ase.File{Width: 12, Height: 2, Depth: 16, Frames: []chunks{{
				ase.Tileset(2, 2, append(make([]byte, 8), 1, 255, 2, 255, 3, 255, 4, 255)...),
				ase.Layer{Tiles: true}.Chunk(),
				ase.Cel{}.Tiles(1, 1|ase.FlipX, 1|ase.FlipY, 1|ase.Swap, 1|ase.Swap|ase.FlipX, 7),
			}}},
			tiled,
		},
	}
}

func lastFrame(data []byte) ([]byte, error) {
	animation, err := OpenAnimation(data)
	if err != nil {
		return nil, err
	}
	return animation.Frame(len(animation.Durations) - 1)
}

func TestAsepriteFlattens(t *testing.T) {
	for name, c := range asepriteCases() {
		data := c.file.Bytes()
		if got, err := lastFrame(data); err != nil || !bytes.Equal(got, c.want) {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
		for size := 6; size < len(data); size++ {
			if _, err := Open(data[:size]); err == nil || !strings.Contains(err.Error(), "Aseprite file is cut short") {
				t.Fatalf("%s, cut to %d bytes: %v", name, size, err)
			}
		}
	}
}

// The values are those of the W3C's formulas, worked out apart from this code.
func TestAsepriteBlendModes(t *testing.T) {
	for mode, want := range [][3]int{
		{60, 140, 220},  // normal
		{47, 55, 43},    // multiply
		{213, 185, 227}, // screen
		{171, 110, 86},  // overlay
		{60, 100, 50},   // darken
		{200, 140, 220}, // lighten
		{255, 222, 255}, // colour dodge
		{21, 0, 17},     // colour burn
		{94, 115, 199},  // hard light
		{177, 106, 96},  // soft light
		{140, 40, 170},  // difference
		{166, 130, 184}, // exclusion
		{64, 139, 214},  // hue
		{205, 98, 45},   // saturation
		{60, 140, 220},  // colour
		{200, 100, 50},  // luminosity
		{255, 240, 255}, // addition
		{140, 0, 0},     // subtract
		{255, 182, 58},  // divide
	} {
		file := dot(ase.Layer{}.Chunk(), ase.Layer{Mode: mode}.Chunk(), paint(0, 200, 100, 50, 255), paint(1, 60, 140, 220, 255))
		got, err := lastFrame(file.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		for i := range want {
			if off := int(got[i]) - want[i]; off < -1 || off > 1 {
				t.Errorf("mode %d gives %v, want %v", mode, got, want)
			}
		}
	}
}

func TestAsepriteIsItsFirstFrame(t *testing.T) {
	file, err := Open(ase.Walk(10, 20))
	if err != nil {
		t.Fatal(err)
	}
	want := make([]byte, 64)
	copy(want[16:], []byte{10, 0, 0, 255})
	if got, err := file.Pixels(); err != nil || !bytes.Equal(got, want) || !file.Animated {
		t.Errorf("got %v, %v, and animated is %v", got, err, file.Animated)
	}
}

func TestAsepriteFaultsAreNamed(t *testing.T) {
	plain := ase.Layer{}.Chunk()
	badSum := dot(plain, paint(0, 1, 2, 3, 4)).Bytes()
	badSum[len(badSum)-1]++
	var nested chunks
	for depth := range 65 {
		nested = append(nested, ase.Layer{Group: true, Depth: depth}.Chunk())
	}
	for want, data := range map[string][]byte{
		`layer "paint" of frame 1: zlib: invalid checksum`: badSum,
		"too few pixels":                  dot(plain, ase.Cel{}.Pixels(2, 2, 1, 2, 3, 4)).Bytes(),
		"a layer that does not exist":     dot(paint(0, 1, 2, 3, 4)).Bytes(),
		"a cel that does not exist":       dot(plain, ase.Cel{}.Link(0)).Bytes(),
		"unknown blend mode 19":           dot(ase.Layer{Mode: 19}.Chunk()).Bytes(),
		"tile set of layer":               dot(ase.Layer{Tiles: true}.Chunk(), ase.Cel{}.Tiles(1)).Bytes(),
		"nest more than 64":               dot(nested...).Bytes(),
		"in the layers of frame 1":        dot(plain, ase.Cel{}.Pixels(65535, 65535)).Bytes(),
		"in the layers of all its frames": ase.File{Width: 16384, Height: 16384, Frames: make([]chunks, 17)}.Bytes(),
		"a side may be at most":           ase.File{Width: 16385, Height: 1, Frames: make([]chunks, 1)}.Bytes(),
	} {
		if _, err := lastFrame(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzAseprite(f *testing.F) {
	f.Add(ase.Walk(1, 2, 3))
	for _, c := range asepriteCases() {
		f.Add(c.file.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		animation, err := OpenAnimation(data)
		if err != nil || animation.Memory > 1<<20 {
			return
		}
		for _, tag := range animation.Tags {
			if tag.First > tag.Last || tag.Last >= len(animation.Durations) {
				t.Errorf("tag %v leaves the frames", tag)
			}
		}
		for i := range animation.Durations {
			if pixels, err := animation.Frame(i); err == nil && len(pixels) != 4*animation.Width*animation.Height {
				t.Errorf("frame %d has %d bytes", i, len(pixels))
			}
		}
	})
}
