package decode

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

// tga describes a file with an id field and, if any, a 24-bit palette.
type tga struct {
	kind, depth, descriptor uint8
	width, height, first    uint16
	palette, data           string
}

func (f tga) bytes() []byte {
	data := []byte{2, byte(min(len(f.palette), 1)), f.kind}
	data = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(data, f.first), uint16(len(f.palette)/3))
	data = append(data, 24, 0, 0, 0, 0)
	data = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(data, f.width), f.height)
	return append(append(data, f.depth, f.descriptor), "id"+f.palette+f.data...)
}

func TestTGAForms(t *testing.T) {
	for name, c := range map[string]struct {
		file tga
		want string
	}{
		"bottom up":        {tga{kind: tgaColor, depth: 24, width: 1, height: 2, data: "bgrBGR"}, "RGB\xffrgb\xff"},
		"top down":         {tga{kind: tgaColor, depth: 24, descriptor: tgaTopToBottom, width: 1, height: 2, data: "bgrBGR"}, "rgb\xffRGB\xff"},
		"right to left":    {tga{kind: tgaColor, depth: 24, descriptor: tgaRightToLeft, width: 2, height: 1, data: "bgrBGR"}, "RGB\xffrgb\xff"},
		"undeclared alpha": {tga{kind: tgaColor, depth: 32, width: 2, height: 1, data: "bgraBGR\x00"}, "rgbaRGB\x00"},
		"padding":          {tga{kind: tgaColor, depth: 32, width: 1, height: 1, data: "bgr\x00"}, "rgb\xff"},
		"transparent":      {tga{kind: tgaColor, depth: 32, descriptor: 8, width: 1, height: 1, data: "bgr\x00"}, "rgb\x00"},
		"15 bits":          {tga{kind: tgaColor, depth: 15, width: 2, height: 1, data: "\x00\xfc\x1f\x00"}, "\xff\x00\x00\xff\x00\x00\xff\xff"},
		"16 bits":          {tga{kind: tgaColor, depth: 16, descriptor: 1, width: 2, height: 1, data: "\x00\xfc\xe0\x03"}, "\xff\x00\x00\xff\x00\xff\x00\x00"},
		"grey and alpha":   {tga{kind: tgaGray, depth: 16, descriptor: 8, width: 1, height: 1, data: "ga"}, "ggga"},
		"run across rows":  {tga{kind: tgaGray | tgaRLE, depth: 8, width: 2, height: 2, data: "\x82a\x00b"}, "aaa\xffbbb\xffaaa\xffaaa\xff"},
		"palette from 256": {tga{kind: tgaIndexed, depth: 16, width: 1, height: 1, first: 256, palette: "bgrBGR", data: "\x01\x01"}, "RGB\xff"},
	} {
		if got := mustDecode(t, c.file.bytes()).Pix; string(got) != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestTGAAlphaTypes(t *testing.T) {
	const opaque, kept = "\x00\x20\x40\xff", "\x00\x20\x40\x80"
	for alphaType, want := range []string{opaque, opaque, kept, kept, "\x00\x40\x80\x80"} {
		data := tga{kind: tgaColor, depth: 32, descriptor: 8, width: 1, height: 1, data: "\x40\x20\x00\x80"}.bytes()
		footer := append(binary.LittleEndian.AppendUint64(nil, uint64(len(data))), "TRUEVISION-XFILE.\x00"...)
		var area [495]byte
		binary.LittleEndian.PutUint16(area[:], uint16(len(area)))
		area[494] = byte(alphaType)
		if got := mustDecode(t, slices.Concat(data, area[:], footer)).Pix; string(got) != want {
			t.Errorf("type %d: %q, want %q", alphaType, got, want)
		}
	}
}

func TestTGAMatchesItsPNG(t *testing.T) {
	want := mustDecode(t, corpus.Read(t, "textures/formats/shrub_reference.png"))
	if got := mustDecode(t, corpus.Read(t, "textures/formats/shrub_rgba_rle.tga")); !bytes.Equal(got.Pix, want.Pix) {
		t.Error("the pixels differ")
	}
}
