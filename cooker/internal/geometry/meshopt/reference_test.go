//go:build ci

package meshopt_test

import (
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/galley/galley/cooker/internal/geometry/meshopt"
	"github.com/galley/galley/formats/blob"
)

// TestAgainstReference decodes what npm's meshoptimizer encodes, and compares
// with what it decodes itself. Lossy filters may differ by one unit.
func TestAgainstReference(t *testing.T) {
	output, err := exec.Command("node", "testdata/streams.cjs").Output()
	if err != nil {
		t.Fatal(err)
	}
	var streams []struct {
		meshopt.View
		Source, Want []byte
	}
	if err := json.Unmarshal(output, &streams); err != nil || len(streams) == 0 {
		t.Fatal("no streams:", err)
	}
	for _, s := range streams {
		got, err := meshopt.Decode(s.View, s.Source)
		if err != nil {
			t.Fatalf("%+v: %v", s.View, err)
		}
		same := string(got) == string(s.Want)
		if lossy := s.Filter != "NONE" && s.Filter != "EXPONENTIAL"; lossy && s.Stride == 4 {
			same = withinOne(got, s.Want)
		} else if lossy {
			same = withinOne(blob.Cast[uint16](got), blob.Cast[uint16](s.Want))
		}
		if !same {
			t.Errorf("%+v, starting with %#x, differs", s.View, s.Source[0])
		}
	}
	t.Logf("%d streams compared", len(streams))
}

func withinOne[T uint8 | uint16](got, want []T) bool {
	for i := range want {
		if got[i]-want[i]+1 > 2 {
			return false
		}
	}
	return true
}
