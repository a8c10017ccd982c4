package report

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// Tally is how the sources of one pass have fared.
type Tally struct {
	Cooked, Cached, Failed int
	// Copied counts those of Cooked that are raw.
	Copied             int
	Failures, Warnings problem.List
	// Overtaken says that a file changed between the scan and its job.
	Overtaken bool

	// foreign has the sources that were not passed on as raw in the last build, and now are.
	foreign []*source.Source
}

// AddPlan counts the sources of a plan whose jobs have ended. Unlinked has those
// that the link failed, and cookedEarlier those that an earlier pass of the same
// build cooked.
func (t *Tally) AddPlan(p *plan.Plan, unlinked map[*source.Source]bool, cookedEarlier map[asset.ID]bool) {
	set := p.Set()
	strays := sync.OnceValue(func() *strays { return indexStrays(set.Tree) })
	folders := make([]Tally, len(set.Folders))
	set.ForFolders(func(f *source.Folder) {
		var counted Tally
		for s := range f.All {
			switch jobs := p.Jobs(s); {
			case p.Failed(s) || unlinked[s]:
				counted.Failed++
			case jobs.Any(plan.Cooked) || cookedEarlier[s.ID]:
				counted.Cooked++
				if s.File.Kind == asset.Raw {
					counted.Copied++
				}
			case jobs.Done():
				counted.Cached++
			}
			if s.Foreign != nil && !wasRaw(p.Previous(s)) {
				counted.foreign = append(counted.foreign, s)
			}
			counted.addProblems(p, s, strays)
		}
		folders[f.Index] = counted
	})
	for i := range folders {
		t.add(&folders[i])
	}
}

func (t *Tally) addProblems(p *plan.Plan, s *source.Source, strays func() *strays) {
	t.Failures = append(t.Failures, s.Mod.Failures...)
	if s.Inherited != nil {
		t.Warnings = append(t.Warnings, s.Inherited.Warnings...)
	}
	for _, j := range p.Jobs(s) {
		if j.Err != nil {
			t.Overtaken = t.Overtaken || errors.Is(j.Err, scan.ErrChanged)
			t.Failures = append(t.Failures, place(p, s, j, project.Cause(j.Err), strays)...)
		} else if len(j.Warnings) > 0 {
			warnings := place(p, s, j, j.Warnings, strays)
			if s.InheritsNames() {
				warnings = slices.DeleteFunc(warnings, func(warning problem.Problem) bool { return warning.Code == codes.UnmatchedName })
			}
			t.Warnings = append(t.Warnings, warnings...)
		}
	}
}

func (t *Tally) add(other *Tally) {
	t.Cooked += other.Cooked
	t.Copied += other.Copied
	t.foreign = append(t.foreign, other.foreign...)
	t.Cached += other.Cached
	t.Failed += other.Failed
	t.Failures = append(t.Failures, other.Failures...)
	t.Warnings = append(t.Warnings, other.Warnings...)
	t.Overtaken = t.Overtaken || other.Overtaken
}

// place gives a job's error or warnings their path. Each that names an input which
// was not found says where that file is now.
func place(p *plan.Plan, s *source.Source, j *plan.Job, err error, strays func() *strays) problem.List {
	problems := problem.From(project.Display(source.PartPath(s.Path(), j.Part)), err)
	for _, input := range j.Inputs {
		if !input.IsFile() || !input.Hash.IsZero() {
			continue
		}
		for i := range problems {
			if strings.Contains(problems[i].Message, strconv.Quote(input.Name)) {
				problems[i].Fix = cmp.Or(strays().whereIs(s, input.Input, p.Previous(s)), problems[i].Fix)
			}
		}
	}
	return problems
}
