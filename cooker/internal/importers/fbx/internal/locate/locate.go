// Package locate finds an image in the project, given where it was on its maker's disk.
package locate

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/importers/texture"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/formats/asset"
)

var imageExtensions = texture.Importer{}.Spec().Extensions

// wildcards stands "?" for each character that a pattern gives a meaning.
var wildcards = strings.NewReplacer("*", "?", "[", "?", "]", "?", "{", "?", "}", "?", "!", "?", "\x00", "?")

// Image returns the path from the source to the nearest image with the name that
// ends a written path, or "". Packs often ship a PNG in place of the PSD that their
// models name, so the extension may differ.
func Image(source *importer.Source, written string) (string, error) {
	written = path.Clean(written)
	folder, name := path.Split(written)
	s := search{source: source, written: strings.Split(asset.FoldPath(written), "/"), stem: stemOf(name)}
	if s.stem == "" || s.stem == "." {
		return "", nil
	}
	s.pattern = wildcards.Replace(strings.TrimSuffix(name, path.Ext(name))) + ".*"
	starts := []string{""}
	if folder != "" && fs.ValidPath(written) && !strings.Contains(folder, ":") {
		starts = []string{wildcards.Replace(folder), ""}
	}
	for _, start := range starts {
		names, err := s.list(start)
		if found := s.best(names); found != "" || err != nil {
			return found, err
		}
	}
	return s.climb()
}

type search struct {
	source *importer.Source
	// written has the folded parts of the path, and stem its name with no extension.
	written       []string
	stem, pattern string
}

func stemOf(name string) string {
	name = path.Base(asset.FoldPath(name))
	return strings.TrimSuffix(name, path.Ext(name))
}

// list returns the images of the right stem in the folders that a pattern matches.
func (s *search) list(folders string) ([]string, error) {
	names, err := s.source.List(folders + s.pattern)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return stemOf(name) != s.stem || !slices.Contains(imageExtensions, strings.ToLower(path.Ext(name))) || s.isFalseMatch(name)
	}), err
}

// isFalseMatch reports whether a file has another extension than was written, and no
// texture can be made of it. Such is the scene crate.ase beside crate.fbx.
func (s *search) isFalseMatch(name string) bool {
	written := s.written[len(s.written)-1]
	extension := strings.ToLower(path.Ext(name))
	if extension == path.Ext(written) || !slices.Contains([]string{".ase", ".ktx2", ".dds", ".hdr", ".exr"}, extension) {
		return false
	}
	data, err := s.source.Read(name)
	return err == nil && (decode.IsOtherASE(data) || decode.IsForeign(data))
}

// climb looks in all below the source's folder, then below its parent, and so on.
// An importer does not know how deep it lies, and may not look above assets/. So it
// first makes sure that there is something to find, which stops the climb in time.
func (s *search) climb() (string, error) {
	all, err := s.list("/**/")
	for up := ""; len(all) > 0 && err == nil; up += "../" {
		var names []string
		names, err = s.list(up + "**/")
		if len(names) > 0 {
			return s.best(names), err
		}
	}
	return "", err
}

// best prefers the name that ends most like the written path, then the least deep, and
// then the plainest format.
func (s *search) best(names []string) string {
	if len(names) == 0 {
		return ""
	}
	return slices.MinFunc(names, func(a, b string) int {
		return cmp.Or(
			cmp.Compare(s.likeness(b), s.likeness(a)),
			cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")),
			cmp.Compare(rankOf(a), rankOf(b)),
		)
	})
}

// rankOf puts PNG, TGA and TIFF before the formats that may have lost something.
func rankOf(name string) int {
	best := []string{".png", ".tga", ".tif", ".tiff"}
	if rank := slices.Index(best, strings.ToLower(path.Ext(name))); rank >= 0 {
		return rank
	}
	return len(best)
}

// likeness counts two for each folder that agrees, from the innermost, and one for the extension.
func (s *search) likeness(name string) (score int) {
	parts := strings.Split(asset.FoldPath(name), "/")
	same := func(back int) bool {
		return back <= min(len(parts), len(s.written)) && parts[len(parts)-back] == s.written[len(s.written)-back]
	}
	if same(1) {
		score++
	}
	for back := 2; same(back); back++ {
		score += 2
	}
	return score
}
