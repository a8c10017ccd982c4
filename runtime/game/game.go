// Package game reads a cooked level and its tables, through every patch and mod,
// into the plain values that a match is played with.
package game

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

// DefaultLevel is played when none is named.
const DefaultLevel = "levels/skirmish.level.toml"

// tableNames are the keys of a level's [tables], in the order of Assets.Tables.
// One that a level leaves out is looked for at tables/<name>.csv.
var tableNames = [...]string{"resources", "units", "buildings"}

// Game is a level that is ready to play. Setup and Looks are copies, and Level
// and Refs are views that live as long as the snapshot that they came from.
type Game struct {
	Setup match.Setup
	// Looks has an element for each sim.Kind.
	Looks []Look
	// Level is the cooked level, and Refs what its slots point to.
	Level level.Level
	Refs  []asset.Ref
	// Path is the level's.
	Path string
}

// Look is what the tables say of a type that the simulation does not read.
type Look struct {
	Title  string
	Hotkey string
	// Model is zero if the table names none. A level's entity may name its own.
	Model asset.Ref
}

// Entity returns the index in Level of the entity that e began as, if it did.
// Every other entity of the level is scenery.
func (g *Game) Entity(e *sim.Entity) (uint32, bool) {
	if e.Class == sim.Vacant || e.Placement < 0 {
		return 0, false
	}
	return g.Level.Pieces[e.Placement].Entity, true
}

// Open reads the level at a path or uuid. With no name it takes DefaultLevel,
// wherever that has moved, or else the only level.
func Open(assets *vfs.Snapshot, name string) (*Game, error) {
	entry, err := findLevel(assets, name)
	if err != nil {
		return nil, err
	}
	return open(assets, entry, nil)
}

// Reopen reads what a save or a replay was made with, by uuid. It fails, naming
// the mods that differ, unless that plays exactly as it did. Mods that do not clash
// may be in any order.
func Reopen(assets *vfs.Snapshot, origin match.Origin) (*Game, error) {
	var g *Game
	entry, err := load.Entry(assets, origin.Level)
	if err == nil {
		g, err = open(assets, entry, origin.Tables)
	} else {
		err = fmt.Errorf("its level, %s, is not among the mounted assets", origin.Level)
	}
	if err != nil {
		mismatch := match.MismatchError{Then: origin.Mods, Now: modsOf(assets, origin.Assets)}
		for _, difference := range mismatch.Differences() {
			err = fmt.Errorf("%w\n  %s", err, difference)
		}
		return nil, err
	}
	mismatch := origin.Check(g.Setup)
	if mismatch != nil {
		g = reopenInOrder(assets, origin)
	}
	if g == nil {
		return nil, mismatch
	}
	return g, nil
}

func findLevel(assets *vfs.Snapshot, name string) (vfs.Entry, error) {
	if entry, err := load.Entry(assets, cmp.Or(name, DefaultLevel)); err == nil || name != "" {
		return entry, err
	}
	var levels []vfs.Entry
	var paths []string
	for _, entry := range assets.Entries() {
		if entry.Kind() != asset.Level {
			continue
		}
		if asset.FoldPath(path.Base(entry.Path())) == path.Base(DefaultLevel) {
			return entry, nil
		}
		levels, paths = append(levels, entry), append(paths, entry.Path())
	}
	switch len(levels) {
	case 0:
		return vfs.Entry{}, errors.New("there is no level to play\n  add a .level.toml under assets/ and run `cook build`")
	case 1:
		return levels[0], nil
	}
	return vfs.Entry{}, fmt.Errorf("there is no %s, so name a level:\n  %s", DefaultLevel, strings.Join(paths, "\n  "))
}

func open(assets *vfs.Snapshot, entry vfs.Entry, knownTables []asset.ID) (*Game, error) {
	cooked, err := load.Level(assets, entry.ID())
	if err != nil {
		return nil, err
	}
	g := &Game{Level: cooked, Refs: entry.Refs(), Path: strings.Clone(entry.Path())}
	if int(cooked.Slots) > len(g.Refs) {
		return nil, fmt.Errorf("%s has %d reference slots, and the index fills %d", g.Path, cooked.Slots, len(g.Refs))
	}
	if cooked.Width == 0 || len(cooked.Players) == 0 {
		return nil, fmt.Errorf("%s cannot be played: it needs a [terrain] and at least one [[player]]", g.Path)
	}
	g.Setup.Level = entry.ID()
	if err := g.checkTableNames(); err != nil {
		return nil, err
	}
	var sheets [len(tableNames)]sheet
	for i := range sheets {
		if sheets[i], err = g.openTable(assets, i, knownTables); err != nil {
			return nil, err
		}
	}
	g.Setup.Mods = modsOf(assets, g.Setup.Assets)
	if err := g.readRules(&sheets[0], &sheets[1], &sheets[2]); err != nil {
		return nil, g.withMods(err)
	}
	// A save holds its figures by their fingerprint, which mending a name would change.
	if knownTables == nil {
		if err := g.checkNames(assets, &sheets[1], &sheets[2]); err != nil {
			return nil, g.withMods(err)
		}
	}
	if err := g.readMap(); err != nil {
		return nil, g.withMods(fmt.Errorf("%s: %w", g.Path, err))
	}
	return g, nil
}

// withMods adds the mods that may be behind a fault, which no path gives away.
func (g *Game) withMods(err error) error {
	for _, mod := range g.Setup.Mods {
		err = fmt.Errorf("%w\n  mod %q changes the level or its tables", err, mod.ID)
	}
	return err
}

func (g *Game) openTable(assets *vfs.Snapshot, index int, known []asset.ID) (sheet, error) {
	name := tableNames[index]
	key := "tables/" + name + ".csv"
	if slot := g.Level.Table(name); slot != level.None {
		key = g.Refs[slot].ID.String()
	} else if index < len(known) {
		key = known[index].String()
	}
	var cooked table.Linked
	entry, err := load.Entry(assets, key)
	if err == nil {
		cooked, err = load.Table(assets, key)
	}
	if err != nil {
		return sheet{}, fmt.Errorf("%s needs a table of %s, which it can name under [tables]: %w", g.Path, name, err)
	}
	g.Setup.Tables = append(g.Setup.Tables, entry.ID())
	return sheet{Linked: cooked, path: entry.Path()}, nil
}

// modsOf lists, lowest first, the mods that hold something for a level or its tables.
func modsOf(assets *vfs.Snapshot, read match.Assets) []match.Mod {
	records := assets.History(read.Level.String())
	for _, id := range read.Tables[:min(len(read.Tables), len(tableNames))] {
		records = append(records, assets.History(id.String())...)
	}
	var mods []match.Mod
	for _, layer := range assets.Layers() {
		var hashes []byte
		for _, record := range records {
			if layer.Manifest == nil || record.Layer().Name != layer.Name {
				continue
			}
			if item, err := record.Item(); err == nil {
				hashes = append(hashes, item.Hash[:]...)
			}
		}
		if hashes != nil && !slices.ContainsFunc(mods, func(m match.Mod) bool { return m.ID == layer.Manifest.ID }) {
			mods = append(mods, match.Mod{ID: layer.Manifest.ID, Version: layer.Manifest.Version, Content: asset.Sum(hashes)})
		}
	}
	return mods
}
