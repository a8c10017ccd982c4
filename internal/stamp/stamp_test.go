package stamp_test

import (
	"testing"
	"time"

	"github.com/galley/galley/internal/stamp"
)

func TestAStampIsSettledOnceItsTickIsOver(t *testing.T) {
	const fine, coarse = 100*time.Second + 4*time.Millisecond, 100 * time.Second
	for _, c := range []struct {
		name         string
		changed, now time.Duration
		settled      bool
	}{
		{"in the clock's tick", fine, fine, false},
		{"after the clock was read", fine, fine - 1, false},
		{"a tick before", fine, fine + 1, true},
		{"in whole seconds, in the same one", coarse, coarse, false},
		{"in whole seconds, within the two that FAT counts as one", coarse, coarse + 2*time.Second - 1, false},
		{"in whole seconds, two before", coarse, coarse + 2*time.Second, true},
	} {
		// A program can set the other time to anything.
		for _, modified := range []int64{1, 1 << 62} {
			if got := (stamp.Stamp{Changed: int64(c.changed), Modified: modified}).Settled(int64(c.now)); got != c.settled {
				t.Errorf("changed %s: settled is %t", c.name, got)
			}
		}
	}
}
