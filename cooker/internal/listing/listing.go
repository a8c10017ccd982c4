// Package listing is the rules of importer.Source.List, apart from where the
// files are: what a pattern matches, and how the result travels as an input.
package listing

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Pattern is a parsed request for files.
type Pattern struct {
	// Folder is the part before the first wildcard, as the importer wrote it. It
	// is empty or ends in a slash.
	Folder string
	// Deep says that it may match files in the folders below Folder.
	Deep bool

	rest project.Patterns
}

// Parse reads a pattern.
func Parse(text string) (Pattern, error) {
	text = strings.ReplaceAll(text, `\`, "/")
	literal := text
	if wildcard := strings.IndexAny(text, "*?[{"); wildcard >= 0 {
		literal = text[:wildcard]
	}
	folder, _ := path.Split(literal)
	rest := text[len(folder):]
	p := Pattern{Folder: folder, Deep: strings.Contains(rest, "/") || strings.Contains(rest, "**"), rest: make(project.Patterns, 1)}
	// The slash anchors it, where cook.toml would match the name in any folder.
	if rest == "" || p.rest[0].UnmarshalText([]byte("/"+rest)) != nil {
		return p, errors.New("is not a valid pattern of files, such as \"frames/*.png\"")
	}
	return p, nil
}

// Select returns the listing of those files that match. Their paths start in Folder.
func (p Pattern) Select(files []string) []byte {
	type match struct{ folded, name string }
	var matches []match
	for _, name := range files {
		if folded := asset.FoldPath(name); p.rest.MatchFolded(folded) {
			matches = append(matches, match{folded, name})
		}
	}
	slices.SortFunc(matches, func(a, b match) int { return cmp.Or(cmp.Compare(a.folded, b.folded), cmp.Compare(a.name, b.name)) })
	var listing []byte
	for _, m := range matches {
		listing = append(listing, p.Folder+m.name+terminator...)
	}
	return listing
}

// terminator ends each name of a listing. No file's name can hold it.
const terminator = "\x00"

// Names decodes a listing.
func Names(listing []byte) []string {
	names := strings.Split(string(listing), terminator)
	return names[:len(names)-1]
}
