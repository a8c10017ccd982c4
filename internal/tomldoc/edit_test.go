package tomldoc_test

import (
	"fmt"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/galley/galley/internal/tomldoc"
)

func ExampleStatement_Insert() {
	s := tomldoc.NewStatement(nil, "oak = {lods=0x2} # by hand")
	s.Insert(s.Pair(), 1, tomldoc.Key("long name")+" = "+tomldoc.Quote(`"Oak"`))
	s.Replace(s.KeySpan(1), "pine")
	fmt.Println(s.Text)
	// Output: pine = {lods=0x2, "long name" = "\"Oak\""} # by hand
}

func TestRemoveTakesOneCommaAndNoComment(t *testing.T) {
	for _, test := range []struct {
		table string
		index int
		want  string
	}{
		{"{ a = 1, b = 2 }", 0, "{ b = 2 }"},
		{"{ a = 1, b = 2 }", 1, "{ a = 1 }"},
		{"{ a = '#', }", 0, "{ }"},
		{"{ a = 1, # c\nb = 2, d = 3 }", 1, "{ a = 1, # c\nd = 3 }"},
		{"{a = 1 # c, d\n# e\n, b = 2}", 0, "{ # c, d\n# e\nb = 2}"},
	} {
		s := tomldoc.NewStatement(nil, "x = "+test.table)
		s.Remove(s.Pair(), test.index)
		if s.Text != "x = "+test.want {
			t.Errorf("%q without pair %d is %q, want %q", test.table, test.index, s.Text, test.want)
		}
	}
}

func TestRewriteKeepsEveryComment(t *testing.T) {
	const text = "  # one\n  a.b = [ # two\n1] # three\n  a.c = '#' # four\n"
	for statement, want := range map[string]string{
		"a = 1": "  # one\n  # two\n  # three\n  a = 1 # four\n",
		"":      "  # one\n  # two\n  # three\n  # four\n",
	} {
		if got := tomldoc.Rewrite(text, statement, "\n"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestKeysAndStringsReadBack(t *testing.T) {
	for text, want := range map[string]string{"": "", "a-1": "a-1", "a.é": "a.é", "\"\\\n\x7f\u0085": "\"\\\n\x7f\u0085", "caf\xe9": "caf\ufffd"} {
		written := tomldoc.Key(text) + " = " + tomldoc.Quote(text)
		var read map[string]string
		_, err := toml.Decode(written, &read)
		if got, found := read[want]; err != nil || !found || got != want {
			t.Errorf("%s reads as %q, %v", written, read, err)
		}
	}
}
