package watch

import (
	"context"
	"slices"
	"time"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/stamp"
)

// gitGuard keeps a watch from writing under assets/ while git changes the files there.
// A checkout brings a source some time before its assets.toml, and a rebase passes
// through commits that lack either. An id minted then would replace the true one, or
// leave a change for which git refuses the next checkout.
type gitGuard struct {
	repositories []git.Repository
	// indexes are their stamps from before the scan.
	indexes []stamp.Stamp
	// holding says that the last pass left something unwritten for git's sake.
	holding bool
}

// gitPollTime is how often a watch that is holding looks whether git has finished.
const gitPollTime = 100 * time.Millisecond

var waitingForGit = problem.Problem{Message: "git is in the middle of a checkout, a merge or the like, so new and moved files wait for it"}

func newGitGuard(root string) *gitGuard {
	g := new(gitGuard)
	if repository, _, found := git.Find(root); found {
		g.repositories = []git.Repository{repository}
	}
	return g
}

// startPass comes before a scan.
func (g *gitGuard) startPass() {
	g.holding = false
	g.indexes = indexStamps(g.repositories)
}

func indexStamps(repositories []git.Repository) (stamps []stamp.Stamp) {
	for _, repository := range repositories {
		stamps = append(stamps, stamp.Of(repository.IndexFile()).Stamp)
	}
	return stamps
}

// interfered reports whether git was at work at any time since startPass. It locks its
// index before it touches a file, and ends by replacing that, so the lock is looked for first.
func (g *gitGuard) interfered(scanned []git.Repository) bool {
	known := g.repositories
	g.repositories = scanned
	return g.busy() || !slices.Equal(indexStamps(known), g.indexes)
}

func (g *gitGuard) busy() bool { return slices.ContainsFunc(g.repositories, git.Repository.Busy) }

// untilIdle returns a context that ends once git has finished, if the last pass waits for that.
func (g *gitGuard) untilIdle(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if !g.holding {
		return ctx, cancel
	}
	waiting := *g
	go func() {
		defer cancel()
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(gitPollTime):
				if !waiting.busy() {
					return
				}
			}
		}
	}()
	return ctx, cancel
}
