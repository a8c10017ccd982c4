package cooker

import (
	"fmt"
	"io/fs"
	"slices"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/vfs"
)

// base is the packs that a mod is built against. It is nil, and holds nothing,
// in a project that is not a mod.
type base struct {
	stack *vfs.Stack
}

// replacement is an asset of the base that a mod's source replaces.
type replacement struct {
	id   asset.ID
	path string
}

func openBase(p *project.Project) (*base, error) {
	if p.Config.Mod == nil {
		return nil, nil
	}
	stack, err := vfs.Open(p.BasePacks()...)
	if err != nil {
		return nil, problem.Problem{Path: project.ConfigName, Message: "the mod's base: " + err.Error(), Fix: "base in [mod] lists the game's packs, relative to this file"}
	}
	return &base{stack}, nil
}

func (b *base) close() error {
	if b == nil {
		return nil
	}
	return b.stack.Close()
}

// match finds what a source overrides: what its entry records, or, if the base
// has none of that, whatever the base has at its path.
func (b *base) match(n *node) {
	ids := n.details.Overrides
	if entry, found := b.stack.FindPath(n.path()); found && !b.hasAny(ids) {
		ids = []asset.ID{entry.ID()}
	} else if len(ids) > 0 && n.file.Kind == asset.Table && !b.hasAny(ids) {
		// Cooked whole, its few cells would replace the table of an older base.
		n.failures = append(n.failures, problem.Problem{
			Path:    project.Display(n.path()),
			Message: "patches a table that the base no longer has",
			Fix:     "delete the file, or delete overrides from its entry in assets.toml to ship it as a table of its own",
		})
		return
	}
	for _, id := range ids {
		// An id that the base has dropped still ships, so that older bases are served.
		replaced := replacement{id, n.path()}
		if entry, found := b.stack.Find(id); found {
			replaced = replacement{entry.ID(), entry.Path()}
			if entry.Kind() != n.file.Kind {
				n.failures = append(n.failures, problem.Problem{
					Path:    project.Display(n.path()),
					Message: fmt.Sprintf("is a %s, and cannot replace the base's %s %s", n.file.Kind, entry.Kind(), entry.Path()),
				})
				continue
			}
		} else if len(ids) > 1 {
			replaced.path = partPath(n.path(), id.String())
		}
		if !slices.Contains(n.linked().overrides, replaced) {
			n.overrides = append(n.overrides, replaced)
		}
	}
}

func (b *base) hasAny(ids []asset.ID) bool {
	return slices.ContainsFunc(ids, func(id asset.ID) bool {
		_, found := b.stack.Find(id)
		return found
	})
}

// read serves an importer the asset that its source overrides.
func (b *base) read(n *node, name string) ([]byte, error) {
	if b == nil || n.publicID() == n.id {
		return nil, fs.ErrNotExist
	}
	entry, found := b.stack.Find(n.publicID())
	if !found {
		return nil, fs.ErrNotExist
	}
	if name == importer.BaseRefs {
		return blob.Clone(blob.Bytes(entry.Refs())), nil
	}
	data, err := entry.Bytes()
	return blob.Clone(data), err
}

// variants returns every variant of the images that a source's image replaces.
func (b *base) variants(n *node, part string) (variants []asset.Variant) {
	for _, replaced := range n.overrides {
		id := replaced.id
		if part != "" {
			id = id.Part(part)
		}
		if entry, found := b.stack.Find(id); found && entry.Kind() == asset.Texture {
			for _, one := range entry.Variants() {
				variants = append(variants, one.Variant())
			}
		}
	}
	return variants
}

// resolve links a reference that no source of the mod answers.
func (b *base) resolve(n *node, ref importer.Ref) (slot asset.Ref, kind asset.Kind, found bool) {
	if b == nil {
		return slot, 0, false
	}
	entry, found := b.stack.Find(ref.ID)
	if ref.Path != "" {
		entry, found = b.stack.FindPath(joinPath(n.folder.Path, ref.Path))
	}
	if !found {
		return slot, 0, false
	}
	return asset.Ref{ID: entry.ID(), Variant: ref.Use}, entry.Kind(), true
}

// linkMod adds the mod's removals, checks that no two sources claim one asset,
// and returns what each source overrides, for its assets.toml.
func (p *pass) linkMod() map[asset.ID][]asset.ID {
	recorded := map[asset.ID][]asset.ID{}
	for n := range p.sources {
		if id := n.publicID(); id != n.id && !slices.Contains(n.details.Overrides, id) && !p.base.hasAny(n.details.Overrides) {
			recorded[n.id] = []asset.ID{n.publicID()}
		}
	}
	for _, name := range p.project.Config.Mod.Remove {
		entry, err := p.base.stack.Resolve(name)
		if err != nil {
			p.failures = append(p.failures, problem.Problem{Path: project.ConfigName, Message: "remove in [mod]: " + err.Error()})
		} else if !slices.ContainsFunc(p.items, func(item pack.Item) bool { return item.Record == pack.Removal && item.ID == entry.ID() }) {
			p.items = append(p.items, pack.Item{Record: pack.Removal, ID: entry.ID(), Path: entry.Path(), Kind: entry.Kind()})
		}
	}
	p.checkClaims()
	return recorded
}

// checkClaims fails a mod that says two things of one id or one path.
func (p *pass) checkClaims() {
	byID, byPath := map[asset.ID]string{}, map[string]string{}
	claim := func(item *pack.Item, by string) {
		folded := asset.FoldPath(item.Path)
		for _, other := range []string{byID[item.ID], byPath[folded]} {
			if other != "" && other != by {
				p.failures = append(p.failures, problem.Problem{Path: by, Message: fmt.Sprintf("replaces or removes %s, and so does %s", item.Path, other), Fix: "keep one of the two"})
			}
		}
		byID[item.ID], byPath[folded] = by, by
	}
	for n := range p.sources {
		if n.done() && !n.failed() {
			for _, item := range n.appendItems(nil) {
				if item.Record.HasBlob() {
					claim(&item, project.Display(n.path()))
				}
			}
		}
	}
	for i := range p.items {
		if p.items[i].Record == pack.Removal {
			claim(&p.items[i], project.ConfigName)
		}
	}
}
