package identity

import (
	"os"
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/project"
)

// This file looks after inputs, such as a model's .bin, in a move. They have no
// id, so no build can follow one.

// inputMoves returns the inputs that go with a source: those in or below its
// folder that nothing else reads. It refuses a move that would leave some source
// without an input, or with another file in its place.
func (a *attempt) inputMoves(from, to string) ([]rename, error) {
	references, err := a.references()
	if err != nil {
		return nil, err
	}
	readers := map[string][]string{}
	references = slices.DeleteFunc(references, func(reference Reference) bool {
		input := a.scanned(reference.File)
		return input == nil || input.Class != scan.Input
	})
	for _, reference := range references {
		readers[reference.File] = append(readers[reference.File], reference.From)
	}
	var renames []rename
	for _, reference := range references {
		rest, inputMoves := below(from, reference.File)
		if inputMoves && !within(from, reference.From) && !samePath(join(to, rest), reference.Path) {
			return nil, problem.Problem{
				Path: project.Display(reference.File), Message: "is read by " + project.Display(reference.From) + ", which would no longer find it",
				Fix: "move the model, and this file goes with it; or move it by hand, and correct the model",
			}
		}
		name, beside := below(path.Dir(reference.From), reference.Path)
		if !beside || !samePath(from, reference.From) {
			continue
		}
		place := join(path.Dir(to), name)
		move := rename{reference.File, place}
		if there := a.scanned(place); there != nil && there.Hash != a.scanned(reference.File).Hash {
			return nil, problem.Problem{Path: project.Display(place), Message: "already exists, and the model would read it in place of " + project.Display(reference.File), Fix: "choose another folder"}
		}
		shared := slices.ContainsFunc(readers[reference.File], func(reader string) bool { return reader != reference.From })
		if _, err := os.Lstat(a.diskPath(place, false)); err != nil && !shared && !a.onDisk(place) && !slices.Contains(renames, move) {
			renames = append(renames, move)
		}
	}
	return renames, nil
}

// scanned returns the file at a path, or nil.
func (a *attempt) scanned(assetPath string) *scan.File {
	if folder, place := a.tree.Find(assetPath); folder != nil {
		return &folder.Files[place]
	}
	return nil
}
