package play

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/runtime/anim"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/vfs"
)

// Flaws lists what a session would ask for and have to do without: models that do
// not load, and clips that a unit's model lacks or cannot play. None stops a match.
func Flaws(assets *vfs.Snapshot, g *game.Game) (flaws []string) {
	type use struct {
		model    asset.ID
		animated bool
	}
	seen := map[use]bool{}
	examine := func(user string, u use) {
		if seen[u] || u.model.IsZero() {
			return
		}
		seen[u] = true
		for _, flaw := range modelFlaws(assets, u.model, u.animated) {
			flaws = append(flaws, user+": "+flaw)
		}
	}
	for kind, t := range g.Setup.Rules.Types {
		examine(fmt.Sprintf("type %q", t.Name), use{g.Looks[kind].Model.ID, t.Class == sim.Unit})
	}
	units := map[int]bool{}
	for _, piece := range g.Level.Pieces {
		units[int(piece.Entity)] = piece.Class == level.Unit
	}
	models, _ := game.Models(assets, &g.Level, g.Refs) // A game has no entity of an unknown type.
	for entity, id := range models {
		examine(fmt.Sprintf("entity %d", g.Level.IDs[entity]), use{id, units[entity]})
	}
	return flaws
}

func modelFlaws(assets *vfs.Snapshot, id asset.ID, animated bool) []string {
	m, err := load.Model(assets, id)
	switch {
	case err != nil:
		return []string{"its model cannot be drawn: " + err.Error()}
	case animated:
		entry, _ := assets.Find(id)
		return clipFlaws(assets, entry, &m)
	}
	return nil
}

func clipFlaws(assets *vfs.Snapshot, entry vfs.Entry, m *model.Model) (flaws []string) {
	rig := anim.NewRig(m)
	var missing []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(clips[:]))) {
		c, err := load.ClipOf(assets, entry.ID(), name)
		if err == nil {
			err = rig.Sample(rig.NewPose(), &c, 0)
		}
		if errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, name)
		} else if err != nil {
			flaws = append(flaws, fmt.Sprintf("%s cannot play its clip %s: %v", entry.Path(), name, err))
		}
	}
	if missing != nil {
		flaws = append(flaws, fmt.Sprintf("%s has no clip %s, and stands at rest instead", entry.Path(), strings.Join(missing, ", ")))
	}
	return flaws
}
