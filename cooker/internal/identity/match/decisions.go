package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Decisions are what a person has said, at a prompt or with a repair.
type Decisions struct {
	Moves     []Move
	Deletions []Subject
	// AllMissingDeleted says that whatever is missing, and is not plainly moved, was deleted.
	AllMissingDeleted bool
	// RemovedFolders lose their sidecars, and their tombstones go to their parents.
	RemovedFolders []string
	// Repairing mints only for copies, and at or below the path in MintUnder. Any
	// other new file may be what the next repair is about.
	Repairing bool
	MintUnder string
}

// Move says that a file or folder is now at another path.
type Move struct {
	From Subject
	To   string
	// Revive lets it take an id from a tombstone or from local state.
	Revive bool
}

// Subject is an asset by its id, or else a file or folder by its path.
type Subject struct {
	Path string
	ID   asset.ID
}

func (s Subject) String() string {
	if s.ID.IsZero() {
		return project.Display(s.Path)
	}
	return s.ID.String()
}

// Answer adds the answer to a question: one of its candidates, or "" for a file
// that was deleted.
func (d *Decisions) Answer(question Question, choice string) {
	if choice == "" {
		d.Deletions = append(d.Deletions, Subject{ID: question.id})
		return
	}
	from := Subject{question.Path, question.id}
	if len(question.otherIDs) > 0 {
		from.ID = asset.ID{} // The plan then asks for one.
	}
	d.Moves = append(d.Moves, Move{From: from, To: choice, Revive: question.Replaced || question.Kept})
}

// Removes reports whether a folder is, or lies in, one of RemovedFolders.
func (d *Decisions) Removes(folderPath string) bool {
	return slices.ContainsFunc(d.RemovedFolders, func(removed string) bool { return assetpath.Within(removed, folderPath) })
}

// locate reports whether s is the record or a folder of it, and returns the rest of its path.
func (s Subject) locate(r *record) (rest string, found bool) {
	if !s.ID.IsZero() {
		return "", slices.Contains(r.IDs(), s.ID)
	}
	if r.ID.IsZero() || r.Name == "" {
		return "", false
	}
	rest, found = assetpath.Below(s.Path, r.path())
	if found || r.tombstone {
		return rest, found
	}
	return assetpath.Below(s.Path, r.former)
}

func (s Subject) names(r *record) bool {
	_, found := s.locate(r)
	return found
}

// repairMoves prefers, for one new path, an entry to local state, and that to a tombstone.
func (p *Plan) repairMoves() {
	for _, move := range p.decisions.Moves {
		// A file that moved with its sidecar has its id already.
		served := map[*file]bool{}
		for _, r := range p.records {
			if r.file != nil && move.From.names(r) {
				served[r.file] = true
			}
		}
		p.repairMove(move, (*record).isMissing, served)
		if move.Revive {
			p.repairMove(move, (*record).isOnlyRemembered, served)
			p.repairMove(move, (*record).isBuried, served)
		}
	}
}

// repairMove gives eligible records to the files that are not served yet, and adds those to served.
func (p *Plan) repairMove(move Move, eligible func(*record) bool, served map[*file]bool) {
	var targets []*file
	candidates := map[*file][]*record{}
	for _, r := range p.recordsThat(eligible) {
		rest, named := move.From.locate(r)
		if !named {
			continue
		}
		f := p.fileAt(assetpath.Join(move.To, rest))
		if f == nil || served[f] || f.folder.held {
			continue
		}
		if candidates[f] == nil {
			targets = append(targets, f)
		}
		candidates[f] = append(candidates[f], r)
	}
	for _, f := range targets {
		served[f] = true
		if len(candidates[f]) > 1 {
			p.problems = append(p.problems, severalHadThePath(candidates[f], f))
			continue
		}
		r := candidates[f][0]
		if r.Name == "" {
			r.former = f.path() // It is the tombstone of an id whose path was never known.
		} else if r.tombstone {
			r.former = r.path()
		}
		p.give(r, f, Moved)
	}
}

func severalHadThePath(candidates []*record, f *file) problem.Problem {
	lines := []string{"name the one that you mean by its uuid:"}
	for _, r := range candidates {
		lines = append(lines, "  "+MoveCommand(r.ID.String(), f.path()))
	}
	return problem.Problem{
		Path:    project.Display(candidates[0].path()),
		Message: fmt.Sprintf("%d assets have had this path", len(candidates)),
		Fix:     strings.Join(lines, "\n"),
	}
}

// repairDeletions buries what a person says was deleted, if its file is gone, and
// drops the entries there that never had an id.
func (p *Plan) repairDeletions() {
	isGone := func(r *record) bool { return r.isMissing() || r.isOnlyRemembered() && p.fileAt(r.former) == nil }
	for _, deleted := range p.decisions.Deletions {
		for _, r := range p.records {
			if deleted.names(r) && isGone(r) {
				p.bury(r)
			} else if r.ID.IsZero() && r.file == nil && r.home != nil && assetpath.Within(deleted.Path, r.path()) {
				r.drop()
			}
		}
		// An id that has shipped, and that the project has lost all trace of.
		if !deleted.ID.IsZero() && !p.hasHolder(deleted.ID) {
			r := &record{home: p.folderAt(".")}
			r.ID = deleted.ID
			p.addHolder(r)
			p.bury(r)
		}
	}
}
