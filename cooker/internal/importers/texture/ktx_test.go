//go:build ci

package texture_test

import (
	"bytes"
	"image"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

func TestAgainstKTXParse(t *testing.T) {
	picture := paint(130, 67, gray)
	for vkFormat, s := range map[string]*importer.Source{
		"BC7_SRGB_BLOCK":  source(picture, asset.RoleColor, "format=blocks"),
		"BC7_UNORM_BLOCK": source(picture, asset.RoleData, "format=blocks", "mips=false"),
		"BC5_UNORM_BLOCK": source(picture, asset.RoleNormal, "format=blocks"),
		"BC4_UNORM_BLOCK": source(picture, asset.RoleMask, "format=blocks"),
		"R16_UNORM":       source(image.NewGray16(picture.Rect), asset.RoleMask, "mips=true"),
		"R8G8B8A8_SRGB":   source(picture, asset.RoleColor, "format=rgba8"),
		"R8G8B8A8_UNORM":  source(picture, asset.RoleData, "format=rgba8"),
	} {
		cooked, _ := cook(t, s)
		var want []byte
		for level := range cooked.Levels {
			want = append(want, cooked.Level(level)...)
		}
		node := exec.Command("node", "testdata/ktx.cjs", vkFormat, "130", "67")
		node.Stdin, node.Stderr = bytes.NewReader(cooked.Bytes()), os.Stderr
		if got, err := node.Output(); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s: ktx-parse found %d bytes of levels, want %d; %v", vkFormat, len(got), len(want), err)
		}
	}
}

func TestEveryFormatAgainstKTXParse(t *testing.T) {
	for vkFormat, format := range map[string]ktx2.Format{
		"R8_UNORM": ktx2.R8, "R8G8_UNORM": ktx2.RG8, "A2B10G10R10_UNORM_PACK32": ktx2.RGB10A2, "R16G16_UNORM": ktx2.RG16, "R16G16B16A16_UNORM": ktx2.RGBA16,
		"R16_SFLOAT": ktx2.R16F, "R16G16_SFLOAT": ktx2.RG16F, "R16G16B16A16_SFLOAT": ktx2.RGBA16F,
		"R32_SFLOAT": ktx2.R32F, "R32G32_SFLOAT": ktx2.RG32F, "R32G32B32A32_SFLOAT": ktx2.RGBA32F, "B10G11R11_UFLOAT_PACK32": ktx2.RG11B10F,
		"BC1_RGB_UNORM_BLOCK": ktx2.BC1Opaque, "BC1_RGB_SRGB_BLOCK": ktx2.BC1OpaqueSRGB, "BC1_RGBA_UNORM_BLOCK": ktx2.BC1, "BC1_RGBA_SRGB_BLOCK": ktx2.BC1SRGB,
		"BC2_UNORM_BLOCK": ktx2.BC2, "BC2_SRGB_BLOCK": ktx2.BC2SRGB, "BC3_UNORM_BLOCK": ktx2.BC3, "BC3_SRGB_BLOCK": ktx2.BC3SRGB,
		"BC4_SNORM_BLOCK": ktx2.BC4Signed, "BC5_SNORM_BLOCK": ktx2.BC5Signed, "BC6H_UFLOAT_BLOCK": ktx2.BC6H, "BC6H_SFLOAT_BLOCK": ktx2.BC6HSigned,
	} {
		cube := noiseTexture(ktx2.Shape{Format: format, Width: 6, Height: 6, Levels: 2, Cube: true})
		node := exec.Command("node", "testdata/ktx.cjs", vkFormat, "6", "6", "6")
		node.Stdin, node.Stderr = bytes.NewReader(cube.Bytes()), os.Stderr
		if got, err := node.Output(); err != nil || !bytes.Equal(got, slices.Concat(cube.Level(0), cube.Level(1))) {
			t.Errorf("%s: ktx-parse found %d bytes of levels; %v", vkFormat, len(got), err)
		}
	}
}
