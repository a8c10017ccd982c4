package commands

import (
	"bufio"
	"errors"
	"strings"
	"testing"

	"github.com/galley/galley/cooker"
)

func TestPrompt(t *testing.T) {
	file := cooker.Question{Path: "a.png", Candidates: []string{"b.png", "c.png"}}
	folder := cooker.Question{Path: "a", Folder: true, Candidates: []string{"b", "c"}}
	for _, test := range []struct {
		question    cooker.Question
		typed, want string
		err         error
	}{
		{file, "2\n", "c.png", nil},
		{file, "\n3\nyes\n 1 \r\n", "b.png", nil},
		{file, "D\n", "", nil},
		{file, "q\n1\n", "", errUndecided},
		{file, "", "", errUndecided},
		{folder, "d\n1\n", "b", nil},
	} {
		var shown strings.Builder
		got, err := ask(test.question, bufio.NewScanner(strings.NewReader(test.typed)), &shown)
		if got != test.want || !errors.Is(err, test.err) || !strings.Contains(shown.String(), "2  it is now assets/c") {
			t.Errorf("typing %q gave %q and %v after:\n%s", test.typed, got, err, &shown)
		}
	}
}
