package decode

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"os"
	"slices"
	"testing"

	"golang.org/x/image/tiff"
)

// sampleWebP reads a picture of slope, whose alpha is 100 from column 30 on.
func sampleWebP(t testing.TB, form string) []byte {
	data, err := os.ReadFile("testdata/slope_" + form + ".webp")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestWebPForms(t *testing.T) {
	for form, tolerance := range map[string]int{"lossy": 7, "animated": 0} {
		data := sampleWebP(t, form)
		picture := mustDecode(t, data)
		for i := range 37 * 21 {
			got, want := picture.NRGBAAt(i%37, i/37), slope(i%37, i/37)
			if i%37 >= 30 {
				want.A = 100
			}
			if max(difference(got.R, want.R), difference(got.G, want.G), difference(got.B, want.B)) > tolerance || got.A != want.A {
				t.Fatalf("%s: pixel %d is %v, want %v", form, i, got, want)
			}
		}
		if file, _ := Open(data); file.Animated != (form == "animated") {
			t.Errorf("%s: animated is %t", form, file.Animated)
		}
	}
}

// sampleGIF has a red pixel at the right of a canvas of 2x1.
func sampleGIF(t testing.TB, frames int) []byte {
	frame := image.NewPaletted(image.Rect(1, 0, 2, 1), color.Palette{color.NRGBA{R: 255, A: 255}})
	var data bytes.Buffer
	animation := gif.GIF{Image: slices.Repeat([]*image.Paletted{frame}, frames), Delay: make([]int, frames), Config: image.Config{Width: 2, Height: 1}}
	if err := gif.EncodeAll(&data, &animation); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestAGIFIsItsFirstFrameOnItsCanvas(t *testing.T) {
	for _, frames := range []int{1, 2} {
		data := sampleGIF(t, frames)
		file, _ := Open(data)
		if got := mustDecode(t, data).Pix; string(got) != "\x00\x00\x00\x00\xff\x00\x00\xff" || file.Animated != (frames > 1) {
			t.Errorf("%d frames: %q, animated %t", frames, got, file.Animated)
		}
	}
}

func encodeTIFF(t testing.TB, picture image.Image) []byte {
	var data bytes.Buffer
	if err := tiff.Encode(&data, picture, &tiff.Options{Compression: tiff.Deflate}); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func TestTIFFKeepsDepthAndHasStraightAlpha(t *testing.T) {
	one := image.Rect(0, 0, 1, 1)
	if got := mustDecode(t, encodeTIFF(t, &image.RGBA{Pix: []byte{64, 32, 0, 128}, Stride: 4, Rect: one})).Pix; string(got) != "\x80\x40\x00\x80" {
		t.Errorf("premultiplied alpha gives %v", got)
	}
	file, err := Open(encodeTIFF(t, &image.Gray16{Pix: []byte{0x12, 0x34}, Stride: 2, Rect: one}))
	if err != nil {
		t.Fatal(err)
	}
	deep, _ := file.AsDeepGray().Pixels()
	heights, _ := file.Gray16()
	if string(deep) != "\x34\x12\x00\x00" || string(heights.Pix) != "\x12\x34" {
		t.Errorf("16 bits give %x, and as heights %x", deep, heights.Pix)
	}
}

// bmp describes a file of 2x2. Extra is its bit fields or its palette.
type bmp struct {
	depth, compression uint32
	topDown            bool
	extra, data        string
}

func (f bmp) bytes() []byte {
	height := int32(2)
	if f.topDown {
		height = -height
	}
	header := []uint32{0, 0, uint32(54 + len(f.extra)), 40, 2, uint32(height), 1 | f.depth<<16, f.compression, 0, 0, 0, 0, 0}
	data, _ := binary.Append([]byte("BM"), binary.LittleEndian, header)
	return append(data, f.extra+f.data...)
}

func TestBMPForms(t *testing.T) {
	const palette, a, b, none = "cba.CBA.", "abc\xff", "ABC\xff", "\x00\x00\x00\x00"
	const red, green, blue, black = "\xff\x00\x00\xff", "\x00\xff\x00\xff", "\x00\x00\xff\xff", "\x00\x00\x00\xff"
	for name, c := range map[string]struct {
		file bmp
		want string
	}{
		"bottom up": {bmp{depth: 24, data: "cbacba..CBAcba.."}, b + a + a + a},
		"top down":  {bmp{depth: 24, topDown: true, data: "cbacba..CBAcba"}, a + a + b + a},
		"padding":   {bmp{depth: 32, data: "cba\x00cba\x00CBA\x00CBA\x00"}, b + b + a + a},
		"alpha":     {bmp{depth: 32, data: "cba\x00cba1CBA2CBA3"}, "ABC2ABC3abc\x00abc1"},
		"one bit":   {bmp{depth: 1, extra: palette, data: "\x80...\x40..."}, a + b + b + a},
		"5-6-5":     {bmp{depth: 16, compression: bmpBitFields, extra: "\x00\xf8\x00\x00\xe0\x07\x00\x00\x1f\x00\x00\x00", data: "\x00\xf8\xe0\x07\x1f\x00\x00\x00"}, blue + black + red + green},
		"runs of 4": {bmp{depth: 4, compression: bmpRuns4, extra: palette, data: "\x02\x01\x00\x00\x00\x03\x11\x00\x00\x01"}, b + b + a + b},
		"a jump":    {bmp{depth: 8, compression: bmpRuns8, extra: palette, data: "\x01\x01\x00\x02\x00\x01\x09\x00\x00\x01"}, none + a + b + none},
	} {
		if got := mustDecode(t, c.file.bytes()).Pix; string(got) != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

// psd describes a document of one pixel. Data starts with the compression method.
type psd struct {
	channels, depth, mode   uint16
	resources, layers, data string
}

func (f psd) bytes() []byte {
	sized := func(section string) string {
		return string(binary.BigEndian.AppendUint32(nil, uint32(len(section)))) + section
	}
	data, _ := binary.Append([]byte("8BPS"), binary.BigEndian, []uint16{1, 0, 0, 0, f.channels, 0, 1, 0, 1, f.depth, f.mode})
	return append(data, sized("")+sized(f.resources)+sized(sized(f.layers))+f.data...)
}

func TestPSDForms(t *testing.T) {
	const oneClearLayer = "\xff\xff"
	for name, c := range map[string]struct {
		file psd
		want string
	}{
		"runs":             {psd{channels: 3, depth: 8, mode: psdRGB, data: "\x00\x01......\x00r\x00g\x00b"}, "rgb\xff"},
		"grey of 16 bits":  {psd{channels: 1, depth: 16, mode: psdGray, data: "\x00\x00gg"}, "ggg\xff"},
		"an alpha channel": {psd{channels: 5, depth: 8, mode: psdRGB, data: "\x00\x00\xff\x7f\x7f\x80x"}, "\xff\x7f\x7f\x80"},
		"over white":       {psd{channels: 4, depth: 8, mode: psdRGB, layers: oneClearLayer, data: "\x00\x00\xff\x7f\x7f\x80"}, "\xff\x00\x00\x80"},
		"straight":         {psd{channels: 4, depth: 8, mode: psdRGB, layers: oneClearLayer, data: "\x00\x00\xc0\x00\x00\x80"}, "\xc0\x00\x00\x80"},
	} {
		if got := mustDecode(t, c.file.bytes()).Pix; string(got) != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
