package vfs

import (
	"slices"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// merger builds an overlay, one layer at a time from the lowest.
type merger struct {
	*overlay
	// bases has, for each patch, the layer that it applies to.
	bases        map[*layer]*layer
	partsOfFloor map[asset.ID][]asset.ID
	// nextFloor becomes the floor once its records that meet others are applied.
	nextFloor *layer
	leftOut   map[leftOut]bool
}

// merge works in time proportional to the records of all layers but the floor.
func merge(layers []*layer) (*overlay, error) {
	bases, err := matchPatches(layers)
	if err != nil {
		return nil, err
	}
	m := merger{overlay: newOverlay(layers), bases: bases, leftOut: map[leftOut]bool{}}
	m.folderSet = map[string]bool{}
	floor, records := chooseFloor(layers)
	m.nextFloor = floor
	m.byID, m.byPath = make(map[asset.ID]*binding, records), make(map[string]*binding, records)
	for _, l := range layers {
		if l == floor {
			m.apply(l, m.touched(l))
			m.floor = l
		} else {
			m.apply(l, slices.Collect(l.primaries))
		}
	}
	m.freeze()
	return m.overlay, nil
}

// chooseFloor returns the largest layer whose index means what it says by
// itself, and the number of records in the others. Plain files take the ids of
// what they replace, so theirs does only if nothing is below.
func chooseFloor(layers []*layer) (floor *layer, others int) {
	for i, l := range layers {
		others += l.size()
		if (l.files == nil || i == 0) && l.Manifest == nil && !l.isPatch() && (floor == nil || l.size() > floor.size()) {
			floor = l
		}
	}
	if floor != nil {
		others -= floor.size()
	}
	return floor, others
}

// touched returns the floor's records that meet something in the layers below.
func (m *merger) touched(floor *layer) (records []Entry) {
	add := func(record Entry, found bool) {
		if found {
			records = append(records, record)
		}
	}
	for id := range m.byID {
		add(floor.findID(id))
	}
	for name := range m.byPath {
		if floor.mayHaveFolder(name) {
			return slices.Collect(floor.primaries)
		}
		add(floor.findPath(name))
	}
	for name := range m.folderSet {
		add(floor.findPath(name))
	}
	slices.SortFunc(records, func(a, b Entry) int { return a.ID().Compare(b.ID()) })
	return slices.Compact(records)
}

// apply lays one layer's records on top. Removals and moves come first, so
// that the paths they vacate are free whatever the order of ids, and sub-assets
// come after the assets whose paths they follow.
func (m *merger) apply(l *layer, records []Entry) {
	records = slices.DeleteFunc(records, m.refusesByID)
	var removed []*binding
	for _, record := range records {
		if record.Record() == pack.Removal {
			removed = append(removed, m.endTarget(record))
		} else if l.Manifest == nil && l.files == nil {
			m.vacate(record)
		}
	}
	if l.Manifest != nil {
		m.removeParts(removed)
	}
	var parts []Entry
	var folders []string
	for _, record := range records {
		switch record.Record() {
		case pack.Alias:
			m.addAlias(record)
		case pack.TablePatch, pack.LevelPatch:
			m.addPatch(record)
		case pack.Asset:
			if record.Parent().IsZero() {
				folders = m.addAsset(record, folders)
			} else {
				parts = append(parts, record)
			}
		}
	}
	for _, record := range parts {
		folders = m.addAsset(record, folders)
	}
	m.hideFolders(folders)
}

// bind returns the binding for what locate found, and makes one for a record
// of the floor.
func (m *merger) bind(entry Entry, b *binding) *binding {
	if entry.part == nil {
		return b
	}
	b = &binding{id: entry.ID(), parent: entry.Parent(), path: entry.path(), winner: entry}
	m.byID[b.id], m.byPath[asset.FoldPath(b.path)] = b, b
	return b
}

// target returns the binding that a record's id names. A mod follows aliases,
// since the game may have merged the asset into another. Other layers say
// exactly what each id is.
func (m *merger) target(record Entry) *binding {
	if record.part.layer.files != nil {
		return nil
	}
	id := record.ID()
	entry, b := m.locate(id)
	if record.Layer().Manifest != nil && record.Record() != pack.Alias || entry.part != nil && entry.ID() == id || b != nil && b.id == id {
		return m.bind(entry, b)
	}
	return nil
}

// note adds a record to the history.
func (b *binding) note(record Entry) { b.history = append(b.records(), record) }

// end makes a record the last word on an asset, which then has no bytes.
func (b *binding) end(record Entry) {
	b.note(record)
	b.winner, b.patched = Entry{}, nil
}

// endTarget ends the asset that a removal or an alias names, if there is one.
func (m *merger) endTarget(record Entry) *binding {
	b := m.target(record)
	if b == nil {
		b = &binding{id: record.ID()}
		m.byID[b.id] = b
	}
	b.end(record)
	return b
}

func (m *merger) addAlias(record Entry) {
	target := record.detail().Target
	// A mod's alias may name an id that already leads to the same asset.
	if entry, found := located(m.locate(target)); found && entry.ID() == record.ID() && record.Layer().Manifest != nil {
		return
	}
	m.endTarget(record).alias = target
}

// removeParts hides the sub-assets of what a mod removes.
func (m *merger) removeParts(removed []*binding) {
	if len(removed) == 0 {
		return
	}
	removals := map[asset.ID]Entry{}
	for _, b := range removed {
		removals[b.id] = b.history[len(b.history)-1]
		for _, id := range m.floorParts()[b.id] {
			m.bind(m.locate(id))
		}
	}
	for _, b := range m.byID {
		if removal, found := removals[b.parent]; found && b.live() {
			b.end(removal)
		}
	}
}

// floorParts returns the floor's sub-assets by their parents.
func (m *merger) floorParts() map[asset.ID][]asset.ID {
	if m.partsOfFloor == nil {
		m.partsOfFloor = map[asset.ID][]asset.ID{}
		for record := range m.floor.primaries {
			if parent := record.Parent(); !parent.IsZero() {
				m.partsOfFloor[parent] = append(m.partsOfFloor[parent], record.ID())
			}
		}
	}
	return m.partsOfFloor
}

// vacate frees the path of an asset that a record is about to replace. An asset
// under another prefix is another copy, and stays where it is under a new id.
func (m *merger) vacate(record Entry) {
	b := m.target(record)
	if b == nil {
		return
	}
	if b.live() && b.winner.part.layer.prefix != record.part.layer.prefix {
		prefix := b.winner.part.layer.prefix
		m.byID[b.id] = &binding{id: b.id}
		b.id = b.id.Part("under " + prefix)
		if !b.parent.IsZero() {
			b.parent = b.parent.Part("under " + prefix)
		}
		m.byID[b.id] = b
	} else if key := asset.FoldPath(b.path); m.byPath[key] == b {
		m.byPath[key] = nil
	}
}

// addAsset makes a record the winner under its id and at its path. It adds to
// folders a path that may be a folder in the layers below.
func (m *merger) addAsset(record Entry, folders []string) []string {
	l := record.part.layer
	b, name := m.target(record), record.path()
	if l.Manifest != nil {
		own := asset.FoldPath(name)
		name = m.currentPath(record, b)
		defer m.addSecondPath(own, name)
	}
	key := asset.FoldPath(name)
	holder := m.bind(m.locatePath(name))
	if !holder.live() || !asset.SamePath(holder.path, name) {
		holder = nil // A second path gives way to any asset that is listed there.
	}
	if !b.live() && m.refuses(record, holder) {
		return folders
	}
	// Where the game has made an asset anew under another id, a mod replaces that.
	if b == nil || l.Manifest != nil && !b.live() && holder != nil {
		b = holder
	} else if holder != nil && holder != b {
		b.history = slices.Concat(holder.records(), b.records())
		holder.winner, holder.patched, holder.alias = Entry{}, nil, b.id
	}
	if b == nil {
		b = new(binding)
	} else if b.live() || len(b.history) > 0 {
		b.note(record)
	}
	ownNames := l.files == nil && l.Manifest == nil
	if ownNames || b != holder {
		b.path, b.parent = name, record.Parent()
	}
	if ownNames || b.id.IsZero() {
		b.id = record.ID()
	}
	b.winner, b.patched, b.lenders = record, nil, m.lenders(record)
	// A plain file's derived id serves only where it replaces nothing.
	m.byPath[key] = b
	if l.files == nil || b.id == record.ID() {
		m.byID[record.ID()] = b
	}
	m.claimFolders(key, record)
	if m.mayBeFolder(key) {
		folders = append(folders, key)
	}
	return folders
}

// currentPath returns where a mod's asset belongs: where the game now keeps
// the asset that it overrides, or beside its parent.
func (m *merger) currentPath(record Entry, overridden *binding) string {
	if overridden.live() {
		return overridden.path
	}
	name := record.path()
	if at := strings.LastIndex(name, asset.PartSeparator); at >= 0 && !record.Parent().IsZero() {
		if parent, found := located(m.locate(record.Parent())); found {
			return parent.path() + name[at:]
		}
	}
	return name
}

// addSecondPath lets the path that a mod knows find its asset, if it is free.
func (m *merger) addSecondPath(folded, current string) {
	if _, taken := located(m.locatePath(folded)); !taken && !m.mayBeFolder(folded) {
		m.byPath[folded] = m.byPath[asset.FoldPath(current)]
	}
}
