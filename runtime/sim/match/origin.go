package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/internal/codec"
)

// Assets names what a setup was read from, by uuid, so that it is found again
// wherever it has moved.
type Assets struct {
	Level  asset.ID
	Tables []asset.ID
	// Mods are those that changed the level or the tables, lowest first.
	Mods []Mod
}

// Mod identifies a mod.
type Mod struct {
	ID, Version string
	// Content is a hash of what the mod holds for the level and the tables.
	Content asset.Hash
}

// Origin is what a save or a replay says about the setup that it needs.
type Origin struct {
	Assets
	Fingerprint asset.Hash
}

func (s Setup) origin() Origin { return Origin{s.Assets, sim.Fingerprint(s.Rules, s.Map)} }

// maxListed bounds the tables and the mods that a file may list.
const maxListed = 4096

func (o *Origin) carry(c *codec.Codec) {
	c.Fixed(o.Fingerprint[:])
	c.Fixed(o.Level[:])
	codec.Length(c, &o.Tables, maxListed)
	for i := range o.Tables {
		c.Fixed(o.Tables[i][:])
	}
	codec.Length(c, &o.Mods, maxListed)
	for i := range o.Mods {
		c.String(&o.Mods[i].ID)
		c.String(&o.Mods[i].Version)
		c.Fixed(o.Mods[i].Content[:])
	}
}

// MismatchError says that a setup's figures are not those of a save or a replay.
type MismatchError struct {
	// Then and Now are the mods of the file and of the setup.
	Then, Now []Mod
}

func (e *MismatchError) Error() string {
	differences := e.Differences()
	if len(differences) == 0 {
		differences = []string{"no mod differs, so the game's own level or tables have changed; use the version that it was made with"}
	}
	return "it was made with another level or other tables\n  " + strings.Join(differences, "\n  ")
}

// Differences describes each mod that differs, one to a line.
func (e *MismatchError) Differences() []string {
	var lines []string
	for _, then := range e.Then {
		switch now, mounted := findMod(e.Now, then.ID); {
		case !mounted:
			lines = append(lines, fmt.Sprintf("mod %q (%q) was in use, and is not now", then.ID, then.Version))
		case now.Version != then.Version:
			lines = append(lines, fmt.Sprintf("mod %q was version %q, and is now %q", then.ID, then.Version, now.Version))
		case now.Content != then.Content:
			lines = append(lines, fmt.Sprintf("mod %q has changed, though its version has not", then.ID))
		}
	}
	for _, now := range e.Now {
		if _, used := findMod(e.Then, now.ID); !used {
			lines = append(lines, fmt.Sprintf("mod %q (%q) is in use, and was not", now.ID, now.Version))
		}
	}
	if lines == nil && !slices.Equal(e.Then, e.Now) {
		return []string{fmt.Sprintf("the same mods are in another order; it needs, lowest first, %s, as order.txt in the mods folder can say", listMods(e.Then))}
	}
	return lines
}

func listMods(mods []Mod) string {
	ids := make([]string, len(mods))
	for i, mod := range mods {
		ids[i] = fmt.Sprintf("%q", mod.ID)
	}
	return strings.Join(ids, ", ")
}

func findMod(mods []Mod, id string) (Mod, bool) {
	for _, mod := range mods {
		if mod.ID == id {
			return mod, true
		}
	}
	return Mod{}, false
}

// Check returns a MismatchError unless setup plays as the original did.
func (o *Origin) Check(setup Setup) error {
	if sim.Fingerprint(setup.Rules, setup.Map) != o.Fingerprint {
		return &MismatchError{Then: o.Mods, Now: setup.Mods}
	}
	return nil
}
