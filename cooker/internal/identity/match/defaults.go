package match

import (
	"path"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/memory"
)

// folderMove is a folder that files have left, and the one that they went to.
type folderMove struct{ from, to string }

// copyDefaults serves a folder whose files moved without its sidecar. The new
// folder gets the old one's defaults if they can apply to nothing else there.
func (p *Plan) copyDefaults() {
	moves, movedFiles := p.folderMoves()
	if len(moves) == 0 {
		return
	}
	newFiles := assetpath.Totals{}
	for _, f := range p.newFiles(func(*file) bool { return true }) {
		newFiles.Add(f.folder.Path, 1)
	}
	memories := map[string]*memory.Folder{}
	for _, m := range p.evidence.Memories {
		memories[m.Path] = m
	}
	sourcesUnder := p.evidence.Project.SourcesUnder
	for _, move := range moves {
		to := p.folderAt(move.to)
		if to == nil || to.Sidecar != nil || to.held {
			continue
		}
		if sourcesUnder(move.from) > 0 || sourcesUnder(move.to) != movedFiles[move]+newFiles[move.to] {
			continue
		}
		if from := p.folderAt(move.from); from != nil && from.Sidecar != nil {
			to.defaults = from.Sidecar.Defaults
		} else if m := memories[move.from]; m != nil && !m.Gone {
			p.recallRestOfSidecar(to, m)
		}
		if len(to.defaults) > 0 {
			to.gains = true
		}
	}
}

// folderMoves returns the moves of folders that the changes so far suggest, and
// how many files made each. A file that went from a/b/c to x/c counts for that
// move and, since c kept its name, for the one from a/b to x.
func (p *Plan) folderMoves() (moves []folderMove, files map[folderMove]int) {
	files = map[folderMove]int{}
	for _, c := range p.changes {
		if c.from == "" {
			continue
		}
		move := folderMove{path.Dir(c.from), path.Dir(c.path)}
		for move.from != move.to {
			if files[move] == 0 {
				moves = append(moves, move)
			}
			files[move]++
			if path.Base(move.from) != path.Base(move.to) {
				break
			}
			move = folderMove{path.Dir(move.from), path.Dir(move.to)}
		}
	}
	return moves, files
}
