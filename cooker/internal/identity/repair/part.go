package repair

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/suggest"
)

// Parts are the names of a source's sub-assets, such as "clip/Walk".
type Parts struct {
	Now []string
	// Built are those that the last build saw, if one has.
	Built []string
}

// cutPart splits a path such as "hero.glb#clip/Walk". A file's own name may hold
// the separator too, so it cuts at the first one that has a file before it.
func (a *attempt) cutPart(assetPath string) (source match.Placed, part string, found bool) {
	for i := range len(assetPath) {
		part, isSeparator := strings.CutPrefix(assetPath[i:], asset.PartSeparator)
		if !isSeparator {
			continue
		}
		if source, found := a.draft.Plan.FileAt(assetPath[:i]); found {
			return source, part, true
		}
	}
	return match.Placed{}, "", false
}

// renamePart makes the old name of a sub-asset an alias of the typed one.
func (a *attempt) renamePart(source match.Placed, oldName, typed string) ([]Change, error) {
	newName, err := newPartName(path.Base(source.Path), oldName, typed)
	if err != nil {
		return nil, err
	}
	if source.ID.IsZero() {
		return nil, refusal(source.Path, "has no id yet", "run `cook build` first")
	}
	if err := a.checkRenamed(source.Path, oldName, newName); err != nil {
		return nil, err
	}
	a.draft.Plan.RenamePart(source.Path, oldName, newName)
	prefix := source.Path + asset.PartSeparator
	return []Change{{Path: prefix + newName, From: prefix + oldName, ID: source.ID.Part(oldName)}}, a.save()
}

// newPartName takes a name that is typed in full, or as "#clip/Stroll" or "clip/Stroll".
func newPartName(fileName, oldName, typed string) (string, error) {
	var typedSource string
	if i := strings.LastIndex(typed, asset.PartSeparator); i >= 0 {
		typedSource, typed = typed[:i], typed[i+len(asset.PartSeparator):]
	}
	newName, err := asset.CleanPath(typed)
	if err != nil {
		return "", err
	}
	if typedSource != "" && !asset.SamePath(path.Base(filepath.ToSlash(typedSource)), fileName) {
		return "", errors.New("a sub-asset's id derives from its source's, so it cannot move to another file")
	}
	kind, _, hasKind := strings.Cut(oldName, "/")
	if !hasKind || !strings.HasPrefix(newName, kind+"/") || newName == oldName {
		return "", fmt.Errorf("give two names of one kind, such as %[1]s#clip/Walk and %[1]s#clip/Stroll", fileName)
	}
	return newName, nil
}

// checkRenamed catches a mistyped name, whose alias would keep no id alive.
func (a *attempt) checkRenamed(sourcePath, oldName, newName string) error {
	if a.Parts == nil {
		return nil
	}
	parts, err := a.Parts(a.tree, a.draft.Preview(), sourcePath)
	if err != nil {
		return err
	}
	const renameFirst = "rename the part in the file first, and then give both names exactly"
	switch {
	case !slices.Contains(parts.Now, newName):
		return refusal(sourcePath, fmt.Sprintf("has no %q%s", newName, suggest.Hint(newName, parts.Now)), renameFirst)
	case slices.Contains(parts.Now, oldName):
		return refusal(sourcePath, fmt.Sprintf("still has %q, which keeps its id", oldName), renameFirst)
	case parts.Built != nil && !slices.Contains(parts.Built, newName) && !slices.Contains(parts.Built, oldName):
		return refusal(sourcePath, fmt.Sprintf("had no %q at the last build%s", oldName, suggest.Hint(oldName, parts.Built)),
			"if the name is older than that, run `cook build` first")
	}
	return nil
}
