package sidecar

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/internal/textfile"
	"github.com/galley/galley/internal/tomltext"
	"github.com/galley/galley/internal/tomltree"
)

// The top-level keys.
const (
	versionKey      = "version"
	folderKey       = "folder"
	defaultsTable   = "defaults"
	assetsTable     = "assets"
	tombstonesTable = "tombstones"
)

// plainLimits leave room for the largest file of plain entries, which the library does not see.
var plainLimits = tomltext.Limits{Depth: tomltree.MaxDepth, Values: 3 * tomltree.MaxValues}

// document is the text that a File was read from.
type document struct {
	// mark is the byte-order mark, if there was one.
	mark, lineEnd string
	statements    []statement
	tail          string
	folder        string
	defaults      *written
}

// Parse reads an assets.toml. Its error is a problem.List without paths. It
// does not know which settings exist.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, problem.List{{Message: fmt.Sprintf("is larger than the limit of %d MiB", MaxSize>>20), Fix: "split the folder"}}
	}
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, problem.From("", err)
	}
	p := parser{file: &File{document: newDocument(data, text)}, owners: map[[2]string]*written{}}
	p.parse(string(text))
	if len(p.problems) == 0 {
		return p.file, nil
	}
	if line := conflictLine(string(text)); line > 0 {
		return nil, problem.List{{Line: line, Message: "holds the conflict markers of a merge", Fix: "run `cook resolve`"}}
	}
	p.problems.Sort()
	return nil, p.problems
}

func newDocument(data, text []byte) *document {
	d := &document{lineEnd: "\n"}
	if first, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasSuffix(first, []byte("\r")) {
		d.lineEnd = "\r\n"
	}
	for _, mark := range []string{utf8Mark, littleEndianMark, bigEndianMark} {
		if bytes.HasPrefix(data, []byte(mark)) {
			d.mark = mark
		}
	}
	return d
}

type parser struct {
	file *File
	// owners has the text of each entry, by its table and key.
	owners   map[[2]string]*written
	problems problem.List
}

func (p *parser) fail(line int, format string, arguments ...any) {
	p.problems = append(p.problems, problem.Problem{Line: line, Message: fmt.Sprintf(format, arguments...)})
}

func (p *parser) parse(text string) {
	d := p.file.document
	var followed bool
	// What is past these limits is refused below, and is not worth the memory of its statements.
	if len(text) < 4*tomltree.MaxValues || tomltext.Walk([]byte(text), plainLimits, nil) == nil {
		d.statements, d.tail, followed = split(text)
	}
	if followed {
		text = p.takePlainEntries()
	}
	root, err := tomltree.Parse([]byte(text))
	if syntax, ok := errors.AsType[tomltree.Error](err); ok {
		err = problem.Problem{Line: syntax.Line, Column: syntax.Column, Message: syntax.Message}
	} else if err == nil && !followed {
		err = errors.New("is not valid TOML")
	}
	if err != nil {
		p.problems = problem.From("", err)
		return
	}
	if p.version(root); len(p.problems) > 0 {
		return
	}
	if p.group(); len(p.problems) > 0 {
		return
	}
	for _, node := range root.Children {
		p.topLevel(node)
	}
	p.file.Assets, p.file.Tombstones = p.entries(assetsTable), p.entries(tombstonesTable)
}

// takePlainEntries reads the entries that are exactly as Bytes writes one with
// no details, and returns the text with their lines blank. Nearly all entries
// are such, and the library would take twenty times as long over them.
func (p *parser) takePlainEntries() string {
	d := p.file.document
	var rest strings.Builder
	for i := range d.statements {
		s := &d.statements[i]
		rest.WriteString(s.gap)
		rest.WriteString(s.above)
		if entry, plain := plainEntry(s); plain {
			s.owner = &written{document: d, path: []string{assetsTable, s.key[0]}, statements: d.statements[i : i+1 : i+1], read: entry}
			rest.WriteByte('\n')
		} else {
			rest.WriteString(s.text)
		}
	}
	return rest.String() + d.tail
}

func plainEntry(s *statement) (Entry, bool) {
	const before, between, after = `" = { uuid = "`, `", hash = "`, `" }`
	if len(s.table) != 1 || s.table[0] != assetsTable || len(s.key) != 1 || s.text[0] != '"' {
		return Entry{}, false
	}
	name, rest, _ := strings.Cut(strings.TrimRight(s.text[1:], "\r\n"), before)
	id, rest, _ := strings.Cut(rest, between)
	digits, closed := strings.CutSuffix(rest, after)
	if !closed || name != s.key[0] || len(id) != 36 || len(digits) != 16 || strings.ContainsFunc(name, unicode.IsControl) {
		return Entry{}, false
	}
	parsed, err := asset.ParseID(id)
	hash, isHash := parseHash(digits)
	return Entry{Name: norm.NFC.String(name), ID: parsed, Hash: hash}, err == nil && isHash && !parsed.IsZero()
}

func (p *parser) version(root *tomltree.Node) {
	for _, node := range root.Children {
		if node.Key != versionKey {
			continue
		}
		if version, _ := strconv.Atoi(node.Text); node.Type != tomltree.Int || version < 1 {
			p.fail(node.Line(), "version must be a whole number, such as %d", Version)
		} else if version > Version {
			p.fail(node.Line(), "version %d needs a newer cook; this one reads version %d", version, Version)
		}
	}
}

// group gives each statement that the library has read to its entry.
func (p *parser) group() {
	d := p.file.document
	d.defaults = &written{document: d, path: []string{defaultsTable}}
	for i := range d.statements {
		s := &d.statements[i]
		if s.owner != nil {
			continue
		}
		switch path := s.path(); {
		case path[0] == defaultsTable:
			s.owner = d.defaults
		case path[0] != assetsTable && path[0] != tombstonesTable:
			continue
		case !s.header && len(s.table) == 0:
			p.fail(s.line, "write %s as a table: a line [%[1]s], and each entry under it", path[0])
			continue
		case len(path) == 1:
			continue
		default:
			key := [2]string(path)
			if p.owners[key] == nil {
				p.owners[key] = &written{document: d, path: path[:2]}
			}
			s.owner = p.owners[key]
		}
		s.owner.statements = append(s.owner.statements, *s)
	}
}

func (p *parser) topLevel(node *tomltree.Node) {
	d := p.file.document
	switch node.Key {
	case versionKey:
	case folderKey:
		d.folder = p.path(node, node.Line)
		p.file.Folder = d.folder
	case defaultsTable:
		if p.isTable(node, node.Line) {
			d.defaults.read.Settings = p.settings(node.Children)
			p.file.Defaults = d.defaults.read.Settings
		}
	case assetsTable, tombstonesTable:
		if p.isTable(node, node.Line) {
			for _, child := range node.Children {
				p.entry(p.owners[[2]string{node.Key, child.Key}], child)
			}
		}
	default:
		hint := suggest.Among(node.Key, []string{versionKey, folderKey, defaultsTable, assetsTable, tombstonesTable})
		if strings.Contains(node.Key, ".") {
			hint = "; a file's entry goes under a line [assets]"
		}
		p.fail(node.Line(), "unknown key %q%s", node.Key, hint)
	}
}

func (p *parser) entry(w *written, node *tomltree.Node) {
	if w == nil || !p.isTable(node, func() int { return w.line("") }) {
		return
	}
	e, dead := &w.read, w.path[0] == tombstonesTable
	if dead {
		e.ID = p.id(node.Key, w.line(""))
	} else {
		e.Name = norm.NFC.String(node.Key)
	}
	var rest []*tomltree.Node
	for _, field := range node.Children {
		if !p.field(e, field, dead, func() int { return w.line(field.Key) }) {
			rest = append(rest, field)
		}
	}
	e.Settings = p.settings(rest)
	// Without quotes, bark.png is the key png of a table bark.
	if first := &w.statements[0]; !dead && e.ID.IsZero() && len(first.path()) > 2 && !strings.Contains(node.Key, ".") && !strings.ContainsAny(first.text[:first.spans[len(first.spans)-1].end], `"'`) {
		p.fail(first.line, "put the file's name in quotes, as in %q", strings.Join(first.path()[1:3], "."))
	}
}

// field reads one of the keys that are not settings, and reports whether it was one.
func (p *parser) field(e *Entry, node *tomltree.Node, dead bool, line func() int) bool {
	switch {
	case node.Key == uuidField && !dead:
		e.ID = p.id(node.Text, line())
	case node.Key == fileField && dead:
		e.Name = p.path(node, line)
	case node.Key == hashField:
		e.Hash = p.hash(node, line)
	case node.Key == earlierField:
		e.Earlier = each(node, func(element *tomltree.Node) Hash { return p.hash(element, line) })
	case node.Key == ancestorField:
		e.Ancestor = p.settings(node.Children)
	case node.Key == aliasesField:
		e.Aliases = each(node, func(element *tomltree.Node) asset.ID { return p.id(element.Text, line()) })
	case node.Key == overridesField:
		e.Overrides = each(node, func(element *tomltree.Node) asset.ID { return p.id(element.Text, line()) })
	case node.Key == wasField:
		e.Was = each(node, func(element *tomltree.Node) string { return p.path(element, line) })
	case node.Key == partsField:
		e.Parts = p.parts(node, line)
	default:
		return false
	}
	return true
}

// each reads a list. A lone value is a list of one.
func each[T any](node *tomltree.Node, read func(*tomltree.Node) T) []T {
	if node.Type != tomltree.Array {
		return []T{read(node)}
	}
	var list []T
	for _, element := range node.Children {
		list = append(list, read(element))
	}
	return list
}

func (p *parser) isTable(node *tomltree.Node, line func() int) bool {
	if node.Type != tomltree.Table {
		p.fail(line(), "%q must be a table, as in %[1]q = { … }", node.Key)
	}
	return node.Type == tomltree.Table
}

func (p *parser) settings(nodes []*tomltree.Node) settings.Values {
	values, problems := settings.Read(nodes, func(settings.Value) error { return nil })
	p.problems = append(p.problems, problems...)
	return values
}

func (p *parser) id(text string, line int) asset.ID {
	id, _ := asset.ParseID(text)
	if id.IsZero() {
		p.problems = append(p.problems, problem.Problem{
			Line: line, Message: fmt.Sprintf("%q is not a uuid", text),
			Fix: "restore it from version control; a new file needs none, since the build mints it",
		})
	}
	return id
}

func (p *parser) hash(node *tomltree.Node, line func() int) Hash {
	hash, ok := parseHash(node.Text)
	if !ok || node.Type != tomltree.String {
		p.fail(line(), "hash %q is not hexadecimal digits in quotes; remove it, and the build writes it again", node.Text)
	}
	return hash
}

// parseHash reads a hash, or the start of a longer one.
func parseHash(digits string) (Hash, bool) {
	hash, err := strconv.ParseUint(cmp.Or(digits[:min(len(digits), 16)], "0"), 16, 64)
	return Hash(hash), err == nil
}

func (p *parser) path(node *tomltree.Node, line func() int) string {
	clean, err := asset.CleanPath(node.Text)
	if node.Type != tomltree.String {
		err = errors.New("a path must be a string in quotes")
	}
	if err != nil {
		p.fail(line(), "%v", err)
	}
	return clean
}

func (p *parser) parts(node *tomltree.Node, line func() int) []PartAlias {
	var parts []PartAlias
	for _, child := range node.Children {
		if node.Type == tomltree.Table && child.Type == tomltree.String {
			parts = append(parts, PartAlias{Old: child.Key, New: child.Text})
		}
	}
	if node.Type != tomltree.Table || len(parts) != len(node.Children) {
		p.fail(line(), `parts must pair old names with new ones, as in parts = { "clip/Walk" = "clip/Stroll" }`)
	}
	return parts
}

func compareParts(a, b PartAlias) int { return cmp.Compare(a.Old, b.Old) }

// entries lists one table's entries in the order of the file.
func (p *parser) entries(table string) []Entry {
	count := 0
	if table == assetsTable {
		count = len(p.file.document.statements)
	}
	entries, lines := make([]Entry, 0, count), make(map[string]int, count)
	for i := range p.file.document.statements {
		s := &p.file.document.statements[i]
		if s.owner == nil || s.owner.path[0] != table || s.owner.statements[0].line != s.line {
			continue
		}
		entry := s.owner.read
		entry.written = s.owner
		key := entry.key(table)
		if first, repeated := lines[key]; repeated {
			p.fail(s.line, "%q already has an entry, on line %d", key, first)
		} else if table == assetsTable && (key == "" || strings.ContainsAny(key, `/\`)) {
			p.fail(s.line, "%q is not the name of a file in this folder; each folder has an assets.toml of its own", key)
		}
		lines[key] = s.line
		entries = append(entries, entry)
	}
	return slices.Clip(entries)
}
