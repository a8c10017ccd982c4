package texture

import (
	"regexp"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
)

// suffixes give a texture's role by the last word of its name. "n" is not among
// them: letter_n and arrow_n are as common as rock_n.
var suffixes = map[asset.Role][]string{
	asset.RoleNormal: {"normal", "normals", "normalmap", "normalgl", "normaldx", "nor", "norm", "nrm"},
	asset.RoleData: {
		"orm", "arm", "rma", "mra", "mrao", "metallicroughness", "roughnessmetallic", "metalrough",
		"occlusionroughnessmetallic", "metallicsmoothness", "maskmap", "splatmap", "flowmap",
	},
	asset.RoleMask: {
		"rough", "roughness", "metallic", "metalness", "ao", "occlusion", "ambientocclusion", "gloss", "glossiness",
		"smoothness", "height", "heightmap", "disp", "displacement", "bump", "opacity", "mask",
	},
}

var (
	resolution = regexp.MustCompile(`^(\d{1,2}k|128|256|512|1024|2048|4096|8192|16384)$`)
	// everyday words count only as a suffix, not as a whole name.
	everyday = []string{"arm", "mask", "rough", "nor", "norm", "bump", "gloss"}
	// doubtful words also end the names of pictures.
	doubtful    = append([]string{"height", "metal", "metallic"}, everyday...)
	conventions = []string{"gl", "ogl", "opengl", "dx", "directx"}
)

// roleByName returns the role that the stem of a file's name suggests, or NoRole.
// It is tentative if the name may mean something else. That of a normal map always
// is, since BC5 would destroy any other image.
func roleByName(stem string) (role asset.Role, tentative bool) {
	words := strings.FieldsFunc(strings.ToLower(stem), func(r rune) bool { return strings.ContainsRune("_-. ", r) })
	sized := len(words) > 1 && resolution.MatchString(words[len(words)-1])
	if sized {
		words = words[:len(words)-1]
	}
	if len(words) > 1 && slices.Contains(conventions, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || len(words) == 1 && slices.Contains(everyday, words[0]) {
		return asset.NoRole, false
	}
	last := words[len(words)-1]
	tentative = slices.Contains(doubtful, last)
	// door_metal is a colour, and door_metal_1k one map of a scanned set.
	if last == "metal" && sized && len(words) > 1 {
		return asset.RoleMask, tentative
	}
	for role, names := range suffixes {
		if slices.Contains(names, last) {
			return role, tentative || role == asset.RoleNormal
		}
	}
	return asset.NoRole, false
}
