package pixel_test

import (
	"math"
	"testing"

	"github.com/galley/galley/internal/pixel"
)

func TestEveryHalfFloatAndEveryTie(t *testing.T) {
	for half := range uint16(0x7bff) {
		value, next := pixel.FromHalf(half), pixel.FromHalf(half+1)
		want := math.Ldexp(float64(half&1023|min(half>>10, 1)<<10), int(max(half>>10, 1))-25)
		tie := (value + next) / 2
		switch {
		case float64(value) != want, pixel.ToHalf(value) != half, pixel.ToHalf(-value) != half|0x8000:
			t.Fatalf("%#x is %v, want %v", half, value, want)
		case pixel.ToHalf(tie) != (half+1)&^1, pixel.ToHalf(math.Nextafter32(tie, 0)) != half:
			t.Fatalf("%v rounds to %#x", tie, pixel.ToHalf(tie))
		}
	}
	if got := pixel.ToHalf(1e9); got != 0x7bff {
		t.Errorf("1e9 is %#x", got)
	}
}
