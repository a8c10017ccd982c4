package texture_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/texture"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

// sourceOf is source for a file's bytes.
func sourceOf(data []byte, role asset.Role, overrides ...string) *importer.Source {
	s := source(image.NewGray(image.Rect(0, 0, 1, 1)), role, overrides...)
	s.Data = data
	return s
}

func noiseTexture(shape ktx2.Shape) ktx2.Texture {
	file, _ := ktx2.New(shape)
	noise := rand.NewChaCha8([32]byte{})
	for level := range shape.Levels {
		_, _ = noise.Read(file.Level(level)) // It never fails.
	}
	return file.Texture
}

func knownFormats(yield func(ktx2.Format) bool) {
	for format := range ktx2.Format(256) {
		if format.Known() && !yield(format) {
			return
		}
	}
}

func TestEveryFormatIsKept(t *testing.T) {
	for format := range knownFormats {
		for _, shape := range []ktx2.Shape{{Format: format, Width: 13, Height: 6, Levels: 3}, {Format: format, Width: 6, Height: 6, Levels: 3, Cube: true}} {
			stored := noiseTexture(shape)
			s := sourceOf(stored.Bytes(), asset.RoleColor)
			s.Tentative = true
			cooked, _ := cook(t, s)
			if cooked.Shape != shape || cooked.Origin().Reason != ktx2.Kept {
				t.Fatalf("%+v became %+v", shape, cooked.Shape)
			}
			for level := range shape.Levels {
				if !bytes.Equal(cooked.Level(level), stored.Level(level)) {
					t.Errorf("%+v: level %d differs", shape, level)
				}
			}
			// Row 8 of a cube lies within a block of its second face.
			whole := pixels(t, cooked, 0)
			if rest := make([]byte, max(len(whole)-8*4*6, 0)); shape.Cube && (cooked.Rows(rest, 0, 8) != nil || !bytes.HasSuffix(whole, rest)) {
				t.Errorf("%+v: rows differ from the image", shape)
			}
		}
	}
}

func TestWhatIsKeptAndWhatIsCooked(t *testing.T) {
	shape := func(format ktx2.Format, side, levels int) ktx2.Shape {
		return ktx2.Shape{Format: format, Width: side, Height: side, Levels: levels}
	}
	for _, c := range []struct {
		from, want ktx2.Shape
		role       asset.Role
		flags      asset.Flags
		settings   string
		kept       bool
	}{
		{shape(ktx2.BC1, 16, 5), shape(ktx2.BC1SRGB, 16, 5), asset.RoleColor, asset.InMaterial, "", true},
		{shape(ktx2.BC3SRGB, 16, 2), shape(ktx2.BC3, 16, 2), asset.RoleData, 0, "role=data", true},
		{shape(ktx2.BC1SRGB, 16, 5), shape(ktx2.BC1SRGB, 8, 4), asset.RoleColor, 0, "max_size=8", true},
		{shape(ktx2.BC1SRGB, 16, 5), shape(ktx2.BC1SRGB, 16, 1), asset.RoleColor, 0, "mips=false", true},
		{shape(ktx2.BC1SRGB, 16, 1), shape(ktx2.BC1SRGB, 16, 1), asset.RoleColor, asset.InMaterial, "", true},
		{shape(ktx2.BC1SRGB, 16, 5), shape(ktx2.RGBA8SRGB, 12, 4), asset.RoleColor, 0, "max_size=12", false},
		{shape(ktx2.BC1SRGB, 16, 1), shape(ktx2.RGBA8SRGB, 16, 5), asset.RoleColor, 0, "mips=true", false},
		{shape(ktx2.BC1SRGB, 16, 5), shape(ktx2.RGBA8SRGB, 16, 5), asset.RoleColor, 0, "format=rgba8", false},
		{shape(ktx2.RGBA8SRGB, 16, 5), shape(ktx2.BC7SRGB, 16, 5), asset.RoleColor, 0, "format=blocks", false},
		{shape(ktx2.BC1SRGB, 14, 4), shape(ktx2.BC7SRGB, 16, 5), asset.RoleColor, asset.InMaterial, "format=blocks", false},
		{shape(ktx2.BC5, 16, 5), shape(ktx2.RGBA8, 16, 5), asset.RoleNormal, asset.DirectX, "", false},
		{shape(ktx2.BC5Signed, 16, 5), shape(ktx2.RGBA8, 16, 5), asset.RoleNormal, asset.InMaterial, "", false},
		{shape(ktx2.BC4, 16, 5), shape(ktx2.RGBA8SRGB, 16, 5), asset.RoleColor, asset.InMaterial, "", false},
		{shape(ktx2.R16, 16, 1), shape(ktx2.R16, 8, 1), asset.RoleMask, 0, "max_size=8", false},
		{shape(ktx2.RGB9E5, 16, 1), shape(ktx2.BC6H, 8, 4), asset.RoleColor, 0, "max_size=8 format=blocks", false},
	} {
		s := sourceOf(noiseTexture(c.from).Bytes(), c.role, strings.Fields(c.settings)...)
		s.Variant.Flags = c.flags
		if cooked, _ := cook(t, s); cooked.Shape != c.want || (cooked.Origin().Reason == ktx2.Kept) != c.kept {
			t.Errorf("%+v gave %+v for reason %d", c, cooked.Shape, cooked.Origin().Reason)
		}
	}
}

func TestBasisUniversalShipsUnchanged(t *testing.T) {
	const formatAt, descriptorAt, modelAt, uastc = 12, 48, 12, 166
	data := slices.Clone(noiseTexture(ktx2.Shape{Format: ktx2.BC7, Width: 8, Height: 4, Levels: 2}).Bytes())
	data[formatAt] = 0
	data[binary.LittleEndian.Uint32(data[descriptorAt:])+modelAt] = uastc
	_, result, err := importertest.Cook(t.Context(), texture.Importer{}, sourceOf(data, asset.RoleColor, "max_size=4"))
	if err != nil || !bytes.Equal(result.Data, data) || texture.Peek(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))).Foreign {
		t.Fatal(err)
	}
	if universal, err := ktx2.OpenUniversal(data); err != nil || universal != (ktx2.Universal{Codec: "UASTC", Width: 8, Height: 4, Levels: 2}) {
		t.Error(universal, err)
	}
	if _, err := ktx2.Open(data); !errors.Is(err, ktx2.ErrNeedsTranscoder) {
		t.Error(err)
	}
	for length := range data {
		if _, _, err := importertest.Cook(t.Context(), texture.Importer{}, sourceOf(data[:length], asset.RoleColor)); err == nil {
			t.Fatalf("%d bytes of %d cook", length, len(data))
		}
	}
}
