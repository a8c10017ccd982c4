package project

import (
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/galley/galley/formats/asset"
)

// Pattern matches asset paths without regard to case. One without a slash
// matches a name in any folder, and one with a slash starts at assets/. "*"
// stays within a name and "**" spans folders. What matches a folder matches
// all that it holds.
type Pattern struct {
	glob     string
	anchored bool
}

const maxAlternatives = 8

// UnmarshalText reads a pattern as a user typed it.
func (p *Pattern) UnmarshalText(text []byte) error {
	glob := strings.TrimRight(asset.FoldPath(strings.ReplaceAll(string(text), `\`, "/")), "/")
	if strings.HasPrefix(glob, "!") {
		return fmt.Errorf("pattern %q: patterns cannot be negated", text)
	}
	if strings.ContainsFunc(glob, unicode.IsControl) {
		return fmt.Errorf("pattern %q: a backslash in double quotes is an escape; write folders with /", text)
	}
	// Matching tries every combination of alternatives.
	if strings.Count(glob, "{") > maxAlternatives {
		return fmt.Errorf("pattern %.80q is past the limit of %d pairs of braces", text, maxAlternatives)
	}
	p.anchored = strings.Contains(glob, "/")
	p.glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	if p.glob == "" || !doublestar.ValidatePattern(p.glob) {
		return fmt.Errorf("%q is not a valid pattern", text)
	}
	return nil
}

// Patterns is a list of which any may match.
type Patterns []Pattern

// ParsePattern reads one pattern, as a list of that alone.
func ParsePattern(text string) (Patterns, error) {
	list := make(Patterns, 1)
	return list, list[0].UnmarshalText([]byte(text))
}

// Match reports whether a path or one of its folders matches.
func (l Patterns) Match(assetPath string) bool {
	for name := asset.FoldPath(assetPath); name != "." && name != "/"; name = path.Dir(name) {
		if l.MatchFolded(name) {
			return true
		}
	}
	return false
}

// MatchFolded reports whether a folded path itself matches, whatever its folders do.
func (l Patterns) MatchFolded(folded string) bool {
	for _, p := range l {
		name := folded
		if !p.anchored {
			name = path.Base(folded)
		}
		if doublestar.MatchUnvalidated(p.glob, name) {
			return true
		}
		// People also write patterns from the project's root.
		if inner, found := strings.CutPrefix(p.glob, AssetsName+"/"); found && doublestar.MatchUnvalidated(inner, folded) {
			return true
		}
	}
	return false
}
