package draco

import (
	"math"
	"testing"
)

func TestSquareRootIsExactWhereFloatsAreNot(t *testing.T) {
	for _, root := range []uint64{1, 3, 1<<26 + 1, 1<<31 - 1, 3037000499, math.MaxUint32} {
		for n, want := range map[uint64]uint64{root*root - 1: root - 1, root * root: root, root*root + 2*root: root} {
			if got := squareRoot(n); uint64(got) != want {
				t.Errorf("the root of %d is %d, want %d", n, got, want)
			}
		}
	}
}
