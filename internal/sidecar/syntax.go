package sidecar

import (
	"slices"
	"strings"

	"github.com/galley/galley/internal/tomltree"
)

// This file finds where each key and value lies in the text, which the TOML
// library does not tell. What the text means, and whether it is valid, is for
// the library to say.

// span is a range of bytes.
type span struct{ start, end int }

// pair is a key and its value, or the key of a table's header.
type pair struct {
	key []string
	// spans has the place of each part of the key.
	spans []span
	value span
}

// statement is a header or a pair, with the rest of its line.
type statement struct {
	// gap holds the blank lines before it, and the comments that they set apart.
	// above holds the comments that touch it.
	gap, above, text string
	line             int
	header           bool
	// table is the key of the header that a pair is under.
	table []string
	pair
	// owner is the entry, or the defaults, that it is a part of.
	owner *written
}

// path returns the whole key, from the top of the file.
func (s *statement) path() []string { return slices.Concat(s.table, s.key) }

// within returns the dotted key past its first depth parts.
func (s *statement) within(depth int) string { return strings.Join(s.path()[depth:], ".") }

// splice replaces a range of the text.
func (s *statement) splice(at span, with string) {
	s.text = s.text[:at.start] + with + s.text[at.end:]
	c := cursor{text: s.text}
	s.pair, s.header = c.statement()
}

// split cuts text into statements and what follows the last.
func split(text string) (statements []statement, tail string, ok bool) {
	statements = make([]statement, 0, strings.Count(text, "= {")+4)
	var table []string
	for line := 1; ; {
		above, start := leadingComments(text)
		if start == len(text) {
			return statements, text, true
		}
		c := cursor{text: text[start:]}
		s := statement{gap: text[:above], above: text[above:start], line: line + strings.Count(text[:start], "\n")}
		if s.pair, s.header = c.statement(); c.failed {
			return nil, "", false
		}
		if s.header {
			table = s.key
		} else {
			s.table = table
		}
		s.text, text = c.text[:c.at], c.text[c.at:]
		line = s.line + strings.Count(s.text, "\n")
		statements = append(statements, s)
	}
}

// leadingComments returns where the next statement's comments start, and where it does.
func leadingComments(text string) (above, start int) {
	for line := range strings.Lines(text) {
		content := strings.TrimLeft(line, " \t\r\n")
		if content != "" && content[0] != '#' {
			break
		}
		if start += len(line); content == "" {
			above = start
		}
	}
	return above, start
}

// cursor walks over TOML text.
type cursor struct {
	text   string
	at     int
	failed bool
	// comments are those that it has passed.
	comments []string
}

func (c *cursor) peek() byte {
	if c.at >= len(c.text) || c.failed {
		return 0
	}
	return c.text[c.at]
}

func (c *cursor) skip(set string) {
	for strings.IndexByte(set, c.peek()) >= 0 {
		c.at++
	}
}

func (c *cursor) until(set string) {
	for c.peek() != 0 && strings.IndexByte(set, c.peek()) < 0 {
		c.at++
	}
}

func (c *cursor) expect(want byte) {
	if c.peek() == want {
		c.at++
	} else {
		c.failed = true
	}
}

func (c *cursor) comment() {
	if start := c.at; c.peek() == '#' {
		c.until("\r\n")
		c.comments = append(c.comments, c.text[start:c.at])
	}
}

func (c *cursor) statement() (p pair, header bool) {
	c.skip(" \t")
	if header = c.peek() == '['; header {
		c.skip("[")
		p = c.key()
		c.skip("]")
	} else {
		p = c.pair()
	}
	c.skip(" \t")
	c.comment()
	c.skip("\r")
	if c.at < len(c.text) {
		c.expect('\n')
	}
	return p, header
}

func (c *cursor) key() pair {
	var p pair
	for !c.failed {
		c.skip(" \t")
		start := c.at
		if c.peek() == '"' || c.peek() == '\'' {
			c.quoted()
		} else {
			c.until(" \t.=]\n")
		}
		if c.failed = c.failed || c.at == start || len(p.key) > tomltree.MaxDepth; c.failed {
			break
		}
		p.key, p.spans = append(p.key, unquote(c.text[start:c.at])), append(p.spans, span{start, c.at})
		if c.skip(" \t"); c.peek() != '.' {
			break
		}
		c.at++
	}
	return p
}

func unquote(key string) string {
	if key[0] == '"' && strings.Contains(key, `\`) {
		if root, err := tomltree.Parse([]byte("key = " + key)); err == nil {
			return root.Children[0].Text
		}
	}
	if key[0] == '"' || key[0] == '\'' {
		return key[1 : len(key)-1]
	}
	return key
}

func (c *cursor) pair() pair {
	p := c.key()
	c.expect('=')
	c.skip(" \t")
	p.value.start = c.at
	c.value()
	p.value.end = c.at
	return p
}

func (c *cursor) value() {
	switch start := c.at; c.peek() {
	case '"', '\'':
		c.quoted()
	case '[', '{':
		c.bracketed()
	default:
		c.until(",}#\r\n")
		c.at = start + len(strings.TrimRight(c.text[start:c.at], " \t"))
	}
}

func (c *cursor) bracketed() {
	for depth := 0; !c.failed; {
		switch c.peek() {
		case 0:
			c.failed = true
		case '"', '\'':
			c.quoted()
		case '#':
			c.comment()
		case '[', '{':
			c.at, depth = c.at+1, depth+1
		case ']', '}':
			if c.at, depth = c.at+1, depth-1; depth == 0 {
				return
			}
		default:
			c.at++
		}
	}
}

func (c *cursor) quoted() {
	quote := c.text[c.at : c.at+1]
	if rest := c.text[c.at:]; strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, "'''") {
		quote = rest[:3]
	}
	for c.at += len(quote); c.at < len(c.text); c.at++ {
		switch next := c.text[c.at]; {
		case next == '\\' && quote[0] == '"':
			c.at++
		case next == quote[0] && strings.HasPrefix(c.text[c.at:], quote):
			if c.at += len(quote); len(quote) > 1 {
				c.skip(quote)
			}
			return
		}
	}
	c.at, c.failed = len(c.text), true
}

// inlinePairs returns the pairs of the inline table that lies at a place in text.
func inlinePairs(text string, table span) []pair {
	var pairs []pair
	for c := (cursor{text: text[:table.end-1], at: table.start + 1}); ; {
		switch c.skip(" \t\r\n,"); c.peek() {
		case 0:
			return pairs
		case '#':
			c.comment()
		default:
			if p := c.pair(); !c.failed {
				pairs = append(pairs, p)
			}
		}
	}
}
