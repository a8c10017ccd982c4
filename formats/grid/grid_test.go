package grid_test

import (
	"fmt"
	"math/bits"
	"testing"

	"github.com/galley/galley/formats/grid"
)

func Example() {
	// A wall at x = 3 cuts the first block in two.
	g := grid.New(12, 8, func(x, _ int32) bool { return x != 3 })
	for _, region := range g.Regions {
		fmt.Println(bits.OnesCount64(region), "cells")
	}
	// Output:
	// 24 cells
	// 32 cells
	// 32 cells
}

func TestRegionsJoinNeitherAcrossCornersNorRoundEdges(t *testing.T) {
	if g := grid.New(8, 8, func(x, z int32) bool { return (x+z)%2 == 0 }); len(g.Regions) != 32 {
		t.Errorf("a chequerboard has %d regions", len(g.Regions))
	}
	if g := grid.New(8, 8, func(x, _ int32) bool { return x == 0 || x == 7 }); len(g.Regions) != 2 {
		t.Errorf("the two edges make %d regions", len(g.Regions))
	}
}

func TestValidate(t *testing.T) {
	for name, damage := range map[string]func(*grid.Grid){
		"size":    func(g *grid.Grid) { g.Width = 17 },
		"outside": func(g *grid.Grid) { g.Open[1] |= 1 << 7 },
		"regions": func(g *grid.Grid) { g.Regions[0]-- },
		"first":   func(g *grid.Grid) { g.First[1] = 9 },
	} {
		g := grid.New(12, 8, func(int32, int32) bool { return true })
		if err := g.Validate(); err != nil {
			t.Fatal(err)
		}
		damage(&g)
		if g.Validate() == nil {
			t.Errorf("bad %s is accepted", name)
		}
	}
}
