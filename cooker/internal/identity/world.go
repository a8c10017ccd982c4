package identity

import (
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// world is all that reconcile knows, which it does not change. It may leave
// out folders that are settled and share no id with those in it.
type world struct {
	// folders and memories are sorted by path.
	folders  []*listing
	memories []*memory
	kindOf   func(assetPath string) asset.Kind
	// count returns how many sources of the whole project have a hash.
	count func(sidecar.Hash) int
	// sources returns how many sources of the whole project are in or below a folder.
	sources func(folderPath string) int
	// checkedOut returns the hash that version control has for an asset of a folder, or zero.
	checkedOut func(folderPath string, id asset.ID) sidecar.Hash
	// keepMissing forbids tombstones that nobody asked for.
	keepMissing bool
	decisions
}

// listing is a folder as it is on disk.
type listing struct {
	path    string
	ignored bool
	// files are sorted by folded name.
	files []listed
	// sidecar is nil where there is none.
	sidecar *sidecar.File
	stored
}

// listed is a file as it is on disk.
type listed struct {
	name string
	// source is false for a file that is there but is no asset, or is ignored.
	source bool
	kind   asset.Kind
	// hash is zero where the file could not be read.
	hash sidecar.Hash
}

// decisions are what a person has said, at a prompt or with a command.
type decisions struct {
	moves     []decidedMove
	deletions []subject
	// allMissing says that whatever is missing, and is not plainly moved, was deleted.
	allMissing bool
	// retired are deleted folders, whose tombstones go to their parents.
	retired []string
	// partial leaves open questions as they are, and mints only for copies and
	// under the path in mint.
	partial bool
	mint    string
	// asked has the paths that a prompt has been shown for.
	asked map[string]bool
}

// subject is a file or folder by its path, or an asset by its id.
type subject struct {
	path string
	id   asset.ID
}

func (s subject) String() string {
	if s.id.IsZero() {
		return project.Display(s.path)
	}
	return s.id.String()
}

func (d *decisions) retires(folderPath string) bool {
	return slices.ContainsFunc(d.retired, func(retired string) bool { return within(retired, folderPath) })
}

type decidedMove struct {
	from subject
	to   string
	// revive lets the move take an id from a tombstone or from local state.
	revive bool
}

// claimed returns where the folder's sidecar says that it belongs.
func (l *listing) claimed() string {
	if l.sidecar == nil || l.sidecar.Folder == "" {
		return l.path
	}
	return l.sidecar.Folder
}

// displaced reports whether the folder's sidecar was moved or copied to it.
func (l *listing) displaced() bool { return l.claimed() != l.path }

// join is path.Join for paths that are clean.
func join(folder, name string) string {
	switch {
	case folder == ".":
		return name
	case name == "":
		return folder
	}
	return folder + "/" + name
}

// below returns the rest of a path that is, or lies in, outer by the path rule.
func below(outer, inner string) (rest string, found bool) {
	if outer == "." {
		return inner, true
	}
	if outer == "" {
		return "", false
	}
	rest = inner
	for element := range strings.SplitSeq(outer, "/") {
		var own string
		if own, rest, _ = strings.Cut(rest, "/"); !samePath(element, own) {
			return "", false
		}
	}
	return rest, true
}

func within(outer, inner string) bool {
	_, found := below(outer, inner)
	return found
}

// overlap reports whether either of two paths is, or lies in, the other.
func overlap(a, b string) bool { return a != "" && b != "" && (within(a, b) || within(b, a)) }

func samePath(a, b string) bool { return a == b || asset.FoldPath(a) == asset.FoldPath(b) }

// tail returns the last few elements of a path, folded, or "" if it has fewer.
func tail(assetPath string, elements int) string {
	start := len(assetPath)
	for range elements {
		if start < 0 {
			return ""
		}
		start = strings.LastIndexByte(assetPath[:start], '/')
	}
	return asset.FoldPath(assetPath[start+1:])
}

// stem returns a file's folded name without its extension.
func stem(assetPath string) string {
	name := tail(assetPath, 1)
	return strings.TrimSuffix(name, path.Ext(name))
}
