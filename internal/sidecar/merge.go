package sidecar

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
)

// Merge joins two branches' versions of a file, entry by entry and setting by
// setting, into the text of ours. It loses no id: a file that both branches
// minted keeps the lower one, and the other becomes an alias.
//
// Where the branches gave one setting two values, the text has conflict markers
// around that line alone, and conflicts names the setting. The error says that
// ours or theirs cannot be parsed.
func Merge(sides Sides) (merged []byte, conflicts problem.List, err error) {
	m := merger{}
	if m.ours, err = Parse(sides.Ours); err != nil {
		return nil, nil, err
	}
	if m.theirs, err = Parse(sides.Theirs); err != nil {
		return nil, nil, err
	}
	// The base of a criss-cross merge may hold markers itself.
	if m.base, err = Parse(sides.Base); err != nil {
		m.base, _ = Parse(nil)
	}
	text, err := m.text()
	conflicts = m.conflicts
	if err == nil && len(conflicts) > 0 {
		m.preferTheirs = true
		var other string
		other, err = m.text()
		text = mark(text, other, m.ours.document.LineEnd)
	}
	if err == nil {
		merged, err = m.ours.document.Encode(text)
	}
	return merged, conflicts, err
}

type merger struct {
	base, ours, theirs *File
	// preferTheirs says whose value a setting in conflict gets.
	preferTheirs bool
	conflicts    problem.List
}

// version is an entry or a tombstone on one side.
type version struct {
	Entry
	dead bool
}

// versions are those of one asset in base, ours and theirs, or nil.
type versions [3]*version

func (m *merger) text() (string, error) {
	merged := *m.ours
	merged.Folder = cmp.Or(pick(m.base.Folder, m.ours.Folder, m.theirs.Folder), m.theirs.Folder)
	merged.Defaults = m.settings("[defaults]", m.base.Defaults, m.ours.Defaults, m.theirs.Defaults)
	merged.Assets, merged.Tombstones = nil, nil
	var all []version
	for _, v := range m.align() {
		all = append(all, m.entry(v[0], v[1], v[2])...)
	}
	for _, v := range m.uniteNamesakes(all) {
		if v.dead {
			merged.Tombstones = append(merged.Tombstones, v.Entry)
		} else {
			merged.Assets = append(merged.Assets, v.Entry)
		}
	}
	data, err := merged.Bytes()
	if err != nil {
		return "", err
	}
	text, _, err := tomldoc.Decode(data)
	said := func(f *File) []comment { return comments(newWriter(f).text()) }
	return keepComments(text, m.ours.document.LineEnd, said(m.base), said(m.ours), said(m.theirs)), err
}

// pick returns the side that changed, or ours if both did.
func pick[T comparable](base, ours, theirs T) T {
	if ours == base {
		return theirs
	}
	return ours
}

func (f *File) versions() []*version {
	var all []*version
	for _, entry := range f.Assets {
		all = append(all, &version{entry, false})
	}
	for _, entry := range f.Tombstones {
		all = append(all, &version{entry, true})
	}
	return all
}

// identity is what lines up the versions of one asset.
type identity struct {
	id   asset.ID
	name string
	dead bool
}

// identify returns a function that identifies a version by its id, or by its
// name where a side has that entry without an id or has that id twice.
func identify(sides [3][]*version) func(*version) identity {
	primary, unminted, baseNames := map[asset.ID]asset.ID{}, map[string]bool{}, map[asset.ID]string{}
	for _, v := range slices.Concat(sides[:]...) {
		for _, alias := range v.Aliases {
			primary[alias] = v.ID
		}
		unminted[v.Name] = unminted[v.Name] || v.ID.IsZero()
	}
	repeated := map[asset.ID]bool{}
	for _, side := range sides {
		seen := map[asset.ID]bool{}
		for _, v := range side {
			id := cmp.Or(primary[v.ID], v.ID)
			repeated[id], seen[id] = repeated[id] || seen[id], true
		}
	}
	for _, v := range sides[0] {
		baseNames[v.ID] = v.Name
	}
	return func(v *version) identity {
		id := cmp.Or(primary[v.ID], v.ID)
		switch {
		case v.ID.IsZero() || !v.dead && unminted[v.Name] && cmp.Or(baseNames[v.ID], v.Name) == v.Name:
			return identity{name: v.Name}
		case repeated[id]:
			return identity{v.ID, v.Name, v.dead}
		}
		return identity{id: id}
	}
}

func (m *merger) align() []versions {
	sides := [3][]*version{m.base.versions(), m.ours.versions(), m.theirs.versions()}
	identityOf := identify(sides)
	var aligned []versions
	places := map[identity]int{}
	for i, side := range sides {
		for _, v := range side {
			key := identityOf(v)
			if _, known := places[key]; !known {
				places[key], aligned = len(aligned), append(aligned, versions{})
			}
			aligned[places[key]][i] = v
		}
	}
	return aligned
}

// entry merges one asset. Where the branches disagree about where it is, it
// keeps every live entry, and the next build sees which file is there.
func (m *merger) entry(base, ours, theirs *version) []version {
	if ours == nil || theirs == nil {
		return leftBehind(base, cmp.Or(ours, theirs))
	}
	base = cmp.Or(base, &version{})
	merged := m.join(base, ours, theirs)
	var places []*version
	switch {
	case ours.liesAs(base):
		places = []*version{theirs}
	case theirs.liesAs(base) || theirs.liesAs(ours) || theirs.dead:
		places = []*version{ours}
	case ours.dead:
		places = []*version{theirs}
	default:
		places = []*version{ours, theirs}
	}
	var result []version
	for _, place := range places {
		v := version{merged, place.dead}
		v.Name, v.Earlier = place.Name, place.Earlier
		if v.dead {
			v.Hash = place.Hash
			v.Earlier = ours.hashesBut(theirs, place.Hash)
		}
		result = append(result, v)
	}
	return result
}

// leftBehind keeps what only one side has. If base has it too, the other side
// has moved it to another folder, and the next build carries any change there.
func leftBehind(base, left *version) []version {
	switch {
	case left == nil || base != nil && !left.saysMoreThan(base):
		return nil
	case base == nil || left.dead || left.Ancestor != nil:
		return []version{*left}
	}
	kept := *left
	kept.Ancestor = base.Settings
	return []version{kept}
}

func (v *version) liesAs(other *version) bool { return v.Name == other.Name && v.dead == other.dead }

// saysMoreThan reports a change that a move on the other branch did not carry along.
func (v *version) saysMoreThan(base *version) bool {
	unchanged := v.Entry
	unchanged.Hash, unchanged.Was = base.Hash, base.Was
	return v.dead != base.dead || !unchanged.Equal(&base.Entry)
}

// hashesBut returns all hashes of two versions, other than one.
func (v *version) hashesBut(other *version, hash Hash) []Hash {
	all := union(v.Earlier, slices.Concat(other.Earlier, []Hash{v.Hash, other.Hash}))
	return slices.DeleteFunc(all, func(h Hash) bool { return h == hash || h == 0 })
}

// join merges all that two versions say, other than where the file is.
func (m *merger) join(base, ours, theirs *version) Entry {
	merged := ours.Entry
	if base.written != nil && ours.written.sameText(base.written) && !theirs.written.sameText(base.written) {
		merged.written = theirs.written
	}
	merged.ID, merged.Hash = pick(base.ID, ours.ID, theirs.ID), pick(base.Hash, ours.Hash, theirs.Hash)
	if theirs.ID != base.ID && !theirs.ID.IsZero() && theirs.ID.Compare(merged.ID) < 0 || merged.ID.IsZero() {
		merged.ID, merged.Hash = theirs.ID, theirs.Hash
	}
	merged.Absorb(&ours.Entry)
	merged.Absorb(&theirs.Entry)
	merged.Settings = m.settings(fmt.Sprintf("%q", ours.Name), base.Settings, ours.Settings, theirs.Settings)
	merged.Was = withoutRemoved(merged.Was, base.Was, ours.Was, theirs.Was)
	merged.Overrides = withoutRemoved(merged.Overrides, base.Overrides, ours.Overrides, theirs.Overrides)
	return merged
}

func (w *written) sameText(other *written) bool {
	return w.part(false, "\n")+w.part(true, "\n") == other.part(false, "\n")+other.part(true, "\n")
}

// withoutRemoved drops from a union what either side has removed.
func withoutRemoved[T comparable](all, base, ours, theirs []T) []T {
	return slices.DeleteFunc(all, func(element T) bool {
		return slices.Contains(base, element) && (!slices.Contains(ours, element) || !slices.Contains(theirs, element))
	})
}

// uniteNamesakes makes one entry of those that name one file, and one
// tombstone of those that have one id.
func (m *merger) uniteNamesakes(all []version) []version {
	var united []version
	places := map[string]int{}
	for _, v := range all {
		key := asset.FoldPath(v.Name)
		if v.dead {
			key = "/" + v.ID.String()
		}
		first, seen := places[key]
		// Names that differ by case alone on one side are that side's own affair.
		if seen && (united[first].Name == v.Name || v.dead || united[first].written.document != v.written.document) {
			ours, theirs := &united[first], &v
			if ours.written.document != m.ours.document {
				ours, theirs = theirs, ours
			}
			joined := m.join(&version{}, ours, theirs)
			if !v.dead && len(joined.Aliases) == 1 {
				joined.Earlier = ours.hashesBut(theirs, joined.Hash)
			}
			united[first].Entry = joined
			continue
		}
		places[key], united = len(united), append(united, v)
	}
	return united
}

func (m *merger) settings(owner string, base, ours, theirs settings.Values) settings.Values {
	merged, clashes := MergeSettings(base, ours, theirs)
	for _, clash := range clashes {
		if m.preferTheirs {
			merged = merged.With(clash.Theirs)
			continue
		}
		m.conflicts = append(m.conflicts, problem.Problem{
			Message: fmt.Sprintf("%s: %s is %s on this branch and %s on the other", owner, clash.Ours.Name, tomlsettings.Literal(clash.Ours), tomlsettings.Literal(clash.Theirs)),
			Fix:     "keep one of the two lines, and delete the conflict markers",
		})
	}
	return merged
}

// Clash is a setting that two branches gave different values.
type Clash struct {
	Ours, Theirs settings.Value
}

// MergeSettings takes each value from the side that changed it. A change wins
// over a removal, and in a clash ours is taken.
func MergeSettings(base, ours, theirs settings.Values) (merged settings.Values, clashes []Clash) {
	find := func(values settings.Values, name string) settings.Value {
		if i := slices.IndexFunc(values, func(v settings.Value) bool { return v.Name == name }); i >= 0 {
			return values[i]
		}
		return settings.Value{}
	}
	for _, either := range theirs.With(ours...) {
		was, our, their := find(base, either.Name), find(ours, either.Name), find(theirs, either.Name)
		value := pick(was, our, their)
		if our != was && their != was {
			value = either
			if our.Type != 0 && their.Type != 0 && our.Text != their.Text {
				clashes = append(clashes, Clash{our, their})
			}
		}
		if value.Type != 0 {
			merged = append(merged, value)
		}
	}
	return merged, clashes
}
