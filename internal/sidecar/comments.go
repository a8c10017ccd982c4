package sidecar

import (
	"slices"
	"strings"

	"github.com/galley/galley/internal/tomldoc"
)

// comment is one comment, and the key of the statement that it goes with.
type comment struct {
	text, key string
}

// comments lists those of a valid file.
func comments(text string) []comment {
	var found []comment
	add := func(text string, key []string) {
		for _, line := range tomldoc.Comments(text) {
			found = append(found, comment{line, strings.Join(key, "\x00")})
		}
	}
	statements, tail, _ := tomldoc.Split(text)
	for _, s := range statements {
		add(s.Gap+s.Above+s.Text, s.Path)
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
	text := tomldoc.Lines{LineEnd: lineEnd}
	statements, tail, _ := tomldoc.Split(merged)
	for _, s := range statements {
		key := strings.Join(s.Path, "\x00")
		text.Add(s.Gap + s.Above + lost[key] + s.Text)
		delete(lost, key)
	}
	text.Add(tail)
	for _, key := range keys {
		text.Add(lost[key])
		delete(lost, key)
	}
	return text.String()
}
