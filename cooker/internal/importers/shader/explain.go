package shader

import (
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/textfile"
)

// The compiler's errors have no exported fields, so their text is read.
var (
	position   = regexp.MustCompile(`^(?:.*?line (\d+), column (-?\d+)|(\d+):(\d+)): `)
	inFunction = regexp.MustCompile(`function ([\pL_][\pL\pN_]*)(?: body)?: `)
	noise      = regexp.MustCompile(`^SPIR-V generation error: |^function : |const '\w+' initializer: | \(and \d+ more errors\)$`)
)

// diagnosis is what an error of the compiler says. A line of zero is not known.
type diagnosis struct {
	message, function string
	line, column      int
}

func diagnose(err error) diagnosis {
	d := diagnosis{message: noise.ReplaceAllString(err.Error(), "")}
	if match := position.FindStringSubmatch(d.message); match != nil {
		d.line, _ = strconv.Atoi(match[1] + match[3])
		d.column, _ = strconv.Atoi(match[2] + match[4])
		d.message = d.message[len(match[0]):]
	}
	if match := inFunction.FindStringSubmatch(d.message); match != nil {
		d.function, d.message = match[1], strings.Replace(d.message, match[0], "", 1)
	}
	return d
}

// explain places an error of compile in the file that it came from.
func (u *unit) explain(err error) problem.Problem {
	d := diagnose(err)
	if offset, found := u.findStatement(d); found {
		d.line, d.column = 1+strings.Count(u.text[:offset], "\n"), 0
	}
	fault := problem.Problem{Message: d.message, Column: max(d.column, 0)}
	if lines := strings.Split(u.text, "\n"); strings.Contains(d.message, "unexpected token") && d.line > 0 && d.line <= len(lines) {
		fault.Message = strings.Replace(d.message, "token Error", "character", 1) + textfile.Hint([]byte(lines[d.line-1]), d.column)
	}
	for _, f := range u.files {
		if d.line > f.linesBefore {
			fault.Input, fault.Line = f.name, d.line-f.linesBefore
		}
	}
	return fault
}

// findStatement returns the offset of the statement that is at fault. Past
// parsing, the compiler names at most a function, so this looks for the shortest
// start of that function that still has the same fault.
func (u *unit) findStatement(d diagnosis) (int, bool) {
	for _, header := range regexp.MustCompile(`\bfn\s+([\pL_][\pL\pN_]*)\s*\([^{]*\{`).FindAllStringSubmatchIndex(u.text, -1) {
		if u.text[header[2]:header[3]] != d.function {
			continue
		}
		cuts, end := statementEnds(u.text, header[1])
		first := sort.Search(len(cuts), func(i int) bool {
			_, err := compile(u.text[:cuts[i].offset] + cuts[i].closing + u.text[end:])
			return err != nil && diagnose(err).message == d.message
		})
		if first == 0 || first == len(cuts) {
			return header[0], true
		}
		statement := u.text[cuts[first-1].offset:cuts[first].offset]
		return cuts[first].offset - len(strings.TrimLeft(statement, " \t\n}")), true
	}
	return 0, false
}

// cut is a place where a function's body can be ended, with the text that ends it.
type cut struct {
	offset  int
	closing string
}

// statementEnds lists the cuts of the body that starts at an offset, and returns where it ends.
func statementEnds(text string, start int) (cuts []cut, end int) {
	blocks, parentheses := 1, 0
	cuts = append(cuts, cut{start, "}"})
	for end = start; blocks > 0 && end < len(text); end++ {
		switch text[end] {
		case '(':
			parentheses++
		case ')':
			parentheses--
		case '{':
			blocks++
		case '}':
			blocks--
		}
		if parentheses == 0 && slices.Contains([]byte(";{"), text[end]) {
			cuts = append(cuts, cut{end + 1, strings.Repeat("}", blocks)})
		}
	}
	return cuts, end
}
