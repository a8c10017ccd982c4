// Package budget shares an amount of memory between jobs.
package budget

import (
	"context"
	"sync"
)

// Budget shares an amount of memory between jobs that learn what they need as
// they go. A job that would pass the limit waits for others to end. If they all
// wait too, it goes ahead alone, so the limit is passed by one job at most.
type Budget struct {
	limit int64

	mutex sync.Mutex
	used  int64
	// running counts the claims that hold memory and do not wait, and growing
	// those that hold some and wait for more. These go before any new claim.
	running, growing int
	// changed is closed to wake those that wait, and is nil if there are none.
	changed chan struct{}
}

// New returns a budget of so many bytes.
func New(limit int64) *Budget { return &Budget{limit: limit} }

// Claim is one job's share of a budget. Its methods may be called from many goroutines.
type Claim struct {
	budget *Budget
	mutex  sync.Mutex
	size   int64
}

// Claim returns an empty claim, which must be released.
func (b *Budget) Claim() *Claim { return &Claim{budget: b} }

// Resize waits until the claim has a size, or ctx ends.
func (c *Claim) Resize(ctx context.Context, size int64) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.resize(ctx, size)
}

// Grow is Resize by an amount.
func (c *Claim) Grow(ctx context.Context, more int64) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.resize(ctx, c.size+more)
}

// Release empties the claim.
func (c *Claim) Release() { _ = c.Resize(context.Background(), 0) } // Shrinking never waits.

func (c *Claim) resize(ctx context.Context, size int64) (err error) {
	b := c.budget
	b.mutex.Lock()
	defer b.mutex.Unlock()
	size, held := min(size, b.limit), min(c.size, 1)
	b.running, b.growing = b.running-int(held), b.growing+int(held)
	for size > c.size && !b.admits(size-c.size, c.size == 0) && err == nil {
		err = b.wait(ctx)
	}
	if err == nil {
		b.used, c.size = b.used+size-c.size, size
	}
	b.running, b.growing = b.running+int(min(c.size, 1)), b.growing-int(held)
	if b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
	return err
}

func (b *Budget) admits(more int64, isNew bool) bool {
	return (!isNew || b.growing == 0) && (b.used+more <= b.limit || b.running == 0)
}

// wait lets go of the mutex until some claim has changed.
func (b *Budget) wait(ctx context.Context) error {
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	changed := b.changed
	b.mutex.Unlock()
	defer b.mutex.Lock()
	select {
	case <-changed:
	case <-ctx.Done():
	}
	return ctx.Err()
}
