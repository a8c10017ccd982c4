package suggest

import (
	"strings"
	"testing"
)

func TestOnlyALikeNameIsOffered(t *testing.T) {
	names := []string{"low", "hp", "max_size", "texture.quality", "props/trees/oak.glb", "props/trees/oak2.glb", "units/worker.glb"}
	for typed, want := range map[string]string{
		"lwo":                     "low",
		"HQ":                      "hp",
		"maxsize":                 "max_size",
		"size":                    "max_size",
		"quality":                 "texture.quality",
		"props/trees/oka.glb":     "props/trees/oak.glb",
		`old\oak.gltf`:            "props/trees/oak.glb",
		"worker":                  "units/worker.glb",
		"trees":                   "",
		"xy":                      "",
		"compression":             "",
		"props/trees/willow.glb":  "",
		"":                        "",
		strings.Repeat("low", 99): "",
	} {
		if want != "" {
			want = Offer(want)
		}
		if got := Hint(typed, names); got != want {
			t.Errorf("%.20q gives %q, want %q", typed, got, want)
		}
	}
}

func TestChoicesAreListedWhereNoneIsLike(t *testing.T) {
	for typed, want := range map[string]string{"bets": `; did you mean "best"?`, "ultra": " (one of default, best)"} {
		if got := Among(typed, []string{"default", "best"}); got != want {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}
