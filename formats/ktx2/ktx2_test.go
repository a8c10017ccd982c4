package ktx2_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/packtest"
)

// specified is each format by the KTX 2.0 and Khronos Data Format 1.3
// specifications: its VkFormat, its block, and the words of its descriptor.
var specified = map[ktx2.Format]struct {
	vkFormat, side, blockBytes uint64
	descriptor                 []uint32
}{
	ktx2.RGBA8: {37, 1, 4, []uint32{92, 0, 0x00580002, 0x00010001, 0, 4, 0,
		0x00070000, 0, 0, 255, 0x01070008, 0, 0, 255, 0x02070010, 0, 0, 255, 0x0f070018, 0, 0, 255}},
	ktx2.RGBA8SRGB: {43, 1, 4, []uint32{92, 0, 0x00580002, 0x00020101, 0, 4, 0,
		0x00070000, 0, 0, 255, 0x01070008, 0, 0, 255, 0x02070010, 0, 0, 255, 0x1f070018, 0, 0, 255}},
	ktx2.R16:     {70, 1, 2, []uint32{44, 0, 0x00280002, 0x00010001, 0, 2, 0, 0x000f0000, 0, 0, 0xffff}},
	ktx2.BC4:     {139, 4, 8, []uint32{44, 0, 0x00280002, 0x00010083, 0x0303, 8, 0, 0x003f0000, 0, 0, 0xffffffff}},
	ktx2.BC5:     {141, 4, 16, []uint32{60, 0, 0x00380002, 0x00010084, 0x0303, 16, 0, 0x003f0000, 0, 0, 0xffffffff, 0x013f0040, 0, 0, 0xffffffff}},
	ktx2.BC7:     {145, 4, 16, []uint32{44, 0, 0x00280002, 0x00010086, 0x0303, 16, 0, 0x007f0000, 0, 0, 0xffffffff}},
	ktx2.BC7SRGB: {146, 4, 16, []uint32{44, 0, 0x00280002, 0x00020186, 0x0303, 16, 0, 0x007f0000, 0, 0, 0xffffffff}},
}

func create(t testing.TB, format ktx2.Format, width, height, levels int) ktx2.Writer {
	t.Helper()
	w, err := ktx2.New(ktx2.Shape{Format: format, Width: width, Height: height, Levels: levels})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func read[T uint32 | uint64](t *testing.T, data []byte, count int) []T {
	t.Helper()
	values := make([]T, count)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		t.Fatal(err)
	}
	return values
}

func TestLayoutFollowsTheSpecification(t *testing.T) {
	for format, spec := range specified {
		for _, s := range [][3]uint32{{1, 1, 1}, {64, 64, 7}, {130, 67, 8}, {1, 9, 4}, {30, 5, 1}} {
			width, height, levels := s[0], s[1], s[2]
			data := create(t, format, int(width), int(height), int(levels)).Bytes()
			name := fmt.Sprint(format, s)
			descriptorAt, descriptorSize := 80+24*levels, spec.descriptor[0]
			header := read[uint32](t, data[12:], 17)
			keysSize := header[12]
			typeSize := uint32(1)
			if format == ktx2.R16 {
				typeSize = 2
			}
			want := []uint32{uint32(spec.vkFormat), typeSize, width, height, 0, 0, 1, levels, 0, descriptorAt, descriptorSize, descriptorAt + descriptorSize, keysSize, 0, 0, 0, 0}
			if !bytes.HasPrefix(data, []byte{0xab, 0x4b, 0x54, 0x58, 0x20, 0x32, 0x30, 0xbb, 0x0d, 0x0a, 0x1a, 0x0a}) || !slices.Equal(header, want) {
				t.Fatalf("%s: header %v, want %v", name, header, want)
			}
			if got := read[uint32](t, data[descriptorAt:], len(spec.descriptor)); !slices.Equal(got, spec.descriptor) {
				t.Errorf("%s: descriptor %x, want %x", name, got, spec.descriptor)
			}
			checkKeys(t, data[header[11]:][:keysSize])

			end := uint64(header[11] + keysSize)
			for level := int(levels) - 1; level >= 0; level-- {
				blocks := func(side uint32) uint64 { return (uint64(max(side>>level, 1)) + spec.side - 1) / spec.side }
				alignment := max(spec.blockBytes, 4)
				offset, size := (end+alignment-1)/alignment*alignment, blocks(width)*blocks(height)*spec.blockBytes
				if got := read[uint64](t, data[80+24*level:], 3); !slices.Equal(got, []uint64{offset, size, size}) {
					t.Errorf("%s: level %d is %v, want %d bytes at %d", name, level, got, size, offset)
				}
				end = offset + size
			}
			if end != uint64(len(data)) {
				t.Errorf("%s: %d bytes, want %d", name, len(data), end)
			}
		}
	}
}

func checkKeys(t *testing.T, pairs []byte) {
	t.Helper()
	var keys []string
	for len(pairs) > 0 {
		size := binary.LittleEndian.Uint32(pairs)
		key, _, _ := bytes.Cut(pairs[4:][:size], []byte{0})
		keys, pairs = append(keys, string(key)), pairs[4+(size+3)/4*4:]
	}
	if !slices.IsSorted(keys) || !slices.Contains(keys, "KTXwriter") {
		t.Errorf("keys %q", keys)
	}
}

func TestOpenViewsWhatWasWritten(t *testing.T) {
	w := create(t, ktx2.BC7SRGB, 9, 5, 4)
	loss := ktx2.Loss{Color: 1 << 40, Alpha: 7}
	w.SetLoss(loss)
	origin := ktx2.Origin{Width: 7, Height: 3, Measured: 40, Reason: ktx2.Searched, Bits: 16, Dropped: true}
	w.SetOrigin(origin)
	var texture ktx2.Texture
	if allocations := testing.AllocsPerRun(10, func() { texture, _ = ktx2.Open(w.Bytes()) }); allocations != 0 {
		t.Errorf("Open allocates %v times", allocations)
	}
	if texture.Shape != w.Shape || texture.Loss() != loss || texture.Origin() != origin || &texture.Level(2)[0] != &w.Level(2)[0] || texture.Validate() != nil {
		t.Errorf("opened %+v with loss %v", texture.Shape, texture.Loss())
	}
	if _, err := texture.Image(4); err == nil {
		t.Error("decoded a mip that does not exist")
	}
}

// use does all that a game may do with bytes from a stranger.
func use(data []byte) error {
	texture, err := ktx2.Open(data)
	if err != nil {
		return err
	}
	for level := range texture.Levels {
		if _, err := texture.Image(level); err != nil {
			return err
		}
	}
	return texture.Validate()
}

func TestDamageIsFound(t *testing.T) {
	for format := range specified {
		data := create(t, format, 8, 4, 4).Bytes()
		for size := range data {
			if _, err := ktx2.Open(data[:size]); !errors.Is(err, blob.ErrMalformed) {
				t.Fatalf("%s cut at %d: %v", format, size, err)
			}
		}
		for at := range bytes.Index(data, []byte("galley.loss")) {
			damaged := bytes.Clone(data)
			damaged[at] ^= 0x40
			if !errors.Is(use(damaged), blob.ErrMalformed) {
				t.Fatalf("%s: a change at byte %d passes", format, at)
			}
		}
	}
}

func TestKeysOfALaterReleaseAreIgnored(t *testing.T) {
	for format := range specified {
		w := create(t, format, 8, 4, 4)
		w.SetLoss(ktx2.Loss{Color: 5})
		copy(w.Level(1), "texels")
		grown, err := ktx2.Open(packtest.AddKey(w.Bytes(), "galley.unknown"))
		if err != nil || grown.Validate() != nil || grown.Loss() != w.Loss() || !bytes.Equal(grown.Level(1), w.Level(1)) {
			t.Errorf("%s with another key: %v, %v", format, err, grown.Validate())
		}
		// These would change what another reader shows, or break KTX's rules.
		for _, key := range []string{"KTXorientation", "other", "galley.loss", "galley.early", "galley.z\xff"} {
			if err := use(packtest.AddKey(w.Bytes(), key)); !errors.Is(err, blob.ErrMalformed) {
				t.Errorf("%s with the key %q: %v", format, key, err)
			}
		}
	}
}

func TestEachFormatDescribesItsBlocks(t *testing.T) {
	wide := ktx2.Block{Width: 4, Height: 4, Bytes: 16}
	for format, want := range map[ktx2.Format]ktx2.Block{
		ktx2.RGBA8: {}, ktx2.RGBA8SRGB: {}, ktx2.BC4: {Width: 4, Height: 4, Bytes: 8}, ktx2.BC5: wide, ktx2.BC7: wide, ktx2.BC7SRGB: wide,
	} {
		if got, compressed := format.Blocks(); got != want || compressed != (want.Bytes > 0) {
			t.Errorf("%s has the blocks %v, %t", format, got, compressed)
		}
	}
}

func TestImageCompletesMissingChannels(t *testing.T) {
	for _, c := range []struct {
		format ktx2.Format
		block  string
		want   []byte
	}{
		{ktx2.BC4, "\x50\x50", []byte{80, 80, 80, 255}},
		{ktx2.BC5, "\x80\x80\x00\x00\x00\x00\x00\x00\x80\x80", []byte{128, 128, 255, 255}},
		{ktx2.BC5, "\xcc\xcc\x00\x00\x00\x00\x00\x00\x80\x80", []byte{204, 128, 229, 255}},
		{ktx2.BC5, "\xff\xff\x00\x00\x00\x00\x00\x00\xff\xff", []byte{255, 255, 128, 255}},
		{ktx2.RGBA8, "abcd", []byte("abcd")},
	} {
		w := create(t, c.format, 2, 2, 2)
		copy(w.Level(1), c.block)
		if picture, err := w.Image(1); err != nil || !bytes.Equal(picture.Pix, c.want) {
			t.Errorf("%s: %v, %v, want %v", c.format, picture, err, c.want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	for format := range specified {
		f.Add(create(f, format, 5, 3, 3).Bytes())
		f.Add(packtest.Grow(create(f, format, 5, 3, 3).Bytes()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := use(data); err != nil && !errors.Is(err, blob.ErrMalformed) {
			t.Error(err)
		}
	})
}

func ExampleOpen() {
	cooked, _ := ktx2.New(ktx2.Shape{Format: ktx2.BC7SRGB, Width: 8, Height: 3, Levels: 4})

	texture, err := ktx2.Open(cooked.Bytes())
	if err != nil {
		fmt.Println(err)
		return
	}
	for level := range texture.Levels {
		width, height := texture.LevelSize(level)
		fmt.Printf("upload %d bytes of %s as %dx%d\n", len(texture.Level(level)), texture.Format, width, height)
	}
	// Output:
	// upload 32 bytes of BC7 sRGB as 8x3
	// upload 16 bytes of BC7 sRGB as 4x1
	// upload 16 bytes of BC7 sRGB as 2x1
	// upload 16 bytes of BC7 sRGB as 1x1
}
