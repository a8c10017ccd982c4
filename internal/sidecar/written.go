package sidecar

import (
	"slices"
	"strings"

	"github.com/galley/galley/internal/tomldoc"
)

// written is the text of an entry, or of the defaults, in whichever form a
// person gave it: an inline table, dotted keys, headers of its own, or a mix.
type written struct {
	document *document
	// path is the key that all of its statements start with.
	path       []string
	statements []statement
	// read is what the text says.
	read Entry
}

func (w *written) line(key string) int {
	if w == nil || len(w.statements) == 0 {
		return 0
	}
	line := w.statements[0].Line
	for i := range w.statements {
		if s := &w.statements[i]; key != "" && holds(w.name(s), key) {
			line = s.Line
		}
	}
	return line
}

// name returns a statement's dotted key within the entry.
func (w *written) name(s *statement) string { return strings.Join(s.Path[len(w.path):], ".") }

// holds reports whether a dotted name is a table's own or lies inside it.
func holds(table, name string) bool {
	return table == "" || name == table || strings.HasPrefix(name, table+".")
}

// inSection reports whether a statement is, or is under, a header of its owner's.
func (w *written) inSection(s *statement) bool { return s.IsHeader || s.Under >= len(w.path) }

// edited returns the text under another key and with changes made.
func (w *written) edited(path []string, changed []field) *written {
	edited := &written{document: w.document, path: path, statements: slices.Clone(w.statements)}
	if !slices.Equal(path, w.path) {
		edited.rename()
	}
	for _, f := range changed {
		edited.set(f)
	}
	return edited
}

func (w *written) rename() {
	for i := range w.statements {
		s := &w.statements[i]
		s.Path = slices.Concat(w.path, s.Path[len(w.path):])
		switch {
		case s.IsHeader:
			s.Replace(s.KeySpan(len(w.path)), w.heading())
		case !w.inSection(s):
			s.Replace(s.KeySpan(1), tomldoc.Quote(w.path[1]))
		}
	}
}

// heading is the key as a header spells it.
func (w *written) heading() string {
	if len(w.path) == 1 {
		return w.path[0]
	}
	return w.path[0] + "." + tomldoc.Quote(w.path[1])
}

// set changes, adds or removes one field.
func (w *written) set(f field) {
	for i := range w.statements {
		s := &w.statements[i]
		switch name := w.name(s); {
		case s.IsHeader:
		case name == f.name && f.value != "":
			s.Replace(s.Pair().Value, f.value)
			return
		case name != f.name && holds(name, f.name):
			if setInline(s, name, f) {
				return
			}
		}
	}
	w.statements = slices.DeleteFunc(w.statements, func(s statement) bool { return holds(f.name, w.name(&s)) })
	if f.value != "" || len(w.statements) == 0 {
		w.add(f)
	}
}

// add writes a field on a new line, beside those that it belongs with.
func (w *written) add(f field) {
	// The innermost header that can hold the field, or else the dotted keys.
	first, table := slices.IndexFunc(w.statements, func(s statement) bool { return !w.inSection(&s) }), ""
	for i := range w.statements {
		if s := &w.statements[i]; s.IsHeader && holds(w.name(s), f.name) && (first < 0 || len(w.name(s)) > len(table)) {
			first, table = i, w.name(s)
		}
	}
	if first < 0 {
		first, w.statements = 0, slices.Insert(w.statements, 0, tomldoc.NewStatement(nil, "["+w.heading()+"]"+w.document.LineEnd))
	}
	if f.value == "" {
		return
	}
	head := &w.statements[first]
	under, prefix, at := head.Path, "", first+1
	if !head.IsHeader {
		under, prefix, at = head.Path[:head.Under], head.Text[:head.KeySpan(1).End]+".", first
	}
	for at < len(w.statements) && !w.statements[at].IsHeader && precedes(w.name(&w.statements[at]), f.name) {
		at++
	}
	w.statements = slices.Insert(w.statements, at, tomldoc.NewStatement(under, prefix+f.assignment(table)+w.document.LineEnd))
}

// precedes reports whether a new field goes after one that is there.
func precedes(present, added string) bool {
	rank, addedRank := slices.Index(leadingFields, present), slices.Index(leadingFields, added)
	return addedRank < 0 || rank >= 0 && rank < addedRank
}

// setInline sets a field in a statement of that name, and reports whether its
// value is an inline table.
func setInline(s *statement, name string, f field) bool {
	for table := s.Pair(); table.IsInline; table = s.Pair() {
		if editInline(s, table, name, f) {
			return true
		}
	}
	return false
}

// editInline makes one edit towards setting a field in the inline table of that
// name, and reports whether it was the last. Pairs that are in the way go first.
func editInline(s *statement, table tomldoc.Pair, name string, f field) bool {
	after := 0
	for i, p := range table.Pairs {
		inner := strings.TrimPrefix(name+"."+strings.Join(p.Key, "."), ".")
		switch {
		case inner == f.name && f.value != "":
			s.Replace(p.Value, f.value)
			return true
		case holds(f.name, inner):
			s.Remove(table, i)
			return false
		case holds(inner, f.name) && p.IsInline:
			return editInline(s, p, inner, f)
		case after == i && precedes(inner, f.name):
			after++
		}
	}
	if f.value != "" {
		s.Insert(table, after, f.assignment(name))
	}
	return true
}

// part returns the statements that are in sections, or those that are not, with
// a document's line ends. The gap before them is the document's own.
func (w *written) part(sections bool, lineEnd string) string {
	var text strings.Builder
	for i := range w.statements {
		if s := &w.statements[i]; w.inSection(s) == sections {
			if text.Len() > 0 {
				text.WriteString(s.Gap)
			}
			text.WriteString(s.Above + s.Text)
			if !strings.HasSuffix(s.Text, "\n") {
				text.WriteString(w.document.LineEnd)
			}
		}
	}
	if lineEnd == w.document.LineEnd {
		return text.String()
	}
	return strings.NewReplacer("\r\n", lineEnd, "\n", lineEnd).Replace(text.String())
}
