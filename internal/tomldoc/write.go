package tomldoc

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns text as a string, which JSON reads too. TOML has no way to write
// a byte that is not UTF-8, so each becomes U+FFFD.
func Quote(text string) string {
	quoted := append(make([]byte, 0, 64), '"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case unicode.IsControl(r):
			quoted = append(quoted, fmt.Sprintf(`\u%04X`, r)...)
		default:
			quoted = utf8.AppendRune(quoted, r)
		}
	}
	return string(append(quoted, '"'))
}

// Key returns one part of a key, in quotes only if it needs them.
func Key(key string) string {
	needsQuotes := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	}
	if key == "" || strings.ContainsFunc(key, needsQuotes) {
		return Quote(key)
	}
	return key
}

// List returns an array on one line.
func List[T any](elements []T, value func(T) string) string {
	if len(elements) == 0 {
		return "[]"
	}
	return "[" + join(elements, value) + "]"
}

// Inline returns an inline table on one line.
func Inline[T any](elements []T, pair func(T) string) string {
	if len(elements) == 0 {
		return "{}"
	}
	return "{ " + join(elements, pair) + " }"
}

func join[T any](elements []T, text func(T) string) string {
	texts := make([]string, len(elements))
	for i, element := range elements {
		texts[i] = text(element)
	}
	return strings.Join(texts, ", ")
}

// Lines joins pieces of text, each of which starts on a line of its own.
type Lines struct {
	// LineEnd goes after a piece that has none, if another follows.
	LineEnd string
	strings.Builder
}

// Add appends a piece.
func (l *Lines) Add(piece string) {
	if piece != "" && l.Len() > 0 && !strings.HasSuffix(l.String(), "\n") {
		l.WriteString(l.LineEnd)
	}
	l.WriteString(piece)
}
