package texture

import (
	"path"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
)

func TestRoleByName(t *testing.T) {
	for role, names := range map[asset.Role][]string{
		asset.RoleNormal: {"rock_normal.png", "Rock_Normal.PNG", "hull_nor_gl_1k.jpg", "Bricks_1K-JPG_NormalGL.jpg", "wall-nrm-2048.png", "normal.png"},
		asset.RoleData:   {"hull_arm_1k.jpg", "rock_ORM.png", "Bottle_occlusionRoughnessMetallic.png"},
		asset.RoleMask:   {"rock_rough.png", "rock_ao_4k.png", "plate_metal_1k.jpg", "roughness.png"},
		asset.NoRole:     {"rock.png", "abnormal.png", "farm.png", "arm.png", "mask.png", "door_metal.png", "letter_n.png", "normal_map_colour.png", "1k.png", "_.png"},
	} {
		for _, name := range names {
			if got, _ := roleByName(strings.TrimSuffix(name, path.Ext(name))); got != role {
				t.Errorf("%s is %q, want %q", name, got, role)
			}
		}
	}
}
