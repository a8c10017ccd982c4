package tomldoc_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/internal/tomldoc"
)

const maxDepth = 16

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

func describe(n tomldoc.Node) (text string) {
	for _, child := range n.Children {
		text += fmt.Sprint(child.Key, child.Line, " ", describe(child))
	}
	return text
}

func TestEachNodeKnowsItsLine(t *testing.T) {
	doc, err := tomldoc.Parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(doc.Root); got != "a1 c2 d2 f4 g.h4 i5 5 j5 k8 l8 m8 n8 o9 9 p9 9 q12 r13 " {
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
		"a = 1\n[b.c]\nd.e = " + strings.Repeat("[", maxDepth-3):                   "line 3: nested deeper",
		"[" + strings.Repeat("a", 1000) + "]\n" + strings.Repeat("b", 25) + " = 1": "line 2: a key",
	} {
		if _, err := tomldoc.Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

// FuzzParse holds the lines and the depths that are found in the text to the decoded values.
func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := tomldoc.Parse([]byte(text))
		if err != nil || text == "" || text[0] >= 0xfe {
			return
		}
		lines := strings.Split(text, "\n")
		var check func(n tomldoc.Node, depth int, inList bool)
		check = func(n tomldoc.Node, depth int, inList bool) {
			for _, child := range n.Children {
				line := lines[child.Line-1]
				if depth > maxDepth || !inList && !strings.Contains(line, child.Key) && !strings.Contains(line, `\`) {
					t.Fatalf("%q, at depth %d, is not in %q", child.Key, depth, line)
				}
				if child.Type == tomldoc.Array {
					check(child, depth, true)
				} else {
					check(child, depth+1, inList)
				}
			}
		}
		check(doc.Root, 0, false)
	})
}

func TestAFaultIsNamedBeforeALimitThatFollows(t *testing.T) {
	_, err := tomldoc.Parse([]byte("a = b\nc = [" + strings.Repeat("1,", 1<<20) + "]"))
	if err == nil || !strings.HasPrefix(err.Error(), "line 1:") || !strings.Contains(err.Error(), "put text in quotes") {
		t.Errorf("got %v", err)
	}
}

func TestTakenStatementsLeaveTheOthersOnTheirLines(t *testing.T) {
	doc, err := tomldoc.ParseExcept([]byte("a = [\n1]\nb = {\nc = 2 }\n"), func(s *tomldoc.Statement) bool { return s.Path[0] == "a" })
	if err != nil || describe(doc.Root) != "b3 c4 " || len(doc.Statements) != 2 {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func TestADocumentGivesBackItsBytes(t *testing.T) {
	const commented = "# top\n\n# above\n" + sample + "\n# tail"
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(commented)
	for _, saved := range []string{commented, "\ufeff" + commented, "\ufeff\ufeff" + commented, strings.ReplaceAll(commented, "\n", "\r\n"), wide} {
		doc, err := tomldoc.Parse([]byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		var text string
		for _, s := range doc.Statements {
			text += s.Gap + s.Above + s.Text
		}
		if again, _ := doc.Encode(text + doc.Tail); string(again) != saved || doc.Statements[0].Above != "# above"+doc.LineEnd {
			t.Errorf("%q became %q", saved, again)
		}
	}
}
