package assetpath_test

import (
	"maps"
	"testing"

	"github.com/galley/galley/cooker/internal/assetpath"
)

func TestBelow(t *testing.T) {
	for _, test := range []struct {
		outer, inner, rest string
		found              bool
	}{
		{".", "a/b", "a/b", true},
		{"a", "a", "", true},
		{"props", "Props/Old/Oak.glb", "Old/Oak.glb", true},
		{"caf\u00e9", "CAFE\u0301/x", "x", true},
		{"a", "ab/c", "", false},
		{"a/b", "a", "", false},
		{"", "a", "", false},
	} {
		if rest, found := assetpath.Below(test.outer, test.inner); rest != test.rest || found != test.found {
			t.Errorf("Below(%q, %q) = %q, %t", test.outer, test.inner, rest, found)
		}
	}
}

func TestTail(t *testing.T) {
	for elements, want := range []string{1: "c.png", 2: "b/c.png", 3: "a/b/c.png", 4: ""} {
		if elements == 0 {
			continue
		}
		if got := assetpath.Tail("a/B/C.png", elements); got != want {
			t.Errorf("the last %d elements are %q, want %q", elements, got, want)
		}
	}
}

func TestTotalsCountEachFolderAbove(t *testing.T) {
	totals := assetpath.Totals{}
	totals.Add("a/b", 2)
	totals.Add("a", 3)
	totals.Add(".", 5)
	if want := (assetpath.Totals{"a/b": 2, "a": 5, ".": 10}); !maps.Equal(totals, want) {
		t.Errorf("got %v, want %v", totals, want)
	}
}
