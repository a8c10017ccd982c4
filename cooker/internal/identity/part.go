package identity

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// Parts are the names of a source's sub-assets, such as "clip/Walk".
type Parts struct {
	Now []string
	// Built are those that the last build saw, if one has.
	Built []string
}

// renamePart takes the new name in full, or as "#clip/Stroll" or "clip/Stroll".
func (a *attempt) renamePart(f *file, old, typed string) ([]Change, error) {
	source, name := "", typed
	if i := strings.LastIndex(typed, asset.PartSeparator); i >= 0 {
		source, name = typed[:i], typed[i+1:]
	}
	name, err := asset.CleanPath(name)
	kind, _, _ := strings.Cut(old, "/")
	switch {
	case err != nil:
		return nil, err
	case source != "" && !samePath(path.Base(filepath.ToSlash(source)), f.name):
		return nil, errors.New("a sub-asset's id derives from its source's, so it cannot move to another file")
	case !strings.HasPrefix(name, kind+"/") || kind == old || name == old:
		return nil, fmt.Errorf("give two names of one kind, such as %[1]s#clip/Walk and %[1]s#clip/Stroll", f.name)
	case f.record == nil || f.record.ID.IsZero() || f.folder.held:
		return nil, problem.Problem{Path: project.Display(f.path()), Message: "has no id yet", Fix: "run `cook build` first"}
	}
	if err := a.checkRenamed(f, old, name); err != nil {
		return nil, err
	}
	f.record.RenamePart(old, name)
	whole := f.path() + asset.PartSeparator
	return []Change{{Path: whole + name, From: whole + old, ID: f.record.ID.Part(old)}}, a.save()
}

// checkRenamed catches a mistyped name, whose alias would keep no id alive.
func (a *attempt) checkRenamed(f *file, old, name string) error {
	if a.repair.Parts == nil {
		return nil
	}
	parts, err := a.repair.Parts(a.tree, a.preview(), f.path())
	refusal := problem.Problem{Path: project.Display(f.path()), Fix: "rename the part in the file first, and then give both names exactly"}
	switch {
	case err != nil:
		return err
	case !slices.Contains(parts.Now, name):
		refusal.Message = fmt.Sprintf("has no %q%s", name, suggest.Hint(name, parts.Now))
	case slices.Contains(parts.Now, old):
		refusal.Message = fmt.Sprintf("still has %q, which keeps its id", old)
	case parts.Built != nil && !slices.Contains(parts.Built, name) && !slices.Contains(parts.Built, old):
		refusal.Message = fmt.Sprintf("had no %q at the last build%s", old, suggest.Hint(old, parts.Built))
		refusal.Fix = "if the name is older than that, run `cook build` first"
	default:
		return nil
	}
	return refusal
}
