package obj

import (
	"bytes"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/internal/textfile"
)

// logicalLines returns text in which each statement is on the line where it
// starts, and only "\n" ends a line.
//
// The grammar is ASCII and exporters write comments and names in any code page,
// so text with no byte-order mark is taken as the bytes that it is.
func logicalLines(text []byte, cores *work.Pool) ([]byte, error) {
	const lowestMarkByte = 0xef
	if len(text) > 0 && text[0] >= lowestMarkByte {
		var err error
		if text, err = textfile.Decode(text); err != nil {
			return nil, err
		}
	}
	var returns, backslashes atomic.Bool
	cores.Ranges(len(text), chunkBytes, func(first, end int) {
		if bytes.IndexByte(text[first:end], '\r') >= 0 {
			returns.Store(true)
		}
		if bytes.IndexByte(text[first:end], '\\') >= 0 {
			backslashes.Store(true)
		}
	})
	if returns.Load() {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	if backslashes.Load() {
		text = joinContinued(text)
	}
	return text, nil
}

// joinContinued joins each line that ends in a backslash to the next, and
// makes up for it with an empty line after them.
func joinContinued(text []byte) []byte {
	joined, owed := make([]byte, 0, len(text)), 0
	for line := range bytes.Lines(text) {
		start, continued := bytes.CutSuffix(bytes.TrimRight(line, " \t\n"), []byte(`\`))
		// A comment may end in a Windows path, and a Shift JIS letter in this byte.
		if continued && bytes.IndexByte(start, '#') < 0 && (len(start) == 0 || start[len(start)-1] < utf8.RuneSelf) {
			joined, owed = append(append(joined, start...), ' '), owed+1
			continue
		}
		for joined = append(joined, line...); owed > 0; owed-- {
			joined = append(joined, '\n')
		}
	}
	return joined
}

// cutWord splits off the first word of text, and trims the rest.
func cutWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	if end := strings.IndexFunc(text, unicode.IsSpace); end >= 0 {
		return text[:end], strings.TrimSpace(text[end:])
	}
	return text, ""
}

// cutStatement returns a line's keyword in lower case, which is empty for a
// comment, and what follows it. There a comment needs a space on both sides of
// its "#", since "Material #25" is a name.
func cutStatement(line string) (keyword, rest string) {
	line, _, _ = strings.Cut(strings.ReplaceAll(line, "\t", " ")+" ", " # ")
	// Joining files leaves byte-order marks inside, and DOS ends a file with ^Z.
	keyword, rest = cutWord(strings.TrimLeft(line, "\ufeff\x1a"))
	// ZBrush ends one with a line that holds a NUL.
	if strings.HasPrefix(keyword, "#") || keyword == "\x00" && rest == "" {
		return "", ""
	}
	return strings.ToLower(keyword), rest
}

// plainName gives one spelling to names that look the same.
func plainName(name string) string {
	return norm.NFC.String(strings.ReplaceAll(strings.TrimRight(unquoted(name), "\x00"), "\u00a0", " "))
}

func unquoted(name string) string {
	if len(name) >= 2 && name[0] == '"' && name[len(name)-1] == '"' {
		return name[1 : len(name)-1]
	}
	return name
}

// cookedName returns a name as a blob may hold it.
func (f *file) cookedName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	name = strings.ToValidUTF8(name, string(utf8.RuneError))
	f.warnings.Add(codes.NameEncoding, "letters of a name that are not UTF-8 are replaced", name)
	return name
}
