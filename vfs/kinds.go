package vfs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// A game loads an asset as the kind that it shipped, so a record that would change
// that kind is left out, with a warning. Only a patch, which is the game's own next
// version, may change one.

// Warnings names each file that is mounted and not used, since it is not of the
// kind of the asset that it would replace.
func (s *Snapshot) Warnings() []string { return slices.Clone(s.overlay.Load().warnings) }

// Warnings is Snapshot.Warnings on the stack as it is now.
func (s *Stack) Warnings() []string { return slices.Clone(s.current.Load().warnings) }

// cookedRecord returns the highest record of an asset that an index gave its kind.
func (b *binding) cookedRecord() (Entry, bool) {
	if !b.live() {
		return Entry{}, false
	}
	if b.winner.part.layer.files == nil {
		return b.winner, true
	}
	for _, below := range slices.Backward(b.history) {
		if below.part.layer.files != nil {
			continue
		}
		if below.Record() == pack.Removal || below.Record() == pack.Alias {
			break
		}
		if below.Record() == pack.Asset {
			return below, true
		}
	}
	return Entry{}, false
}

// replacesRaw reports whether a plain file stands for a raw asset, and so is raw
// whatever its bytes are.
func (e Entry) replacesRaw() bool {
	below, found := e.binding.cookedRecord()
	return found && below.record().Kind == asset.Raw
}

// changesKind reports whether a record must be left out, and not replace b.
func (m *merger) changesKind(record Entry, b *binding) bool {
	below, found := b.cookedRecord()
	l := record.part.layer
	if !found || l.isPatch() {
		return false
	}
	kind := below.record().Kind
	var reason string
	if l.files != nil {
		reason = record.whyNotCooked(kind)
	} else if own := record.suppliedKind(); own != 0 && own != kind && !b.takesAsSprite(own) {
		reason = "it is " + article(own)
	}
	if reason == "" {
		return false
	}
	name := record.path()
	if record.Record() == pack.Alias {
		name = record.ID().String()
	}
	m.warnings = append(m.warnings, fmt.Sprintf("%s: %s cannot replace the %s %s, which stays: %s", l.Name, name, noun(kind), b.path, reason))
	return true
}

// takesAsSprite reports whether the game shipped b as a sprite, which it loads in any
// of the kinds that an image can have, and whether kind is one of those.
func (b *binding) takesAsSprite(kind asset.Kind) bool {
	isSprite := func(e Entry) bool { return e.part.layer.files == nil && e.record().Kind == asset.Sprite }
	return (kind.OfSource() == asset.Texture || kind == asset.Atlas) && (isSprite(b.winner) || slices.ContainsFunc(b.history, isSprite))
}

// suppliedKind returns the kind of a record of an index, or for an alias that of
// its target there. It is zero if the target lies elsewhere.
func (e Entry) suppliedKind() asset.Kind {
	if e.Record() != pack.Alias {
		return e.record().Kind
	}
	if target, found := e.part.layer.findID(e.detail().Target); found {
		return target.record().Kind
	}
	return 0
}

// whyNotCooked returns "" if a plain file can stand for an asset of a kind.
func (e Entry) whyNotCooked(kind asset.Kind) string {
	if kind == asset.Raw {
		return ""
	}
	cooked, err := e.part.layer.files.looksCooked(int(e.record().Offset))
	if cooked {
		var loaded *content
		loaded, err = e.unmerged(true)
		if err == nil && loaded.kind == kind {
			return ""
		}
	}
	if err != nil {
		return err.Error()
	}
	return "it is no cooked " + kind.String() + "; cook it as a mod, with `cook init --mod` and `cook pack`"
}

// leftOut names a record that was refused. Its sub-assets go with it.
type leftOut struct {
	layer *layer
	id    asset.ID
}

// refusesByID is refuses for the asset that a record's id names.
func (m *merger) refusesByID(record Entry) bool {
	if record.Record() != pack.Asset && record.Record() != pack.Alias {
		return false
	}
	l, b := record.part.layer, m.target(record)
	// A pack under another prefix has another copy of the asset, and replaces nothing.
	return b.live() && (l.Manifest != nil || l.prefix == b.winner.part.layer.prefix) && m.refuses(record, b)
}

// refuses leaves out a record if it would change the kind of b.
func (m *merger) refuses(record Entry, b *binding) bool {
	l := record.part.layer
	if !m.leftOut[leftOut{l, record.Parent()}] && !m.changesKind(record, b) {
		return false
	}
	m.leftOut[leftOut{l, record.ID()}] = true
	if l == m.nextFloor {
		m.cover(record)
	}
	return true
}

// cover keeps look-ups from a record of the floor, whose index they probe in place.
func (m *merger) cover(record Entry) {
	if m.byID[record.ID()] == nil {
		m.byID[record.ID()] = &binding{id: record.ID()}
	}
	key := asset.FoldPath(record.path())
	if _, bound := m.byPath[key]; !bound {
		m.byPath[key] = nil
	}
}

func noun(kind asset.Kind) string {
	if kind == asset.Raw {
		return "raw file"
	}
	return kind.String()
}

func article(kind asset.Kind) string {
	if strings.IndexAny(noun(kind), "aeiou") == 0 {
		return "an " + noun(kind)
	}
	return "a " + noun(kind)
}
