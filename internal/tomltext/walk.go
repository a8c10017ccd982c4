// Package tomltext looks at TOML text without parsing it: for what would take a
// parser too much time or memory, for the slip behind a syntax error, and for
// whether a key needs quotes.
package tomltext

import (
	"bytes"
	"fmt"
)

// Limits bound a document. Zero sets no bound.
type Limits struct {
	// Depth and KeyBytes are of a value's whole key, from the top of the
	// document. Each list that the value is in adds to its depth.
	Depth, KeyBytes int
	// Headers counts the lines such as [table] and [[table]].
	Headers int
	// Values counts each part of a key and each element of a list, in all and
	// in one statement.
	Values, InStatement int
}

// Error is a fault in a document. A column of zero is not known.
type Error struct {
	Line, Column int
	Message      string
}

func (e Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// place measures the whole key of a table, a list or a value.
type place struct {
	depth, keyBytes int
	isList          bool
}

type walker struct {
	// table is the latest header, and open the brackets since.
	table, at place
	open      []place

	inKey, inHeader              bool
	headers, values, inStatement int
}

// Walk returns an Error at the first thing past the limits. Until then it gives
// visit, if not nil, the line of each header and each key. It leaves syntax to a parser.
func Walk(text []byte, limits Limits, visit func(line int)) error {
	w, line := walker{inKey: true}, 1
	for i := 0; i < len(text); i++ {
		start := i
		switch c := text[i]; c {
		case ' ', '\t', '\r':
		case '#':
			for i+1 < len(text) && text[i+1] != '\n' {
				i++
			}
		case '\n':
			if line++; len(w.open) == 0 {
				w.at, w.inKey, w.inStatement = w.table, true, 0
			}
		case '.', '=', ',', '[', ']', '{', '}':
			if w.step(c) && visit != nil {
				visit(line)
			}
			if message := w.excess(&limits); message != "" {
				return Error{Line: line, Message: message}
			}
		case '"', '\'':
			i = endOfString(text, i)
			line += bytes.Count(text[start:i], []byte("\n"))
			fallthrough
		default:
			if w.inKey {
				w.at.keyBytes += i + 1 - start
			}
		}
	}
	return nil
}

// step takes a mark of punctuation, and reports whether it ends a key.
func (w *walker) step(mark byte) bool {
	switch last := len(w.open) - 1; {
	case mark == '[' && w.inKey && last < 0:
		w.at, w.inHeader = place{}, true
	case mark == ']' && w.inHeader:
		w.descend()
		w.table, w.inKey, w.inHeader, w.headers = w.at, false, false, w.headers+1
		return true
	case w.inKey && (mark == '.' || mark == '='):
		w.descend()
		w.inKey = mark == '.'
		return mark == '='
	case mark == '[' || mark == '{':
		w.open = append(w.open, place{w.at.depth, w.at.keyBytes, mark == '['})
		w.nextElement()
	case last < 0:
	case mark == ',':
		w.nextElement()
	case mark == ']' || mark == '}':
		w.open, w.inKey = w.open[:last], false
	}
	return false
}

func (w *walker) descend() {
	w.at.depth, w.values, w.inStatement = w.at.depth+1, w.values+1, w.inStatement+1
}

func (w *walker) nextElement() {
	w.at = w.open[len(w.open)-1]
	if w.inKey = !w.at.isList; w.at.isList {
		w.descend()
	}
}

func (w *walker) excess(limits *Limits) string {
	past := func(count, limit int) bool { return limit > 0 && count > limit }
	switch {
	case past(max(w.at.depth, len(w.open)), limits.Depth):
		return fmt.Sprintf("nested deeper than the limit of %d", limits.Depth)
	case past(w.at.keyBytes, limits.KeyBytes):
		return fmt.Sprintf("a key, with those of its tables, is past the limit of %d bytes", limits.KeyBytes)
	case past(w.headers, limits.Headers):
		return fmt.Sprintf("the file is past the limit of %d tables", limits.Headers)
	case past(w.values, limits.Values):
		return fmt.Sprintf("the file is past the limit of %d values", limits.Values)
	case past(w.inStatement, limits.InStatement):
		return fmt.Sprintf("one key is past the limit of %d values", limits.InStatement)
	}
	return ""
}

// endOfString returns the place of the last byte of the string that opens at start.
func endOfString(text []byte, start int) int {
	quote := text[start : start+1]
	if start+2 < len(text) && text[start+1] == quote[0] && text[start+2] == quote[0] {
		quote = text[start : start+3]
	}
	for i := start + len(quote); i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quote[0] == '"':
			i++
		case c == '\n' && len(quote) == 1:
			return i - 1
		case c == quote[0] && bytes.HasPrefix(text[i:], quote):
			end := i + len(quote) - 1
			for len(quote) > 1 && end+1 < len(text) && text[end+1] == quote[0] {
				end++
			}
			return end
		}
	}
	return len(text) - 1
}
