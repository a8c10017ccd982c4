package mip

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/ktx2"
)

func paint(width, height int, pixel func(x, y int) color.NRGBA) *image.NRGBA {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		picture.SetNRGBA(i%width, i/width, pixel(i%width, i/width))
	}
	return picture
}

// noise has opaque, transparent, translucent and flat stretches.
func noise(width, height int) *image.NRGBA {
	random := rand.New(rand.NewPCG(uint64(width), uint64(height)))
	return paint(width, height, func(x, y int) color.NRGBA {
		bits := random.Uint32()
		if (x+y)/20%3 == 1 {
			bits = uint32(y) * 0x01030507
		}
		alpha := [...]uint8{255, 0, uint8(bits >> 24)}[(x/9+y/7)%3]
		if y > 60 {
			alpha = 255
		}
		return color.NRGBA{uint8(bits), uint8(bits >> 8), uint8(bits >> 16), alpha}
	})
}

// levels runs a whole chain, whose sizes it fills in.
func levels(t *testing.T, c Chain, source *image.NRGBA, pool *work.Pool) []*image.NRGBA {
	t.Helper()
	c.Source = source.Rect.Size()
	if c.Top == (image.Point{}) {
		c.Top = c.Source
	}
	c.Levels = ktx2.FullChain(c.Top.X, c.Top.Y)
	result := make([]*image.NRGBA, c.Levels)
	for i := range result {
		result[i] = image.NewNRGBA(image.Rect(0, 0, max(c.Top.X>>i, 1), max(c.Top.Y>>i, 1)))
	}
	rest := source.Pix
	read := func(pixels []byte) error {
		rest = rest[copy(pixels, rest):]
		return nil
	}
	if err := c.Run(t.Context(), pool, read, func(b Band) { copy(result[b.Level].Pix[4*b.Width*b.Y:], b.Pixels) }); err != nil {
		t.Fatal(err)
	}
	return result
}

var sizes = []image.Point{{1, 1}, {1, 131}, {131, 1}, {2, 2}, {3, 5}, {64, 64}, {45, 129}, {34, 530}}

func TestFlatImagesStayExact(t *testing.T) {
	for value := range 256 {
		size, flat := sizes[value%len(sizes)], color.NRGBA{uint8(value), uint8(255 - value), 7, [...]uint8{255, 0, 1, 128, 254}[value%5]}
		for _, content := range []Content{Color, ColorAndData, Data} {
			for i, level := range levels(t, Chain{Content: content}, paint(size.X, size.Y, func(_, _ int) color.NRGBA { return flat }), nil) {
				if want := bytes.Repeat([]byte{flat.R, flat.G, flat.B, flat.A}, len(level.Pix)/4); !bytes.Equal(level.Pix, want) {
					t.Fatalf("content %d, size %v: level %d of %v starts %v", content, size, i, flat, level.Pix[:4])
				}
			}
		}
	}
}

// cubic is the filter in its published form.
func cubic(x, b, c float64) float64 {
	x = math.Abs(x)
	switch {
	case x < 1:
		return (12-9*b-6*c)*x*x*x + (-18+12*b+6*c)*x*x + 6 - 2*b
	case x < 2:
		return (-b-6*c)*x*x*x + (6*b+30*c)*x*x + (-12*b-48*c)*x + 8*b + 24*c
	}
	return 0
}

// shares returns how much each source texel gives to result i.
func shares(i, from, to int, repeat bool) []float64 {
	result, scale, sum := make([]float64, from), float64(from)/float64(to), 0.0
	for at := -3 * from; at < 4*from; at++ {
		distance := (float64(at)+0.5)/scale - float64(i) - 0.5
		weight := cubic(distance, 1.0/3, 1.0/3)
		if to > from {
			weight = cubic(distance*scale, 0, 0.5)
		}
		inside := min(max(at, 0), from-1)
		if repeat {
			inside = (at + 3*from) % from
		}
		result[inside], sum = result[inside]+weight, sum+weight
	}
	for at := range result {
		result[at] /= sum
	}
	return result
}

func TestAgreesWithADirectFilter(t *testing.T) {
	for _, c := range []Chain{
		{Source: image.Pt(12, 140), Top: image.Pt(6, 70), RepeatV: true},
		{Source: image.Pt(13, 141), Top: image.Pt(6, 70), RepeatU: true},
		{Source: image.Pt(50, 30), Top: image.Pt(7, 29)},
		{Source: image.Pt(13, 127), Top: image.Pt(16, 128), RepeatV: true},
		{Source: image.Pt(1, 63), Top: image.Pt(4, 68)},
		{Source: image.Pt(48, 1), Top: image.Pt(3, 1), RepeatU: true, RepeatV: true},
	} {
		c.Content = Data
		source := noise(c.Source.X, c.Source.Y)
		// Rows repeat in ever longer runs, which the filter takes a short cut through.
		for y := range c.Source.Y {
			run := int(math.Sqrt(float64(y)))
			copy(source.Pix[y*source.Stride:], source.Pix[run*run*source.Stride:][:source.Stride])
		}
		got := levels(t, c, source, nil)[0]
		for i := range c.Top.X * c.Top.Y {
			across, down := shares(i%c.Top.X, c.Source.X, c.Top.X, c.RepeatU), shares(i/c.Top.X, c.Source.Y, c.Top.Y, c.RepeatV)
			want := 0.0
			for at := range c.Source.X * c.Source.Y {
				want += across[at%c.Source.X] * down[at/c.Source.X] * float64(source.Pix[4*at])
			}
			if math.Abs(min(max(want, 0), 255)-float64(got.Pix[4*i])) > 0.51 {
				t.Fatalf("%+v: texel %d is %d, want %.2f", c, i, got.Pix[4*i], want)
			}
		}
	}
}

func TestColorIsAveragedInLinearLight(t *testing.T) {
	checks := paint(16, 16, func(x, y int) color.NRGBA { return color.NRGBA{uint8(255 * ((x + y) % 2)), 0, 0, 255} })
	if got := levels(t, Chain{RepeatU: true, RepeatV: true}, checks, nil)[2].Pix[0]; got != 187 && got != 188 {
		t.Errorf("half of full light is %d, want 187.5", got)
	}
	for code := range 256 {
		want := math.Pow((float64(code)/255+0.055)/1.055, 2.4)
		if got := float64(colorTables().Linear[code]); code > 10 && math.Abs(got-want) > 1e-7 {
			t.Fatalf("code %d is %g in linear light, want %g", code, got, want)
		}
	}
}

// leaves is thin green blades on transparent black.
func leaves() *image.NRGBA {
	return paint(192, 160, func(x, y int) color.NRGBA {
		if math.Sin(float64(x)*0.9+3*math.Sin(float64(y)*0.11))+math.Sin(float64(x+y)*0.07) > 1 {
			return color.NRGBA{40, 200, 30, 255}
		}
		return color.NRGBA{}
	})
}

func TestCutOutsGetNoFringe(t *testing.T) {
	for i, level := range levels(t, Chain{}, leaves(), nil) {
		for at := 0; at < len(level.Pix); at += 4 {
			if p := level.Pix[at:][:4]; p[3] > 0 && (p[0] != 40 || p[1] != 200 || p[2] != 30) {
				t.Fatalf("level %d has the texel %v", i, p)
			}
		}
	}
}

func TestCoverageIsKept(t *testing.T) {
	stripes := paint(64, 64, func(x, _ int) color.NRGBA { return color.NRGBA{A: uint8(255 * (x % 2))} })
	opaque := paint(33, 20, func(_, _ int) color.NRGBA { return color.NRGBA{A: 255} })
	for _, source := range []*image.NRGBA{leaves(), stripes, opaque, image.NewNRGBA(opaque.Rect)} {
		for _, cutoff := range []uint8{26, 128, 230, 255} {
			for _, top := range []image.Point{{}, Fit(source.Rect.Size(), 30)} {
				share := float64(passing(source.Pix, cutoff)) / float64(len(source.Pix)/4)
				for i, level := range levels(t, Chain{Cutoff: cutoff, Top: top}, source, nil) {
					if got, want := passing(level.Pix, cutoff), share*float64(len(level.Pix)/4); math.Abs(float64(got)-want) > 0.5 {
						t.Errorf("%v at cut-off %d: %d texels of level %d pass, want %.1f", source.Rect, cutoff, got, i, want)
					}
					if source == opaque && !isOpaque(level.Pix) {
						t.Errorf("level %d of an opaque image is not opaque", i)
					}
				}
			}
		}
	}
}

func TestNormalsAreRenormalised(t *testing.T) {
	// Flat, and tilted by 60 degrees, with no Z in blue: the mean is tilted by 30.
	ridges := paint(8, 8, func(x, _ int) color.NRGBA { return color.NRGBA{uint8(128 + 110*(x%2)), 128, 0, 255} })
	if got, want := levels(t, Chain{Content: Normal, RepeatU: true}, ridges, nil)[1].NRGBAAt(0, 0), (color.NRGBA{192, 128, 238, 255}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSameBytesForAnyKernelsAndCores(t *testing.T) {
	fastest := kernels
	defer func() { kernels = fastest }()
	for i, size := range append(sizes, image.Pt(70, 258)) {
		for _, c := range []Chain{{}, {Content: Data, RepeatU: true}, {Content: Normal, RepeatV: true}, {Cutoff: 100, RepeatV: true, Top: Fit(size, 20+i)}} {
			source := noise(size.X, size.Y)
			kernels = portable
			want := levels(t, c, source, nil)
			kernels = fastest
			for level, got := range levels(t, c, source, work.NewPool(4)) {
				if !bytes.Equal(got.Pix, want[level].Pix) {
					t.Errorf("%v, %+v: level %d differs", size, c, level)
				}
			}
		}
	}
}

func TestFailuresReleaseEveryBand(t *testing.T) {
	size, errRead := image.Pt(64, 2048), errors.New("cannot read")
	run := func(ctx context.Context, fail func() error) (reads int, err error) {
		read := func([]byte) error {
			reads++
			if reads == 5 {
				return fail()
			}
			return nil
		}
		err = Chain{Source: size, Top: size, Levels: 12}.Run(ctx, work.NewPool(4), read, func(Band) {})
		return reads, err
	}
	if reads, err := run(t.Context(), func() error { return errRead }); !errors.Is(err, errRead) || reads != 5 {
		t.Errorf("a failed read gave %v after %d reads", err, reads)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if reads, err := run(ctx, func() error { cancel(); return nil }); !errors.Is(err, context.Canceled) || reads != 5 {
		t.Errorf("cancelling gave %v after %d reads", err, reads)
	}
	defer func() {
		if recover() != "reading" {
			t.Error("the panic did not reach the caller")
		}
	}()
	_, _ = run(t.Context(), func() error { panic("reading") })
}

func TestFit(t *testing.T) {
	for size, want := range map[image.Point]image.Point{{100, 30}: {100, 30}, {1024, 512}: {256, 128}, {300, 1000}: {77, 256}, {9000, 1}: {256, 1}} {
		if got := Fit(size, 256); got != want {
			t.Errorf("Fit(%v) = %v, want %v", size, got, want)
		}
	}
}
