package repair

import (
	"os"
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// This file looks after inputs, such as a model's .bin, in a move. They have no
// id, so no build can follow one.

// inputRenames returns the inputs that go with a source: those in or below its
// folder that nothing else reads. It refuses a move that would leave some source
// without an input, or with another file in its place.
func (a *attempt) inputRenames(from, to string) ([]rename, error) {
	references, err := a.references()
	if err != nil {
		return nil, err
	}
	references = slices.DeleteFunc(references, func(reference Reference) bool {
		input := a.scanned(reference.File)
		return input == nil || input.Class != scan.Input
	})
	readers := map[string][]string{}
	for _, reference := range references {
		readers[reference.File] = append(readers[reference.File], reference.From)
	}
	var renames []rename
	for _, reference := range references {
		if cutsOff(rename{from, to}, reference) {
			return nil, refusal(reference.File, "is read by "+project.Display(reference.From)+", which would no longer find it",
				"move the model, and this file goes with it; or move it by hand, and correct the model")
		}
		name, beside := assetpath.Below(path.Dir(reference.From), reference.Path)
		if !beside || !asset.SamePath(from, reference.From) {
			continue
		}
		input := rename{reference.File, assetpath.Join(path.Dir(to), name)}
		if there := a.scanned(input.to); there != nil && there.Hash != a.scanned(input.from).Hash {
			return nil, refusal(input.to, "already exists, and the model would read it in place of "+project.Display(input.from), "choose another folder")
		}
		shared := slices.ContainsFunc(readers[input.from], func(reader string) bool { return reader != reference.From })
		if shared || !a.isFree(input.to) || slices.Contains(renames, input) {
			continue
		}
		if err := a.checkInView(input.to); err != nil {
			return nil, err
		}
		renames = append(renames, input)
	}
	return renames, nil
}

// cutsOff reports whether a move takes an input from a source that stays, other
// than to the very path that the source names.
func cutsOff(move rename, reference Reference) bool {
	rest, inputMoves := assetpath.Below(move.from, reference.File)
	if !inputMoves || assetpath.Within(move.from, reference.From) {
		return false
	}
	return !asset.SamePath(assetpath.Join(move.to, rest), reference.Path)
}

// isFree reports whether neither the scan nor the disk has anything at a path.
func (a *attempt) isFree(assetPath string) bool {
	_, err := os.Lstat(a.newDiskPath(assetPath))
	return err != nil && !a.onDisk(assetPath)
}
