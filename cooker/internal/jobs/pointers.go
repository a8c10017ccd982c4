package jobs

import (
	"slices"

	"github.com/galley/galley/cooker/internal/scan"
)

// fetchPointers downloads from Git LFS, in one batch, the sources of the tasks that no
// cache has answered, and the inputs that those are known to read.
func (r *run) fetchPointers(tasks []*task) {
	tree := r.Inputs.Tree()
	if len(tasks) == 0 || !tree.FollowsPointers() {
		return
	}
	defer r.Trace.Span("phase", "lfs")()
	needs := make([][]scan.Place, len(tasks))
	r.Pool.For(len(tasks), func(i int) { needs[i] = r.pointersToRead(tree, tasks[i]) })
	if err := tree.Fetch(slices.Concat(needs...)); err != nil {
		r.stop(err)
	}
}

func (r *run) pointersToRead(tree *scan.Tree, t *task) []scan.Place {
	if t.Part != "" || t.staysInSource() {
		return nil
	}
	own := scan.Place{Folder: t.Source.Folder.Folder, File: t.Source.File}
	places := append(tree.NamedInputs(own), own)
	if !slices.ContainsFunc(places, func(place scan.Place) bool { return place.File.IsPointer() }) {
		return nil
	}
	if _, found := r.Caches.Find(t.SourceKey, r.hasher(t)); found {
		return nil
	}
	return places
}
