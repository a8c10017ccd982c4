package match

import (
	"slices"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/sidecar"
)

// maxCandidates is how many files a question offers.
const maxCandidates = 9

// askAboutLostSidecars asks about a folder that has lost its sidecar, and whose
// files have remembered names but none the remembered bytes. They may have been
// edited, or be new on a branch that never had the folder.
func (p *Plan) askAboutLostSidecars() {
	for _, f := range p.folders {
		altered := p.allAltered(f)
		if len(altered) == 0 {
			continue
		}
		isAltered := func(s Subject) bool {
			return slices.ContainsFunc(altered, func(r *record) bool { return r.ID == s.ID })
		}
		switch {
		case slices.ContainsFunc(p.decisions.Moves, func(move Move) bool { return isAltered(move.From) }):
			// A person has said that they were edited, and recallEdited serves them.
		case slices.ContainsFunc(p.decisions.Deletions, isAltered):
			f.startsAnew = true
		default:
			f.held = true
			first := p.fileAt(altered[0].former).path()
			p.questions = append(p.questions, Question{Path: first, Replaced: true, Candidates: []string{first}, id: altered[0].ID})
		}
	}
}

// allAltered returns the remembered records of a lost sidecar whose paths have
// other bytes, or nil if any has the same, or git has its id too.
func (p *Plan) allAltered(f *folder) (altered []*record) {
	if !f.lostSidecar() || f.Restored {
		return nil
	}
	for i := range f.memory.Entries {
		seen := &f.memory.Entries[i]
		r := p.holders[seen.ID]
		there := f.find(seen.Name)
		if r == nil || !there.isNew() || !there.readable() {
			continue
		}
		if there.Hash == seen.Latest || there.idInGit() == seen.ID {
			return nil
		}
		if r.rememberedIn == f.memory {
			altered = append(altered, r)
		}
	}
	return altered
}

// likeness is one way in which a new file may resemble a missing one. The fields
// that are set are those that the two have in common.
type likeness struct {
	kind   asset.Kind
	stem   string
	folder *folder
	copyOf asset.ID
	hash   sidecar.Hash
}

// lookalikes has the new files with each likeness.
type lookalikes map[likeness][]*file

// askAboutMissing asks about each missing file that a new one may be.
func (p *Plan) askAboutMissing() {
	missing := p.recordsThat(func(r *record) bool { return r.isMissing() && !r.home.Ignored })
	if len(missing) == 0 {
		return
	}
	alike := p.lookalikes()
	asked := map[likeness]bool{}
	for _, r := range missing {
		likenesses := p.likenessesOf(r, alike)
		candidates := alike.candidates(r, likenesses)
		switch {
		case len(candidates) == 1 && p.movedWithCopyOfSidecar(r, candidates[0]):
			p.give(r, candidates[0], Moved)
		case len(candidates) > 0 && !p.decisions.AllMissingDeleted:
			p.askWhatBecameOf(r, candidates)
			for _, one := range likenesses {
				asked[one] = true
			}
		}
	}
	// That is more than the candidates, of which a question lists only a few.
	for one := range asked {
		for _, f := range alike[one] {
			f.inQuestion = true
		}
	}
}

// lookalikes takes a copy to resemble nothing but its original.
func (p *Plan) lookalikes() lookalikes {
	alike := lookalikes{}
	for _, f := range p.newFiles(func(f *file) bool { return f.readable() }) {
		add := func(one likeness) { alike[one] = append(alike[one], f) }
		if f.isCopy() {
			add(likeness{copyOf: f.record.copyOf})
			continue
		}
		add(likeness{hash: f.Hash})
		add(likeness{kind: f.Kind, stem: assetpath.Stem(f.Name)})
		add(likeness{kind: f.Kind, folder: f.folder})
		add(likeness{kind: f.Kind})
	}
	return alike
}

// likenessesOf returns what would make a new file a candidate for r, the strongest first.
func (p *Plan) likenessesOf(r *record, alike lookalikes) []likeness {
	const most = 5
	kind := p.evidence.Project.KindOf(r.path())
	likenesses := append(make([]likeness, 0, most), likeness{copyOf: r.ID})
	// Git is slow to ask, and is asked only if some new file is of this kind.
	if len(alike[likeness{kind: kind}]) > 0 {
		if hash := p.hashAtHead(r); hash != 0 {
			likenesses = append(likenesses, likeness{hash: hash})
		}
	}
	likenesses = append(likenesses, likeness{kind: kind, stem: assetpath.Stem(r.Name)}, likeness{kind: kind, folder: r.home})
	// In a fresh clone, the file may have been edited since its hash was written.
	if !p.lastSeenAsItIs(r) {
		likenesses = append(likenesses, likeness{kind: kind})
	}
	return likenesses
}

// candidates returns the files that r may have become, those with its bytes first.
// It takes no more of each list than shows that there are too many to offer.
func (alike lookalikes) candidates(r *record, likenesses []likeness) []*file {
	enough := func(files []*file) []*file { return files[:min(len(files), maxCandidates+1)] }
	candidates := slices.Clone(enough(r.identical))
	for _, one := range likenesses {
		for _, f := range enough(alike[one]) {
			if !slices.Contains(candidates, f) {
				candidates = append(candidates, f)
			}
		}
	}
	return candidates
}

// movedWithCopyOfSidecar reports whether f is r's own file, moved to a folder
// that was given a copy of the sidecar and none of the files that stayed.
func (p *Plan) movedWithCopyOfSidecar(r *record, f *file) bool {
	return f.isCopy() && !f.folder.isCopy && (f.Hash == r.Hash || f.Hash == p.latestHash(r.ID, 0))
}

func (p *Plan) askWhatBecameOf(r *record, candidates []*file) {
	r.inQuestion = true
	question := Question{Path: r.path(), More: len(candidates) > maxCandidates, id: r.ID}
	for _, f := range candidates[:min(len(candidates), maxCandidates)] {
		question.Candidates = append(question.Candidates, f.path())
	}
	p.questions = append(p.questions, question)
}
