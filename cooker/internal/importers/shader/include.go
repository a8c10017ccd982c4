package shader

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/textfile"
)

const (
	// maxSize bounds a shader with all that it includes, in bytes.
	maxSize = 1 << 20
	// maxDepth bounds the nesting of brackets, on which the compiler recurses.
	maxDepth = 128
	// maxOperators bounds those in one expression, over which the compiler takes
	// quadratic time. Of a list of arguments only the longest counts.
	maxOperators = 1024
	// maxChained bounds the "else if" of one function, each of which nests in the last.
	maxChained = 1024
)

var (
	includeLine = regexp.MustCompile(`^\s*#\s*include\s*"([^"]+)"\s*;?\s*$`)
	elseIf      = regexp.MustCompile(`^else\s+if\b`)
)

// unit is a source followed by each file that it includes. The order of
// declarations means nothing in WGSL, so they need not be spliced in.
type unit struct {
	// text has blanks for comments and directives, so that all else keeps its place.
	text  string
	files []file
}

type file struct {
	// name is relative to the source's folder, and empty for the source itself.
	name string
	// linesBefore counts the lines of the unit before this file.
	linesBefore int
	text        string
}

func gather(source *importer.Source) (*unit, error) {
	u := &unit{}
	if err := u.add("", source.Data); err != nil {
		return nil, err
	}
	var text strings.Builder
	included, lines := map[string]bool{}, 0
	for i := 0; i < len(u.files); i++ { //nolint:intrange // The list grows as it is read.
		u.files[i].linesBefore = lines
		from, number := u.files[i], 0
		for line := range strings.SplitSeq(from.text, "\n") {
			number++
			if strings.HasPrefix(strings.TrimSpace(line), "#") {
				if err := u.include(source, from, number, line, included); err != nil {
					return nil, err
				}
				line = ""
			}
			text.WriteString(line + "\n")
		}
		lines += number
	}
	u.text = text.String()
	return u, nil
}

func (u *unit) include(source *importer.Source, from file, number int, line string, included map[string]bool) error {
	match := includeLine.FindStringSubmatch(line)
	if match == nil {
		return problem.Problem{Input: from.name, Line: number, Message: `the only directive is #include "file.wgsl"`}
	}
	name := strings.ReplaceAll(match[1], `\`, "/")
	if !path.IsAbs(name) {
		name = path.Join(path.Dir(from.name), name)
	}
	if included[asset.FoldPath(name)] {
		return nil
	}
	included[asset.FoldPath(name)] = true
	data, err := source.ReadText(name)
	if errors.Is(err, fs.ErrNotExist) {
		return problem.Problem{
			Input: from.name, Line: number, Message: fmt.Sprintf("included file %q not found", match[1]),
			Fix: `a path starts at this file's folder, or at assets/ if it starts with "/"`,
		}
	}
	if err != nil {
		return problem.Problem{Input: from.name, Line: number, Message: fmt.Sprintf("included file %q: %v", match[1], err)}
	}
	return u.add(name, data)
}

// add queues a file, unless it is there under another name. The source's own
// name is not known, so only its text can end a cycle through it.
func (u *unit) add(name string, data []byte) error {
	size := len(data)
	for _, f := range u.files {
		size += len(f.text)
	}
	if size > maxSize {
		return fmt.Errorf("a shader with its includes may have at most %d KiB", maxSize>>10)
	}
	decoded, err := textfile.Decode(data)
	if err != nil {
		return problem.Problem{Input: name, Message: err.Error()}
	}
	text, fault := withoutComments(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(decoded)))
	if fault != nil {
		fault.Input = name
		return *fault
	}
	for _, f := range u.files {
		if f.text == text && (f.name == "" || !strings.Contains(text, "#")) {
			return nil
		}
	}
	u.files = append(u.files, file{name: name, text: text})
	return nil
}

// bracket is an open one, with the count of operators before it and the highest
// count at the end of an argument in it.
type bracket struct{ at, before, most int }

// withoutComments blanks comments, which nest, and checks that braces and
// brackets close within the file, so that no fault spills into the next.
func withoutComments(source string) (string, *problem.Problem) {
	text := []byte(source)
	fault := func(at int, message string) (string, *problem.Problem) {
		return "", &problem.Problem{Line: 1 + strings.Count(source[:at], "\n"), Message: message}
	}
	var open []bracket
	operators, chained := 0, 0
	for i := 0; i < len(text); i++ {
		end := i
		switch rest := source[i:]; {
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			end += len(comment)
		case strings.HasPrefix(rest, "/*"):
			end += commentLength(rest)
			if end == i {
				return fault(i, "this comment is never closed")
			}
		case text[i] == ';':
			operators = 0
		case text[i] == ',' && len(open) > 0:
			list := &open[len(open)-1]
			list.most, operators = max(list.most, operators), list.before
		case text[i] == 'e' && strings.HasPrefix(rest, "else") && elseIf.MatchString(rest):
			chained++
			if chained > maxChained {
				return fault(i, fmt.Sprintf(`a function may have at most %d "else if"`, maxChained))
			}
		case isOperator(rest):
			operators++
		case strings.IndexByte("([{", text[i]) >= 0:
			open = append(open, bracket{at: i, before: operators})
			if len(open) > maxDepth {
				return fault(i, fmt.Sprintf("brackets may nest at most %d deep", maxDepth))
			}
		case strings.IndexByte(")]}", text[i]) >= 0:
			if len(open) == 0 {
				return fault(i, fmt.Sprintf("this %q closes nothing", text[i]))
			}
			last := open[len(open)-1].at
			operators = max(operators, open[len(open)-1].most)
			if strings.IndexByte("([{", text[last]) != strings.IndexByte(")]}", text[i]) {
				if text[last] == '{' {
					return fault(i, fmt.Sprintf("this %q closes nothing", text[i]))
				}
				return fault(last, fmt.Sprintf("this %q is never closed", text[last]))
			}
			open = open[:len(open)-1]
			if len(open) == 0 {
				chained = 0
			}
			switch text[i] {
			case ']':
				operators++
			case '}':
				operators = 0
			}
		}
		if operators > maxOperators {
			return fault(i, fmt.Sprintf("an expression may have at most %d operators", maxOperators))
		}
		blank(text[i:end])
		i = max(i, end-1)
	}
	if len(open) > 0 {
		last := open[len(open)-1].at
		return fault(last, fmt.Sprintf("this %q is never closed", text[last]))
	}
	return string(text), nil
}

// isOperator reports whether text starts with one. A point is one, unless a digit follows.
func isOperator(text string) bool {
	return strings.IndexByte("+-*/%&|^!~<>", text[0]) >= 0 || text[0] == '.' && len(text) > 1 && (text[1] < '0' || text[1] > '9')
}

// commentLength measures the block comment that starts text, or returns zero if it has no end.
func commentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			depth, i = depth-1, i+1
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// blank turns all but line ends into spaces.
func blank(text []byte) {
	for i, c := range text {
		if c != '\n' {
			text[i] = ' '
		}
	}
}
