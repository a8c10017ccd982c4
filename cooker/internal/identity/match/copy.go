package match

import (
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// separateCopies takes the ids from those of a group that are in a copied
// folder, and returns the others.
func (p *Plan) separateCopies(group []*record) (originals []*record) {
	originals = those(group, func(r *record) bool { return !r.origin.Displaced() })
	if len(originals) == 0 && len(group) > 0 {
		candidates := p.likeliestOriginals(group)
		if len(candidates) > 1 {
			p.askWhichIsOriginal(group, candidates)
			return nil
		}
		originals = those(group, func(r *record) bool { return r.origin == candidates[0] })
	}
	originalHasFile := slices.ContainsFunc(originals, func(r *record) bool { return r.file != nil })
	for _, r := range group {
		if slices.Contains(originals, r) {
			continue
		}
		if originalHasFile && r.file != nil {
			r.origin.isCopy = true
		}
		r.markAsCopy()
	}
	return originals
}

// markAsCopy leaves the copy of an entry with its settings alone, and drops the
// copy of a tombstone.
func (r *record) markAsCopy() {
	r.copyOf = r.ID
	r.ID = asset.ID{}
	r.Details = sidecar.Details{Settings: r.Settings}
	if r.tombstone {
		r.drop()
	}
}

// likeliestOriginals picks, among copies of a sidecar whose own folder is gone,
// the one that the folder was moved to. Where nothing decides, it returns several.
func (p *Plan) likeliestOriginals(group []*record) []*folder {
	var best []*folder
	bestRank := -1
	for _, r := range group {
		switch rank := p.rankAsOriginal(r.origin); {
		case rank > bestRank:
			best = []*folder{r.origin}
			bestRank = rank
		case rank == bestRank && !slices.Contains(best, r.origin):
			best = append(best, r.origin)
		}
	}
	return best
}

// rankAsOriginal weighs a person's word, then having any of the files, then how
// many elements of its old path a displaced folder has kept.
func (p *Plan) rankAsOriginal(f *folder) int {
	const (
		hasFiles = 1 << 20 // More than a path has elements.
		decided  = 2 * hasFiles
	)
	for _, move := range p.decisions.Moves {
		rest, found := assetpath.Below(move.From.Path, f.WrittenFor())
		if found && asset.SamePath(assetpath.Join(move.To, rest), f.Path) {
			return decided
		}
	}
	rank := commonElements(f.Path, f.WrittenFor())
	if slices.ContainsFunc(f.files, func(f file) bool { return f.record != nil }) {
		rank += hasFiles
	}
	return rank
}

// commonElements counts the elements that two paths end in alike.
func commonElements(a, b string) int {
	for count := 0; ; count++ {
		if tail := assetpath.Tail(a, count+1); tail == "" || tail != assetpath.Tail(b, count+1) {
			return count
		}
	}
}

// askWhichIsOriginal holds the folders of a group. It asks once for a folder and
// all below it.
func (p *Plan) askWhichIsOriginal(group []*record, candidates []*folder) {
	for _, r := range group {
		r.origin.held = true
	}
	question := Question{Path: candidates[0].WrittenFor(), Folder: true}
	if slices.ContainsFunc(p.questions, func(asked Question) bool { return assetpath.Within(asked.Path, question.Path) }) {
		return
	}
	for _, f := range candidates {
		question.Candidates = append(question.Candidates, f.Path)
	}
	p.questions = append(p.questions, question)
}

// returnIDsToOriginals serves a sidecar that left its folder while the files
// stayed, as when a folder is copied and the original's sidecar is lost.
func (p *Plan) returnIDsToOriginals() {
	for _, r := range p.records {
		if !r.ownsID() || r.tombstone || r.home != r.origin || !r.home.Displaced() {
			continue
		}
		original := p.fileAt(r.former)
		if !original.isNew() || original.isCopy() {
			continue
		}
		if r.file != nil {
			versions := []sidecar.Hash{r.file.Hash, r.Hash, p.latestHash(r.ID, 0)}
			sameBytes := original.readable() && slices.Contains(versions, original.Hash)
			if !sameBytes && !r.home.Ignored {
				continue // The folder was moved, and another file has taken the old path.
			}
			p.leaveCopyBehind(r)
		}
		p.give(r, original, Recalled)
	}
}

// leaveCopyBehind gives the file of r an entry of its own, with r's settings.
func (p *Plan) leaveCopyBehind(r *record) {
	copied := *r
	copied.markAsCopy()
	copied.attach(r.file)
	p.records = append(p.records, &copied)
}

// followRenamesInCopies gives a file that was renamed in a copied folder the
// entry that was copied with it.
func (p *Plan) followRenamesInCopies() {
	missing := p.recordsThat(func(r *record) bool { return r.home != nil && r.file == nil && r.isCopy() && r.home.isCopy })
	if len(missing) == 0 {
		return
	}
	for _, r := range missing {
		r.former = r.path()
	}
	hashOfOriginal := func(r *record) sidecar.Hash { return p.latestHash(r.copyOf, r.Hash) }
	withoutEntry := p.newFiles(func(f *file) bool { return f.record == nil })
	for _, group := range groupByBytes(missing, hashOfOriginal, withoutEntry) {
		group.pairByFolder((*record).attach)
	}
}
