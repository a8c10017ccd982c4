package game_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/probe"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

// assets is the sample game, cooked.
var assets *vfs.Snapshot

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestMain(m *testing.M) {
	project, err := os.MkdirTemp("", "galley-game-")
	check(err)
	defer func() { check(os.RemoveAll(project)) }()
	check(os.CopyFS(filepath.Join(project, "assets"), os.DirFS("../../assets")))
	report, err := cooker.Build(context.Background(), cooker.Options{Dir: project})
	check(err)
	stack, err := vfs.Open(report.Dir)
	check(err)
	assets = stack.Snapshot()
	check(stack.Close())
	defer assets.Release()
	m.Run()
}

func skirmish() (*game.Game, *match.Match) {
	g, err := game.Open(assets, "")
	check(err)
	m, err := g.Start(1, match.Everyone)
	check(err)
	return g, m
}

func Example() {
	g, err := game.Open(assets, game.DefaultLevel)
	check(err)
	m, err := g.Start(7, match.Everyone)
	check(err)
	m.Step()
	first := m.World().Entities()[0]
	fmt.Println(g.Looks[first.Kind].Title, "of player", first.Owner+1, "at", first.Position.Cell())
	// Output: Town hall of player 1 at {40 44}
}

func TestTablesBecomeIntegers(t *testing.T) {
	g, _ := skirmish()
	rules := g.Setup.Rules
	archer, _ := rules.Find(sim.Unit, "archer")
	if got := rules.Types[archer]; got.Range != 6656 || got.Reload != 36 || got.Speed != 102 || got.Cost != (sim.Stock{50, 45}) {
		t.Errorf("the archer is %+v", got)
	}
	farm, _ := rules.Find(sim.Building, "farm")
	barracks, _ := rules.Find(sim.Building, "barracks")
	if rules.Types[farm].Grounds != 0b110 || !slices.Contains(rules.Types[barracks].Trains, archer) {
		t.Errorf("the farm is %+v, and the barracks %+v", rules.Types[farm], rules.Types[barracks])
	}
	for _, look := range g.Looks {
		if _, err := load.Model(assets, look.Model); err != nil {
			t.Errorf("%s: %v", look.Title, err)
		}
	}
}

func TestTheSkirmishIsTheSameFromBothSides(t *testing.T) {
	g, m := skirmish()
	world, size := m.World(), g.Setup.Map.Bounds().Max
	for c := range g.Setup.Map.Bounds().Cells {
		across := sim.Cell{X: size.X - 1 - c.X, Z: size.Z - 1 - c.Z}
		if here, there := world.Occupant(c), world.Occupant(across); world.IsOpen(c) != world.IsOpen(across) || here != nil && here.Kind != there.Kind {
			t.Fatalf("%v differs from %v", c, across)
		}
	}
	for _, e := range world.Entities() {
		if index, placed := g.Entity(&e); !placed || g.Place(e.Position).Sub(g.Level.Transforms[index].Translation).Length() > 0.6 {
			t.Fatalf("%+v is not where entity %d of the level is", e, index)
		}
	}
}

func TestAProbeIsARealBattle(t *testing.T) {
	_, m := skirmish()
	report, err := probe.Run(t.Context(), m, 200)
	if err != nil || report.Units < 190 || report.Fighting < 100 || report.Deaths < 100 || len(report.Systems) != 14 {
		t.Errorf("%+v: %v", report, err)
	}
}

func TestEndlessListsAreRefused(t *testing.T) {
	project := t.TempDir()
	check(os.CopyFS(filepath.Join(project, "assets"), os.DirFS("../../assets")))
	name := filepath.Join(project, "assets", "tables", "buildings.csv")
	text, err := os.ReadFile(name)
	check(err)
	check(os.WriteFile(name, bytes.Replace(text, []byte("soldier archer"), bytes.Repeat([]byte("archer "), 1<<18), 1), 0o666))
	report, err := cooker.Build(t.Context(), cooker.Options{Dir: project})
	check(err)
	stack, err := vfs.Open(report.Dir)
	check(err)
	wordy := stack.Snapshot()
	defer wordy.Release()
	check(stack.Close())
	if _, err := game.Open(wordy, ""); err == nil || !strings.Contains(err.Error(), "lists are too long") {
		t.Error(err)
	}
}
