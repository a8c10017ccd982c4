package editor

import (
	"fmt"
	"strings"

	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

// library is what one build says of the assets that a level names.
type library struct {
	assets *vfs.Snapshot
	// level is the cooked level and levelID its uuid, if the build has it.
	level   *level.Level
	levelID asset.ID
	// former has the models that the level still names by a path from before a move.
	former map[string]asset.ID
	// types has the model of each type of piece, which may be zero. A class without a table is absent.
	types map[level.Class]map[string]asset.ID

	byName map[string]*look
	byID   map[asset.ID]*look
}

// look is a cooked model.
type look struct {
	id     asset.ID
	path   string
	bounds space.Box
	model  model.Model
	// shape is decoded for the first ray that needs it.
	shape *space.Shape
}

var tableOfClass = map[level.Class]string{level.Unit: "units", level.Building: "buildings", level.Deposit: "resources"}

// newLibrary reads what a build has for the level at a path. It adds to former.
func newLibrary(assets *vfs.Snapshot, path string, doc *level.Document, former map[string]asset.ID) *library {
	l := &library{
		assets: assets, former: former, types: map[level.Class]map[string]asset.ID{},
		byName: map[string]*look{}, byID: map[asset.ID]*look{},
	}
	var refs []asset.Ref
	if entry, found := assets.FindPath(path); found {
		if cooked, err := load.Level(assets, entry.ID()); err == nil && int(cooked.Slots) <= len(entry.Refs()) {
			l.level, l.levelID, refs = &cooked, entry.ID(), entry.Refs()
			l.readFormer(doc, refs)
		}
	}
	for class, name := range tableOfClass {
		entry, found := l.find("tables/" + name + ".csv")
		for _, spec := range doc.Tables {
			if spec.Name != name {
				continue
			}
			if entry, found = l.find(spec.Ref.Name); !found && l.level != nil && l.level.Table(name) != level.None {
				entry, found = assets.FindRef(refs[l.level.Table(name)])
			}
		}
		if !found {
			continue
		}
		if sheet, err := load.Table(assets, entry.ID()); err == nil {
			l.types[class] = modelsOf(&sheet)
		}
	}
	return l
}

// readFormer learns from the cooked level what the cooker made of each name
// that the build does not have. It asks only entities that no edit has touched,
// which are those that still have a line.
func (l *library) readFormer(doc *level.Document, refs []asset.Ref) {
	seen := make([]bool, len(refs))
	for i, slot := range l.level.Models {
		if slot == level.None || seen[slot] {
			continue
		}
		entity := doc.Entity(l.level.IDs[i])
		if entity == nil || entity.Line == 0 || entity.Model.Name == "" {
			continue
		}
		if _, found := l.find(entity.Model.Name); !found {
			l.former[entity.Model.Name] = refs[slot].ID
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

// find looks up a path or a uuid as a level's source would have it.
func (l *library) find(name string) (vfs.Entry, bool) {
	entry, found := findIn(l.assets, name)
	if id, moved := l.former[name]; moved && !found {
		return l.assets.Find(id)
	}
	return entry, found
}

func findIn(assets *vfs.Snapshot, name string) (vfs.Entry, bool) {
	if id, err := asset.ParseID(name); err == nil {
		return assets.Find(id)
	}
	return assets.FindPath(name)
}

// lacksModels reports whether a level names any that a build does not have by that name.
func lacksModels(assets *vfs.Snapshot, doc *level.Document) bool {
	seen := map[string]bool{"": true}
	for entity := range doc.Entities() {
		if name := entity.Model.Name; !seen[name] {
			if _, seen[name] = findIn(assets, name); !seen[name] {
				return true
			}
		}
	}
	return false
}

// resolve is find for a name that a caller typed, which may start with assets/.
func (l *library) resolve(name string, kind asset.Kind) (entry vfs.Entry, err error) {
	entry, found := l.find(name)
	if !found {
		entry, err = l.assets.Resolve(strings.TrimPrefix(name, "assets/"))
	}
	if err != nil {
		// A part of a path, such as "oak", is far from the whole by spelling.
		if matches := l.search(name, kind); len(matches) > 0 {
			err = fmt.Errorf("no asset is named %.200q%s", name, suggest.Offer(matches[0].Path()))
		}
	}
	if err == nil && kind != 0 && entry.Kind() != kind {
		err = fmt.Errorf("%s is a %s, not a %s", entry.Path(), entry.Kind(), kind)
	}
	return entry, err
}

// lookOf returns an entity's own model, or else its type's, or nil.
func (l *library) lookOf(entity *level.Entity) *look {
	name := entity.Model.Name
	if name == "" {
		return l.look(l.types[entity.Class][entity.Type])
	}
	known, looked := l.byName[name]
	if !looked {
		if entry, found := l.find(name); found {
			known = l.look(entry.ID())
		}
		l.byName[name] = known
	}
	return known
}

func (l *library) look(id asset.ID) *look {
	known, looked := l.byID[id]
	if looked {
		return known
	}
	if entry, found := l.assets.Find(id); found {
		if cooked, err := load.Model(l.assets, id); err == nil {
			known = &look{id: entry.ID(), path: strings.Clone(entry.Path()), bounds: space.Box(cooked.Bounds), model: cooked}
		}
	}
	l.byID[id] = known
	return known
}

func (l *look) triangles() *space.Shape {
	if l.shape == nil {
		l.shape = space.NewShape(&l.model)
	}
	return l.shape
}
