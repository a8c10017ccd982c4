package project

import (
	"errors"

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/internal/tomldoc"
)

// Mod is the [mod] table of a cook.toml.
type Mod struct {
	ID, Version string
	// Base lists the packs that the mod is built against, lowest first, relative
	// to the project.
	Base []string
	// Requires, After and Conflicts hold what pack.ParseDependency reads.
	Requires, After, Conflicts []string
	// Remove names base assets, by path or uuid.
	Remove []string
}

func (r *reader) mod(table tomldoc.Node) *Mod {
	mod := &Mod{}
	r.fields(table, fields{
		"id":        func(node tomldoc.Node) { mod.ID = r.checked(node, pack.CheckModID) },
		"version":   func(node tomldoc.Node) { mod.Version = r.checked(node, pack.CheckModVersion) },
		"base":      func(node tomldoc.Node) { mod.Base = r.texts(node) },
		"requires":  func(node tomldoc.Node) { mod.Requires = r.ranges(node) },
		"conflicts": func(node tomldoc.Node) { mod.Conflicts = r.ranges(node) },
		"after":     func(node tomldoc.Node) { mod.After = r.ranges(node) },
		"remove":    func(node tomldoc.Node) { mod.Remove = r.texts(node) },
	})
	if len(r.problems) == 0 && (mod.ID == "" || mod.Version == "" || len(mod.Base) == 0) {
		r.fail(table, errors.New(`[mod] needs an id, a version and a base, such as id = "winter", version = "1.0.0" and base = ["game.pak"]`))
	}
	return mod
}

func (r *reader) checked(node tomldoc.Node, check func(string) error) string {
	if r.is(node, tomldoc.String) {
		if err := check(node.Text); err != nil {
			r.fail(node, err)
		}
	}
	return node.Text
}

// ranges reads ["a", "b >=1.2"] or { a = "*", b = ">=1.2" }.
func (r *reader) ranges(node tomldoc.Node) []string {
	var texts []string
	if node.Type == tomldoc.Table {
		for _, child := range node.Children {
			texts = append(texts, child.Key+" "+r.text(child))
		}
	} else {
		texts = r.texts(node)
	}
	for i, text := range texts {
		dependency, err := pack.ParseDependency(text)
		if err != nil {
			r.fail(node, err)
		}
		texts[i] = dependency.String()
	}
	return texts
}

// BasePacks returns the places on disk of a mod's base, and nothing for another project.
func (p *Project) BasePacks() (names []string) {
	if p.Config.Mod == nil {
		return nil
	}
	for _, name := range p.Config.Mod.Base {
		names = append(names, layout.Place(p.Root, name))
	}
	return names
}
