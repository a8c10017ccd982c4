package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/vfs"
)

// Trouble is a sort of conflict.
type Trouble string

// The sorts.
const (
	Clash  Trouble = "clash"  // one mod undoes another's change
	Missed Trouble = "missed" // an override, removal or cell finds nothing to change
	Broken Trouble = "broken" // a reference, or a key in a list, leads nowhere
	// Refused is an entry of another kind than the asset that it would replace.
	Refused Trouble = "refused"
)

// Conflict is one thing that a player or a modder may want to put right.
type Conflict struct {
	Trouble Trouble `json:"type"`
	Path    string  `json:"path"`
	Row     string  `json:"row,omitempty"`
	Column  string  `json:"column,omitempty"`
	// Sources are the mounts concerned. In a clash the last wins.
	Sources []Source `json:"layers"`
	Message string   `json:"message"`
}

// Conflicts lists a stack's conflicts, sorted by path. Every mount but the
// first and the game's patches counts as a mod.
func Conflicts(assets *vfs.Snapshot) ([]Conflict, error) {
	s := survey{assets: assets, mods: map[*vfs.Layer]bool{}, seen: map[vfs.Entry]bool{}, keyTables: map[asset.ID]keyTable{}, found: []Conflict{}}
	var records []vfs.Entry
	for i, layer := range assets.Layers() {
		if layer.Manifest != nil || i > 0 && layer.Sort != vfs.Patch {
			records = append(records, assets.Records(i)...)
		}
	}
	for _, record := range records {
		s.mods[record.Layer()] = true
	}
	s.found = append(s.found, Refusals(assets)...)
	refused := map[vfs.Entry]bool{}
	for _, refusal := range assets.Refusals() {
		refused[refusal.Record] = true
	}
	for i, record := range records {
		if refused[record] || record.Record() == pack.Alias || i > 0 && records[i-1].ID() == record.ID() && records[i-1].Layer() == record.Layer() {
			continue
		}
		if err := s.examine(record); err != nil {
			return nil, err
		}
	}
	s.findBrokenReferences()
	slices.SortStableFunc(s.found, func(a, b Conflict) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Row, b.Row)) })
	return s.found, nil
}

// Refusals lists the entries that a stack leaves out for their kind.
func Refusals(assets *vfs.Snapshot) []Conflict {
	found := []Conflict{}
	for _, refusal := range assets.Refusals() {
		found = append(found, Conflict{Trouble: Refused, Path: refusal.Path, Sources: []Source{sourceOf(refusal.Record)}, Message: refusal.Message})
	}
	return found
}

type survey struct {
	assets *vfs.Snapshot
	mods   map[*vfs.Layer]bool
	// seen has the last record of each history that has been examined.
	seen      map[vfs.Entry]bool
	keyTables map[asset.ID]keyTable
	found     []Conflict
}

func (s *survey) history(id asset.ID) []vfs.Entry { return s.assets.History(id.String()) }

// examine looks at the asset that one of a mod's records names.
func (s *survey) examine(record vfs.Entry) error {
	history := s.history(record.ID())
	at := slices.Index(history, record)
	// A sub-asset shares the fate of the model that brought it.
	withParent := slices.ContainsFunc(s.history(record.Parent()), func(parent vfs.Entry) bool { return parent.Layer() == record.Layer() })
	if !withParent && (at <= 0 || history[at-1].Record() == pack.Removal && !s.mods[history[at-1].Layer()]) {
		s.noteMiss(record)
	}
	if at < 0 || s.seen[history[len(history)-1]] {
		return nil
	}
	s.seen[history[len(history)-1]] = true
	contenders := slices.DeleteFunc(slices.Clone(history), func(entry vfs.Entry) bool { return !s.mods[entry.Layer()] })
	entry, present := s.assets.Find(record.ID())
	if !present {
		entry = history[0]
	}
	if !s.followParents(contenders) {
		s.findClash(entry.Path(), contenders)
	}
	return s.examineCells(entry)
}

// followParents reports whether each of some sub-assets came with its parent,
// whose own clash then says all.
func (s *survey) followParents(records []vfs.Entry) bool {
	var parents []vfs.Entry
	for _, record := range records {
		parents = append(parents, s.history(record.Parent())...)
	}
	return !slices.ContainsFunc(records, func(record vfs.Entry) bool {
		return !slices.ContainsFunc(parents, func(parent vfs.Entry) bool { return parent.Layer() == record.Layer() })
	})
}

func (s *survey) noteMiss(record vfs.Entry) {
	verb := "overrides"
	switch record.Record() {
	case pack.Removal:
		verb = "removes"
	case pack.TablePatch, pack.LevelPatch:
		verb = "patches"
	default:
		if !record.IsOverride() {
			return
		}
	}
	source := sourceOf(record)
	message := fmt.Sprintf("%s %s an asset that nothing below it has", source, verb)
	s.found = append(s.found, Conflict{Trouble: Missed, Path: record.Path(), Sources: []Source{source}, Message: message})
}

// findClash reports the mods whose say on a whole asset is undone by another.
func (s *survey) findClash(path string, contenders []vfs.Entry) {
	for len(contenders) > 0 && contenders[len(contenders)-1].Record().IsPatch() {
		contenders = contenders[:len(contenders)-1]
	}
	if len(contenders) < 2 {
		return
	}
	winner := contenders[len(contenders)-1]
	var losers []Source
	for _, loser := range contenders[:len(contenders)-1] {
		if loser.Layer() != winner.Layer() && !sameOutcome(loser, winner) {
			losers = append(losers, sourceOf(loser))
		}
	}
	if len(losers) == 0 {
		return
	}
	verb := "wins"
	if winner.Record() == pack.Removal {
		verb = "removes it, and wins"
	}
	message := fmt.Sprintf("%s %s over %s", sourceOf(winner), verb, Join(losers))
	s.found = append(s.found, Conflict{Trouble: Clash, Path: path, Sources: append(losers, sourceOf(winner)), Message: message})
}

func sameOutcome(a, b vfs.Entry) bool {
	first, firstErr := a.Item()
	second, secondErr := b.Item()
	return firstErr == nil && secondErr == nil && first.Record == second.Record && first.Hash == second.Hash && slices.Equal(first.Refs, second.Refs)
}

// Join lists sources in a message.
func Join(sources []Source) string {
	names := make([]string, len(sources))
	for i, source := range sources {
		names[i] = source.String()
	}
	return strings.Join(names, ", ")
}

func (s *survey) examineCells(entry vfs.Entry) error {
	edits, patches, err := entry.Edits()
	if len(edits) == 0 {
		return err
	}
	path := entry.Path()
	add := func(trouble Trouble, row, column, message string, sources ...Source) {
		s.found = append(s.found, Conflict{Trouble: trouble, Path: path, Row: row, Column: column, Sources: sources, Message: message})
	}
	noun := "the row"
	if entry.Kind() == asset.Level {
		noun = "it"
	}
	changers, removers := map[string][]Source{}, map[string]Source{}
	for _, edit := range edits {
		source := sourceOf(patches[edit.Patch])
		remover, removed := removers[edit.Key]
		switch {
		case edit.Missed != "" && removed && edit.Action == table.Remove:
		case edit.Missed != "" && removed && edit.Action == table.Change:
			add(Clash, edit.Key, edit.Column, fmt.Sprintf("%s removes %s, and wins over %s", remover, noun, source), source, remover)
		case edit.Missed != "":
			add(Missed, edit.Key, edit.Column, fmt.Sprintf("%s changes nothing: %s", source, edit.Missed), source)
		case edit.Action == table.Remove:
			if losers := slices.Compact(changers[edit.Key]); len(losers) > 0 {
				add(Clash, edit.Key, "", fmt.Sprintf("%s removes %s, and wins over %s", source, noun, Join(losers)), append(losers, source)...)
			}
			changers[edit.Key], removers[edit.Key] = nil, source
		default:
			changers[edit.Key] = append(changers[edit.Key], source)
			delete(removers, edit.Key)
		}
	}
	for _, cell := range traceCells(s.assets, sourceOf(entry), edits, patches) {
		if cell.byItem {
			s.findItemClashes(path, cell)
			continue
		}
		var losers []Source
		message := fmt.Sprintf("%q from %s wins", cell.Value, cell.Source)
		for _, old := range cell.Shadowed {
			if old.patched && old.Value != cell.Value && (cell.Column == "" && cell.Value == "added" || cell.Column != "" && !old.cell.Equal(cell.cell)) {
				losers, message = append(losers, old.Source), fmt.Sprintf("%s over %q from %s", message, old.Value, old.Source)
			}
		}
		slices.Reverse(losers)
		if len(losers) > 0 {
			add(Clash, cell.Row, cell.Column, message, append(losers, cell.Source)...)
		}
	}
	return err
}

func (s *survey) findBrokenReferences() {
	for _, entry := range s.assets.Entries() {
		s.findMissingKeys(entry)
		reported := map[asset.ID]bool{}
		for _, ref := range entry.Refs() {
			if _, found := s.assets.Find(ref.ID); found || ref.ID.IsZero() || reported[ref.ID] {
				continue
			}
			reported[ref.ID] = true
			conflict := Conflict{Trouble: Broken, Path: entry.Path(), Sources: []Source{sourceOf(entry)}}
			conflict.Message = fmt.Sprintf("it refers to %s, which no mount has", ref.ID)
			if target, err := Which(s.assets, ref.ID.String()); err == nil {
				conflict.Sources = append(conflict.Sources, target.Winner)
				conflict.Message = fmt.Sprintf("it refers to %s, which %s removes", cmp.Or(target.Path, ref.ID.String()), target.Winner)
			}
			s.found = append(s.found, conflict)
		}
	}
}
