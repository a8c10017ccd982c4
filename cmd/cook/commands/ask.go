package commands

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/internal/project"
)

var errUndecided = errors.New("left undecided")

// terminalAsker returns nil unless a person is there to answer.
func terminalAsker() cooker.Asker {
	if !isTerminal(os.Stdin) || !isTerminal(os.Stderr) {
		return nil
	}
	answers := bufio.NewScanner(os.Stdin)
	return func(question cooker.Question) (string, error) { return ask(question, answers, os.Stderr) }
}

// ask has no default, so that a stray Enter decides nothing.
func ask(question cooker.Question, answers *bufio.Scanner, to io.Writer) (string, error) {
	fmt.Fprintf(to, "%s %s\n", cli.Text(project.Display(question.Path)), cli.Text(question.Summary))
	switch {
	case question.Kept:
		fmt.Fprintln(to, "  1  it is the same asset: give it its id back")
		fmt.Fprintln(to, "  d  it is a different asset: give it a new id")
	case question.Replaced:
		fmt.Fprintln(to, "  1  it was edited, and its assets.toml deleted: restore the folder's ids")
		fmt.Fprintln(to, "  d  it is a different asset: give the folder new ids")
	default:
		for i, candidate := range question.Candidates {
			fmt.Fprintf(to, "  %d  it is now %s\n", i+1, cli.Text(project.Display(candidate)))
		}
		if !question.Folder {
			fmt.Fprintln(to, "  d  it was deleted")
		}
	}
	fmt.Fprintln(to, "  q  stop, and write nothing")
	for fmt.Fprint(to, "which? "); answers.Scan(); fmt.Fprint(to, "which? ") {
		answer := strings.ToLower(strings.TrimSpace(answers.Text()))
		switch number, _ := strconv.Atoi(answer); {
		case number >= 1 && number <= len(question.Candidates):
			return question.Candidates[number-1], nil
		case answer == "d" && !question.Folder:
			return "", nil
		case answer == "q":
			return "", errUndecided
		}
	}
	fmt.Fprintln(to)
	return "", errUndecided
}
