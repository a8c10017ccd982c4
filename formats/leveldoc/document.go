// Package leveldoc reads and edits a level's source, the .level.toml that
// docs/levels.md describes. A game that only plays cooked levels needs package
// level alone, and so links no TOML parser.
//
// A [Document] is a parsed source, whose entities can be changed without
// disturbing the rest. [Source] turns a cooked level back into one.
package leveldoc

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/tomldoc"
)

// MaxSourceSize is the largest source, in bytes.
const MaxSourceSize = 256 << 20

// sourceVersion is the newest version of a source that Parse reads.
const sourceVersion = 1

// sourceLimits bound the memory that a few bytes of text each can claim. One
// statement has room for the heights of the largest terrain.
var sourceLimits = tomldoc.Limits{Depth: 10_000, Headers: 4_000_000, Values: 32_000_000, InStatement: 5_000_000}

// Document is a parsed source. Its entities change through Apply; the rest is
// only read. It is not safe for concurrent use.
type Document struct {
	Tables []TableSpec
	// Terrain is nil in a level without one.
	Terrain *TerrainSpec
	Players []PlayerSpec
	Form    Form

	schema  Schema
	records []*record
	byID    map[level.EntityID]*record
	highest level.EntityID
	// inherited has the base's entities, if the form is Short.
	inherited map[level.EntityID]*Entity
	// The text is each record's lead and text, and then tail.
	tail   string
	format tomldoc.Format
}

// TableSpec is a level.Table in a source.
type TableSpec struct {
	Name string
	Ref  Ref
}

// PlayerSpec is a level.Player in a source.
type PlayerSpec struct {
	Name  string
	Color level.Color
	Start vec.Vec2
}

// Parse reads a .level.toml, whose own components are those of schema. Faults
// in the text come as one Errors. It does not look at what references name.
func Parse(data []byte, schema Schema) (*Document, error) { return ParseOver(data, schema, nil) }

// ParseOver is Parse for a mod's source that overrides base, which may be nil. The
// base's components need not be in schema. The document is always the whole level:
// where the text has only what changes, the rest is the base's.
func ParseOver(data []byte, schema Schema, base *Base) (*Document, error) {
	if len(data) > MaxSourceSize {
		return nil, fmt.Errorf("the level is larger than the limit of %d MiB", MaxSourceSize>>20)
	}
	text, format, err := tomldoc.Decode(data)
	if err != nil {
		return nil, err
	}
	// A shorter text cannot be past these limits, and is spared the pass.
	if len(text) > 2*sourceLimits.InStatement {
		if err := sourceLimits.Check(text); err != nil {
			return nil, Errors{*faultOf(err)}
		}
	}
	doc := &Document{schema: schema, format: format}
	if base != nil {
		doc.schema = schema.with(base.Level)
		doc.Form = formOf(text, base.Level)
	}
	var inherited []Entity
	if doc.Form == Short {
		inherited = doc.inherit(base)
	}
	r := reader{doc: doc, text: text}
	if fault := r.read(); fault != nil {
		return nil, Errors{*fault}
	}
	if written := r.top.Find(patchKey); base == nil && written != nil && written.Text == "true" {
		return nil, Errors{{written.Line, "this is a patch, and there is no level for it to change; in a mod, put it at the path of one of the base's"}}
	}
	if r.header(&r.top, doc) {
		r.index()
		doc.addInherited(inherited)
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return doc, nil
}

// reader cuts a text into entities, and gathers all else into one table.
type reader struct {
	decoder
	doc  *Document
	text string
	top  tomldoc.Node
	// open is the entity being read. Its keys are in current, and its text is from begin to taken.
	open         *record
	current      tomldoc.Node
	begin, taken int
}

// read returns a fault in the syntax, after which nothing can be read. It reports all others.
func (r *reader) read() *Error {
	s := tomldoc.Scan(r.text)
	defer s.Close()
	r.top.Line = 1
	for len(r.errors) <= maxErrors && s.Next() {
		ofEntity := s.Path[0] == headerComponent
		switch {
		case ofEntity && s.IsElement && len(s.Path) == 1:
			r.close()
			r.begin = entityStart(s)
			r.open = &record{lead: r.text[r.taken:r.begin]}
			r.current = tomldoc.Node{Line: s.Line, Children: r.current.Children[:0]}
		case ofEntity && r.open != nil && len(s.Path) > 1:
			r.report(faultOf(s.AddTo(&r.current, 1)))
		default:
			r.close()
			r.report(faultOf(s.AddTo(&r.top, 0)))
			continue
		}
		r.taken = s.Span().End
	}
	r.close()
	r.doc.tail = r.text[r.taken:]
	return faultOf(s.Err())
}

// entityStart returns where the text starts that belongs to an [[entity]] line:
// at the last blank line before it. What is above that outlives the entity.
func entityStart(s *tomldoc.Scanner) int {
	start := s.Span().Start
	if start == 0 && strings.Contains(s.Gap+s.Above, "#") {
		return len(s.Gap) + len(s.Above) // The comment that opens a file may be its title or its licence.
	}
	return start + strings.LastIndexByte(strings.TrimSuffix(s.Gap, "\n"), '\n') + 1
}

func (r *reader) close() {
	if r.open != nil {
		r.open.original = r.text[r.begin:r.taken]
		r.open.line = r.current.Line
		if r.doc.inherited != nil {
			r.open.id, r.open.entity = r.changedEntity(&r.current, r.doc)
		} else {
			r.open.entity = r.entity(&r.current, r.doc.schema)
			r.open.id = r.open.entity.ID
		}
		r.doc.records = append(r.doc.records, r.open)
		r.open = nil
	}
}

func (r *reader) index() {
	doc := r.doc
	doc.byID = make(map[level.EntityID]*record, len(doc.records))
	for _, record := range doc.records {
		if first := doc.byID[record.id]; first != nil && record.id != 0 {
			r.report(&Error{record.line, fmt.Sprintf("the entity on line %d already has id %d; give this one its own", first.line, record.id)})
		} else {
			doc.byID[record.id] = record
		}
		doc.highest = max(doc.highest, record.id)
		r.report(doc.checkOwner(record.entity))
	}
}

func (doc *Document) checkOwner(e *Entity) *Error {
	if e == nil || int(e.Owner) <= len(doc.Players) {
		return nil
	}
	return &Error{e.Line, fmt.Sprintf("the owner is player %d, and the level has %d; each is a [[player]]", e.Owner, len(doc.Players))}
}

// header reads all but the entities, and reports whether the version is known.
func (d *decoder) header(n *tomldoc.Node, doc *Document) bool {
	if value := n.Find("version"); value != nil {
		if version := d.integer(value, 1, math.MaxInt32); version > sourceVersion {
			d.errors = Errors{{value.Line, fmt.Sprintf("the level has version %d, and this program reads up to %d; use a newer release", version, sourceVersion)}}
			return false
		}
	}
	for key, value := range d.table(n) {
		switch key {
		case "version":
		case patchKey:
			d.flag(value)
		case "tables":
			for name, table := range d.table(value) {
				doc.Tables = slices.DeleteFunc(doc.Tables, func(inherited TableSpec) bool { return inherited.Name == name })
				doc.Tables = append(doc.Tables, TableSpec{name, d.ref(table)})
			}
		case "terrain":
			doc.Terrain = d.terrain(value, doc.Terrain)
		case "player":
			for i, player := range d.list(value, level.MaxPlayers) {
				if i == len(doc.Players) {
					doc.Players = append(doc.Players, PlayerSpec{Name: fmt.Sprintf("Player %d", i+1), Color: playerColors[i]})
				}
				d.player(&player, &doc.Players[i])
			}
		case headerComponent:
			d.fail(value, "write each entity under an [[entity]] line of its own, with its tables straight after it")
		default:
			d.unknown(value, "a level", "version", patchKey, "tables", "terrain", "player", headerComponent)
		}
	}
	return true
}

var playerColors = [level.MaxPlayers]level.Color{
	{0x2f, 0x6f, 0xde, 255}, {0xd9, 0x3a, 0x32, 255}, {0xf0, 0xc0, 0x30, 255}, {0x8e, 0x4f, 0xc9, 255},
	{0x25, 0xb5, 0xa8, 255}, {0xee, 0x82, 0x2a, 255}, {0xe8, 0x7f, 0xb5, 255}, {0xe6, 0xe6, 0xe6, 255},
}

func (d *decoder) player(n *tomldoc.Node, player *PlayerSpec) {
	for key, value := range d.table(n) {
		switch key {
		case "name":
			player.Name = d.name(value)
		case "color":
			player.Color = d.color(value)
		case "start":
			player.Start = d.place(value)
		default:
			d.unknown(value, "[[player]]", "name", "color", "start")
		}
	}
}

// Schema returns the components that the document was parsed with.
func (doc *Document) Schema() Schema { return doc.schema }

// Entities yields the entities in the order of the text. The caller must not
// change them: to edit one, give a changed copy to Changes.
func (doc *Document) Entities() iter.Seq[*Entity] {
	return func(yield func(*Entity) bool) {
		for _, record := range doc.records {
			if record.entity != nil && !yield(record.entity) {
				return
			}
		}
	}
}

// Entity returns the entity with an id, or nil.
func (doc *Document) Entity(id level.EntityID) *Entity {
	if record := doc.byID[id]; record != nil {
		return record.entity
	}
	return nil
}

// NextID returns an id above any that the document has held.
func (doc *Document) NextID() level.EntityID { return doc.highest + 1 }

// Bytes returns the text. All that no change has touched is as it was parsed,
// byte for byte, except that UTF-16 becomes UTF-8.
func (doc *Document) Bytes() []byte {
	out := tomldoc.Lines{LineEnd: doc.format.LineEnd}
	for _, record := range doc.records {
		out.Add(record.lead)
		out.Add(record.text(doc.format.LineEnd))
	}
	out.Add(doc.tail)
	return append([]byte(doc.format.Marks), out.String()...)
}
