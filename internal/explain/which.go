// Package explain says why a stack shows what it does: which mount wins an
// asset, where mods clash, and which bytes are damaged.
package explain

import (
	"cmp"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/vfs"
)

// Source names a mount.
type Source struct {
	Layer string `json:"layer"`
	// Mod is the id in its manifest, if it has one.
	Mod string `json:"mod,omitempty"`
}

func sourceOf(entry vfs.Entry) Source {
	layer := entry.Layer()
	if layer.Manifest == nil {
		return Source{Layer: layer.Name}
	}
	return Source{Layer: layer.Name, Mod: layer.Manifest.ID}
}

func (s Source) String() string {
	if s.Mod == "" {
		return s.Layer
	}
	return s.Layer + " (mod " + s.Mod + ")"
}

// Provenance says where an asset comes from.
type Provenance struct {
	Path string     `json:"path"`
	ID   asset.ID   `json:"uuid"`
	Kind asset.Kind `json:"-"`
	// Winner supplies the asset or, if Removed, hides it.
	Winner  Source `json:"winner"`
	Removed bool   `json:"removed"`
	// Shadowed are the mounts whose word on the asset lost, highest first.
	Shadowed []Source `json:"shadowed"`
	// Patches change the winner's table or level, lowest first.
	Patches []Source `json:"patches"`
	Cells   []Cell   `json:"cells"`
}

// Cell is a cell that mods set, or with no Column a row that they add or remove,
// or with no Row a column that they add. A level's rows are its entities and its
// other parts, and its columns are their keys.
type Cell struct {
	Row    string `json:"row"`
	Column string `json:"column,omitempty"`
	Setting
	// Shadowed are the values that it had before, highest first.
	Shadowed []Setting `json:"shadowed"`
	// Items are what each mod did to a list, lowest first.
	Items []Item `json:"items,omitempty"`

	// byItem says that not every mod overwrote the list as text.
	byItem bool
}

// Setting is a value and the mount that gives it. A row's is "added" or "removed".
type Setting struct {
	Value string `json:"value"`
	Source

	cell table.Cell
	// patched tells a patch's setting from the table's own.
	patched bool
}

// Which explains an asset, given its path or uuid, even one that is removed.
func Which(assets *vfs.Snapshot, pathOrID string) (Provenance, error) {
	entry, missing := assets.Resolve(pathOrID)
	history := assets.History(pathOrID)
	if len(history) == 0 {
		return Provenance{}, missing
	}
	p := Provenance{Removed: missing != nil, Shadowed: []Source{}, Patches: []Source{}, Cells: []Cell{}}
	winner := len(history) - 1
	for history[winner].Record().IsPatch() && winner > 0 {
		winner--
	}
	p.Winner = sourceOf(history[winner])
	for _, patch := range history[winner+1:] {
		p.Patches = append(p.Patches, sourceOf(patch))
	}
	for _, loser := range slices.Backward(history[:winner]) {
		p.Shadowed = append(p.Shadowed, sourceOf(loser))
	}
	if p.Removed {
		last := history[max(winner-1, 0)]
		p.Path, p.ID = last.Path(), last.ID()
		return p, nil
	}
	p.Path, p.ID = entry.Path(), entry.ID()
	p.Kind = entry.Kind()
	edits, patches, err := entry.Edits()
	p.Cells = append(p.Cells, traceCells(assets, p.Winner, edits, patches)...)
	return p, err
}

// traceCells follows each cell and row through the edits that took effect.
func traceCells(assets *vfs.Snapshot, base Source, edits []table.Edit, patches []vfs.Entry) []Cell {
	var cells []Cell
	places := map[[2]string]int{}
	rowEdits := map[string]int{} // how many of cells there were when a row was last added or removed
	for _, edit := range edits {
		if edit.Missed != "" {
			continue
		}
		now := Setting{Value: spell(assets, edit.New), Source: sourceOf(patches[edit.Patch]), cell: edit.New, patched: true}
		if edit.Column == "" || edit.Key == "" {
			now.Value = "added"
			if edit.Action == table.Remove {
				now.Value, rowEdits[edit.Key] = "removed", len(cells)
			}
		}
		at, known := places[[2]string{edit.Key, edit.Column}]
		if known && (edit.Column == "" || at >= rowEdits[edit.Key]) {
			cells[at].Setting, cells[at].Shadowed = now, slices.Insert(cells[at].Shadowed, 0, cells[at].Setting)
			cells[at].traceItems(edit, now.Source)
			continue
		}
		cell := Cell{Row: edit.Key, Column: edit.Column, Setting: now, Shadowed: []Setting{}}
		cell.traceItems(edit, now.Source)
		if edit.Old.Filled {
			cell.Shadowed = append(cell.Shadowed, Setting{Value: spell(assets, edit.Old), Source: base, cell: edit.Old})
		}
		places[[2]string{edit.Key, edit.Column}], cells = len(cells), append(cells, cell)
	}
	var standing []Cell
	for i, cell := range cells {
		if cell.Column == "" || i >= rowEdits[cell.Row] {
			standing = append(standing, cell)
		}
	}
	slices.SortStableFunc(standing, func(a, b Cell) int { return cmp.Compare(a.Row, b.Row) })
	return standing
}

// spell writes a value as an export does.
func spell(assets *vfs.Snapshot, cell table.Cell) string {
	if target, found := assets.Find(cell.Ref.ID); found {
		return target.Path()
	}
	return cell.String()
}
