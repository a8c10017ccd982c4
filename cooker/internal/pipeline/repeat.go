package pipeline

import (
	"errors"

	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/scan"
)

// MostPasses bounds the passes of a build that find no further loss in the cache.
const MostPasses = 4

// Repeat runs a pass, and starts over when a file changed under it, the cache
// turned out to have lost a blob, or a source refers to an authoring file. It puts the last pass in the report. A mod's
// base is mounted once for all passes.
func (s *Session) Repeat(run func() (*Pass, error)) (*Pass, error) {
	if err := s.OpenBase(); err != nil {
		return nil, err
	}
	for passes := 0; ; {
		pass, err := run()
		lost, someLost := errors.AsType[publish.LostError](err)
		known := len(s.Caches.Lost)
		for _, hash := range lost {
			s.Caches.Lost[hash] = true
		}
		if len(s.Caches.Lost) == known {
			passes++
		}
		wanted, _ := errors.AsType[scan.WantedError](err)
		if pass.Index != nil {
			wanted = pass.Index.Wanted
		}
		s.wanted = append(s.wanted, wanted...)
		again := someLost || len(wanted) > 0 || pass.Tally.Overtaken || errors.Is(err, scan.ErrChanged)
		if !again || passes == MostPasses {
			s.summarize(pass)
			return pass, err
		}
		s.noteCooked(pass)
	}
}

// noteCooked lets the report count as cooked what the next pass finds in the cache.
func (s *Session) noteCooked(pass *Pass) {
	if pass.Plan == nil {
		return
	}
	for source := range pass.Sources.All {
		if pass.Plan.Jobs(source).Any(plan.Cooked) {
			s.cookedEarlier[source.ID] = true
		}
	}
}

func (s *Session) summarize(pass *Pass) {
	s.Report.AddTally(pass.Tally)
	if pass.Tree != nil {
		s.Report.AddTree(pass.Tree)
	}
	if pass.Published != nil {
		s.Report.Dir = s.BuildDir()
		s.Report.Changed = pass.Published.Changed
	}
}
