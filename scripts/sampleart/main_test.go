package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/formats/vec"
)

func TestCommittedArtIsTheGeneratorsOutput(t *testing.T) {
	fresh, total := t.TempDir(), 0
	if err := write(fresh); err != nil {
		t.Fatal(err)
	}
	for name := range sources {
		want, err := os.ReadFile(filepath.Join(fresh, name))
		if err != nil {
			t.Fatal(err)
		}
		if got, err := os.ReadFile(filepath.Join("../../assets", name)); !bytes.Equal(got, want) {
			t.Errorf("assets/%s differs (%v); run: go run ./scripts/sampleart assets", name, err)
		}
		total += len(want)
	}
	if total > 3e6 {
		t.Errorf("the art takes %d bytes, which is over 3 MB", total)
	}
}

func TestBuildingsFillTheirFootprints(t *testing.T) {
	for name, building := range map[string]struct {
		draw func(pen)
		size float32
	}{"hall": {hall, 6}, "barracks": {barracks, 5}, "lumbermill": {lumbermill, 4}, "farm": {farm, 3}, "mine": {mine, 3}, "tower": {tower, 2}} {
		var d drawing
		building.draw(d.pen())
		var low, high vec.Vec3
		for _, v := range append(d.painted.vertices, d.tinted.vertices...) {
			low, high = low.Min(v.position), high.Max(v.position)
		}
		widest, narrowest := 2*max(-low[0], -low[2], high[0], high[2]), 2*min(-low[0], -low[2], high[0], high[2])
		if widest > building.size || narrowest < building.size-.2 || low[1] >= 0 || len(d.tinted.indices) == 0 {
			t.Errorf("%s spans %v to %v with %d team corners; want %g m, a foundation and a team colour", name, low, high, len(d.tinted.indices), building.size)
		}
	}
}
