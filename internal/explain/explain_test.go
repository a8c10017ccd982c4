package explain_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/explain"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/vfs"
)

type records = []packtest.Record

var raw, table = packtest.Raw, packtest.Table

// stackOf mounts a game, and mods named x and y.
func stackOf(x, y records) *vfs.Snapshot {
	stack, err := vfs.New(
		vfs.Mount{Name: "game", Data: packtest.Pack(pack.Header{}, raw("a", "a", "0"), raw("a#p", "a#p", "0"), table("t", "k,0,0"))},
		vfs.Mount{Name: "x", Data: packtest.Pack(packtest.Mod("x"), x...)}, vfs.Mount{Name: "y", Data: packtest.Pack(packtest.Mod("y"), y...)})
	if err != nil {
		panic(err)
	}
	defer func() { _ = stack.Close() }()
	return stack.Snapshot()
}

func ExampleWhich() {
	assets := stackOf(records{table("t", "~k,1,")}, records{table("t", "~k,2,")})
	defer assets.Release()
	provenance, _ := explain.Which(assets, "t")
	cell := provenance.Cells[0]
	fmt.Println(provenance.Winner, cell.Row, cell.Column, cell.Value, cell.Mod, cell.Shadowed[0].Value, cell.Shadowed[1].Value)
	// Output: game k a 2 y 1 0
}

func TestConflicts(t *testing.T) {
	for _, test := range []struct {
		x, y records
		want string
	}{
		{records{raw("a", "a", "1"), raw("a#p", "a#p", "1")}, records{raw("a", "a", "2"), raw("a#p", "a#p", "2")}, "clash a x y"},
		{records{raw("a#p", "a#p", "1")}, records{raw("a", "a", "2"), raw("a#p", "a#p", "2")}, "clash a#p x y"},
		{records{raw("a", "a", "1")}, records{raw("a", "a", "1")}, ""},
		{records{raw("a", "a", "1")}, records{packtest.Removal("a")}, "clash a x y"},
		{records{raw("m", "new", "1")}, records{raw("n", "new", "2")}, "clash new x y"},
		{records{packtest.Removal("gone")}, records{table("lost", "~k,1,")}, "missed gone x; missed lost y"},
		{records{table("t", "~k,1,5")}, records{table("t", "~k,2,5")}, "clash t k a x y"},
		{records{table("t", "~k,1,")}, records{table("t", "~k,,2")}, ""},
		{records{table("t", "~k,1,")}, records{table("t", "-k")}, "clash t k x y"},
		{records{table("t", "-k")}, records{table("t", "~k,1,")}, "clash t k a y x"},
		{records{table("t", "-k")}, records{table("t", "-k")}, ""},
		{records{table("t", "~k,1,")}, records{table("t", "k,9,9")}, "clash t x y"},
	} {
		assets := stackOf(test.x, test.y)
		conflicts, err := explain.Conflicts(assets)
		assets.Release()
		var got []string
		for _, c := range conflicts {
			line := fmt.Sprint(c.Trouble, " ", c.Path, " ", c.Row, " ", c.Column)
			for _, source := range c.Sources {
				line += " " + source.Mod
			}
			got = append(got, strings.Join(strings.Fields(line), " "))
		}
		if strings.Join(got, "; ") != test.want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, test.want)
		}
	}
}
