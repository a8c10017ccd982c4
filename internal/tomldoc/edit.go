package tomldoc

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Pair says where a key and its value lie in a statement's Text. An edit of the
// statement makes it stale.
type Pair struct {
	Key []string
	// Value is empty for a header.
	Value Span
	// IsInline marks an inline table, whose own are in Pairs.
	IsInline bool
	Pairs    []Pair

	// The key begins at start, on line.
	start, line int
}

// NewStatement returns the statement that a text is, under a header's key.
func NewStatement(table []string, text string) Statement {
	s := Statement{Text: text, Under: len(table), IsHeader: strings.HasPrefix(text, "[")}
	s.Path = slices.Concat(table, s.Pair().Key)
	return s
}

// Pair parses the statement's Text. It is zero if that is malformed.
func (s *Statement) Pair() Pair {
	scanner := scanPlaces(s.Text)
	defer scanner.Close()
	scanner.line = s.Line
	if !scanner.parser.NextExpression() {
		return Pair{}
	}
	return scanner.pair(scanner.parser.Expression())
}

func (s *Scanner) pair(n *unstable.Node) Pair {
	key, place := s.appendKey(nil, n)
	p := Pair{Key: key, start: place.Start, line: s.lineAt(place.Start)}
	if n.Kind != unstable.KeyValue {
		return p
	}
	p.Value = Span{skip(s.text, place.End, " \t="), spanOf(n).End}
	p.IsInline = n.Value().Kind == unstable.InlineTable
	for inner := n.Value().Children(); p.IsInline && inner.Next(); {
		p.Pairs = append(p.Pairs, s.pair(inner.Node()))
	}
	return p
}

// KeySpan returns the place in Text of the first parts of the statement's own key.
func (s *Statement) KeySpan(parts int) Span {
	scanner := scanPlaces(s.Text)
	defer scanner.Close()
	if !scanner.parser.NextExpression() {
		return Span{}
	}
	key := scanner.parser.Expression().Key()
	key.Next()
	place := spanOf(key.Node())
	for ; parts > 1 && key.Next(); parts-- {
		place.End = spanOf(key.Node()).End
	}
	return place
}

// Replace puts text in place of a range of the statement's. It leaves Path as it is.
func (s *Statement) Replace(at Span, text string) {
	s.Text = s.Text[:at.Start] + text + s.Text[at.End:]
}

// Insert puts the text of a pair into an inline table, after that many of its own.
func (s *Statement) Insert(table Pair, after int, pair string) {
	switch whole := table.Value; {
	case after > 0:
		end := table.Pairs[after-1].Value.End
		s.Replace(Span{end, end}, ", "+pair)
	case len(table.Pairs) > 0:
		start := table.Pairs[0].start
		s.Replace(Span{start, start}, pair+", ")
	case strings.Contains(s.Text[whole.Start:whole.End], "#"):
		s.Replace(Span{whole.Start, whole.Start + 1}, "{ "+pair)
	default:
		s.Replace(whole, "{ "+pair+" }")
	}
}

// Remove takes a pair out of an inline table, with one comma and no comment beside it.
func (s *Statement) Remove(table Pair, index int) {
	own := Span{table.Pairs[index].start, table.Pairs[index].Value.End}
	if index > 0 {
		previous := table.Pairs[index-1].Value.End
		if !strings.Contains(s.Text[previous:own.Start], "#") {
			s.Replace(Span{previous, own.End}, "")
			return
		}
	}
	// The comma after the pair goes instead, and comments may come before it.
	comma := own.End
	next := skip(s.Text, own.End, " \t\r\n")
	for s.Text[next] == '#' {
		next = skip(s.Text, next+strings.IndexByte(s.Text[next:], '\n'), " \t\r\n")
		comma = next
	}
	if s.Text[next] == ',' {
		s.Replace(Span{comma, skip(s.Text, next, ", \t")}, "")
	}
	s.Replace(own, "")
}

// skip returns the first place, from an offset on, of a byte that is not in set.
func skip(text string, offset int, set string) int {
	return len(text) - len(strings.TrimLeft(text[offset:], set))
}

// Rewrite returns one statement, or none for "", in place of all those of a text.
// It keeps their comments above it, but for the last line's, which stays beside it.
func Rewrite(text, statement, lineEnd string) string {
	var above, indent, beside string
	s := Scan(text)
	defer s.Close()
	for s.Next() {
		above += commentLine(indent, beside, lineEnd) + s.Gap + s.Above
		indent = text[s.end-len(s.Text) : s.body.Start]
		for _, comment := range Comments(text[s.body.Start:s.body.End]) {
			above += commentLine(indent, comment, lineEnd)
		}
		beside = text[s.body.End:s.end]
	}
	above += indent + text[s.end:]
	switch {
	case statement != "" && strings.HasSuffix(beside, "\n"):
		return above + statement + beside
	case statement != "":
		return above + statement + beside + lineEnd
	case strings.Contains(beside, "#"):
		return commentLine(above, beside, lineEnd)
	case strings.Contains(above, "#"):
		return strings.TrimRight(above, " \t")
	}
	return ""
}

// commentLine returns the comment in a text as a line that starts with prefix, or "" for none.
func commentLine(prefix, text, lineEnd string) string {
	if !strings.Contains(text, "#") {
		return ""
	}
	return prefix + strings.TrimSpace(text) + lineEnd
}
