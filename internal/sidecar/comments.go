package sidecar

import (
	"slices"
	"strings"
)

// comment is one comment, and the key of the statement that it goes with.
type comment struct {
	text, key string
}

// comments lists those of a valid file.
func comments(text string) []comment {
	var found []comment
	add := func(lines string, key []string) {
		for line := range strings.Lines(lines) {
			if line = strings.TrimSpace(line); line != "" {
				found = append(found, comment{line, strings.Join(key, "\x00")})
			}
		}
	}
	statements, tail, _ := split(text)
	for _, s := range statements {
		c := cursor{text: s.text}
		c.statement()
		add(s.gap+s.above+strings.Join(c.comments, "\n"), s.path())
	}
	add(tail, nil)
	return found
}

// keepComments returns merged with each comment that a side wrote since base
// and that merged lacks, above the same key or else at the end.
func keepComments(merged, lineEnd string, base []comment, sides ...[]comment) string {
	known := map[string]bool{}
	for _, c := range slices.Concat(base, comments(merged)) {
		known[c.text] = true
	}
	lost := map[string]string{}
	var keys []string
	for _, c := range slices.Concat(sides...) {
		if !known[c.text] {
			known[c.text], keys = true, append(keys, c.key)
			lost[c.key] += c.text + lineEnd
		}
	}
	if len(lost) == 0 {
		return merged
	}
	var text strings.Builder
	statements, tail, _ := split(merged)
	for _, s := range statements {
		key := strings.Join(s.path(), "\x00")
		text.WriteString(s.gap + s.above + lost[key] + s.text)
		delete(lost, key)
	}
	text.WriteString(tail)
	for _, key := range keys {
		if lost[key] != "" && !strings.HasSuffix(text.String(), "\n") {
			text.WriteString(lineEnd)
		}
		text.WriteString(lost[key])
		delete(lost, key)
	}
	return text.String()
}
