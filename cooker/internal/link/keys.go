package link

import (
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/base"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/suggest"
)

// maxMissingKeys keeps a column of a million bad items to a short report.
const maxMissingKeys = 20

// CheckKeys fails each table whose lists name a key that their key table lacks. An
// import cannot tell, since it does not learn what a path resolves to. A mod is
// checked as it would be mounted, and answers only for what it breaks itself.
//
// It reads only the tables concerned, and returns the blobs that read did not find.
func (index *Index) CheckKeys(p *plan.Plan, read func(asset.Hash) ([]byte, bool)) (lost []asset.Hash) {
	c := keyChecker{set: p.Set(), read: read, own: map[asset.ID]ownTable{}, opened: map[asset.ID]*table.Linked{}}
	for i := range index.Items {
		item := &index.Items[i]
		if item.Kind == asset.Table && item.Record.HasBlob() && item.Parent.IsZero() {
			c.own[item.ID] = ownTable{item: item}
		}
	}
	if len(c.own) == 0 {
		return nil
	}
	holders := append(c.findSources(p), c.set.Base.KeyHolders(func(id asset.ID) bool { return c.own[id].item != nil })...)
	checked, failed := map[asset.ID]bool{}, map[asset.ID]bool{}
	for _, id := range holders {
		if checked[id] {
			continue
		}
		checked[id] = true
		for _, missing := range c.missingKeys(id) {
			blamed, failure := c.explain(id, missing)
			failed[blamed.item.ID], index.Failed[blamed.source] = true, true
			index.Failures = append(index.Failures, failure)
		}
	}
	if len(failed) > 0 {
		index.Items = slices.DeleteFunc(index.Items, func(item pack.Item) bool { return failed[item.ID] || failed[item.Target] })
	}
	return c.lost
}

// ownTable is a table or a patch that the project ships.
type ownTable struct {
	item   *pack.Item
	source *source.Source
}

type keyChecker struct {
	set    *source.Set
	read   func(asset.Hash) ([]byte, bool)
	own    map[asset.ID]ownTable
	opened map[asset.ID]*table.Linked
	lost   []asset.Hash
}

// findSources gives each own table its source, and returns those that name a key table.
func (c *keyChecker) findSources(p *plan.Plan) (holders []asset.ID) {
	for s := range c.set.All {
		if s.File.Kind != asset.Table || !p.Jobs(s).Done() {
			continue
		}
		ids := []asset.ID{s.ID}
		for _, override := range s.Mod.Overrides {
			ids = append(ids, override.ID)
		}
		holdsKeys := slices.ContainsFunc(p.Jobs(s)[0].Refs, func(ref importer.Ref) bool { return ref.Kind == asset.Table })
		for _, id := range ids {
			own, ships := c.own[id]
			if ships {
				c.own[id] = ownTable{own.item, s}
			}
			if ships && holdsKeys {
				holders = append(holders, id)
			}
		}
	}
	return holders
}

// missingKeys leaves out those that were missing in a mod's base already.
func (c *keyChecker) missingKeys(id asset.ID) (found []table.MissingKey) {
	holder := c.tableOf(id)
	if holder == nil {
		return nil
	}
	inBase := map[table.MissingKey]bool{}
	if base := c.set.Base.Table(id); base != nil {
		for missing := range base.MissingKeys(c.set.Base.Table) {
			inBase[missing] = true
		}
	}
	for missing := range holder.MissingKeys(c.tableOf) {
		if !inBase[missing] {
			found = append(found, missing)
		}
		if len(found) == maxMissingKeys {
			break
		}
	}
	return found
}

// tableOf returns a table as a game would see it, or nil if it has a failure of its own.
func (c *keyChecker) tableOf(id asset.ID) *table.Linked {
	if _, known := c.opened[id]; !known {
		c.opened[id] = c.open(id)
	}
	return c.opened[id]
}

func (c *keyChecker) open(id asset.ID) *table.Linked {
	if entry, found := c.set.Base.Find(id); found {
		id = entry.ID() // The base may hold a former id.
	}
	item := c.own[id].item
	if item == nil && c.isOverridden(id) {
		return nil
	}
	base := c.set.Base.Table(id)
	if item == nil {
		return base
	}
	data, found := c.read(item.Hash)
	if !found {
		c.lost = append(c.lost, item.Hash)
		return nil
	}
	own := openTable(blob.Clone(data), item.Refs)
	if own == nil || item.Record != pack.TablePatch {
		return own
	}
	if base == nil {
		return nil
	}
	data, refs, err := table.Merge(*base, []table.Linked{*own}, nil)
	if err != nil {
		return nil
	}
	return openTable(data, refs)
}

// isOverridden tells a table that a mod leaves alone from one whose patch has failed.
func (c *keyChecker) isOverridden(id asset.ID) bool {
	for s := range c.set.All {
		if slices.ContainsFunc(s.Mod.Overrides, func(override base.Override) bool { return override.ID == id }) {
			return true
		}
	}
	return false
}

func openTable(data []byte, refs []asset.Ref) *table.Linked {
	view, err := table.Open(data)
	if err != nil {
		return nil
	}
	return &table.Linked{Table: view, Refs: refs}
}

// explain blames the table with the list, or if that is only the base's, the mod's key table.
func (c *keyChecker) explain(holder asset.ID, missing table.MissingKey) (ownTable, problem.Problem) {
	keysID, keysPath := c.locate(missing.KeyTable)
	if c.own[holder].item == nil {
		_, holderPath := c.locate(holder)
		return c.own[keysID], problem.Problem{
			Path:    project.Display(c.own[keysID].source.Path()),
			Message: fmt.Sprintf("removes %q, which %s still lists in row %q, column %q", missing.Item, holderPath, missing.Row, missing.Column),
			Fix:     fmt.Sprintf("patch %s too, and take the item out of that list", holderPath),
		}
	}
	keyTable := c.tableOf(keysID)
	keys := make([]string, keyTable.Rows())
	for row := range keys {
		keys[row] = keyTable.Key(row)
	}
	return c.own[holder], problem.Problem{
		Path:    project.Display(c.own[holder].source.Path()),
		Message: fmt.Sprintf("row %q, column %q: %.60q is no key of %s%s", missing.Row, missing.Column, missing.Item, keysPath, suggest.Among(missing.Item, keys)),
		Fix:     `correct the list, or add the row; a key with a space goes in quotes: "war dog" in a spreadsheet, """war dog""" in the file`,
	}
}

// locate returns a table's present id and its path.
func (c *keyChecker) locate(id asset.ID) (asset.ID, string) {
	if entry, found := c.set.Base.Find(id); found {
		return entry.ID(), entry.Path()
	}
	return id, c.own[id].item.Path
}
