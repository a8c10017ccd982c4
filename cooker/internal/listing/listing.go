// Package listing is the rules of importer.Source.List, apart from where the
// files are: what a pattern matches, and how the result travels as an input.
package listing

import (
	"errors"
	"io/fs"
	"maps"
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
	// Prefix starts the folded name of every file that matches, unless it is Deep.
	Prefix string

	rest project.Patterns
}

// Parse reads a pattern.
func Parse(text string) (Pattern, error) {
	text = strings.ReplaceAll(text, `\`, "/")
	folder, _ := path.Split(literalStart(text))
	rest := text[len(folder):]
	// The slash anchors it, where cook.toml would match the name in any folder.
	anchored, err := project.ParsePattern("/" + rest)
	if rest == "" || err != nil {
		return Pattern{}, errors.New("is not a valid pattern of files, such as \"frames/*.png\"")
	}
	return Pattern{
		Folder: folder,
		Deep:   strings.Contains(rest, "/") || strings.Contains(rest, "**"),
		Prefix: literalStart(asset.FoldPath(rest)),
		rest:   anchored,
	}, nil
}

func literalStart(pattern string) string {
	if wildcard := strings.IndexAny(pattern, "*?[{"); wildcard >= 0 {
		return pattern[:wildcard]
	}
	return pattern
}

// Select returns the names of those files that match, given their paths from
// Folder. Of paths that differ only in case, it takes the first.
func (p Pattern) Select(files []string) []string {
	matches := map[string]string{}
	for _, name := range files {
		if folded := asset.FoldPath(name); matches[folded] == "" && p.rest.MatchFolded(folded) {
			matches[folded] = name
		}
	}
	var names []string
	for _, folded := range slices.Sorted(maps.Keys(matches)) {
		names = append(names, p.Folder+matches[folded])
	}
	return names
}

// separator stands between the names of a listing. No file's name can hold it.
const separator = "\x00"

// Encode returns names as an input. One with no names does not exist, so that a
// pattern which a move has left without files fails unless its importer allows that.
func Encode(names []string) ([]byte, error) {
	if len(names) == 0 {
		return nil, fs.ErrNotExist
	}
	return []byte(strings.Join(names, separator)), nil
}

// Decode is the reverse of Encode.
func Decode(listing []byte) []string { return strings.Split(string(listing), separator) }
