// Package link turns a finished plan into the entries of the index. It fills each
// blob's numbered reference slots with the ids that they stand for.
package link

import (
	"maps"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/identity"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
)

// Index is a linked build.
type Index struct {
	// Items are the entries of every source that cooked and linked.
	Items []pack.Item
	// Failed has the sources that cooked and could not be linked.
	Failed map[*source.Source]bool
	// Failures say why, and what is wrong with a mod as a whole.
	Failures problem.List
	// Waiting has the sources that refer to one which has never been readable, and
	// so has no id. They have not failed: that file's own error says it all.
	Waiting map[*source.Source]bool
	// Wanted has the paths of the files that are left out only until something
	// refers to them, as something now does. Its reference has failed.
	Wanted []string
	// Notices name the references that resolve through a former path.
	Notices problem.List
	// Usage is for identity to record. Its Complete is left to the caller.
	Usage identity.Usage
}

// linker links the sources of one folder.
type linker struct {
	plan *plan.Plan
	Index
}

// Link links every source whose jobs are done.
func Link(p *plan.Plan) *Index {
	set := p.Set()
	// Each folder fills its own stretch of one list, so that the list need not be
	// copied together. Only aliases, overrides and failures make a stretch the
	// wrong size, and then it is.
	starts := stretches(p)
	index := &Index{Items: make([]pack.Item, starts[len(set.Folders)]), Failed: map[*source.Source]bool{}, Waiting: map[*source.Source]bool{}}
	folders := make([]Index, len(set.Folders))
	set.ForFolders(func(f *source.Folder) {
		l := linker{plan: p}
		l.Failed, l.Waiting = map[*source.Source]bool{}, map[*source.Source]bool{}
		l.Items = index.Items[starts[f.Index]:starts[f.Index]:starts[f.Index+1]]
		for s := range f.All {
			l.link(s)
		}
		folders[f.Index] = l.Index
	})
	lists, fit := make([][]pack.Item, len(folders)), true
	for i := range folders {
		folder := &folders[i]
		lists[i] = folder.Items
		fit = fit && len(folder.Items) == starts[i+1]-starts[i]
		maps.Copy(index.Failed, folder.Failed)
		maps.Copy(index.Waiting, folder.Waiting)
		index.Failures = append(index.Failures, folder.Failures...)
		index.Wanted = append(index.Wanted, folder.Wanted...)
		index.Notices = append(index.Notices, folder.Notices...)
		index.Usage.Was = append(index.Usage.Was, folder.Usage.Was...)
	}
	if !fit {
		index.Items = slices.Concat(lists...)
	}
	if set.Base != nil {
		index.linkMod(p)
	}
	return index
}

// stretches returns where each folder's blobs start among all blobs, and then their count.
func stretches(p *plan.Plan) []int {
	starts := make([]int, len(p.Set().Folders)+1)
	p.Set().ForFolders(func(f *source.Folder) {
		blobs := 0
		for s := range f.All {
			if jobs := p.Jobs(s); len(jobs) > 0 {
				blobs += len(jobs) + len(jobs[0].Parts)
			}
		}
		starts[f.Index+1] = blobs
	})
	for i := range len(starts) - 1 {
		starts[i+1] += starts[i]
	}
	return starts
}

// Ships reports whether a source has its entries among the Items.
func (index *Index) Ships(p *plan.Plan, s *source.Source) bool {
	return p.Jobs(s).Done() && !p.Failed(s) && !index.Failed[s] && !index.Waiting[s]
}

func (l *linker) link(s *source.Source) {
	jobs := l.plan.Jobs(s)
	if !jobs.Done() {
		return
	}
	l.noteMovedInputs(s, jobs[0].Inputs)
	slots := l.fillSlots(s, l.plan.Refs(s))
	l.checkPath(s)
	if l.Ships(l.plan, s) {
		l.Items = appendItems(l.Items, l.plan, s, slots)
	}
}

func (l *linker) fail(s *source.Source, failure problem.Problem) {
	l.Failed[s] = true
	l.Failures = append(l.Failures, failure)
}

// checkPath fails a source that has the path of another's sub-asset.
func (l *linker) checkPath(s *source.Source) {
	if !strings.Contains(s.Folder.Path, asset.PartSeparator) && !strings.Contains(s.File.Name, asset.PartSeparator) {
		return
	}
	own := s.Path()
	for i := range own {
		name, isPart := strings.CutPrefix(own[i:], asset.PartSeparator)
		if !isPart {
			continue
		}
		holder := l.plan.Set().Find(own[:i]).Source
		if holder == nil {
			continue
		}
		if part := l.plan.FindPart(holder, name); part != nil && asset.SamePath(part.Part, name) {
			l.fail(s, problem.Problem{Path: project.Display(own), Message: "has the path of a sub-asset of " + project.Display(own[:i]), Fix: "rename it or its folder"})
		}
	}
}
