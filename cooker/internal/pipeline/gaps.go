package pipeline

import (
	"fmt"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
)

// mostGaps is how many are named. A sparse checkout may hide any number of files.
const mostGaps = 10

// refuseGaps fails a pack or a frozen build that would lack files.
func (s *Session) refuseGaps(tree *scan.Tree) error {
	if !s.packing && !s.Frozen {
		return nil
	}
	var problems problem.List
	for _, gap := range tree.Gaps {
		problems = append(problems, gap.Problem())
	}
	return firstGaps(problems).Err()
}

// gapWarnings says what a local build lacks, apart from what the project has accepted.
func (s *Session) gapWarnings(tree *scan.Tree) (warnings problem.List) {
	for _, gap := range tree.Gaps {
		warning := gap.Problem()
		warning.Code = codes.NotCheckedOut
		if !s.Project.Config.Allow.Accept(warning) {
			warnings = append(warnings, warning)
		}
	}
	return firstGaps(warnings)
}

func firstGaps(problems problem.List) problem.List {
	if len(problems) <= mostGaps {
		return problems
	}
	problems[mostGaps-1].Message += fmt.Sprintf(" (and %d more are lacking)", len(problems)-mostGaps)
	return problems[:mostGaps]
}
