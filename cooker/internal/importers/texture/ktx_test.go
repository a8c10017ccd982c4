//go:build ci

package texture_test

import (
	"bytes"
	"image"
	"os"
	"os/exec"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/asset"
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
