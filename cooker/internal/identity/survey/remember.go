package survey

import (
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/identity/memory"
)

// Remember takes a plan's outcomes into Folders and State. Written returns what
// replaces the sidecar of the outcome at an index, or nil if nothing does.
func (s *Survey) Remember(plan *match.Plan, outcomes []*match.Outcome, written func(i int) *memory.Sidecar) {
	memories := s.loadOutcomes(outcomes, written)
	replaced := map[string]bool{}
	for i, outcome := range outcomes {
		if memories[i] != "" {
			s.State.Set(outcome.Listing.Path, memories[i])
			replaced[outcome.Listing.Path] = true
		}
	}
	for folderPath, entries := range plan.Leftovers() {
		if !replaced[folderPath] {
			s.rememberAsGone(folderPath, entries)
		}
	}
}

// Imagine takes outcomes into Folders alone, so that nothing of them is ever saved.
func (s *Survey) Imagine(outcomes []*match.Outcome) {
	s.loadOutcomes(outcomes, func(int) *memory.Sidecar { return nil })
}

// loadOutcomes fills in folders from their new memories, just as the next build
// will, so that the two cannot differ. It returns those memories, which are empty
// where nothing is worth remembering.
func (s *Survey) loadOutcomes(outcomes []*match.Outcome, written func(i int) *memory.Sidecar) []memory.Encoded {
	memories := make([]memory.Encoded, len(outcomes))
	s.options.Scan.Pool.For(len(outcomes), func(i int) {
		m := outcomes[i].Memory(written(i))
		encoded := m.Encode()
		s.load(s.Tree.Folders[outcomes[i].Listing.Index], encoded)
		if !m.IsEmpty() {
			memories[i] = encoded
		}
	})
	return memories
}

// rememberAsGone keeps the ids that a folder took with it, for cook rm and cook mv.
func (s *Survey) rememberAsGone(folderPath string, entries []memory.Entry) {
	if len(entries) == 0 {
		s.State.Forget(folderPath)
		return
	}
	gone := memory.Folder{Summary: memory.Summary{Gone: true}, Entries: entries}
	s.State.Set(folderPath, gone.Encode())
}
