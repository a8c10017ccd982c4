package sidecar_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/internal/sidecar"
)

func merge(t *testing.T, base, ours, theirs string) (string, int) {
	t.Helper()
	merged, conflicts, err := sidecar.Merge(sidecar.Sides{Base: []byte(expand(base)), Ours: []byte(expand(ours)), Theirs: []byte(expand(theirs))})
	if err != nil {
		t.Fatalf("%v merging:\n%s\n%s", err, ours, theirs)
	}
	return string(merged), len(conflicts)
}

func TestMergeEitherWayRound(t *testing.T) {
	const a, dead = `"a" = { uuid = "U1" }`, `[tombstones];"U1" = { file = "a" }`
	for name, sides := range map[string][4]string{
		"both add":                {a, a + `;"b" = { uuid = "U2" }`, a + `;"c" = { uuid = "U3" } # c`, a + `;"b" = { uuid = "U2" };"c" = { uuid = "U3" } # c`},
		"both mint":               {"", `"a" = { uuid = "U2", x = 1 }`, a, `"a" = { uuid = "U1", x = 1, aliases = ["U2"] }`},
		"both mint what was set":  {`"a" = { x = 1 }`, `"a" = { uuid = "U2", x = 1 }`, `"a" = { uuid = "U1", x = 2 }`, `"a" = { uuid = "U1", x = 2, aliases = ["U2"] }`},
		"an alias and its old id": {`"a" = { uuid = "U2" }`, `"a" = { uuid = "U1", aliases = ["U2"] }`, `"b" = { uuid = "U2" }`, `"b" = { uuid = "U1", aliases = ["U2"] }`},
		"rename and setting":      {a, `"b" = { uuid = "U1" }`, `"a" = { uuid = "U1", x = 1 }`, `"b" = { uuid = "U1", x = 1 }`},
		"two renames":             {a, `"b" = { uuid = "U1" }`, `"c" = { uuid = "U1" }`, `"b" = { uuid = "U1" };"c" = { uuid = "U1" }`},
		"rename and deletion":     {a, `"b" = { uuid = "U1" }`, dead, `"b" = { uuid = "U1" }`},
		"deletion and setting":    {a, `"a" = { uuid = "U1", x = 1 }`, dead, `[tombstones];"U1" = { file = "a", x = 1 }`},
		"moved away":              {a, a + `;"b" = { uuid = "U2" }`, "", `"b" = { uuid = "U2" }`},
		"moved away and setting":  {`"a" = { uuid = "U1", x = 1 }`, `"a" = { uuid = "U1", x = 2 }`, "", `"a" = { uuid = "U1", x = 2, ancestor = { x = 1 } }`},
		"setting removed":         {`"a" = { uuid = "U1", x = 1 }`, a, `"a" = { uuid = "U1", x = 1, y = 1 }`, `"a" = { uuid = "U1", y = 1 }`},
	} {
		for i := range sides {
			sides[i] = "[assets]\n" + strings.ReplaceAll(sides[i], ";", "\n") + "\n"
		}
		for _, order := range [][2]int{{1, 2}, {2, 1}} {
			got, conflicts := merge(t, sides[0], sides[order[0]], sides[order[1]])
			if want := expand(sides[3]); !slices.Equal(strings.Fields(got), strings.Fields(want)) || conflicts > 0 {
				t.Errorf("%s %v gave:\n%s\nwant:\n%s", name, order, got, want)
			}
		}
	}
}

func TestMergeKeepsBothSidesCommentsAndDefaults(t *testing.T) {
	got, _ := merge(t, "[assets]\n'a' = {}\n", "[assets]\n'a' = { x = 1 } # ours\n", "# Why.\n[defaults]\ntexture.mips = false # theirs\n[assets]\n'a' = { y = 1 } # too\n")
	if !strings.Contains(got, "# theirs\ntexture.mips = false\n") || !strings.Contains(got, "# too\n'a' = { x = 1, y = 1 } # ours\n") || !strings.Contains(got, "# Why.\n[defaults]") {
		t.Errorf("got:\n%s", got)
	}
}

func TestConflictLeavesOneLineMarkedAndResolvesAgainTheSame(t *testing.T) {
	const base = "[assets]\r\n'a' = { x = 1 }\r\n"
	got, conflicts := merge(t, base, "[assets]\r\n'a' = { x = 2 }\r\n", "[assets]\r\n'a' = { x = 3 }\r\n'b' = {}\r\n")
	if want := "[assets]\r\n<<<<<<< ours\r\n'a' = { x = 2 }\r\n=======\r\n'a' = { x = 3 }\r\n>>>>>>> theirs\r\n'b' = {}\r\n"; got != want || conflicts != 1 {
		t.Fatalf("got %q with %d conflicts", got, conflicts)
	}
	sides, _ := sidecar.Unmark([]byte(got))
	if again, _ := merge(t, base, string(sides.Ours), string(sides.Theirs)); again != got {
		t.Errorf("then got %q", again)
	}
}

func TestUnmarkFindsADiff3Base(t *testing.T) {
	sides, marked := sidecar.Unmark([]byte("a\n<<<<<<< HEAD\nb\n||||||| base\nc\n=======\nd\n>>>>>>> art\ne\n"))
	if got := string(sides.Ours) + string(sides.Base) + string(sides.Theirs); !marked || got != "a\nb\ne\na\nc\ne\na\nd\ne\n" {
		t.Errorf("got %q", got)
	}
}

func TestRandomMergesLoseNoID(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		var sides []*sidecar.File
		for range 2 {
			side := parse(t, byHand)
			for range 6 {
				editAtRandom(random, []*sidecar.File{side})
			}
			sides = append(sides, side)
		}
		merged, conflicts := merge(t, byHand, render(t, sides[0]), render(t, sides[1]))
		if conflicts > 0 {
			unmarked, _ := sidecar.Unmark([]byte(merged))
			merged = string(unmarked.Theirs)
		}
		parse(t, merged)
		for _, entry := range slices.Concat(sides[0].Assets, sides[0].Tombstones, sides[1].Assets, sides[1].Tombstones) {
			if !entry.ID.IsZero() && !strings.Contains(merged, entry.ID.String()) {
				t.Fatalf("seed %d lost %s:\n%s", seed, entry.ID, merged)
			}
		}
	}
}

func FuzzMerge(f *testing.F) {
	f.Add(expand(byHand), expand(byHand)+"# More.\n", strings.ReplaceAll(expand(byHand), ".png", ".tga"))
	f.Add("[assets]\n'a' = { x = 1 }\n", "[assets]\n'a' = { x = 2 } # ours\n", "[defaults]\nb.c = 1\n[assets.a]\ny = 1\nwas = ['b']\n")
	f.Fuzz(func(t *testing.T, base, ours, theirs string) {
		sidecar.Unmark([]byte(ours))
		merged, conflicts, err := sidecar.Merge(sidecar.Sides{Base: []byte(base), Ours: []byte(ours), Theirs: []byte(theirs)})
		if _, unreadable := sidecar.Parse(merged); err == nil && len(conflicts) == 0 && unreadable != nil {
			t.Errorf("%v in:\n%s", unreadable, merged)
		}
	})
}
