package game

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/vfs"
)

// checkNames refuses the cells that would otherwise do nothing if misspelt.
func (g *Game) checkNames(assets *vfs.Snapshot, units, buildings *sheet) error {
	units.checkHotkeys()
	buildings.checkHotkeys()
	g.checkGrounds(assets, buildings)
	return errors.Join(units.err(), buildings.err())
}

// longKeys are the keys with names of more than a character that a hotkey can be. The arrows always pan.
var longKeys = strings.Fields("F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 Space Tab Return Escape Backspace Insert Delete Home End PageUp PageDown")

func (s *sheet) checkHotkeys() {
	for s.row = range s.Rows() {
		key := s.text("hotkey")
		if utf8.RuneCountInString(strings.TrimPrefix(strings.ToLower(key), "keypad ")) > 1 && !containsFold(longKeys, key) {
			s.fail("hotkey", "%q is not a key; give one character, a key of the keypad such as Keypad 7, or one of %s", key, strings.Join(longKeys, ", "))
		}
	}
}

// checkGrounds wants each ground to be this level's, or another's and unlike any of this one's.
func (g *Game) checkGrounds(assets *vfs.Snapshot, s *sheet) {
	own, all := groundNames(&g.Level), sync.OnceValue(func() []string { return mountedGrounds(assets) })
	s.listed = 0 // These lists have been counted once.
	for s.row = range s.Rows() {
		names := s.words("ground")
		for _, name := range names {
			if slices.Contains(own, name) || len(s.faults) >= maxFaults {
				continue
			}
			if _, exists := slices.BinarySearch(all(), name); !exists {
				s.fail("ground", "no level has a ground %q%s", name, suggest.Among(name, all()))
			} else if near := slipFor(name, own); near != "" && !slices.Contains(names, near) {
				s.fail("ground", "%s has no ground %q, but has %q; spell them alike, or list both", g.Path, name, near)
			}
		}
	}
}

// slipFor returns one of known that differs from name by at most a letter and its case, or "".
func slipFor(name string, known []string) string {
	for _, other := range known {
		if levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(other)) <= 1 {
			return other
		}
	}
	return ""
}

func groundNames(l *level.Level) []string {
	names := make([]string, len(l.Grounds))
	for i, ground := range l.Grounds {
		names[i] = l.String(ground.Name)
	}
	return names
}

// mountedGrounds returns those of every level, sorted. Levels that a mod has
// replaced or removed count too, since the tables were written for them.
func mountedGrounds(assets *vfs.Snapshot) (names []string) {
	for layer := range assets.Layers() {
		for _, record := range assets.Records(layer) {
			if record.Record() == pack.LevelPatch {
				record, _ = assets.Find(record.ID())
			}
			if record == (vfs.Entry{}) || record.Record() != pack.Asset || record.Kind() != asset.Level {
				continue
			}
			// A level that does not open is reported when it is played.
			if data, err := record.Bytes(); err == nil {
				if l, err := level.Open(data); err == nil {
					names = append(names, groundNames(&l)...)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
