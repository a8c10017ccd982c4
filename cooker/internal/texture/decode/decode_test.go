package decode

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

// decode reads an image five rows at a time.
func decodeAll(data []byte) (*image.NRGBA, error) {
	file, err := Open(data)
	if err != nil {
		return nil, err
	}
	rows, err := file.Rows()
	if err != nil {
		return nil, err
	}
	picture := image.NewNRGBA(image.Rect(0, 0, file.Width, file.Height))
	for band := range slices.Chunk(picture.Pix, 5*picture.Stride) {
		if err := rows.Read(band); err != nil {
			return nil, err
		}
	}
	return picture, nil
}

func mustDecode(t *testing.T, data []byte) *image.NRGBA {
	t.Helper()
	picture, err := decodeAll(data)
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func slope(x, y int) color.NRGBA {
	return color.NRGBA{uint8(6 * x), uint8(250 - 9*y), uint8(3 * (x + y)), 255}
}

func sampleJPEG(t testing.TB) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, 37, 21))
	for i := range 37 * 21 {
		picture.SetNRGBA(i%37, i/37, slope(i%37, i/37))
	}
	var data bytes.Buffer
	if err := jpeg.Encode(&data, picture, &jpeg.Options{Quality: 100}); err != nil {
		t.Fatal(err)
	}
	return data.Bytes()
}

func difference(a, b uint8) int { return int(max(a, b) - min(a, b)) }

func TestJPEGChromaIsInterpolated(t *testing.T) {
	picture := mustDecode(t, sampleJPEG(t))
	for y := 2; y < 19; y++ {
		for x := 2; x < 35; x++ {
			got, want := picture.NRGBAAt(x, y), slope(x, y)
			if max(difference(got.R, want.R), difference(got.G, want.G), difference(got.B, want.B)) > 3 || got.A != 255 {
				t.Fatalf("at %d,%d: %v, want about %v", x, y, got, want)
			}
		}
	}
}

func TestJPEGKindsShowOnePicture(t *testing.T) {
	want := mustDecode(t, corpus.Read(t, "textures/formats/video-001.jpeg"))
	for _, kind := range []string{"progressive", "q50.420.progressive", "restart2", "rgb"} {
		got, total := mustDecode(t, corpus.Read(t, "textures/formats/video-001."+kind+".jpeg")), 0
		for i := range want.Pix {
			total += difference(got.Pix[i], want.Pix[i])
		}
		if mean := total / len(want.Pix); mean > 5 {
			t.Errorf("%s is off by %d on average", kind, mean)
		}
	}
}

func TestRefusals(t *testing.T) {
	png, jpeg := samplePNG(t), sampleJPEG(t)
	sizedJPEG := func(size string) []byte {
		return bytes.Replace(jpeg, []byte("\x08\x00\x15\x00\x25"), []byte("\x08"+size), 1)
	}
	flipped := bytes.Clone(png)
	flipped[60] ^= 1
	for _, c := range []struct {
		data    []byte
		message string
		// late says that the header alone does not show the fault.
		late bool
	}{
		{data: nil, message: "empty file"},
		{data: resized(png, MaxSide+1, 1), message: "16385x1, and a side may be at most 16384"},
		{data: resized(png, 1, 1<<32-1), message: "at most 16384"},
		{data: resized(png, 0, 4), message: "its size is 0x4"},
		{data: resized(png, MaxSide, MaxSide), message: "too few bytes for 16384x16384"},
		{data: resized(png, 13, 10), message: "PNG is cut short", late: true},
		{data: flipped, message: "fails its checksum", late: true},
		{data: bytes.ReplaceAll(png, []byte("\r\n"), []byte("\n")), message: "line endings"},
		{data: sizedJPEG("\xff\xff\x00\x01"), message: "at most 16384"},
		{data: sizedJPEG("\x40\x00\x40\x00"), message: "too few bytes"},
		{data: jpeg[:len(jpeg)-40], message: "JPEG is cut short", late: true},
		{data: tga{kind: tgaColor, depth: 24, width: 20000, height: 1}.bytes(), message: "at most 16384"},
		{data: tga{kind: tgaColor | tgaRLE, depth: 24, width: MaxSide, height: MaxSide, data: "\xffabc"}.bytes(), message: "too few bytes"},
		{data: tga{kind: tgaIndexed, depth: 8, width: 1, height: 1, palette: "abc", data: "\x01"}.bytes(), message: "not in its palette", late: true},
		{data: []byte("RIFF\x10\x00\x00\x00WEBPVP8 \x00\x00\x00\x00"), message: "WebP is cut short"},
		{data: bmp{depth: 24, compression: 4}.bytes(), message: "the BMP has compression 4"},
		{data: bmp{depth: 24, data: "abc"}.bytes(), message: "too few bytes"},
		{data: psd{channels: 4, depth: 8, mode: 4, data: "\x00\x00cmyk"}.bytes(), message: "CMYK"},
		{data: psd{resources: "8BIM\x04\x21\x00\x00\x00\x00\x00\x05\x00\x00\x00\x01\x00", data: ".."}.bytes(), message: "no merged image"},
		{data: []byte("DDS |\x00\x00\x00"), message: "DDS texture is cut short"},
		{data: []byte("\xabKTX 20\xbb\r\n\x1a\n"), message: "KTX2 texture is cut short"},
		{data: []byte("8BPS\x00\x01"), message: "PSD is cut short"},
		{data: []byte("#?RADIANCE\n"), message: "Radiance image is cut short"},
		{data: []byte("version https://git-lfs.github.com/spec/v1\n"), message: "git lfs pull"},
		{data: []byte("some words that are no image"), message: "not an image"},
	} {
		_, err := Open(c.data)
		if c.late {
			_, err = decodeAll(c.data)
		}
		if err == nil || !strings.Contains(err.Error(), c.message) {
			t.Errorf("got %v, want %q", err, c.message)
		}
	}
}

func samples(t testing.TB) [][]byte {
	runs := tga{kind: tgaIndexed | tgaRLE, depth: 8, width: 3, height: 2, palette: "abcdef", data: "\x83\x01\x01\x00\x01"}
	bitmap := bmp{depth: 4, compression: bmpRuns4, extra: "abcd", data: "\x02\x01\x00\x01"}
	document := psd{channels: 2, depth: 8, mode: psdGray, layers: "\xff\xff", data: "\x00\x01....\x00g\x00a"}
	return [][]byte{samplePNG(t), sampleJPEG(t), runs.bytes(), sampleWebP(t, "lossy"), sampleWebP(t, "animated"), bitmap.bytes(), document.bytes()}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	for _, data := range samples(t) {
		mustDecode(t, data)
		for size := range data {
			if _, err := decodeAll(data[:size]); err == nil {
				t.Fatalf("%q: the first %d of %d bytes decode", data[:4], size, len(data))
			}
		}
	}
}

// withChecksums repairs those of a PNG, which would hide its decoder from a fuzzer.
func withChecksums(data []byte) []byte {
	data = bytes.Clone(data)
	for rest, isPNG := bytes.CutPrefix(data, []byte("\x89PNG\r\n\x1a\n")); isPNG && len(rest) >= 12; {
		end := 8 + int64(binary.BigEndian.Uint32(rest))
		if end+4 > int64(len(rest)) {
			break
		}
		binary.BigEndian.PutUint32(rest[end:], crc32.ChecksumIEEE(rest[4:end]))
		rest = rest[end+4:]
	}
	return data
}

func FuzzDecode(f *testing.F) {
	for _, data := range samples(f) {
		f.Add(data)
	}
	f.Add(sampleGIF(f, 2))
	f.Add(encodeTIFF(f, image.NewGray16(image.Rect(0, 0, 3, 2))))
	f.Add(withChunks(samplePNG(f), "eXIf"+exif(6), "gAMA\x00\x01\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = withChecksums(data)
		file, err := Open(data)
		if err != nil || file.Width*file.Height > 1<<16 {
			return
		}
		_, rowsErr := decodeAll(data)
		if _, grayErr := file.Gray16(); (rowsErr == nil) != (grayErr == nil) {
			t.Errorf("rows give %v, and grey gives %v", rowsErr, grayErr)
		}
		if _, shownErr := file.AsShown().Pixels(); (rowsErr == nil) != (shownErr == nil) {
			t.Errorf("rows give %v, and as shown %v", rowsErr, shownErr)
		}
	})
}
