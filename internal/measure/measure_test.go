package measure_test

import (
	"testing"

	"github.com/galley/galley/internal/measure"
)

func TestACMR(t *testing.T) {
	// A hit does not renew a vertex, so 0 is gone after 16 others have missed.
	indices := []uint32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 15, 16, 0, 16, 2}
	if got := measure.ACMR(indices); got != 18.0/7 {
		t.Errorf("got %v, want 18/7", got)
	}
}
