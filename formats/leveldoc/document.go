// Package leveldoc reads and edits a level's source, the .level.toml that
// docs/levels.md describes. A game that only plays cooked levels needs package
// level alone, and so links no TOML parser.
//
// A [Document] is a parsed source, whose entities can be changed without
// disturbing the rest. [Source] turns a cooked level back into one.
package leveldoc

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math"
	"strings"

	"github.com/galley/galley/formats/level"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/textfile"
	"github.com/galley/galley/internal/tomltext"
)

// MaxSourceSize is the largest source, in bytes.
const MaxSourceSize = 256 << 20

// sourceVersion is the newest version of a source that Parse reads.
const sourceVersion = 1

// sourceLimits bound the memory that a few bytes of text each can claim. One
// statement has room for the heights of the largest terrain.
var sourceLimits = tomltext.Limits{Depth: 10_000, Headers: 4_000_000, Values: 32_000_000, InStatement: 5_000_000}

// Document is a parsed source. Its entities change through Apply; the rest is
// only read. It is not safe for concurrent use.
type Document struct {
	Tables []TableSpec
	// Terrain is nil in a level without one.
	Terrain *TerrainSpec
	Players []PlayerSpec

	schema  Schema
	records []*record
	byID    map[level.EntityID]*record
	highest level.EntityID
	// The text is mark, each record's lead and text, and tail.
	mark, tail string
	newline    string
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

const byteOrderMark = "\ufeff"

// Parse reads a .level.toml, whose own components are those of schema. Faults
// in the text come as one Errors. It does not look at what references name.
func Parse(data []byte, schema Schema) (*Document, error) {
	if len(data) > MaxSourceSize {
		return nil, fmt.Errorf("the level is larger than the limit of %d MiB", MaxSourceSize>>20)
	}
	decoded, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	// A shorter text cannot be past these limits, and is spared the pass.
	if len(decoded) > 2*sourceLimits.InStatement {
		if past, is := errors.AsType[tomltext.Error](tomltext.Walk(decoded, sourceLimits, nil)); is {
			return nil, Errors{{past.Line, past.Message}}
		}
	}
	text := string(decoded)
	doc := &Document{schema: schema, newline: "\n"}
	if bytes.HasPrefix(data, []byte(byteOrderMark)) {
		doc.mark = byteOrderMark
	}
	if first, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(first, "\r") {
		doc.newline = "\r\n"
	}
	r := reader{doc: doc, scanner: newScanner(text)}
	if r.read(); r.failure != nil {
		return nil, Errors{*r.failure}
	}
	if r.header(&r.top.root, doc) {
		r.index()
	}
	if err := r.err(); err != nil {
		return nil, err
	}
	return doc, nil
}

// reader cuts a text into entities, and gathers all else into one tree.
type reader struct {
	decoder
	*scanner
	doc          *Document
	top, current tree
	// open is the entity being read, whose text is from begin to taken.
	open         *record
	begin, taken int
}

func (r *reader) read() {
	r.top.reset(1)
	for len(r.errors) <= maxErrors && r.next() {
		ofEntity := r.isHeader() && r.keys[0] == headerComponent
		switch {
		case ofEntity && len(r.keys) == 1 && r.kind == unstable.ArrayTable:
			r.close()
			r.begin = r.lead + ownLead(r.scanner.text[r.lead:r.start])
			if r.lead == 0 && strings.Contains(r.scanner.text[:r.start], "#") {
				r.begin = r.start // The comment that opens a file may be its title or its licence.
			}
			r.open = &record{lead: r.scanner.text[r.taken:r.begin]}
			r.current.reset(r.scanner.value.line)
		case r.open != nil && (!r.isHeader() || ofEntity && len(r.keys) > 1):
			r.report(r.current.add(&r.statement, 1))
		default:
			r.close()
			r.report(r.top.add(&r.statement, 0))
			continue
		}
		r.taken = r.end
	}
	r.close()
	r.doc.tail = r.scanner.text[r.taken:]
}

// ownLead returns where the part of the comments before an entity starts that is
// its own: at the last blank line. What is above that outlives the entity.
func ownLead(lead string) int {
	start, at := 0, 0
	for line := range strings.Lines(lead) {
		if strings.TrimSpace(line) == "" {
			start = at
		}
		at += len(line)
	}
	return start
}

func (r *reader) close() {
	if r.open != nil {
		r.open.original, r.open.entity = r.scanner.text[r.begin:r.taken], r.entity(&r.current.root, r.doc.schema)
		r.doc.records = append(r.doc.records, r.open)
		r.open = nil
	}
}

func (r *reader) index() {
	doc := r.doc
	doc.byID = make(map[level.EntityID]*record, len(doc.records))
	for _, record := range doc.records {
		e := record.entity
		if first := doc.byID[e.ID]; first != nil && e.ID != 0 {
			r.report(&Error{e.Line, fmt.Sprintf("the entity on line %d already has id %d; give this one its own", first.entity.Line, e.ID)})
		} else {
			doc.byID[e.ID] = record
		}
		doc.highest = max(doc.highest, e.ID)
		r.report(doc.checkOwner(e))
	}
}

func (doc *Document) checkOwner(e *Entity) *Error {
	if int(e.Owner) <= len(doc.Players) {
		return nil
	}
	return &Error{e.Line, fmt.Sprintf("the owner is player %d, and the level has %d; each is a [[player]]", e.Owner, len(doc.Players))}
}

// header reads all but the entities, and reports whether the version is known.
func (d *decoder) header(n *node, doc *Document) bool {
	if value := n.find("version"); value != nil {
		if version := d.integer(value, 1, math.MaxInt32); version > sourceVersion {
			d.errors = Errors{{int(value.line), fmt.Sprintf("the level has version %d, and this program reads up to %d; use a newer release", version, sourceVersion)}}
			return false
		}
	}
	for key, value := range d.table(n) {
		switch key {
		case "version":
		case "tables":
			for name, table := range d.table(value) {
				doc.Tables = append(doc.Tables, TableSpec{name, d.ref(table)})
			}
		case "terrain":
			doc.Terrain = d.terrain(value)
		case "player":
			for i, player := range d.list(value, level.MaxPlayers) {
				doc.Players = append(doc.Players, d.player(&player, i))
			}
		case headerComponent:
			d.fail(value, "write each entity under an [[entity]] line of its own, with its tables straight after it")
		default:
			d.unknown(value, "a level", "version", "tables", "terrain", "player", headerComponent)
		}
	}
	return true
}

var playerColors = [level.MaxPlayers]level.Color{
	{0x2f, 0x6f, 0xde, 255}, {0xd9, 0x3a, 0x32, 255}, {0xf0, 0xc0, 0x30, 255}, {0x8e, 0x4f, 0xc9, 255},
	{0x25, 0xb5, 0xa8, 255}, {0xee, 0x82, 0x2a, 255}, {0xe8, 0x7f, 0xb5, 255}, {0xe6, 0xe6, 0xe6, 255},
}

func (d *decoder) player(n *node, index int) PlayerSpec {
	player := PlayerSpec{Name: fmt.Sprintf("Player %d", index+1), Color: playerColors[index]}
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
	return player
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
	out := lines{newline: doc.newline}
	for _, record := range doc.records {
		out.add(record.lead)
		out.add(record.text(doc.newline))
	}
	out.add(doc.tail)
	return append([]byte(doc.mark), out.text...)
}

// lines joins pieces of text so that each starts on a line of its own.
type lines struct {
	text    []byte
	newline string
}

func (l *lines) add(piece string) {
	if piece != "" && len(l.text) > 0 && l.text[len(l.text)-1] != '\n' {
		l.text = append(l.text, l.newline...)
	}
	l.text = append(l.text, piece...)
}
