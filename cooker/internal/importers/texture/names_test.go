package texture

import (
	"testing"

	"github.com/galley/galley/formats/asset"
)

func TestRoleByName(t *testing.T) {
	for role, stems := range map[asset.Role][]string{
		asset.RoleNormal: {
			"rock_normal", "Rock_Normal", "hull_nor_gl_1k", "Bricks_1K-JPG_NormalGL", "wall-nrm-2048", "normal", "rock_n", "T_Bark_N",
			"BarkNormal", "BarkNormalMap", "bark_normalmap", "Bark_Normal.1002", "bark_normal_07", "bark_normal2", "bark normal (1)",
			"Bark_Normal_OpenGL", "Bark_N_512x512", "normal_bark", "AK47Normal", "Bark_N_DX",
		},
		asset.RoleData:  {"hull_arm_1k", "rock_ORM", "Bottle_occlusionRoughnessMetallic", "hull_metallic_roughness", "HullORM", "Hull_MaskMap", "lut_warm", "font-msdf"},
		asset.RoleMask:  {"rock_rough", "rock_ao_4k", "plate_metal", "roughness", "brick_depth", "RockAO", "heightmap", "IslandHeightMap", "T_Rock_R", "RockRoughness.1001"},
		asset.RoleColor: {"normal_map_colour", "metal_albedo", "Rock_BaseColor"},
		asset.NoRole: {
			"rock", "abnormal", "farm", "arm", "mask", "metal", "n", "arrow_r", "1k", "_", "", "map",
			"world_map", "SKIN", "flute", "metal_door", "arm_01",
		},
	} {
		for _, stem := range stems {
			if got := readName(stem, "textures").role; got != role {
				t.Errorf("%s is %q, want %q", stem, got, role)
			}
		}
	}
}

func TestNamesThatSayDirectX(t *testing.T) {
	for stem, want := range map[string]bool{
		"Rock_Normal_DirectX": true, "rock_nor_dx_1k": true, "Bricks_1K_NormalDX": true, "rock_normaldx": true, "DX_Rock_N": true,
		"Rock_Normal_OpenGL": false, "rock_normal": false, "index_normal": false,
	} {
		if got := readName(stem, "").directX; got != want {
			t.Errorf("%s: %t, want %t", stem, got, want)
		}
	}
}

func TestAFolderCanHoldLookUpTables(t *testing.T) {
	if got := readName("warm", "art/ColorLUTs/day"); !got.lookUp || got.role != asset.RoleData {
		t.Errorf("%+v", got)
	}
}
