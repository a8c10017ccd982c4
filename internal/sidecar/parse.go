package sidecar

import (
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
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
)

// The top-level keys.
const (
	versionKey      = "version"
	folderKey       = "folder"
	defaultsTable   = "defaults"
	assetsTable     = "assets"
	tombstonesTable = "tombstones"
)

// document is the text that a File was read from.
type document struct {
	tomldoc.Format
	statements []statement
	tail       string
	// owners has the entry, or the defaults, that each statement is a part of, if any.
	owners   []*written
	folder   string
	defaults *written
}

type statement = tomldoc.Statement

// Parse reads an assets.toml. Its error is a problem.List without paths. It
// does not know which settings exist.
func Parse(data []byte) (*File, error) {
	if len(data) > MaxSize {
		return nil, problem.List{{Message: fmt.Sprintf("is larger than the limit of %d MiB", MaxSize>>20), Fix: "split the folder"}}
	}
	p := parser{file: &File{document: &document{}}, owners: map[[2]string]*written{}}
	p.parse(data)
	if len(p.problems) == 0 {
		return p.file, nil
	}
	if line := conflictLine(data); line > 0 {
		return nil, problem.List{{Line: line, Message: "holds the conflict markers of a merge", Fix: "run `cook resolve`"}}
	}
	p.problems.Sort()
	return nil, p.problems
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

func (p *parser) parse(data []byte) {
	parsed, err := tomldoc.ParseExcept(data, p.takePlainEntry)
	if err != nil {
		p.problems = tomlsettings.Problems("", err)
		return
	}
	d := p.file.document
	d.Format, d.statements, d.tail = parsed.Format, parsed.Statements, parsed.Tail
	p.version(parsed.Root.Find(versionKey))
	if len(p.problems) > 0 {
		return
	}
	p.group()
	if len(p.problems) > 0 {
		return
	}
	for _, node := range parsed.Root.Children {
		p.topLevel(node)
	}
	p.file.Assets, p.file.Tombstones = p.entries(assetsTable), p.entries(tombstonesTable)
}

// takePlainEntry reads an entry that is exactly as Bytes writes one with no
// details. Nearly all entries are such, and decoding them would take twenty times as long.
func (p *parser) takePlainEntry(s *statement) bool {
	d := p.file.document
	var owner *written
	if entry, plain := plainEntry(s); plain {
		owner = &written{document: d, path: s.Path, read: entry}
	}
	d.owners = append(d.owners, owner)
	return owner != nil
}

func plainEntry(s *statement) (Entry, bool) {
	const before, between, after = `" = { uuid = "`, `", hash = "`, `" }`
	if s.Under != 1 || len(s.Path) != 2 || s.Path[0] != assetsTable || s.Text[0] != '"' {
		return Entry{}, false
	}
	name, rest, _ := strings.Cut(strings.TrimRight(s.Text[1:], "\r\n"), before)
	id, rest, _ := strings.Cut(rest, between)
	digits, closed := strings.CutSuffix(rest, after)
	if !closed || name != s.Path[1] || len(id) != 36 || len(digits) != 16 || strings.ContainsFunc(name, unicode.IsControl) {
		return Entry{}, false
	}
	parsed, err := asset.ParseID(id)
	hash, isHash := parseHash(digits)
	return Entry{Name: norm.NFC.String(name), ID: parsed, Hash: hash}, err == nil && isHash && !parsed.IsZero()
}

func (p *parser) version(node *tomldoc.Node) {
	if node == nil {
		return
	}
	if version, _ := strconv.Atoi(node.Text); node.Type != tomldoc.Int || version < 1 {
		p.fail(node.Line, "version must be a whole number, such as %d", Version)
	} else if version > Version {
		p.fail(node.Line, "version %d needs a newer cook; this one reads version %d", version, Version)
	}
}

// group gives each statement to its entry.
func (p *parser) group() {
	d := p.file.document
	d.defaults = &written{document: d, path: []string{defaultsTable}}
	for i := range d.statements {
		s := &d.statements[i]
		if plain := d.owners[i]; plain != nil {
			plain.statements = d.statements[i : i+1 : i+1]
			continue
		}
		switch path := s.Path; {
		case path[0] == defaultsTable:
			d.owners[i] = d.defaults
		case path[0] != assetsTable && path[0] != tombstonesTable:
			continue
		case !s.IsHeader && s.Under == 0:
			p.fail(s.Line, "write %s as a table: a line [%[1]s], and each entry under it", path[0])
			continue
		case len(path) == 1:
			continue
		default:
			key := [2]string(path)
			if p.owners[key] == nil {
				p.owners[key] = &written{document: d, path: path[:2]}
			}
			d.owners[i] = p.owners[key]
		}
		d.owners[i].statements = append(d.owners[i].statements, *s)
	}
}

func (p *parser) topLevel(node tomldoc.Node) {
	d := p.file.document
	switch node.Key {
	case versionKey:
	case folderKey:
		d.folder = p.path(node)
		p.file.Folder = d.folder
	case defaultsTable:
		if p.isTable(node) {
			d.defaults.read.Settings = p.settings(node.Children)
			p.file.Defaults = d.defaults.read.Settings
		}
	case assetsTable, tombstonesTable:
		if p.isTable(node) {
			for _, child := range node.Children {
				p.entry(p.owners[[2]string{node.Key, child.Key}], child)
			}
		}
	default:
		hint := suggest.Among(node.Key, []string{versionKey, folderKey, defaultsTable, assetsTable, tombstonesTable})
		if strings.Contains(node.Key, ".") {
			hint = "; a file's entry goes under a line [assets]"
		}
		p.fail(node.Line, "unknown key %q%s", node.Key, hint)
	}
}

func (p *parser) entry(w *written, node tomldoc.Node) {
	if w == nil || !p.isTable(node) {
		return
	}
	e, dead := &w.read, w.path[0] == tombstonesTable
	if dead {
		e.ID = p.id(node.Key, w.line(""))
	} else {
		e.Name = norm.NFC.String(node.Key)
	}
	var rest []tomldoc.Node
	for _, field := range node.Children {
		if !p.field(e, field, dead) {
			rest = append(rest, field)
		}
	}
	e.Settings = p.settings(rest)
	if first := &w.statements[0]; !dead && e.ID.IsZero() && lacksQuotes(first) {
		p.fail(first.Line, "put the file's name in quotes, as in %q", strings.Join(first.Path[1:3], "."))
	}
}

// lacksQuotes reports a name such as bark.png, which is the key png of a table bark.
func lacksQuotes(s *statement) bool {
	if len(s.Path) <= 2 || strings.Contains(s.Path[1], ".") {
		return false
	}
	key := s.KeySpan(len(s.Path) - s.Under)
	return !strings.ContainsAny(s.Text[key.Start:key.End], `"'`)
}

// field reads one of the keys that are not settings, and reports whether it was one.
func (p *parser) field(e *Entry, node tomldoc.Node, dead bool) bool {
	id := func(element tomldoc.Node) asset.ID { return p.id(element.Text, element.Line) }
	switch {
	case node.Key == uuidField && !dead:
		e.ID = id(node)
	case node.Key == fileField && dead:
		e.Name = p.path(node)
	case node.Key == hashField:
		e.Hash = p.hash(node)
	case node.Key == earlierField:
		e.Earlier = each(node, p.hash)
	case node.Key == ancestorField:
		e.Ancestor = p.settings(node.Children)
	case node.Key == aliasesField:
		e.Aliases = each(node, id)
	case node.Key == overridesField:
		e.Overrides = each(node, id)
	case node.Key == wasField:
		e.Was = each(node, p.path)
	case node.Key == partsField:
		e.Parts = p.parts(node)
	default:
		return false
	}
	return true
}

// each reads a list. A lone value is a list of one.
func each[T any](node tomldoc.Node, read func(tomldoc.Node) T) []T {
	if node.Type != tomldoc.Array {
		return []T{read(node)}
	}
	var list []T
	for _, element := range node.Children {
		list = append(list, read(element))
	}
	return list
}

func (p *parser) isTable(node tomldoc.Node) bool {
	if node.Type != tomldoc.Table {
		p.fail(node.Line, "%q must be a table, as in %[1]q = { … }", node.Key)
	}
	return node.Type == tomldoc.Table
}

func (p *parser) settings(nodes []tomldoc.Node) settings.Values {
	values, problems := tomlsettings.Read(nodes, func(settings.Value) error { return nil })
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

func (p *parser) hash(node tomldoc.Node) Hash {
	hash, ok := parseHash(node.Text)
	if !ok || node.Type != tomldoc.String {
		p.fail(node.Line, "hash %q is not hexadecimal digits in quotes; remove it, and the build writes it again", node.Text)
	}
	return hash
}

// parseHash reads a hash, or the start of a longer one.
func parseHash(digits string) (Hash, bool) {
	hash, err := strconv.ParseUint(cmp.Or(digits[:min(len(digits), 16)], "0"), 16, 64)
	return Hash(hash), err == nil
}

func (p *parser) path(node tomldoc.Node) string {
	clean, err := asset.CleanPath(node.Text)
	if node.Type != tomldoc.String {
		err = errors.New("a path must be a string in quotes")
	}
	if err != nil {
		p.fail(node.Line, "%v", err)
	}
	return clean
}

func (p *parser) parts(node tomldoc.Node) []PartAlias {
	var parts []PartAlias
	for _, child := range node.Children {
		if node.Type == tomldoc.Table && child.Type == tomldoc.String {
			parts = append(parts, PartAlias{Old: child.Key, New: child.Text})
		}
	}
	if node.Type != tomldoc.Table || len(parts) != len(node.Children) {
		p.fail(node.Line, `parts must pair old names with new ones, as in parts = { "clip/Walk" = "clip/Stroll" }`)
	}
	return parts
}

func compareParts(a, b PartAlias) int { return cmp.Compare(a.Old, b.Old) }

// entries lists one table's entries in the order of the file.
func (p *parser) entries(table string) []Entry {
	d := p.file.document
	count := 0
	if table == assetsTable {
		count = len(d.statements)
	}
	entries, lines := make([]Entry, 0, count), make(map[string]int, count)
	for i, owner := range d.owners {
		s := &d.statements[i]
		if owner == nil || owner.path[0] != table || owner.statements[0].Line != s.Line {
			continue
		}
		entry := owner.read
		entry.written = owner
		key := entry.key(table)
		if first, repeated := lines[key]; repeated {
			p.fail(s.Line, "%q already has an entry, on line %d", key, first)
		} else if table == assetsTable && (key == "" || strings.ContainsAny(key, `/\`)) {
			p.fail(s.Line, "%q is not the name of a file in this folder; each folder has an assets.toml of its own", key)
		}
		lines[key] = s.Line
		entries = append(entries, entry)
	}
	return slices.Clip(entries)
}
