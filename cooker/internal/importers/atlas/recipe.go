package atlas

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/texture/rectpack"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/atlas"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
)

// The limits of one atlas.
const (
	maxSourceSize = 1 << 20
	maxPatterns   = 4096
	// maxFrames counts a still image as one.
	maxFrames = 1 << 16
	// maxDecoded bounds the time, by the pixels of all frames before they are trimmed.
	maxDecoded = 1 << 30
	// maxPacked bounds the memory, by the pixels that go on pages.
	maxPacked = 1 << 28
)

var keys = settings.Schema{
	{Name: "sprites", Type: settings.List},
	{Name: "exclude", Type: settings.List},
	{Name: "padding", Type: settings.Int, Default: "1", Max: 64},
	{Name: "page_size", Type: settings.Int, Default: "2048", Min: 16, Max: atlas.MaxSide},
	{Name: "trim", Type: settings.Bool, Default: "true"},
	{Name: "keep_textures", Type: settings.Bool, Default: "false"},
}

// recipe is what an .atlas.toml says.
type recipe struct {
	sprites, exclude []string
	// line is that of the key sprites.
	line               int
	padding, pageSize  int
	trim, keepTextures bool
}

func newRecipe(written settings.Values) *recipe {
	values := keys.Defaults().With(written...)
	r := &recipe{
		padding:      values.Int("padding"),
		pageSize:     values.Int("page_size") / rectpack.Step * rectpack.Step,
		trim:         values.Bool("trim"),
		keepTextures: values.Bool("keep_textures"),
	}
	r.sprites, _ = values.List("sprites")
	r.exclude, _ = values.List("exclude")
	return r
}

func parse(data []byte) (*recipe, error) {
	document, err := tomldoc.Parse(data)
	if err != nil {
		return nil, tomlsettings.Problems("", err)
	}
	written, faults := tomlsettings.Read(document.Root.Children, keys.Check)
	if len(faults) > 0 {
		return nil, faults
	}
	r := newRecipe(written)
	if node := document.Root.Find("sprites"); node != nil {
		r.line = node.Line
	}
	switch {
	case len(r.sprites) == 0:
		return nil, problem.Problem{Line: r.line, Message: "the atlas names no sprites", Fix: `write patterns, as in: sprites = ["ui/**/*.png"]`}
	case len(r.sprites)+len(r.exclude) > maxPatterns:
		return nil, problem.Problem{Line: r.line, Message: fmt.Sprintf("the atlas has more than %d patterns", maxPatterns), Fix: "use wildcards"}
	}
	return r, nil
}

// extensions are those of the images that can be sprites. A pattern passes over
// other files, so that "ui/**" serves.
var extensions = []string{".png", ".jpg", ".jpeg", ".tga", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".psd", ".psb", ".ase", ".aseprite"}

func isImage(name string) bool { return slices.Contains(extensions, strings.ToLower(path.Ext(name))) }

// list returns the names of the images that the patterns match, in the order of their keys.
func (r *recipe) list(source *importer.Source) ([]string, error) {
	byKey := map[string]string{}
	for _, pattern := range r.sprites {
		names, err := listImages(source, pattern)
		if err == nil && len(names) == 0 {
			err = noImage(source, pattern)
		}
		if err != nil {
			failure := problem.From("", err)[0]
			failure.Line = r.line
			return nil, failure
		}
		for _, name := range names {
			byKey[asset.FoldPath(spriteName(name))] = name
		}
	}
	for _, pattern := range r.exclude {
		names, err := listImages(source, pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			delete(byKey, asset.FoldPath(spriteName(name)))
		}
	}
	var names []string
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		names = append(names, byKey[key])
	}
	return names, nil
}

// noImage says why a pattern gives no sprite.
func noImage(source *importer.Source, pattern string) error {
	if others, _ := source.List(pattern); len(others) > 0 { // listImages has had any error.
		return problem.Problem{
			Message: fmt.Sprintf("%q matches only files that cannot be sprites, such as %q", pattern, others[0]),
			Fix:     "an atlas takes " + strings.Join(extensions, " "),
		}
	}
	return problem.Problem{
		Message: fmt.Sprintf("no image matches %q", pattern),
		Fix:     `a pattern starts in this file's folder, or in assets/ if it starts with "/"; "ui/**" takes all of a folder`,
	}
}

func listImages(source *importer.Source, pattern string) ([]string, error) {
	files, err := source.List(pattern)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(files, func(name string) bool { return !isImage(name) }), err
}

// spriteName is the same for "./a.png" as for "a.png", and on every system.
// An Aseprite file that is an atlas by itself has none.
func spriteName(listed string) string {
	if listed == "" {
		return ""
	}
	return norm.NFC.String(path.Clean(listed))
}
