package textfile

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
)

// LineAt returns the line that holds an offset, or the kilobyte of it around there.
func LineAt(text []byte, offset int) string {
	const reach = 512
	offset = min(max(offset, 0), len(text))
	before, after := text[max(offset-reach, 0):offset], text[offset:min(offset+reach, len(text))]
	after, _, _ = bytes.Cut(after, []byte("\n"))
	return string(before[bytes.LastIndexByte(before, '\n')+1:]) + string(after)
}

// Hint explains a syntax error at an offset, for the end of a parser's message,
// if the cause is something that a word processor or a browser left there.
func Hint(text []byte, offset int) string {
	line := LineAt(text, offset)
	switch start := strings.ToLower(strings.TrimSpace(string(text[:min(len(text), 64)]))); {
	case strings.HasPrefix(start, `{\rtf`):
		return "; the file is rich text, so save it as plain text"
	case strings.HasPrefix(start, "<!doctype html") || strings.HasPrefix(start, "<html"):
		return "; the file is a web page, so download the raw file"
	case strings.ContainsAny(line, "“”‘’„"):
		return `; use straight quotes (")`
	case strings.Contains(line, "\u00a0"):
		return "; the line has a non-breaking space, so type its spaces again"
	}
	for _, r := range line {
		if !unicode.IsPrint(r) && r != '\t' && r != '\r' {
			return fmt.Sprintf("; the line has the invisible character %U, so type it again", r)
		}
	}
	return ""
}
