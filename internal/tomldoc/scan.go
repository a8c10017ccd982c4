package tomldoc

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Statement is a header or a pair, with the comments and blank lines before it.
type Statement struct {
	// Gap holds the blank lines, and the comments that they set apart. Above holds
	// the comments that touch the statement, and Text its own lines, whole.
	Gap, Above, Text string
	Line             int
	// Path is the whole key, from the top of the file. Its first Under parts are
	// those of the header that a pair is under.
	Path  []string
	Under int
	// IsHeader is set for [a] and for [[a]], and IsElement for [[a]] alone.
	IsHeader, IsElement bool
}

// Split cuts a text into statements and what follows the last. It checks only
// syntax. After an Error, the tail starts with the statement at fault.
func Split(text string) (statements []Statement, tail string, err error) {
	statements = make([]Statement, 0, min(strings.Count(text, "\n")+1, maxValues))
	s := scanPlaces(text)
	defer s.Close()
	for s.Next() {
		statement := s.Statement
		statement.Path = slices.Clone(s.Path)
		statements = append(statements, statement)
	}
	return statements, text[s.end:], s.err
}

// Scanner reads one statement at a time. It checks only syntax, and sets no limits.
type Scanner struct {
	// Statement is the latest. Its Path is valid until the next call of Next.
	Statement

	parser unstable.Parser
	// data is text as the parser takes it.
	data []byte
	text string
	// body is the statement without its indent or the rest of its line, which ends at end.
	body Span
	end  int
	// line is that of the byte at counted.
	line, counted int
	err           error
}

// scanners keeps the parsers' memory, since an edit scans a short text several times.
var scanners = sync.Pool{New: func() any { return new(Scanner) }}

// Scan returns a Scanner of a text that Decode gave.
func Scan(text string) *Scanner {
	s := scanners.Get().(*Scanner)
	*s = Scanner{Statement: Statement{Path: s.Path}, parser: s.parser, data: append(s.data[:0], text...), text: text, line: 1}
	s.parser.KeepComments = false
	s.parser.Reset(s.data)
	return s
}

// scanPlaces returns a Scanner that is only asked where things are. Files that
// users have stored may hold two slips that go-toml refuses: a stray carriage
// return, and six quotes after a backslash at the end of a string. So the parser
// gets a text of the same length without them, and the caller judges the real one.
func scanPlaces(text string) *Scanner {
	s := Scan(strings.ReplaceAll(text, `\""""""`, `\nnn"""`))
	s.text = text
	for rest := s.data; ; {
		at := bytes.IndexByte(rest, '\r')
		if at < 0 {
			return s
		}
		rest[at] = ' '
		rest = rest[at+1:]
	}
}

// Close gives up the Scanner. The strings and nodes that it has read stay valid.
func (s *Scanner) Close() {
	const longestKept = 1 << 16
	if len(s.data) <= longestKept {
		scanners.Put(s)
	}
}

// Err returns the Error that stopped the Scanner, if any.
func (s *Scanner) Err() error { return s.err }

// Span returns the place in the text of the statement, from its Gap to its last line end.
func (s *Scanner) Span() Span {
	return Span{s.end - len(s.Gap) - len(s.Above) - len(s.Text), s.end}
}

// Next reads a statement, and reports whether there was one.
func (s *Scanner) Next() bool {
	if s.err != nil {
		return false
	}
	if !s.parser.NextExpression() {
		s.noteFault()
		return false
	}
	expression := s.parser.Expression()
	if s.IsHeader {
		s.Under = len(s.Path)
	}
	s.IsHeader = expression.Kind != unstable.KeyValue
	s.IsElement = expression.Kind == unstable.ArrayTable
	if s.IsHeader {
		s.Under = 0
	}
	var key Span
	s.Path, key = s.appendKey(s.Path[:s.Under], expression)
	s.Line = s.lineAt(key.Start)
	start := strings.LastIndexByte(s.text[:key.Start], '\n') + 1
	s.body = spanOf(expression)
	if s.IsHeader {
		s.body = Span{start, key.End + strings.IndexByte(s.text[key.End:], ']') + 1}
	}
	if s.IsElement {
		s.body.End++
	}
	s.Gap, s.Above = cutGap(s.text[s.end:start])
	s.end = len(s.text)
	if rest := strings.IndexByte(s.text[s.body.End:], '\n'); rest >= 0 {
		s.end = s.body.End + rest + 1
	}
	s.Text = s.text[start:s.end]
	return true
}

func (s *Scanner) noteFault() {
	syntax, failed := errors.AsType[*unstable.ParserError](s.parser.Error())
	if !failed {
		return
	}
	offset := len(s.data)
	if len(syntax.Highlight) > 0 {
		offset = int(s.parser.Range(syntax.Highlight).Offset)
	}
	s.err = Error{Line: s.lineAt(offset), Message: syntax.Message + hint(s.data, offset)}
}

// cutGap cuts comments and blank lines after the last blank one.
func cutGap(lead string) (gap, above string) {
	cut, end := 0, 0
	for line := range strings.Lines(lead) {
		end += len(line)
		if !strings.Contains(line, "#") {
			cut = end
		}
	}
	return lead[:cut], lead[cut:]
}

// lineAt returns the line of an offset, or of the highest one so far.
func (s *Scanner) lineAt(offset int) int {
	if offset > s.counted {
		s.line += strings.Count(s.text[s.counted:offset], "\n")
		s.counted = offset
	}
	return s.line
}

// appendKey appends the parts of a header's or a pair's key, and returns its place too.
func (s *Scanner) appendKey(key []string, n *unstable.Node) ([]string, Span) {
	place := Span{Start: len(s.text)}
	for parts := n.Key(); parts.Next(); {
		key = append(key, s.content(parts.Node()))
		part := spanOf(parts.Node())
		place = Span{min(place.Start, part.Start), part.End}
	}
	return key, place
}

// content returns a key or a scalar, as part of the text where it has no escapes.
func (s *Scanner) content(n *unstable.Node) string {
	raw := spanOf(n)
	if len(n.Data) == raw.End-raw.Start {
		return s.text[raw.Start:raw.End]
	}
	if at := bytes.Index(s.data[raw.Start:raw.End], n.Data); at >= 0 {
		return s.text[raw.Start+at:][:len(n.Data)]
	}
	return string(n.Data)
}

// Span is a range of bytes.
type Span struct{ Start, End int }

func spanOf(n *unstable.Node) Span { return Span{int(n.Raw.Offset), int(n.Raw.Offset + n.Raw.Length)} }

// Comments returns those of a well-formed text, in order.
func Comments(text string) (comments []string) {
	if !strings.Contains(text, "#") {
		return nil
	}
	s := scanPlaces(text)
	defer s.Close()
	var gather func(*unstable.Node)
	gather = func(first *unstable.Node) {
		for n := first; n != nil; n = n.Next() {
			if n.Kind == unstable.Comment {
				comments = append(comments, strings.TrimSpace(s.content(n)))
			}
			gather(n.Child())
		}
	}
	s.parser.KeepComments = true
	for s.parser.NextExpression() {
		gather(s.parser.Expression())
	}
	return comments
}
