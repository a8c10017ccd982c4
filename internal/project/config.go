package project

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/dustin/go-humanize"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/bounded"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/internal/tomldoc"
	"github.com/galley/galley/internal/tomlsettings"
)

// MaxConfigSize is the largest cook.toml, in bytes.
const MaxConfigSize = layout.MaxConfigSize

// defaultCacheSize caps the cache, in bytes, where cook.toml does not.
const defaultCacheSize = 20 << 30

// Config is a cook.toml.
type Config struct {
	Ignore, Raw, Include Patterns
	Allow                Allowances
	// CacheSize is the size in bytes past which a build trims the cache.
	CacheSize int64
	// Mod is nil unless the project is a mod.
	Mod *Mod

	profiles map[string]tomldoc.Node
	document *tomldoc.Document
}

// ParseConfig reads a cook.toml. Its error is a problem.List.
func ParseConfig(data []byte) (Config, error) {
	config := Config{CacheSize: defaultCacheSize, profiles: map[string]tomldoc.Node{DefaultProfile: {}}}
	if len(data) > MaxConfigSize {
		return config, problem.From(ConfigName, bounded.TooLarge(MaxConfigSize))
	}
	document, err := tomldoc.Parse(data)
	if err != nil {
		return config, tomlsettings.Problems(ConfigName, err)
	}
	config.document = document
	var r reader
	forImporters := func(node tomldoc.Node) { r.is(node, tomldoc.Table) }
	r.fields(document.Root, fields{
		"version":    r.version,
		"ignore":     func(node tomldoc.Node) { config.Ignore = r.patterns(node) },
		"raw":        func(node tomldoc.Node) { config.Raw = r.patterns(node) },
		"include":    func(node tomldoc.Node) { config.Include = r.patterns(node) },
		"allow":      func(node tomldoc.Node) { config.Allow = r.allowances(node) },
		"cache_size": func(node tomldoc.Node) { config.CacheSize = r.size(node) },
		"profiles":   func(node tomldoc.Node) { r.profiles(node, config.profiles) },
		"mod":        func(node tomldoc.Node) { config.Mod = r.mod(node) },
		"components": forImporters,
		"custom":     forImporters,
	})
	return config, r.problems.Err()
}

// Table returns "components", or "custom" which is for a studio's importers, as
// a TOML document. It is nil if cook.toml has no such table.
func (c *Config) Table(name string) ([]byte, error) {
	if c.document == nil || name != "components" && name != "custom" {
		return nil, nil
	}
	return c.document.Table(name)
}

// reader collects every fault of a file.
type reader struct {
	problems problem.List
}

func (r *reader) fail(node tomldoc.Node, err error) {
	r.problems = append(r.problems, problem.Problem{Path: ConfigName, Line: node.Line, Message: err.Error()})
}

var typeNames = map[tomldoc.Type]string{tomldoc.Table: "a table", tomldoc.Array: "a list in [ ]", tomldoc.String: "a string in quotes", tomldoc.Int: "a whole number"}

func (r *reader) is(node tomldoc.Node, want tomldoc.Type) bool {
	if node.Type != want && node.Key == "" {
		r.fail(node, fmt.Errorf("each element must be %s", typeNames[want]))
	} else if node.Type != want {
		r.fail(node, fmt.Errorf("%q must be %s", node.Key, typeNames[want]))
	}
	return node.Type == want
}

// fields says how to read each key that a table may have.
type fields map[string]func(tomldoc.Node)

func (r *reader) fields(table tomldoc.Node, known fields) {
	if !r.is(table, tomldoc.Table) {
		return
	}
	for _, node := range table.Children {
		if read := known[node.Key]; read != nil {
			read(node)
		} else {
			r.fail(node, fmt.Errorf("unknown key %q%s", node.Key, suggest.Among(node.Key, slices.Sorted(maps.Keys(known)))))
		}
	}
}

func (r *reader) text(node tomldoc.Node) string {
	r.is(node, tomldoc.String)
	return node.Text
}

// texts reads a list of strings. A lone string is a list of one.
func (r *reader) texts(node tomldoc.Node) []string {
	if node.Type == tomldoc.String {
		return []string{node.Text}
	}
	var texts []string
	if r.is(node, tomldoc.Array) {
		for _, element := range node.Children {
			texts = append(texts, r.text(element))
		}
	}
	return texts
}

func (r *reader) version(node tomldoc.Node) {
	if r.is(node, tomldoc.Int) && node.Text != "1" {
		r.fail(node, fmt.Errorf("version %s needs a newer cook; this one reads version 1", node.Text))
	}
}

func (r *reader) patterns(node tomldoc.Node) Patterns {
	texts := r.texts(node)
	patterns := make(Patterns, len(texts))
	for i, text := range texts {
		if err := patterns[i].UnmarshalText([]byte(text)); err != nil {
			r.fail(node, err)
		}
	}
	return patterns
}

func (r *reader) size(node tomldoc.Node) int64 {
	size, err := ParseSize(node.Text)
	if err != nil {
		r.fail(node, err)
	}
	return size
}

var sizeForm = regexp.MustCompile(`^\d+(\.\d+)? ?[A-Za-z]*$`)

// ParseSize reads a number of bytes such as "500MB" or "2 GiB".
func ParseSize(text string) (int64, error) {
	// The library would read the decimal comma of "1,5 GB" as 15.
	size, err := humanize.ParseBytes(text)
	if err != nil || !sizeForm.MatchString(text) || size >= 1<<62 {
		return 0, fmt.Errorf("%q is not a size such as \"500MB\" or \"1.5GiB\"", text)
	}
	return int64(size), nil
}
