// Package memo keeps each source's jobs as the last build of a profile left them.
//
// It spares a build the cache's look-ups for whatever has not changed, and it is
// what a new recipe is compared with to say why something was cooked. It has one
// record for each folder, so that a build rewrites only those that it changed.
package memo

import (
	"slices"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/statefile"
)

// Memo is that of one profile.
type Memo struct {
	file *statefile.File
}

// Load reads a profile's memo. One that is missing or damaged is empty.
func Load(p *project.Project, profile string) *Memo {
	return &Memo{statefile.Load(p.StatePath("memo-"+profile), version)}
}

// Folders yields the path of each folder that has a record.
func (m *Memo) Folders(yield func(string) bool) {
	for path := range m.file.All() {
		if !yield(path) {
			return
		}
	}
}

// Recalled is what the memo has for a set of sources.
type Recalled struct {
	// Jobs has each source's previous jobs, by its Index.
	Jobs [][]plan.Job

	memo *Memo
	// gone has, for each folder, the jobs of the files that are no longer sources there.
	gone [][]plan.Job
}

// Recall finds the previous jobs of each source.
func (m *Memo) Recall(set *source.Set) *Recalled {
	r := &Recalled{Jobs: make([][]plan.Job, set.Places), memo: m, gone: make([][]plan.Job, len(set.Folders))}
	set.ForFolders(r.recall)
	return r
}

func (r *Recalled) recall(f *source.Folder) {
	// A record lists its files in the folder's order, so the next is usually the one.
	next := 0
	for name, jobs := range decode(r.memo.file.Get(f.Path)) {
		found := next < len(f.Files) && f.Files[next].Name == name
		if !found {
			next, found = f.Find(name)
		}
		if !found || f.Files[next].Class != scan.Source {
			r.gone[f.Index] = append(r.gone[f.Index], jobs...)
			continue
		}
		r.Jobs[f.First+next] = jobs
		next++
	}
}

// Update puts a finished plan in the memo, and returns the jobs that have left
// it. A source that failed keeps its previous jobs, and so does a folder without
// sources for which away is true.
func (r *Recalled) Update(p *plan.Plan, away func(folderPath string) bool) (retired []plan.Job) {
	set := p.Set()
	lists := make([][]plan.Job, len(set.Folders))
	set.ForFolders(func(f *source.Folder) { lists[f.Index] = r.update(p, f, away) })
	retired = slices.Concat(lists...)
	for path, record := range r.memo.file.All() {
		if present := set.Tree.Folder(path); (present == nil || present.Path != path) && !away(path) {
			for _, jobs := range decode(record) {
				retired = append(retired, jobs...)
			}
			r.memo.file.Set(path, nil)
		}
	}
	return retired
}

func (r *Recalled) update(p *plan.Plan, f *source.Folder, away func(string) bool) (retired []plan.Job) {
	retired = r.gone[f.Index]
	count, changed := 0, len(retired) > 0
	for s := range f.All {
		jobs, previous := p.Jobs(s), p.Previous(s)
		if !jobs.Done() {
			count += len(previous)
			continue
		}
		count += len(jobs)
		changed = changed || len(jobs) != len(previous) || jobs.Any(plan.Cached) || jobs.Any(plan.Cooked)
	}
	if !changed || count == 0 && away(f.Path) {
		return nil
	}
	record := newEncoder(count)
	for s := range f.All {
		jobs, previous := p.Latest(s), p.Previous(s)
		for i := range previous {
			if !slices.Contains(jobs, &previous[i]) {
				retired = append(retired, previous[i])
			}
		}
		record.add(s.File.Name, jobs)
	}
	r.memo.file.Set(f.Path, record.Writer)
	return retired
}

// Save writes what has changed.
func (m *Memo) Save(d disk.Disk) error { return m.file.Save(d) }

// Keys returns the cache keys of every job.
func (m *Memo) Keys(scope cache.Scope) (keys []store.Key) {
	for _, record := range m.file.All() {
		for _, jobs := range decode(record) {
			for i := range jobs {
				keys = append(keys, cache.Keys(jobs[i].Key(scope), jobs[i].Inputs)...)
			}
		}
	}
	return keys
}
