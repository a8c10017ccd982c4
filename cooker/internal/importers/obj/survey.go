package obj

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
)

// The lists that a corner indexes.
const (
	position = iota
	uv
	normal
)

// counts has a number for each of those lists.
type counts [3]int

// kind is what a line holds. The first three are the lists.
type kind uint8

const (
	faceLine kind = normal + 1 + iota
	polyline
	pointsLine
	otherLine
)

const (
	chunkBytes = 128 << 10
	// slack is how many bytes may be read past the end of a chunk's last line.
	slack = 8
)

// chunk is a run of whole lines.
type chunk struct {
	// text has slack bytes after the newline at size-1.
	text []byte
	size int

	// The survey finds these.
	lines, elements int
	counts          counts
	runs            []run
	paint           []paintLine

	// The chunks before this one decide these.
	linesBefore  int
	countsBefore counts

	// Parsing finds these.
	corners []corner
	shapes  []shape
	colors  []vertexColor
	// short is the line of the first face or line with too few corners.
	short int
	err   error
}

// run is the elements (faces, lines and points) between two other statements.
type run struct {
	// keyword and argument are the statement before the run. The first run of
	// a chunk has none.
	keyword, argument string
	line              int
	// first and end number the run's elements in its chunk.
	first, end int
	state      state
}

// state is what statements have said of the elements that follow.
type state struct {
	object, material int32
	// smoothing is zero for flat faces.
	smoothing int32
}

func cutChunks(text []byte) []chunk {
	chunks := make([]chunk, 0, len(text)/chunkBytes+1)
	for len(text) > chunkBytes {
		size := chunkBytes + bytes.IndexByte(text[chunkBytes:], '\n') + 1
		if size == chunkBytes || size+slack > len(text) {
			break
		}
		chunks, text = append(chunks, chunk{text: text[:size+slack], size: size}), text[size:]
	}
	return append(chunks, chunk{text: slices.Concat(text, []byte{'\n', slack: 0}), size: len(text) + 1})
}

func isBlank(b byte) bool { return b == ' ' || b == '\t' }

func skipBlanks(text []byte, at int) int {
	for isBlank(text[at]) {
		at++
	}
	return at
}

// classify returns what the line at an offset holds, and where its keyword ends.
func classify(text []byte, at int) (kind, int) {
	const lower = 'a' - 'A'
	for {
		first, second := text[at]|lower, text[at+1]
		switch alone := second <= ' '; {
		case first == 'f' && alone:
			return faceLine, at + 1
		case first == 'v' && alone:
			return position, at + 1
		case first == 'v' && second|lower == 't' && text[at+2] <= ' ':
			return uv, at + 2
		case first == 'v' && second|lower == 'n' && text[at+2] <= ' ':
			return normal, at + 2
		case first == 'l' && alone:
			return polyline, at + 1
		case first == 'p' && alone:
			return pointsLine, at + 1
		case isBlank(text[at]):
			at++
		case string(text[at:at+3]) == "\ufeff":
			at += 3
		default:
			return otherLine, at
		}
	}
}

// survey counts a chunk's lines by kind, and keeps those that hold no numbers.
func (c *chunk) survey() {
	var seen [otherLine + 1]int
	elements := func() int { return seen[faceLine] + seen[polyline] + seen[pointsLine] }
	c.runs = []run{{}}
	lines := 0
	for at := 0; at < c.size; {
		kind, start := classify(c.text, at)
		at = start + bytes.IndexByte(c.text[start:], '\n') + 1
		seen[kind]++
		lines++
		if kind != otherLine || c.text[start] == '\n' {
			continue
		}
		if c.text[start] == '#' {
			c.notePolypaint(c.text[start:at], lines, seen[position])
			continue
		}
		if keyword, argument := cutStatement(string(c.text[start : at-1])); keyword != "" {
			c.runs[len(c.runs)-1].end = elements()
			c.runs = append(c.runs, run{keyword: keyword, argument: argument, line: lines, first: elements()})
		}
	}
	c.lines, c.counts, c.elements = lines, counts(seen[:]), elements()
	c.runs[len(c.runs)-1].end = c.elements
}

// names numbers names in the order in which they are first asked for.
type names struct {
	list    []string
	numbers map[string]int32
}

func (n *names) number(name string) int32 {
	number, known := n.numbers[name]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int32{}
		}
		number = int32(len(n.list))
		n.numbers[name], n.list = number, append(n.list, name)
	}
	return number
}

// followStatements places each chunk in the file, gives each run its state,
// and loads the materials that elements use.
func (f *file) followStatements() error {
	// Some exporters name their objects only with "g".
	objectKeyword := "g"
	for i := range f.chunks {
		if slices.ContainsFunc(f.chunks[i].runs, func(r run) bool { return r.keyword == "o" }) {
			objectKeyword = "o"
		}
	}
	if err := f.dropObjects(objectKeyword); err != nil {
		return err
	}
	var objects, materials, smoothings, libraries names
	var object, material, smoothing string
	smoothings.number("")
	lines := 0
	for i := range f.chunks {
		c := &f.chunks[i]
		c.linesBefore, c.countsBefore = lines, f.totals
		for j := range c.runs {
			r := &c.runs[j]
			switch r.keyword {
			case objectKeyword:
				object = plainName(r.argument)
			case "usemtl":
				material = plainName(r.argument)
			case "s":
				smoothing = smoothingGroup(r.argument)
			case "mtllib":
				libraries.number(r.argument)
			default:
				if err := f.ignore(r, lines+r.line); err != nil {
					return err
				}
			}
			if r.end > r.first {
				r.state = state{objects.number(object), materials.number(material), smoothings.number(smoothing)}
			}
		}
		lines += c.lines
		for list, count := range c.counts {
			f.totals[list] += count
		}
	}
	if f.totals[position] == 0 {
		return problem.Problem{Message: `the file has no vertices ("v" lines)`, Fix: "export it again as Wavefront OBJ, with something selected"}
	}
	if len(objects.list) == 0 {
		objects.number(object)
		materials.number(material)
	}
	f.objects = objects.list
	return f.loadMaterials(libraries.list, materials.list)
}

func smoothingGroup(argument string) string {
	argument, _, _ = strings.Cut(argument, "#")
	group, _ := cutWord(strings.ToLower(argument))
	if group == "off" || group == "null" {
		return ""
	}
	return strings.TrimLeft(group, "0")
}

// ignore passes over a statement that changes nothing in a cooked model, with
// a warning if it might have.
func (f *file) ignore(r *run, line int) error {
	switch r.keyword {
	case "", "g", "mg", "bevel", "c_interp", "d_interp", "lod", "shadow_obj", "trace_obj", "ctech", "stech":
	case "vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv", "sp", "end", "con":
		f.warnings.Add(codes.FreeForm, "curves and free-form surfaces are dropped; export them as polygons", "")
	default:
		if strings.ContainsRune(r.keyword, 0) {
			return problem.Problem{Line: line, Message: "this is not UTF-8 text", Fix: "if it is a Wavefront OBJ file, save it as UTF-8"}
		}
		// Passing over a mangled vertex would shift every index after it.
		mangled := slices.Contains([]string{"v", "vt", "vn", "f", "l", "p"}, r.keyword)
		if mangled || strings.ContainsFunc(r.keyword, func(c rune) bool { return (c < 'a' || c > 'z') && c != '_' }) {
			return problem.Problem{Line: line, Message: fmt.Sprintf("%.40q does not start an OBJ statement, or an odd space follows it", r.keyword), Fix: `put plain spaces between a statement's words, and "#" before a comment`}
		}
		f.warnings.Add(codes.UnknownStatement, "unknown statements are ignored", strconv.Quote(r.keyword[:min(len(r.keyword), 40)]))
	}
	return nil
}
