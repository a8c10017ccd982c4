package sidecar

import (
	"slices"
	"strings"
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
	line := w.statements[0].line
	for i := range w.statements {
		if s := &w.statements[i]; key != "" && holds(s.within(len(w.path)), key) {
			line = s.line
		}
	}
	return line
}

// holds reports whether a dotted name is a table's own or lies inside it.
func holds(table, name string) bool {
	return table == "" || name == table || strings.HasPrefix(name, table+".")
}

// inSection reports whether a statement is, or is under, a header of its owner's.
func (w *written) inSection(s *statement) bool { return s.header || len(s.table) >= len(w.path) }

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
		switch s := &w.statements[i]; {
		case s.header:
			s.splice(span{s.spans[0].start, s.spans[1].end}, w.heading())
		case w.inSection(s):
			s.table = slices.Concat(w.path, s.table[2:])
		default:
			s.table = w.path[:1]
			s.splice(s.spans[0], quote(w.path[1]))
		}
	}
}

// heading is the key as a header spells it.
func (w *written) heading() string {
	if len(w.path) == 1 {
		return w.path[0]
	}
	return w.path[0] + "." + quote(w.path[1])
}

// set changes, adds or removes one field.
func (w *written) set(f field) {
	depth := len(w.path)
	for i := range w.statements {
		s := &w.statements[i]
		switch name := s.within(depth); {
		case s.header:
		case name == f.name && f.value != "":
			s.splice(s.value, f.value)
			return
		case name != f.name && holds(name, f.name) && s.text[s.value.start] == '{':
			setInline(s, s.value, name, f)
			return
		}
	}
	w.statements = slices.DeleteFunc(w.statements, func(s statement) bool { return holds(f.name, s.within(depth)) })
	if f.value != "" || len(w.statements) == 0 {
		w.add(f)
	}
}

// add writes a field on a new line, beside those that it belongs with.
func (w *written) add(f field) {
	depth := len(w.path)
	// The innermost header that can hold the field, or else the dotted keys.
	first, table := slices.IndexFunc(w.statements, func(s statement) bool { return !w.inSection(&s) }), ""
	for i := range w.statements {
		if s := &w.statements[i]; s.header && holds(s.within(depth), f.name) && (first < 0 || len(s.within(depth)) > len(table)) {
			first, table = i, s.within(depth)
		}
	}
	if first < 0 {
		first, w.statements = 0, slices.Insert(w.statements, 0, w.newStatement(nil, "["+w.heading()+"]"))
	}
	if f.value == "" {
		return
	}
	head := &w.statements[first]
	under, prefix, at := head.key, "", first+1
	if !head.header {
		under, prefix, at = head.table, head.text[:head.spans[0].end]+".", first
	}
	for at < len(w.statements) && !w.statements[at].header && precedes(w.statements[at].within(depth), f.name) {
		at++
	}
	w.statements = slices.Insert(w.statements, at, w.newStatement(under, prefix+f.assignment(table)))
}

func (w *written) newStatement(table []string, text string) statement {
	s := statement{table: table}
	s.splice(span{}, text+w.document.lineEnd)
	return s
}

// precedes reports whether a new field goes after one that is there.
func precedes(present, added string) bool {
	rank, addedRank := slices.Index(leadingFields, present), slices.Index(leadingFields, added)
	return addedRank < 0 || rank >= 0 && rank < addedRank
}

// setInline sets a field in the inline table, named table, at a place in a statement.
func setInline(s *statement, at span, table string, f field) {
	pairs := inlinePairs(s.text, at)
	after := 0
	for i, p := range pairs {
		name := strings.TrimPrefix(table+"."+strings.Join(p.key, "."), ".")
		switch {
		case name == f.name && f.value != "":
			s.splice(p.value, f.value)
			return
		case holds(f.name, name):
			cut := extent(s.text, pairs, i)
			s.splice(cut, "")
			setInline(s, span{at.start, at.end - (cut.end - cut.start)}, table, f)
			return
		case holds(name, f.name) && s.text[p.value.start] == '{':
			setInline(s, p.value, name, f)
			return
		case after == i && precedes(name, f.name):
			after++
		}
	}
	switch {
	case f.value == "":
	case after > 0:
		end := pairs[after-1].value.end
		s.splice(span{end, end}, ", "+f.assignment(table))
	case len(pairs) > 0:
		start := pairs[0].spans[0].start
		s.splice(span{start, start}, f.assignment(table)+", ")
	case strings.Contains(s.text[at.start:at.end], "#"):
		s.splice(span{at.start, at.start + 1}, "{ "+f.assignment(table))
	default:
		s.splice(at, "{ "+f.assignment(table)+" }")
	}
}

// extent returns the place of a pair and of one comma beside it, without any comment.
func extent(text string, pairs []pair, i int) span {
	own := span{pairs[i].spans[0].start, pairs[i].value.end}
	if i > 0 && !strings.Contains(text[pairs[i-1].value.end:own.start], "#") {
		return span{pairs[i-1].value.end, own.end}
	}
	c := cursor{text: text, at: own.end}
	if c.skip(" \t\r\n"); c.peek() == ',' {
		c.skip(", \t")
		own.end = c.at
	}
	return own
}

// part returns the statements that are in sections, or those that are not, with
// a document's line ends. The gap before them is the document's own.
func (w *written) part(sections bool, lineEnd string) string {
	var text strings.Builder
	for i := range w.statements {
		if s := &w.statements[i]; w.inSection(s) == sections {
			if text.Len() > 0 {
				text.WriteString(s.gap)
			}
			text.WriteString(s.above + s.text)
			if !strings.HasSuffix(s.text, "\n") {
				text.WriteString(w.document.lineEnd)
			}
		}
	}
	if lineEnd == w.document.lineEnd {
		return text.String()
	}
	return withLineEnds(text.String(), lineEnd)
}

func withLineEnds(text, lineEnd string) string {
	return strings.NewReplacer("\r\n", lineEnd, "\n", lineEnd).Replace(text)
}
