package decode_test

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/formats/ktx2"
)

func words(values ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return data
}

func dds(fourCC string, width, height, levels uint32, body ...[]byte) []byte {
	header := slices.Concat([]byte("DDS "), words(124, 0x1007, height, width, 0, 0, levels), make([]byte, 44), words(32, 4), []byte(fourCC), make([]byte, 40))
	return append(header, slices.Concat(body...)...)
}

// patched overwrites words from an offset on.
func patched(data []byte, at int, values ...uint32) []byte {
	data = slices.Clone(data)
	copy(data[at:], words(values...))
	return data
}

// ktx2File has one level of 2x1 texels, and at most one key.
func ktx2File(format, scheme uint32, pair string, level []byte) []byte {
	const descriptorAt, keysAt = 104, 132
	keys := append(words(uint32(len(pair))), pair...)
	header := words(format, 1, 2, 1, 0, 0, 1, 1, scheme, descriptorAt, keysAt-descriptorAt, keysAt, uint32(len(keys)), 0, 0, 0, 0)
	index := words(keysAt+uint32(len(keys)), 0, uint32(len(level)), 0, 0, 0)
	return slices.Concat([]byte("\xabKTX 20\xbb\r\n\x1a\n"), header, index, make([]byte, keysAt-descriptorAt), keys, level)
}

func storedSamples() map[string][]byte {
	rgb := []byte{255, 0, 0, 0, 0, 255}
	var deflated bytes.Buffer
	deflater := zlib.NewWriter(&deflated)
	_, _ = deflater.Write(rgb)
	_ = deflater.Close()
	encoder, _ := zstd.NewWriter(nil)
	redBlue := []byte{0x00, 0xf8, 0x1f, 0x00}
	return map[string][]byte{
		"RGB8":         ktx2File(23, 0, "KTXorientation\x00rd\x00", rgb),
		"zstd":         ktx2File(23, 2, "", encoder.EncodeAll(rgb, nil)),
		"zlib":         ktx2File(23, 3, "", deflated.Bytes()),
		"BGRA8":        ktx2File(44, 0, "", []byte{0, 0, 255, 255, 255, 0, 0, 255}),
		"RGB16F":       ktx2File(90, 0, "", words(0x3c00, 0, 0x3c000000)),
		"RG11B10F":     ktx2File(122, 0, "", words(15<<6, 15<<27)),
		"RGB9E5":       ktx2File(123, 0, "", words(16<<27|256, 16<<27|256<<18)),
		"RGB10A2":      ktx2File(64, 0, "", words(3<<30|1023, 3<<30|1023<<20)),
		"DXT1":         dds("DXT1", 2, 1, 1, redBlue, words(1<<2)),
		"DXT3":         dds("DXT3", 2, 1, 1, words(0xff, 0), redBlue, words(1<<2)),
		"DXT5":         dds("DXT5", 2, 1, 1, words(0xff, 0), redBlue, words(1<<2)),
		"masks":        patched(dds("\x00\x00\x00\x00", 2, 1, 0, redBlue), 80, 0x40, 0, 16, 0xf800, 0x7e0, 0x1f),
		"DX10 RGBA32F": dds("DX10", 2, 1, 1, words(2, 3, 0, 1, 0), words(0x3f800000, 0, 0, 0x3f800000, 0, 0, 0x3f800000, 0x3f800000)),
	}
}

func pixelsOf(data []byte) ([]byte, error) {
	file, err := decode.Open(data)
	if err != nil {
		return nil, err
	}
	return file.Pixels()
}

func TestEachStoredFormatGivesRedAndBlue(t *testing.T) {
	for name, data := range storedSamples() {
		if got, err := pixelsOf(data); err != nil || !bytes.Equal(got, []byte{255, 0, 0, 255, 0, 0, 255, 255}) {
			t.Errorf("%s: %v, %v", name, got, err)
		}
		for length := 8; length < len(data); length++ {
			if _, err := pixelsOf(data[:length]); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("%s, cut to %d bytes: %v", name, length, err)
			}
		}
	}
}

func TestADDSCubeHasEachFaceWithItsMips(t *testing.T) {
	var body []byte
	for face := range byte(6) {
		body = append(body, face, face, face, face, 10+face)
	}
	file, err := decode.Open(dds("DX10", 2, 2, 2, words(61, 3, 4, 1, 0), body))
	if err != nil {
		t.Fatal(err)
	}
	cooked, err := file.Stored.Copy(ktx2.R8, 0, 2)
	if err != nil || !bytes.Equal(cooked.Face(0, 4), []byte{4, 4, 4, 4}) || !bytes.Equal(cooked.Level(1), []byte{10, 11, 12, 13, 14, 15}) {
		t.Errorf("%v, %v, %v", cooked.Level(0), cooked.Level(1), err)
	}
}

func TestForeignFilesAreToldFromDamagedOnes(t *testing.T) {
	samples := storedSamples()
	plain, block := samples["RGB8"], samples["DXT1"]
	for _, c := range []struct {
		message string
		foreign bool
		data    []byte
	}{
		{"is a volume", true, patched(plain, 28, 4)},
		{"is an array", true, patched(plain, 32, 2)},
		{"is in ASTC", true, patched(plain, 12, 158)},
		{"is in ETC2", true, patched(plain, 12, 148)},
		{"premultiplied", true, patched(plain, 116, 1<<24)},
		{`swizzle "rrrg"`, true, ktx2File(16, 0, "KTXswizzle\x00rrrg\x00", words(0))},
		{`orientation "ru"`, true, ktx2File(16, 0, "KTXorientation\x00ru\x00", words(0))},
		{"is a volume", true, patched(block, 112, 0x200000)},
		{"without all its faces", true, patched(block, 112, 0x600)},
		{`format "ETC1"`, true, dds("ETC1", 4, 4, 1)},
		{"is an array", true, dds("DX10", 4, 4, 1, words(98, 3, 0, 2, 0))},
		{"3 faces", false, patched(plain, 36, 3)},
		{"faces are 2x1", false, patched(plain, 36, 6)},
		{"9 levels", false, patched(block, 28, 9)},
		{"does not decompress", false, patched(plain, 44, 2)},
		{"at most 16384", false, patched(block, 16, 1<<31)},
		{"at most 2048", false, dds("DX10", 16384, 16384, 1, words(2, 3, 0, 1, 0))},
		{"level 0 has", false, patched(samples["zstd"], 20, 8192, 8192)},
	} {
		_, err := pixelsOf(c.data)
		if err == nil || !strings.Contains(err.Error(), c.message) || decode.IsForeign(c.data) != c.foreign {
			t.Errorf("want %q, and foreign %v: %v", c.message, c.foreign, err)
		}
	}
}

func FuzzStoredAndHDR(f *testing.F) {
	for _, data := range storedSamples() {
		f.Add(data)
	}
	for _, data := range hdrSamples(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := decode.Open(data)
		if err != nil || file.Memory > 1<<22 {
			return
		}
		_, _ = file.Pixels()
		if stored := file.Stored; stored != nil {
			if cooked, err := stored.Copy(stored.Format, 0, stored.Levels); err == nil && cooked.Validate() != nil {
				t.Fatal(cooked.Validate())
			}
		}
	})
}
