package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/vfs"
)

// Item is an item that a mod has "added" to a list or "removed" from it.
type Item struct {
	Item string `json:"item"`
	Setting
}

// traceItems adds what an edit did to a cell's items.
func (c *Cell) traceItems(edit table.Edit, source Source) {
	if !edit.List {
		return
	}
	c.byItem = c.byItem || edit.ByItem
	added, removed := table.CompareLists(edit.Old.Text, edit.New.Text)
	for _, item := range removed {
		c.Items = append(c.Items, Item{item, Setting{Value: "removed", Source: source}})
	}
	for _, item := range added {
		c.Items = append(c.Items, Item{item, Setting{Value: "added", Source: source}})
	}
}

// findItemClashes reports each item whose adding or removal a later mod undoes.
func (s *survey) findItemClashes(path string, cell Cell) {
	last := map[string]Item{}
	for _, item := range cell.Items {
		earlier, known := last[item.Item]
		if known && earlier.Value != item.Value {
			s.found = append(s.found, Conflict{
				Trouble: Clash, Path: path, Row: cell.Row, Column: cell.Column, Sources: []Source{earlier.Source, item.Source},
				Message: fmt.Sprintf("%q is %s by %s, which wins over %s", item.Item, item.Value, item.Source, earlier.Source),
			})
		}
		last[item.Item] = item
	}
}

// SoundTable opens a table, and returns nil if it is damaged or no table.
func SoundTable(entry vfs.Entry) *table.Linked {
	if entry.Kind() != asset.Table {
		return nil
	}
	data, err := entry.VerifiedBytes()
	if err != nil {
		return nil
	}
	view, err := table.Open(data)
	if err != nil {
		return nil
	}
	return &table.Linked{Table: view, Refs: entry.Refs()}
}

// keyTable is a table whose keys some list holds.
type keyTable struct {
	*table.Linked
	path     string
	removers map[string]Source
}

// keyTable opens each table once. It is empty for one that the stack lacks, which
// is a broken reference, or that is damaged, which is for Verify.
func (s *survey) keyTable(id asset.ID) keyTable {
	keys, known := s.keyTables[id]
	entry, found := s.assets.Find(id)
	if known || !found {
		return keys
	}
	keys = keyTable{Linked: SoundTable(entry), path: entry.Path(), removers: map[string]Source{}}
	for _, cell := range s.cellsOf(entry) {
		if cell.Column == "" && cell.Value == "removed" {
			keys.removers[cell.Row] = cell.Source
		}
	}
	s.keyTables[id] = keys
	return keys
}

func (s *survey) cellsOf(entry vfs.Entry) []Cell {
	edits, patches, _ := entry.Edits() // examineCells reports a merge that fails.
	return traceCells(s.assets, sourceOf(entry), edits, patches)
}

// findMissingKeys reports the items of a table's lists that name no row of their key table.
func (s *survey) findMissingKeys(entry vfs.Entry) {
	isTable := func(ref asset.Ref) bool {
		target, found := s.assets.Find(ref.ID)
		return found && target.Kind() == asset.Table
	}
	if len(entry.Refs()) == 0 || entry.Kind() != asset.Table || !slices.ContainsFunc(entry.Refs(), isTable) {
		return
	}
	holder := SoundTable(entry)
	if holder == nil {
		return
	}
	adders := map[[3]string]Source{}
	for _, cell := range s.cellsOf(entry) {
		for _, item := range cell.Items {
			adders[[3]string{cell.Row, cell.Column, item.Item}] = item.Source
		}
	}
	for missing := range holder.MissingKeys(func(id asset.ID) *table.Linked { return s.keyTable(id).Linked }) {
		keys := s.keyTable(missing.KeyTable)
		lister := cmp.Or(adders[[3]string{missing.Row, missing.Column, missing.Item}], sourceOf(entry))
		conflict := Conflict{Trouble: Broken, Path: entry.Path(), Row: strings.Clone(missing.Row), Column: strings.Clone(missing.Column), Sources: []Source{lister}}
		conflict.Message = fmt.Sprintf("%s lists %q, which is no key of %s", lister, missing.Item, keys.path)
		if remover, removed := keys.removers[missing.Item]; removed {
			conflict.Sources = append(conflict.Sources, remover)
			conflict.Message = fmt.Sprintf("%s lists %q, which %s removes from %s", lister, missing.Item, remover, keys.path)
		}
		s.found = append(s.found, conflict)
	}
}
