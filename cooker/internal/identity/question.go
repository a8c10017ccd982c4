package identity

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/shell"
	"github.com/galley/galley/internal/sidecar"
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
	// Candidates are the likeliest first. More says that there are others.
	Candidates []string
	More       bool

	id asset.ID
}

const maxCandidates = 9

// Summary says what is in doubt, as the rest of a sentence that starts with Path.
func (q Question) Summary() string {
	switch {
	case q.Folder:
		return fmt.Sprintf("is gone, and %d folders hold a copy of its assets.toml", len(q.Candidates))
	case q.Replaced:
		return "has no entry, and is not the file that the last build saw there"
	case len(q.Candidates) == 1:
		return "is missing, and may have become " + project.Display(q.Candidates[0])
	}
	return "is missing, and may have become one of several new files"
}

// held returns the folders that stay untouched until q is answered.
func (q Question) held() []string {
	switch {
	case q.Folder:
		return q.Candidates
	case q.Replaced:
		return []string{path.Dir(q.Path)}
	}
	return nil
}

func (q Question) problem() problem.Problem {
	if q.Replaced {
		return problem.Problem{Path: project.Display(q.Path), Message: q.Summary(), Fix: strings.Join([]string{
			"if it was edited and its assets.toml deleted, restore the folder's ids with:", "  " + moveCommand(q.id.String(), q.Path),
			"if it is another asset, as on another branch, give the folder new ids with:", "  " + shell.Command("cook", "rm", "--missing", q.id.String()),
		}, "\n")}
	}
	lines := []string{"if it was moved, keep its id with:"}
	if q.Folder {
		lines[0] = "say which is the original; the others get new ids:"
	}
	for _, candidate := range q.Candidates {
		lines = append(lines, "  "+moveCommand(q.Path, candidate))
	}
	if q.More {
		lines = append(lines, "  (or the same with another new file)")
	}
	if !q.Folder {
		lines = append(lines, "if it was deleted:", "  "+shell.Command("cook", "rm", "--missing", argument(q.Path)))
	}
	return problem.Problem{Path: project.Display(q.Path), Message: q.Summary(), Fix: strings.Join(lines, "\n")}
}

func moveCommand(from, to string) string {
	return shell.Command("cook", "mv", argument(from), argument(to))
}

// argument spells a path so that a command takes it for neither a flag nor a
// path from the project's root.
func argument(assetPath string) string {
	if strings.HasPrefix(assetPath, "-") || within(project.AssetsName, assetPath) {
		return project.Display(assetPath)
	}
	return assetPath
}

// likeness is one way in which a new file may resemble a missing one.
type likeness struct {
	kind   asset.Kind
	stem   string
	folder *folder
	copyOf asset.ID
	hash   sidecar.Hash
}

// askAboutTheRest asks about each missing file that a new one may be.
func (p *plan) askAboutTheRest() {
	lost := p.recordsThat(func(r *record) bool { return r.missing() && !r.home.ignored })
	if len(lost) == 0 {
		return
	}
	alike := map[likeness][]*file{}
	for _, f := range p.freshFiles(func(f *file) bool { return f.hash != 0 }) {
		keys := []likeness{{kind: f.kind, stem: stem(f.name)}, {kind: f.kind, folder: f.folder}, {kind: f.kind}, {hash: f.hash}}
		if f.isCopy() {
			keys = []likeness{{copyOf: f.record.copyOf}}
		}
		for _, key := range keys {
			alike[key] = append(alike[key], f)
		}
	}
	doubted := map[likeness]bool{}
	for _, r := range lost {
		kind := p.kindOf(r.path())
		keys := []likeness{{copyOf: r.ID}, {kind: kind, stem: stem(r.Name)}, {kind: kind, folder: r.home}}
		if len(alike[likeness{kind: kind}]) > 0 {
			if hash := p.checkedOut(path.Dir(r.former), r.ID); hash != 0 {
				keys = slices.Insert(keys, 1, likeness{hash: hash})
			}
		}
		if !p.lastSeenAsItIs(r) {
			keys = append(keys, likeness{kind: kind})
		}
		candidates := slices.Clone(r.rivals[:min(len(r.rivals), maxCandidates+1)])
		for _, key := range keys {
			for _, f := range alike[key][:min(len(alike[key]), maxCandidates+1)] {
				if !slices.Contains(candidates, f) {
					candidates = append(candidates, f)
				}
			}
		}
		if p.leftWithSidecar(r, candidates) {
			p.give(r, candidates[0], moved)
		} else if len(candidates) > 0 && !p.allMissing {
			p.ask(r, candidates)
			for _, key := range keys {
				doubted[key] = true
			}
		}
	}
	for key := range doubted {
		for _, f := range alike[key] {
			f.doubtful = true
		}
	}
}

// lastSeenAsItIs reports whether local state rules out a plain move: the last
// build saw this very entry, and so knew the bytes of its file.
func (p *plan) lastSeenAsItIs(r *record) bool {
	known := p.remembered[r.ID]
	return known.memory != nil && !known.memory.stale && known.latest != 0 && known.Hash == r.Hash
}

// leftWithSidecar reports whether the only candidate is the file itself, moved
// to a folder that was given a copy of the sidecar and none of the files that stayed.
func (p *plan) leftWithSidecar(r *record, candidates []*file) bool {
	if len(candidates) != 1 {
		return false
	}
	f := candidates[0]
	return f.isCopy() && !f.folder.isCopy && (f.hash == r.Hash || f.hash == p.latest(r.ID, 0))
}

func (p *plan) ask(r *record, candidates []*file) {
	r.doubtful = true
	question := Question{Path: r.path(), id: r.ID, More: len(candidates) > maxCandidates}
	for _, f := range candidates[:min(len(candidates), maxCandidates)] {
		question.Candidates = append(question.Candidates, f.path())
	}
	p.questions = append(p.questions, question)
}
