package cooker

import (
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/project"
)

// tally is how the sources of a pass have fared.
type tally struct {
	cooked, cached, failed int
	failures, warnings     problem.List
}

func (p *pass) count() tally {
	tallies := make([]tally, len(p.folders))
	p.pool.For(len(p.folders), func(i int) {
		var counted tally
		for n := range p.folders[i].sources {
			p.add(&counted, n)
		}
		tallies[i] = counted
	})
	all := tally{failures: slices.Clone(p.failures), warnings: slices.Clone(p.warnings)}
	for _, t := range tallies {
		all.cooked, all.cached, all.failed = all.cooked+t.cooked, all.cached+t.cached, all.failed+t.failed
		all.failures, all.warnings = append(all.failures, t.failures...), append(all.warnings, t.warnings...)
	}
	return all
}

func (p *pass) add(t *tally, n *node) {
	switch {
	case n.failed():
		t.failed++
	case n.cooked() || p.cookedEarlier[n.id]:
		t.cooked++
	case n.done():
		t.cached++
	}
	t.failures = append(t.failures, n.failures...)
	for _, j := range n.jobs {
		if j.err != nil {
			t.failures = append(t.failures, p.problemsOf(j, project.Cause(j.err))...)
		} else if len(j.Warnings) > 0 {
			t.warnings = append(t.warnings, p.problemsOf(j, j.Warnings)...)
		}
	}
}

// summarize fills the report from the last pass.
func (p *pass) summarize() {
	r, t := p.report, p.tally()
	r.Cooked, r.Cached, r.Failed = t.cooked, t.cached, t.failed
	r.Errors, r.Warnings = append(r.Errors, t.failures...), append(r.Warnings, t.warnings...)
	if p.tree == nil {
		return
	}
	for _, folder := range p.tree.Folders {
		if r.Assets += folder.Sources; folder.Sources == len(folder.Files) {
			continue
		}
		for i := range folder.Files {
			if file := &folder.Files[i]; file.Class == scan.Unshipped {
				r.Unshipped[strings.ToLower(path.Ext(file.Name))]++
			}
		}
	}
}
