package cooker

import (
	"bytes"
	"maps"
	"slices"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/wire"
)

var errDiffers = problem.Problem{
	Message: "cooks to other bytes than it did before",
	Fix:     "the new result replaces the old in the local cache, and with --remote-write in the shared one\nif this recurs, the importer is not deterministic",
}

// check cooks each distinct job again, and fails those whose outcome differs.
func (p *pass) check() error {
	if !p.Check {
		return nil
	}
	alike := map[store.Key][]*job{}
	for n := range p.sources {
		for _, j := range n.jobs {
			if j.state != pending {
				result := j.keys(p.tool, p.Profile)[1]
				alike[result] = append(alike[result], j)
			}
		}
	}
	if _, err := p.openStore(); err != nil {
		return err
	}
	groups := slices.Collect(maps.Values(alike))
	p.pool.For(len(groups), func(i int) {
		again := *groups[i][0]
		err := p.runImporter(p.newTask(&again, again.node.file.Size))
		if err == nil && p.stopped() == nil && !sameOutcome(&again.Outcome, &groups[i][0].Outcome) {
			err = errDiffers
			if p.RemoteWrite && p.openShared() != nil {
				_ = cache.Save(p.shared, again.Key(p.tool, p.Profile), &again.Outcome) // The session reports its own failure.
			}
		}
		for _, j := range groups[i] {
			if err != nil {
				// Its context is cleared so that the next build does not take it from the memo.
				j.err, j.context = err, 0
				j.state = max(j.state, cached)
			}
		}
	})
	return p.stopped()
}

func sameOutcome(a, b *cache.Outcome) bool {
	var first, second wire.Writer
	a.Write(&first)
	b.Write(&second)
	return bytes.Equal(first, second)
}
