package choose

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/tomldoc"
)

// Clip is an animation that is to be cooked.
type Clip struct {
	// Index is its place among the file's animations.
	Index int
	// Name and Origin are those of its importer.Part.
	Name, Origin string
}

const clipPrefix = "clip/"

// candidate is one of a file's animations. Its names have no clipPrefix.
type candidate struct {
	// own is the name that it has without settings, and name the one with them.
	own, name string
	kept      bool
}

// Clips returns the animations that keep_clips selects, given their names in
// the file, under the names that the setting clips gives them.
func Clips(values settings.Values, names []string, warnings *modelbuild.Warnings) ([]Clip, error) {
	if len(names) == 0 { // A prop may well share its folder's defaults with characters.
		return nil, nil
	}
	all := make(candidates, len(names))
	for i, part := range importer.PartNames(asset.Clip, names) {
		own := strings.TrimPrefix(part, clipPrefix)
		all[i] = candidate{own: own, name: own, kept: true}
	}
	if err := all.rename(values.Under(renameSetting), warnings); err != nil {
		return nil, err
	}
	if list, set := values.List(keepSetting); set {
		if err := all.keep(list, warnings); err != nil {
			return nil, err
		}
	}
	return all.chosen()
}

type candidates []candidate

// names lists every name that a setting may use.
func (all candidates) names() (names []string) {
	for _, c := range all {
		names = append(names, c.own)
		if c.name != c.own {
			names = append(names, c.name)
		}
	}
	return names
}

// withoutPrefix lets users write a name as `cook ls` shows it.
func withoutPrefix(typed string) string { return strings.TrimPrefix(typed, clipPrefix) }

func (all candidates) rename(renames settings.Values, warnings *modelbuild.Warnings) error {
	if len(renames) == 0 {
		return nil
	}
	owns, byName := all.names(), make(map[string]*candidate, len(all))
	for i := range all {
		byName[plain(all[i].own)] = &all[i]
	}
	for _, rename := range renames {
		c, name := byName[plain(withoutPrefix(rename.Name))], withoutPrefix(rename.Text)
		switch {
		case importer.PartNames(asset.Clip, []string{name})[0] != clipPrefix+norm.NFC.String(name):
			return problem.Problem{
				Message: fmt.Sprintf("the setting clips cannot rename %.80q to %.80q", rename.Name, rename.Text),
				Fix:     `a clip's name is not empty, and has no /, \ or #; to leave a clip out, use keep_clips`,
			}
		case c != nil:
			c.name = norm.NFC.String(name)
		case byName[plain(name)] != nil:
			warnings.Add(codes.UnmatchedName, fmt.Sprintf("%.80q in the setting clips matches no clip; the name in the file comes first, as in %s = %s",
				rename.Name, tomldoc.Key(name), tomldoc.Quote(rename.Name)), "")
		default:
			warnUnmatched(warnings, renameSetting, rename.Name, "clip", owns)
		}
	}
	return nil
}

// keep selects the clips of which a pattern matches either name.
func (all candidates) keep(list []string, warnings *modelbuild.Warnings) error {
	for i, typed := range list {
		list[i] = withoutPrefix(typed)
	}
	patterns, err := readPatterns(keepSetting, list)
	if err != nil {
		return err
	}
	given := map[string]bool{}
	for _, c := range all {
		if plain(c.name) != plain(c.own) {
			given[plain(c.name)] = true
		}
	}
	used := make([]bool, len(patterns))
	for i := range all {
		c := &all[i]
		own, name := plain(c.own), plain(c.name)
		c.kept = false
		for j, p := range patterns {
			// With Sword_Idle renamed to Idle, "Idle" means that, and not the file's own Idle.
			displaced := given[own] && p.plain == own
			if p.matches(own) && !displaced || name != own && p.matches(name) {
				c.kept, used[j] = true, true
			}
		}
	}
	for i, p := range patterns {
		if !used[i] {
			warnUnmatched(warnings, keepSetting, p.typed, "clip", all.names())
		}
	}
	return nil
}

// chosen returns those that are kept, unless two would have one name.
func (all candidates) chosen() (clips []Clip, err error) {
	holders := make(map[string]string, len(all))
	for i, c := range all {
		if !c.kept {
			continue
		}
		folded := asset.FoldPath(c.name)
		if other, taken := holders[folded]; taken {
			return nil, problem.Problem{
				Message: fmt.Sprintf("with the setting clips, both %.80q and %.80q would be named %.80q", other, c.own, c.name),
				Fix:     "give one of them another name there, or list the clips that you need in keep_clips",
			}
		}
		holders[folded] = c.own
		clip := Clip{Index: i, Name: clipPrefix + c.name}
		if c.name != c.own {
			clip.Origin = clipPrefix + c.own
		}
		clips = append(clips, clip)
	}
	return clips, nil
}
