package texture

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/galley/galley/formats/asset"
)

// suffixes give a texture's role by the last words of its name, joined.
var suffixes = map[asset.Role][]string{
	asset.RoleColor:  {"albedo", "basecolor", "basecolour", "color", "colour", "col", "diffuse", "diff", "emissive", "emission"},
	asset.RoleNormal: {"normal", "normals", "normalgl", "normaldx", "nor", "norm", "nrm", "nrml", "nml", "ddn", "nm", "n"},
	asset.RoleData: {
		"orm", "arm", "rma", "mra", "mrao", "rmao", "metallicroughness", "roughnessmetallic", "metalrough", "roughmetal",
		"metalroughness", "occlusionroughnessmetallic", "metallicsmoothness", "maskmap", "splatmap", "flowmap",
	},
	asset.RoleMask: {
		"rough", "roughness", "metal", "metallic", "metalness", "ao", "occlusion", "ambientocclusion", "gloss", "glossiness",
		"smoothness", "height", "depth", "disp", "displacement", "bump", "opacity", "mask",
	},
}

var (
	// everyday words count only as a suffix, not as a whole name.
	everyday = []string{"arm", "mask", "rough", "nor", "norm", "bump", "gloss", "metal", "n", "nm"}
	// doubtful words also end the names of pictures.
	doubtful = append([]string{"height", "depth", "metallic", "displacement", "opacity"}, everyday...)
	// unrealMasks count only after Unreal's prefix, as in T_Rock_R: arrow_r is a picture.
	unrealMasks = []string{"r", "m", "h"}
	// trailers may follow the word that gives the role.
	trailers = []string{"gl", "ogl", "opengl", "dx", "directx", "map", "tex", "texture", "udim", "lod", "png", "jpg", "tga"}
	directX  = []string{"dx", "directx", "normaldx"}
	lookUps  = []string{"lut", "luts", "clut", "lookuptable", "sdf", "msdf", "mtsdf", "distancefield"}
)

// name is what an image's name suggests.
type name struct {
	role asset.Role
	// tentative says that the name may mean something else. That of a normal map
	// always is, since BC5 would destroy any other image.
	tentative       bool
	lookUp, directX bool
}

// readName takes the stem of a file's name, and the path of its folder.
func readName(stem, folder string) name {
	words := split(stem)
	n := name{directX: mentions(words, directX)}
	n.lookUp = mentions(words, lookUps) || holdsLookUps(folder)
	n.role, n.tentative = roleOf(words)
	switch {
	case n.lookUp:
		n.role, n.tentative = asset.RoleData, true
	case n.role == asset.RoleNormal:
		n.tentative = true
	case n.role == asset.NoRole && mentions(words, []string{"normal", "normals", "normalmap", "nrm"}):
		n.role, n.tentative = asset.RoleNormal, true
	}
	return n
}

// holdsLookUps takes a folder such as "fonts/msdf" or "color_luts/day", but not
// "msdf_demo", where most images are something else.
func holdsLookUps(folder string) bool {
	for element := range strings.SplitSeq(strings.ToLower(folder), "/") {
		if slices.Contains(lookUps, element) || strings.HasSuffix(element, "luts") {
			return true
		}
	}
	return false
}

// roleOf tries the longest suffix first, so that MetallicRoughness is not taken
// for Roughness, and then again without each trailer or number.
func roleOf(words []string) (role asset.Role, tentative bool) {
	const longest = 3
	for ; len(words) > 0; words = words[:len(words)-1] {
		for first := max(len(words)-longest, 0); first < len(words); first++ {
			suffix := strings.Join(words[first:], "")
			if first == 0 && slices.Contains(everyday, suffix) {
				continue
			}
			if role := roleOfSuffix[suffix]; role != asset.NoRole {
				return role, slices.Contains(doubtful, strings.TrimSuffix(suffix, "map"))
			}
		}
		last := words[len(words)-1]
		if len(words) > 2 && words[0] == "t" && slices.Contains(unrealMasks, last) {
			return asset.RoleMask, true
		}
		if !unicode.IsDigit(rune(last[0])) && !slices.Contains(trailers, last) {
			break
		}
	}
	return asset.NoRole, false
}

// roleOfSuffix inverts suffixes. Each may also have "map" after it.
var roleOfSuffix = func() map[string]asset.Role {
	roles := map[string]asset.Role{}
	for role, names := range suffixes {
		for _, name := range names {
			roles[name] = role
			roles[name+"map"] = cmp.Or(roles[name+"map"], role)
		}
	}
	return roles
}()

// mentions reports whether any word, or any two in a row, is among those given.
func mentions(words, among []string) bool {
	for i, word := range words {
		if slices.Contains(among, word) || i > 0 && slices.Contains(among, words[i-1]+word) {
			return true
		}
	}
	return false
}

// split cuts a name into words in lower case: at punctuation, before a number,
// and where CamelCase starts one. A size keeps its unit, as in "2k" or "512x512".
func split(stem string) (words []string) {
	for field := range strings.FieldsFuncSeq(stem, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(field)
		start := 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || startsWord(letters[start:], i-start) {
				words = append(words, strings.ToLower(string(letters[start:i])))
				start = i
			}
		}
	}
	return joinConventions(words)
}

// startsWord reports whether letter i starts the next word, where letter 0 starts this one.
func startsWord(letters []rune, i int) bool {
	before, this := letters[i-1], letters[i]
	beforeLower := i+1 < len(letters) && unicode.IsLower(letters[i+1])
	switch {
	case unicode.IsDigit(letters[0]):
		return unicode.IsLetter(this) && !strings.ContainsRune("kKx", this)
	case unicode.IsUpper(this):
		return unicode.IsLower(before) || beforeLower
	}
	return unicode.IsDigit(this)
}

// joinConventions mends DirectX and OpenGL, which CamelCase cuts in two.
func joinConventions(words []string) []string {
	for i := len(words) - 1; i > 0; i-- {
		if pair := words[i-1] + words[i]; pair == "directx" || pair == "opengl" {
			words = slices.Replace(words, i-1, i+1, pair)
		}
	}
	return words
}
