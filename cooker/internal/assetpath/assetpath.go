// Package assetpath takes apart, joins and compares clean paths that start at
// assets/, whose own path is ".". It compares by the path rule of package asset,
// to which letter case and Unicode form mean nothing.
package assetpath

import (
	"path"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Join is path.Join for paths that are clean. The name may be empty.
func Join(folder, name string) string {
	switch {
	case folder == ".":
		return name
	case name == "":
		return folder
	}
	return folder + "/" + name
}

// Below returns the rest of a path that is, or lies in, outer. Nothing lies in "".
func Below(outer, inner string) (rest string, found bool) {
	if outer == "." {
		return inner, true
	}
	if outer == "" {
		return "", false
	}
	rest = inner
	for element := range strings.SplitSeq(outer, "/") {
		var own string
		own, rest, _ = strings.Cut(rest, "/")
		if !asset.SamePath(element, own) {
			return "", false
		}
	}
	return rest, true
}

// Within reports whether inner is, or lies in, outer.
func Within(outer, inner string) bool {
	_, found := Below(outer, inner)
	return found
}

// Overlap reports whether either of two paths is, or lies in, the other.
func Overlap(a, b string) bool {
	return a != "" && b != "" && (Within(a, b) || Within(b, a))
}

// Tail returns the last few elements of a path, folded, or "" if it has fewer.
func Tail(assetPath string, elements int) string {
	start := len(assetPath)
	for range elements {
		if start < 0 {
			return ""
		}
		start = strings.LastIndexByte(assetPath[:start], '/')
	}
	return asset.FoldPath(assetPath[start+1:])
}

// Stem returns a file's folded name without its extension.
func Stem(assetPath string) string {
	name := Tail(assetPath, 1)
	return strings.TrimSuffix(name, path.Ext(name))
}

// DisplaySidecar returns the path of a folder's assets.toml as messages give it.
func DisplaySidecar(folder string) string {
	return project.Display(Join(folder, project.SidecarName))
}

// Totals counts files by folder, each folder with all that lie below it.
type Totals map[string]int

// Add counts files in a folder, and so in each above it.
func (t Totals) Add(folder string, count int) {
	for ; folder != "."; folder = path.Dir(folder) {
		t[folder] += count
	}
	t["."] += count
}

// Resolve turns a name in a file of the folder from into a path from assets/, which
// starts with "../" if it leads out of assets/.
func Resolve(from, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if strings.HasPrefix(name, "/") {
		from = "."
	}
	joined := path.Join(from, name)
	if outside, left := strings.CutPrefix(joined, "../"); left {
		if first, rest, _ := strings.Cut(outside, "/"); strings.EqualFold(first, project.AssetsName) {
			return path.Clean(rest)
		}
	}
	return joined
}
