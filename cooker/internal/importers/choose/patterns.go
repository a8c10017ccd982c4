// Package choose applies the settings by which users take a part of a model:
// drop_nodes, keep_clips and clips. Every importer of models shares it.
package choose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// The settings.
const (
	DropSetting   = "drop_nodes"
	keepSetting   = "keep_clips"
	renameSetting = "clips"
)

// ErrNothingLeft is for a model whose every node is dropped.
var ErrNothingLeft = problem.Problem{
	Message: "the setting drop_nodes leaves nothing of the model",
	Fix:     "a node takes along all below it; narrow the patterns, or add the file to ignore in cook.toml",
}

// maxPatterns bounds a list, since each pattern is tried on each name.
const maxPatterns = 1024

// pattern is one entry of a list in a model's settings.
type pattern struct {
	typed, plain string
	// glob is empty for a name that is no valid pattern, such as "Cape[1".
	glob project.Patterns
}

var separators = strings.NewReplacer("/", "_", `\`, "_", "#", "_")

// plain returns a name as it is compared: in any letter case, and with no
// character that a path gives a meaning, as in the name of a sub-asset.
func plain(name string) string { return asset.FoldPath(separators.Replace(name)) }

func readPatterns(setting string, list []string) ([]pattern, error) {
	if len(list) > maxPatterns {
		return nil, problem.Problem{Message: fmt.Sprintf("%s has %d entries, and the limit is %d", setting, len(list), maxPatterns), Fix: `use patterns, such as "Walk*"`}
	}
	patterns := make([]pattern, len(list))
	for i, typed := range list {
		patterns[i] = pattern{typed: typed, plain: plain(typed)}
		if glob, err := project.ParsePattern(patterns[i].plain); err == nil && strings.ContainsAny(typed, "*?[{") {
			patterns[i].glob = glob
		}
	}
	return patterns, nil
}

// matches takes a plain name. One that has a pattern's characters matches itself.
func (p *pattern) matches(name string) bool {
	return name != "" && (name == p.plain || p.glob.MatchFolded(name))
}

// warnUnmatched says that an entry of a setting names none of a file's clips or
// nodes. It is no error, since a folder's defaults serve files that differ.
func warnUnmatched(warnings *modelbuild.Warnings, setting, typed, noun string, names []string) {
	hint := suggest.Among(strings.Trim(typed, "*?"), names)
	holdsTyped := func(name string) bool { return strings.Contains(plain(name), plain(typed)) }
	// Only a list takes patterns.
	if setting != renameSetting && typed != "" && slices.ContainsFunc(names, holdsTyped) {
		hint = fmt.Sprintf("; for every %s with that in its name, write %.80q", noun, "*"+typed+"*")
	}
	if strings.Contains(typed, ",") && !strings.Contains(typed, "{") {
		hint = `; put each name in quotes of its own, as in ["a", "b"]`
	}
	warnings.Add(codes.UnmatchedName, fmt.Sprintf("%.80q in the setting %s matches no %s%s", typed, setting, noun, hint), "")
}

// DroppedNodes marks the nodes, given their names, that drop_nodes matches. It
// returns nil if there is no such setting.
func DroppedNodes(values settings.Values, names []string, warnings *modelbuild.Warnings) ([]bool, error) {
	list, _ := values.List(DropSetting)
	patterns, err := readPatterns(DropSetting, list)
	if len(patterns) == 0 {
		return nil, err
	}
	dropped, used := make([]bool, len(names)), make([]bool, len(patterns))
	for node, name := range names {
		name = plain(name)
		for i := range patterns {
			if patterns[i].matches(name) {
				dropped[node], used[i] = true, true
			}
		}
	}
	named := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
	for i, p := range patterns {
		if !used[i] {
			warnUnmatched(warnings, DropSetting, p.typed, "node", named)
		}
	}
	return dropped, nil
}
