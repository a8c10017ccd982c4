package report

import (
	"fmt"

	"github.com/galley/galley/cooker/internal/importers"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

func wasRaw(previous []plan.Job) bool { return len(previous) > 0 && previous[0].Main.Kind == asset.Raw }

// foreignNotices tells of the files that ship raw in spite of their extension, with
// one notice for each cause.
func (t *Tally) foreignNotices() (notices problem.List) {
	byCause := map[*importers.Foreign][]*source.Source{}
	for _, s := range t.foreign {
		byCause[s.Foreign] = append(byCause[s.Foreign], s)
	}
	for cause, sources := range byCause {
		notice := problem.Problem{Path: project.Display(sources[0].Path()), Message: "ships as it is: " + cause.Reason, Fix: cause.Fix}
		if len(sources) == 2 {
			notice.Message += "; so does 1 more"
		} else if len(sources) > 2 {
			notice.Message += fmt.Sprintf("; so do %d more", len(sources)-1)
		}
		notices = append(notices, notice)
	}
	return notices
}
