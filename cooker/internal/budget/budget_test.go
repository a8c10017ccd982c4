package budget_test

import (
	"context"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/galley/galley/cooker/internal/budget"
)

func TestABudgetIsPassedByOneJobAtMost(t *testing.T) {
	const limit, largest = 100, 60
	budget := budget.New(limit)
	var used atomic.Int64
	var jobs sync.WaitGroup
	for seed := range uint64(300) {
		jobs.Go(func() {
			random, claim, held := rand.New(rand.NewPCG(seed, 1)), budget.Claim(), int64(0)
			for range 3 {
				more := random.Int64N(largest / 3)
				if err := claim.Grow(t.Context(), more); err != nil {
					t.Error(err)
				}
				held += more
				if used.Add(more) > limit+largest {
					t.Error("too much is in use")
				}
				runtime.Gosched()
			}
			used.Add(-held)
			claim.Release()
		})
	}
	jobs.Wait()
}

func TestAClaimThatIsCancelledTakesNothing(t *testing.T) {
	budget := budget.New(10)
	first, second := budget.Claim(), budget.Claim()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if first.Resize(ended, 1000) != nil || second.Resize(ended, 1) == nil {
		t.Fatal("a claim above the limit must be granted, and to it alone")
	}
	first.Release()
	if second.Resize(ended, 10) != nil {
		t.Error("the budget is not free")
	}
}
