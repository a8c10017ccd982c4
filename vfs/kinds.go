package vfs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// A game loads an asset as the kind that it shipped, so a record that would change
// that kind is left out, with a warning. Only a patch, which is the game's own next
// version, may change one.

// Refusal is a record that is mounted and not used, since it is not of the kind of
// the asset that it would replace or patch.
type Refusal struct {
	// Record is one of Snapshot.Records.
	Record Entry
	// Path is that of the asset, which stays.
	Path string
	// Message names the mount and both files, and gives the reason.
	Message string
}

// ErrRefused is wrapped by what Watch reports for a new Refusal. The reload has taken place.
var ErrRefused = errors.New("an entry is left out")

// Refusals lists them from the lowest mount up.
func (s *Snapshot) Refusals() []Refusal { return slices.Clone(s.overlay.Load().refusals) }

// Warnings returns the message of each of the Refusals.
func (s *Snapshot) Warnings() []string { return s.overlay.Load().warnings() }

// Warnings is Snapshot.Warnings on the stack as it is now.
func (s *Stack) Warnings() []string { return s.current.Load().warnings() }

func (o *overlay) warnings() (messages []string) {
	for _, refusal := range o.refusals {
		messages = append(messages, refusal.Message)
	}
	return messages
}

// newRefusals returns an error for each that only the later snapshot has.
func newRefusals(before, after *Snapshot) (faults []error) {
	old, now := before.overlay.Load(), after.overlay.Load()
	if old == now {
		return nil
	}
	known := map[string]bool{}
	for _, refusal := range old.refusals {
		known[refusal.Message] = true
	}
	for _, refusal := range now.refusals {
		if !known[refusal.Message] {
			faults = append(faults, fmt.Errorf("%w: %s", ErrRefused, refusal.Message))
		}
	}
	return faults
}

// kind returns that of a live asset. It reads a plain file that replaces nothing.
func (b *binding) kind() asset.Kind {
	if cooked, found := b.cookedRecord(); found {
		return cooked.record().Kind
	}
	return b.winner.Kind()
}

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
	} else if own := m.suppliedKind(record); own != 0 && own != kind && !b.takesAsSprite(own) {
		reason = "it is " + article(own)
	}
	if reason != "" {
		m.refuse(record, b, kind, reason)
	}
	return reason != ""
}

// refuse notes why a record is left out, and b stays as the kind that it is.
func (m *merger) refuse(record Entry, b *binding, kind asset.Kind, reason string) {
	name := record.path()
	if record.Record() == pack.Alias {
		name = record.ID().String()
	}
	message := fmt.Sprintf("%s: %s cannot replace the %s %s, which stays: %s", record.Layer().Name, name, noun(kind), b.path, reason)
	m.refusals = append(m.refusals, Refusal{Record: record, Path: strings.Clone(b.path), Message: message})
}

// takesAsSprite reports whether the game shipped b as a sprite, which it loads in any
// of the kinds that an image can have, and whether kind is one of those.
func (b *binding) takesAsSprite(kind asset.Kind) bool {
	isSprite := func(e Entry) bool { return e.part.layer.files == nil && e.record().Kind == asset.Sprite }
	return (kind.OfSource() == asset.Texture || kind == asset.Atlas) && (isSprite(b.winner) || slices.ContainsFunc(b.history, isSprite))
}

// suppliedKind returns the kind of a record of an index, or for an alias that of
// its target, there or below. It is zero if there is no target.
func (m *merger) suppliedKind(e Entry) asset.Kind {
	if e.Record() != pack.Alias {
		return e.record().Kind
	}
	if target, found := e.part.layer.findID(e.detail().Target); found {
		return target.record().Kind
	}
	target, b := m.locate(e.detail().Target)
	if b.live() {
		return b.kind()
	}
	if target.part != nil {
		return target.Kind()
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
