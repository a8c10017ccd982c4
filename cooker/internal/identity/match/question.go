package match

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/shell"
)

// Question asks what became of a file or folder. Its paths are relative to assets/.
type Question struct {
	Path string
	// Folder says that a folder was both moved and copied, so that one of the
	// candidates must be it. A file may also have been deleted.
	Folder bool
	// Replaced says that the file is there, with no sidecar and other bytes than
	// the last build saw. Its own path is the one candidate, and the answer holds
	// for its whole folder.
	Replaced bool
	// Kept says that git has put the file where a deleted one was. Its own path is the
	// one candidate.
	Kept bool
	// Candidates are the likeliest first. More says that there are others.
	Candidates []string
	More       bool

	id asset.ID
	// otherIDs are those of further deleted files that had a kept file's path.
	otherIDs []asset.ID
}

// Summary says what is in doubt, as the rest of a sentence that starts with Path.
func (q Question) Summary() string {
	switch {
	case q.Folder:
		return fmt.Sprintf("is gone, and %d folders hold a copy of its assets.toml", len(q.Candidates))
	case q.Replaced:
		return "has no entry, and is not the file that the last build saw there"
	case q.Kept:
		return "has the path of a deleted file, and may be an edit of it that a merge has kept"
	case len(q.Candidates) == 1:
		return "is missing, and may have become " + project.Display(q.Candidates[0])
	}
	return "is missing, and may have become one of several new files"
}

// heldFolders returns the folders that stay untouched until q is answered.
func (q Question) heldFolders() []string {
	switch {
	case q.Folder:
		return q.Candidates
	case q.Replaced:
		return []string{path.Dir(q.Path)}
	}
	return nil
}

func (q Question) problem() problem.Problem {
	return problem.Problem{Path: project.Display(q.Path), Message: q.Summary(), Fix: strings.Join(q.choices(), "\n")}
}

// choices returns the lines that say what to type for each answer.
func (q Question) choices() []string {
	if q.Replaced {
		return []string{
			"if it was edited and its assets.toml deleted, restore the folder's ids with:",
			"  " + MoveCommand(q.id.String(), q.Path),
			"if it is another asset, as on another branch, give the folder new ids with:",
			"  " + shell.Command("cook", "rm", "--missing", q.id.String()),
		}
	}
	if q.Kept {
		lines := []string{"if it is the same asset, give it its id back with:"}
		for _, id := range append([]asset.ID{q.id}, q.otherIDs...) {
			lines = append(lines, "  "+MoveCommand(id.String(), q.Path))
		}
		return append(lines, "if it is another asset, give it a new id with:", "  "+shell.Command("cook", "rm", "--missing", q.id.String()))
	}
	lines := []string{"if it was moved, keep its id with:"}
	if q.Folder {
		lines[0] = "say which is the original; the others get new ids:"
	}
	for _, candidate := range q.Candidates {
		lines = append(lines, "  "+MoveCommand(q.Path, candidate))
	}
	if q.More {
		lines = append(lines, "  (or the same with another new file)")
	}
	if !q.Folder {
		lines = append(lines, "if it was deleted:", "  "+shell.Command("cook", "rm", "--missing", argument(q.Path)))
	}
	return lines
}

// MoveCommand returns the line to type that moves a path or a uuid to a path.
func MoveCommand(from, to string) string {
	return shell.Command("cook", "mv", argument(from), argument(to))
}

// argument spells a path so that a command takes it for neither a flag nor a
// path from the project's root.
func argument(assetPath string) string {
	if strings.HasPrefix(assetPath, "-") || assetpath.Within(project.AssetsName, assetPath) {
		return project.Display(assetPath)
	}
	return assetPath
}

// Questions returns what must be answered before a build can go on.
func (p *Plan) Questions() []Question { return p.questions }

// Unanswered returns each question as a problem that says what to type.
func (p *Plan) Unanswered() problem.List {
	var problems problem.List
	for _, question := range p.questions {
		problems = append(problems, question.problem())
	}
	return problems
}

// Blocking returns those of Unanswered that keep a path from being touched.
func (p *Plan) Blocking(assetPath string) problem.List {
	overlaps := func(folder string) bool { return assetpath.Overlap(folder, assetPath) }
	var problems problem.List
	for _, question := range p.questions {
		if slices.ContainsFunc(question.heldFolders(), overlaps) {
			problems = append(problems, question.problem())
		}
	}
	return problems
}
