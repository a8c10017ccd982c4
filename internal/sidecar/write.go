package sidecar

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/galley/galley/internal/tomldoc"
)

// Bytes returns the file's text: what it was read from, with only the lines
// changed that must change. New entries go in sorted order.
func (f *File) Bytes() ([]byte, error) {
	w := newWriter(f)
	data, err := w.document.Encode(w.text())
	if err != nil || !w.spliced {
		return data, err
	}
	// No form that a person can write may cost an id, so edits are proved.
	if again, err := Parse(data); err != nil || !again.equal(f) {
		return nil, errors.Join(errors.New("cannot be edited as it is written; write each entry as one line under [assets]"), err)
	}
	return data, nil
}

// IsEmpty reports whether the file would hold nothing that is worth keeping,
// not even a comment.
func (f *File) IsEmpty() bool {
	return len(f.Assets)+len(f.Tombstones)+len(f.Defaults) == 0 && len(tomldoc.Comments(newWriter(f).text())) == 0
}

func (f *File) equal(other *File) bool {
	same := func(table string, a, b []Entry) bool {
		byKey := make(map[string]*Entry, len(a))
		for i := range a {
			byKey[a[i].key(table)] = &a[i]
		}
		return len(a) == len(b) && !slices.ContainsFunc(b, func(e Entry) bool {
			twin := byKey[e.key(table)]
			return twin == nil || !twin.Equal(&e)
		})
	}
	return f.Folder == other.Folder && slices.Equal(f.Defaults, other.Defaults) &&
		same(assetsTable, f.Assets, other.Assets) && same(tombstonesTable, f.Tombstones, other.Tombstones)
}

// writer lays a File's entries over the document that it was read from.
type writer struct {
	file     *File
	document *document
	// kept maps the document's entries that remain to their text now.
	kept map[*written]*written
	// added are the lines still to be put into each table, sorted.
	added map[string][]addition
	// sections are the entries with headers of their own that go at the end.
	sections []string
	// spliced says that a person's text was edited, moved or added to.
	spliced bool
	out     tomldoc.Lines
}

type addition struct{ key, text string }

func newWriter(f *File) *writer {
	w := &writer{file: f, document: f.document, kept: map[*written]*written{}, added: map[string][]addition{}, spliced: f.document != nil}
	if f.document == nil {
		w.document = &document{Format: tomldoc.Format{LineEnd: "\n"}}
		w.document.defaults = &written{document: w.document, path: []string{defaultsTable}}
	}
	w.out.LineEnd = w.document.LineEnd
	defaults := w.document.defaults
	w.kept[defaults] = defaults
	if changed := changes(defaults.read.fields(defaultsTable), (&Entry{Details: Details{Settings: f.Defaults}}).fields(defaultsTable)); len(changed) > 0 {
		w.kept[defaults] = defaults.edited(defaults.path, changed)
	}
	w.place(assetsTable, f.Assets)
	w.place(tombstonesTable, f.Tombstones)
	return w
}

func (w *writer) place(table string, entries []Entry) {
	for i := range entries {
		entry := &entries[i]
		key, old := entry.key(table), entry.written
		if old == nil {
			value := tomldoc.Inline(entry.fields(table), func(f field) string { return f.assignment("") })
			w.added[table] = append(w.added[table], addition{key, tomldoc.Quote(key) + " = " + value + w.document.LineEnd})
			continue
		}
		now, path := old, old.path
		moved := table != path[0] || key != old.read.key(table)
		if moved {
			path = []string{table, key}
		}
		if moved || !entry.Equal(&old.read) {
			now = old.edited(path, changes(old.read.fields(old.path[0]), entry.fields(table)))
		}
		hasLines := slices.ContainsFunc(old.statements, func(s statement) bool { return !old.inSection(&s) })
		if old.document == w.document && w.kept[old] == nil && (!moved || !hasLines) {
			w.kept[old] = now
			if w.isInPlace(old, now) {
				continue
			}
			delete(w.kept, old)
		}
		w.add(table, key, now)
	}
	slices.SortFunc(w.added[table], func(a, b addition) int { return cmp.Compare(a.key, b.key) })
}

// isInPlace reports whether the old text has a place for each part of the new.
func (w *writer) isInPlace(old, now *written) bool {
	return old == now || now.part(true, w.document.LineEnd) == "" || old.part(true, w.document.LineEnd) != ""
}

func (w *writer) add(table, key string, text *written) {
	w.spliced = true
	if lines := text.part(false, w.document.LineEnd); lines != "" {
		w.added[table] = append(w.added[table], addition{key, lines})
	}
	if section := text.part(true, w.document.LineEnd); section != "" {
		w.sections = append(w.sections, section)
	}
}

func (w *writer) text() string {
	statements := w.document.statements
	top := len(statements)
	if first := slices.IndexFunc(statements, func(s statement) bool { return s.IsHeader }); first >= 0 {
		top = first
	}
	w.topLevel(statements[:top])
	table := ""
	for i := top; i < len(statements); i++ {
		s := &statements[i]
		if s.IsHeader {
			w.flush(table, "")
			table = ""
			if len(s.Path) == 1 {
				table = s.Path[0]
			}
			if table == tombstonesTable && !w.hasHeader(assetsTable) {
				w.newTable(assetsTable)
			}
		}
		w.statement(s, w.document.owners[i], table)
	}
	w.flush(table, "")
	w.out.Add(w.document.tail)
	w.newTable(assetsTable)
	w.newTable(tombstonesTable)
	for _, section := range w.sections {
		w.paragraph(section)
	}
	return w.out.String()
}

func (w *writer) hasHeader(table string) bool {
	return slices.ContainsFunc(w.document.statements, func(s statement) bool { return s.IsHeader && len(s.Path) == 1 && s.Path[0] == table })
}

// topLevel writes what comes before the first header.
func (w *writer) topLevel(statements []statement) {
	d := w.document
	if w.file.document == nil {
		w.out.Add(fmt.Sprintf("%s = %d\n", versionKey, Version))
	}
	for i := range statements {
		s := statements[i]
		if s.Path[0] == folderKey && w.file.Folder != d.folder {
			s.Replace(s.Pair().Value, tomldoc.Quote(w.file.Folder))
		}
		w.statement(&s, d.owners[i], "")
	}
	if d.folder == "" && w.file.Folder != "" {
		w.out.Add(folderKey + " = " + tomldoc.Quote(w.file.Folder) + d.LineEnd)
		if len(statements) < len(d.statements) && !strings.HasPrefix(d.statements[len(statements)].Gap, d.LineEnd) {
			w.out.Add(d.LineEnd)
		}
	}
	if !w.isInPlace(d.defaults, w.kept[d.defaults]) {
		w.paragraph(w.kept[d.defaults].part(true, d.LineEnd))
	}
}

// statement writes one of the document's, whose owner is old.
func (w *writer) statement(s *statement, old *written, table string) {
	now := w.kept[old]
	switch {
	case old == nil && s.IsHeader && table == tombstonesTable && len(w.file.Tombstones) == 0 && !strings.Contains(s.Gap+s.Above+s.Text, "#"):
		return
	case old != nil && now != old && !old.startsPart(s):
		return
	case old != nil && now == nil && s.IsHeader && strings.TrimSpace(s.Gap) == "":
		return
	}
	// A line that is added goes before the gap, and so stays with its neighbour above.
	if now != nil && !old.inSection(s) && table != "" {
		w.flush(table, old.read.key(table))
	}
	w.out.Add(s.Gap)
	switch {
	case now == old:
		w.out.Add(s.Above)
		w.out.Add(s.Text)
	case now != nil:
		w.out.Add(now.part(old.inSection(s), w.document.LineEnd))
	}
}

// startsPart reports whether s is the first of the statements that part would return it with.
func (w *written) startsPart(s *statement) bool {
	first := slices.IndexFunc(w.statements, func(own statement) bool { return w.inSection(&own) == w.inSection(s) })
	return w.statements[first].Line == s.Line
}

// flush writes a table's new lines that sort before a key, or all for no key.
func (w *writer) flush(table, key string) {
	added := w.added[table]
	for len(added) > 0 && (key == "" || added[0].key < key) {
		w.out.Add(added[0].text)
		added = added[1:]
		w.added[table] = added
	}
}

func (w *writer) newTable(table string) {
	if len(w.added[table]) > 0 {
		w.paragraph("[" + table + "]" + w.document.LineEnd)
		w.flush(table, "")
	}
}

// paragraph writes text after a blank line.
func (w *writer) paragraph(text string) {
	if out := w.out.String(); out != "" && !strings.HasSuffix(out, "\n"+w.document.LineEnd) {
		w.out.Add(w.document.LineEnd)
	}
	w.out.Add(text)
}
