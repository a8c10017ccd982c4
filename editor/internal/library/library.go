// Package library answers from a build what a level's names stand for: models, their bounds, and the tables' types.
package library

import (
	"fmt"
	"strings"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

// Library is what one build says of the assets that a level names.
type Library struct {
	Assets *vfs.Snapshot
	// Level is the cooked level and LevelID its uuid, if the build has it.
	Level   *level.Level
	LevelID asset.ID
	// Former has the models that the level still names by a path from before a move.
	Former map[string]asset.ID
	// Types has the model of each type of piece, which may be zero. A class without a table is absent.
	Types map[level.Class]map[string]asset.ID

	byName map[string]*Look
	byID   map[asset.ID]*Look
}

// Look is a cooked model.
type Look struct {
	ID     asset.ID
	Path   string
	Bounds space.Box
	model  model.Model
	// shape is decoded for the first ray that needs it.
	shape *space.Shape
}

// TableOfClass names the table that has the types of each class.
var TableOfClass = map[level.Class]string{level.Unit: "units", level.Building: "buildings", level.Deposit: "resources"}

// New reads what a build has for the level at a path. It adds to former.
func New(assets *vfs.Snapshot, path string, doc *leveldoc.Document, former map[string]asset.ID) *Library {
	l := &Library{
		Assets: assets, Former: former, Types: map[level.Class]map[string]asset.ID{},
		byName: map[string]*Look{}, byID: map[asset.ID]*Look{},
	}
	var refs []asset.Ref
	if entry, found := assets.FindPath(path); found {
		if cooked, err := load.Level(assets, entry.ID()); err == nil && int(cooked.Slots) <= len(entry.Refs()) {
			l.Level, l.LevelID, refs = &cooked, entry.ID(), entry.Refs()
			l.readFormer(doc, refs)
		}
	}
	for class, name := range TableOfClass {
		entry, found := l.Find("tables/" + name + ".csv")
		for _, spec := range doc.Tables {
			if spec.Name != name {
				continue
			}
			entry, found = l.Find(spec.Ref.Name)
			if !found && l.Level != nil && l.Level.Table(name) != level.None {
				entry, found = assets.FindRef(refs[l.Level.Table(name)])
			}
		}
		if !found {
			continue
		}
		if sheet, err := load.Table(assets, entry.ID()); err == nil {
			l.Types[class] = modelsOf(&sheet)
		}
	}
	return l
}

// readFormer learns from the cooked level what the cooker made of each name
// that the build does not have. It asks only entities that no edit has touched,
// which are those that still have a line.
func (l *Library) readFormer(doc *leveldoc.Document, refs []asset.Ref) {
	seen := make([]bool, len(refs))
	for i, slot := range l.Level.Models {
		if slot == level.None || seen[slot] {
			continue
		}
		entity := doc.Entity(l.Level.IDs[i])
		if entity == nil || entity.Line == 0 || entity.Model.Name == "" {
			continue
		}
		if _, found := l.Find(entity.Model.Name); !found {
			l.Former[entity.Model.Name] = refs[slot].ID
		}
		seen[slot] = true
	}
}

func modelsOf(sheet *table.Linked) map[string]asset.ID {
	models := make(map[string]asset.ID, sheet.Rows())
	column, hasModels := sheet.Column("model")
	for row := range sheet.Rows() {
		var id asset.ID
		if hasModels && column.Type == table.Asset {
			if slot, filled := column.Slot(row); filled && slot < len(sheet.Refs) {
				id = sheet.Refs[slot].ID
			}
		}
		models[strings.Clone(sheet.Key(row))] = id
	}
	return models
}

// Find looks up a path or a uuid as a level's source would have it.
func (l *Library) Find(name string) (vfs.Entry, bool) {
	entry, found := findIn(l.Assets, name)
	if id, moved := l.Former[name]; moved && !found {
		return l.Assets.Find(id)
	}
	return entry, found
}

func findIn(assets *vfs.Snapshot, name string) (vfs.Entry, bool) {
	if id, err := asset.ParseID(name); err == nil {
		return assets.Find(id)
	}
	return assets.FindPath(name)
}

// LacksModels reports whether a level names any that a build does not have by that name.
func LacksModels(assets *vfs.Snapshot, doc *leveldoc.Document) bool {
	seen := map[string]bool{"": true}
	for entity := range doc.Entities() {
		if name := entity.Model.Name; !seen[name] {
			_, seen[name] = findIn(assets, name)
			if !seen[name] {
				return true
			}
		}
	}
	return false
}

// Resolve is find for a name that a caller typed, which may start with assets/.
func (l *Library) Resolve(name string, kind asset.Kind) (entry vfs.Entry, err error) {
	entry, found := l.Find(name)
	if !found {
		entry, err = l.Assets.Resolve(strings.TrimPrefix(name, "assets/"))
	}
	if err != nil {
		// A part of a path, such as "oak", is far from the whole by spelling.
		if matches := l.Search(name, kind); len(matches) > 0 {
			err = fmt.Errorf("no asset is named %.200q%s", name, suggest.Offer(matches[0].Path()))
		}
	}
	if err == nil && kind != 0 && entry.Kind() != kind {
		err = fmt.Errorf("%s is a %s, not a %s", entry.Path(), entry.Kind(), kind)
	}
	return entry, err
}

// LookOf returns an entity's own model, or else its type's, or nil.
func (l *Library) LookOf(entity *leveldoc.Entity) *Look {
	name := entity.Model.Name
	if name == "" {
		return l.Look(l.Types[entity.Class][entity.Type])
	}
	known, looked := l.byName[name]
	if !looked {
		if entry, found := l.Find(name); found {
			known = l.Look(entry.ID())
		}
		l.byName[name] = known
	}
	return known
}

// Look returns a model, or nil if the build has none with that uuid.
func (l *Library) Look(id asset.ID) *Look {
	known, looked := l.byID[id]
	if looked {
		return known
	}
	if entry, found := l.Assets.Find(id); found {
		if cooked, err := load.Model(l.Assets, id); err == nil {
			known = &Look{ID: entry.ID(), Path: strings.Clone(entry.Path()), Bounds: space.Box(cooked.Bounds), model: cooked}
		}
	}
	l.byID[id] = known
	return known
}

// Triangles returns the shape for rays.
func (l *Look) Triangles() *space.Shape {
	if l.shape == nil {
		l.shape = space.NewShape(&l.model)
	}
	return l.shape
}
