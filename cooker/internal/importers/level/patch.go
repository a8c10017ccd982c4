package level

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/levelpatch"
)

// base is the level that a mod's source overrides. It is nil for any other source.
type base struct {
	levelpatch.Linked
	// paths has that of each of its references.
	paths []string
}

func readBase(source *importer.Source) (*base, error) {
	data, refs, err := source.Base()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	l, err := level.Open(data)
	if err == nil {
		err = l.Validate()
	}
	if err == nil && int(l.Slots) > len(refs) {
		err = errors.New("its index does not fill its reference slots")
	}
	if err != nil {
		return nil, fmt.Errorf("the asset that it overrides cannot be patched: %w", err)
	}
	paths, err := source.BasePaths()
	return &base{levelpatch.Linked{Level: &l, Refs: refs}, paths}, err
}

func (b *base) forParsing() *leveldoc.Base {
	if b == nil {
		return nil
	}
	return &leveldoc.Base{Level: b.Level, Name: func(slot level.Slot) string { return b.Refs[slot].ID.String() }}
}

// foresee returns references that equal the base's where they name the same asset.
// An import does not learn what a path resolves to, so any other path gets an id
// that stands for it alone.
func (b *base) foresee(refs []importer.Ref) []asset.Ref {
	known := map[string]asset.ID{}
	for i, ref := range b.Refs {
		known[asset.FoldPath(b.paths[i])] = ref.ID
	}
	foreseen := make([]asset.Ref, len(refs))
	for i, ref := range refs {
		path, _ := asset.CleanPath(strings.TrimPrefix(ref.Path, "/"))
		switch id, inBase := known[asset.FoldPath(path)]; {
		case ref.Path == "":
			foreseen[i].ID = ref.ID
		case inBase:
			foreseen[i].ID = id
		default:
			foreseen[i].ID = asset.ID{}.Part(ref.Path)
		}
	}
	return foreseen
}

// result returns a finished level as a patch of its base if it can be one, or else whole.
func (b *baker) result(base *base) (importer.Result, error) {
	if base == nil || b.doc.Form == leveldoc.Replacement {
		return importer.Result{Data: b.Encode()}, nil
	}
	patch, err := levelpatch.Diff(base.Linked, levelpatch.Linked{Level: &b.Level, Refs: base.foresee(b.refs)})
	if err == nil && b.doc.Form == leveldoc.Full && patch.IsAnotherLevel(base.Level) {
		err = errors.New("it keeps little of the terrain and the entities")
	}
	switch {
	case err == nil:
		return importer.Result{Data: patch.Encode(), Patch: true}, nil
	case b.doc.Form == leveldoc.Short:
		return importer.Result{}, problem.Problem{Message: "cannot be a patch of the base's level: " + err.Error(), Fix: "give the whole level, with `patch = false`"}
	}
	return importer.Result{Data: b.Encode(), Warnings: problem.List{{
		Code:    codes.WholeLevel,
		Message: "replaces the base's level whole, and so undoes the changes of mods below it: " + err.Error(),
		Fix:     "if that is meant, write `patch = false` at its top",
	}}}, nil
}
