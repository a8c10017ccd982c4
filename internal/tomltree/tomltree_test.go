package tomltree_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/galley/galley/internal/tomltree"
)

const sample = `a = "x = [" # b = {
c.d = """
e = 1"""
[f."g.h"]
i = [
  { j = 1 },
]
k = { l = 2.5, m.n = 'it\' }
[[o]]
p = 2024-01-02
[[o]]
[q]
r = true
`

func describe(n *tomltree.Node) (text string) {
	for _, child := range n.Children {
		text += fmt.Sprint(child.Key, child.Line(), " ", describe(child))
	}
	return text
}

func TestEachNodeKnowsItsLine(t *testing.T) {
	root, err := tomltree.Parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(root); got != "a1 c2 d2 f4 g.h4 i5 5 j5 k8 l8 m8 n8 o9 9 p9 9 q12 r13 " {
		t.Error(got)
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"a = “b”":            "use straight quotes",
		"a =\u00a01":         "non-breaking space",
		"a = 1\n\u200bb = 1": "invisible character U+200B",
		"a = 1\rb = 2\r":     "LF or CRLF",
		`a = "C:\Users"`:     "forward slashes",
		"a = False":          "lower case",
		"a = { b = 1,5 }":    "decimals take a point",
		"a = [1, .5]":        "a digit before the point",
		"a = 20GiB":          "put text in quotes",
		`{\rtf1\ansi`:        "rich text",
		"<!DOCTYPE html>":    "web page",
		"a\x00 \x00=\x00":    "not UTF-8",
		"a = 1\n[b.c]\nd.e = " + strings.Repeat("[", tomltree.MaxDepth-3):          "line 3: nested deeper",
		"[" + strings.Repeat("a", 1000) + "]\n" + strings.Repeat("b", 25) + " = 1": "line 2: a key",
	} {
		if _, err := tomltree.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzParse holds the walk, which finds lines and depths, to the library's reading.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		root, err := tomltree.Parse([]byte(text))
		if err != nil || text == "" || text[0] >= 0xfe {
			return
		}
		lines := strings.Split(text, "\n")
		var check func(n *tomltree.Node, depth int, inList bool)
		check = func(n *tomltree.Node, depth int, inList bool) {
			for _, child := range n.Children {
				line := lines[child.Line()-1]
				if depth > tomltree.MaxDepth || !inList && !strings.Contains(line, child.Key) && !strings.Contains(line, `\`) {
					t.Fatalf("%q, at depth %d, is not in %q", child.Key, depth, line)
				}
				if child.Type == tomltree.Array {
					check(child, depth, true)
				} else {
					check(child, depth+1, inList)
				}
			}
		}
		check(root, 0, false)
	})
}
