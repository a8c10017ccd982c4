package tomldoc

import (
	"fmt"
	"strings"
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

// Check returns an Error at the first thing past the limits. It counts punctuation
// and leaves syntax to a parser, which would take memory before it could tell.
func (limits Limits) Check(text string) error {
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
			line++
			if len(w.open) == 0 {
				w.at, w.inKey, w.inStatement = w.table, true, 0
			}
		case '.', '=', ',', '[', ']', '{', '}':
			w.step(c)
			if message := w.excess(&limits); message != "" {
				return Error{Line: line, Message: message}
			}
		case '"', '\'':
			i = endOfString(text, i)
			line += strings.Count(text[start:i], "\n")
			fallthrough
		default:
			if w.inKey {
				w.at.keyBytes += i + 1 - start
			}
		}
	}
	return nil
}

// step takes a mark of punctuation.
func (w *walker) step(mark byte) {
	switch last := len(w.open) - 1; {
	case mark == '[' && w.inKey && last < 0:
		w.at, w.inHeader = place{}, true
	case mark == ']' && w.inHeader:
		w.descend()
		w.table = w.at
		w.inKey, w.inHeader = false, false
		w.headers++
	case w.inKey && (mark == '.' || mark == '='):
		w.descend()
		w.inKey = mark == '.'
	case mark == '[' || mark == '{':
		w.open = append(w.open, place{w.at.depth, w.at.keyBytes, mark == '['})
		w.nextElement()
	case last < 0:
	case mark == ',':
		w.nextElement()
	case mark == ']' || mark == '}':
		w.open, w.inKey = w.open[:last], false
	}
}

func (w *walker) descend() {
	w.at.depth++
	w.values++
	w.inStatement++
}

func (w *walker) nextElement() {
	w.at = w.open[len(w.open)-1]
	w.inKey = !w.at.isList
	if w.at.isList {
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
func endOfString(text string, start int) int {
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
		case c == quote[0] && strings.HasPrefix(text[i:], quote):
			end := i + len(quote) - 1
			for len(quote) > 1 && end+1 < len(text) && text[end+1] == quote[0] {
				end++
			}
			return end
		}
	}
	return len(text) - 1
}
