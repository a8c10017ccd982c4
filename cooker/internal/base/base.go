// Package base is the packs that a mod is built against.
package base

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/vfs"
)

// Base is nil, and holds nothing, in a project that is not a mod.
type Base struct {
	stack *vfs.Stack
	// Paths returns the path of each whole asset that the mod does not remove.
	Paths func() []string
}

// Open mounts a project's base, if it is a mod. Place says where the bytes of a pack are.
func Open(p *project.Project, place func(name string) (string, error)) (*Base, error) {
	if p.Config.Mod == nil {
		return nil, nil
	}
	var mounts []vfs.Mount
	for i, name := range p.BasePacks() {
		bytesPath, err := place(name)
		if err != nil {
			return nil, problem.From(p.Config.Mod.Base[i], err)
		}
		mounts = append(mounts, vfs.Mount{Path: bytesPath, Name: name})
	}
	stack, err := vfs.New(mounts...)
	if err != nil {
		return nil, problem.Problem{Path: project.ConfigName, Message: "the mod's base: " + err.Error(), Fix: "base in [mod] lists the game's packs, relative to this file"}
	}
	return &Base{stack, sync.OnceValue(func() []string { return paths(stack, p.Config.Mod.Remove) })}, nil
}

func paths(stack *vfs.Stack, remove []string) (kept []string) {
	removed := map[asset.ID]bool{}
	for _, name := range remove {
		if entry, err := stack.Resolve(name); err == nil { // The link reports a wrong name.
			removed[entry.ID()] = true
		}
	}
	for _, entry := range stack.Entries() {
		if entry.Parent().IsZero() && !removed[entry.ID()] {
			kept = append(kept, entry.Path())
		}
	}
	return kept
}

// Close unmounts the base.
func (b *Base) Close() error {
	if b == nil {
		return nil
	}
	return b.stack.Close()
}

// Find returns the base's asset with an id.
func (b *Base) Find(id asset.ID) (vfs.Entry, bool) {
	if b == nil {
		return vfs.Entry{}, false
	}
	return b.stack.Find(id)
}

// FindPath returns the base's asset at a path.
func (b *Base) FindPath(assetPath string) (vfs.Entry, bool) {
	if b == nil {
		return vfs.Entry{}, false
	}
	return b.stack.FindPath(assetPath)
}

// Resolve returns the asset of a mod's base that a user has named by path or uuid.
func (b *Base) Resolve(name string) (vfs.Entry, error) { return b.stack.Resolve(name) }

// HasAny reports whether the base has an asset with one of the ids.
func (b *Base) HasAny(ids []asset.ID) bool {
	return slices.ContainsFunc(ids, func(id asset.ID) bool {
		_, found := b.Find(id)
		return found
	})
}

// Override is an asset of the base that a mod's source replaces.
type Override struct {
	ID   asset.ID
	Path string
}

// Match is what one source overrides.
type Match struct {
	// Sprite says that it replaces an image that ships only in atlases.
	Sprite    bool
	Overrides []Override
	// ShipsRaw says that they are raw, and so the source is, whatever its name.
	ShipsRaw bool
	// Failures say why it cannot replace what it should.
	Failures problem.List
}

// Match finds what a source overrides: what its entry records, or, if the base
// has none of that, whatever the base has at its path, or else under the first of
// the source's own ids. The others are its aliases.
func (b *Base) Match(assetPath string, kind asset.Kind, recorded, own []asset.ID) (m Match) {
	ids := recorded
	if !b.HasAny(recorded) {
		if entry, found := b.FindPath(assetPath); found {
			ids = []asset.ID{entry.ID()}
		} else if b.HasAny(own[:1]) {
			ids = own[:1]
		} else if len(recorded) > 0 && kind == asset.Table {
			// Cooked whole, its few cells would replace the table of an older base.
			return Match{Failures: problem.List{{
				Path:    project.Display(assetPath),
				Message: "patches a table that the base no longer has",
				Fix:     "delete the file, or delete overrides from its entry in assets.toml to ship it as a table of its own",
			}}}
		}
	}
	if kind != asset.Raw && len(recorded) > 0 && b.isRawLike(recorded[0], assetPath) {
		m.ShipsRaw = true
		kind = asset.Raw
	}
	// Each of its own ids ships too, and would take the place of an asset that has it.
	for _, id := range own {
		if entry, found := b.Find(id); found && sourceKind(entry) != kind {
			return Match{Failures: problem.List{{
				Path:    project.Display(assetPath),
				Message: fmt.Sprintf("is a %s, and has the uuid of the base's %s %s", noun(kind), noun(entry.Kind()), entry.Path()),
				Fix:     fmt.Sprintf("delete %s from its entry in assets.toml", id),
			}}}
		}
	}
	for _, id := range ids {
		// An id that the base has dropped still ships, so that older bases are served.
		override := Override{id, assetPath}
		entry, found := b.Find(id)
		switch {
		case found && sourceKind(entry) != kind:
			m.Failures = append(m.Failures, problem.Problem{
				Path:    project.Display(assetPath),
				Message: fmt.Sprintf("is a %s, and cannot replace the base's %s %s", noun(kind), noun(entry.Kind()), entry.Path()),
			})
			continue
		case found:
			override = Override{entry.ID(), entry.Path()}
			m.Sprite = m.Sprite || sourceKind(entry) != entry.Kind()
		case len(ids) > 1:
			override.Path = assetPath + asset.PartSeparator + id.String()
		}
		if !slices.Contains(m.Overrides, override) {
			m.Overrides = append(m.Overrides, override)
		}
	}
	return m
}

// sourceKind returns the kind of a file that can replace an asset. A sprite takes an
// image, and so does the atlas of one that another mod has put in a sprite's place.
func sourceKind(entry vfs.Entry) asset.Kind {
	if entry.Kind() == asset.Atlas && entry.IsOverride() && !strings.EqualFold(path.Ext(entry.Path()), ".toml") {
		return asset.Texture
	}
	return entry.Kind().OfSource()
}

func noun(kind asset.Kind) string {
	if kind == asset.Raw {
		return "raw file"
	}
	return kind.String()
}

// isRawLike reports whether an id is that of a raw file with the extension of a path.
func (b *Base) isRawLike(id asset.ID, assetPath string) bool {
	entry, found := b.Find(id)
	return found && entry.Kind() == asset.Raw && strings.EqualFold(path.Ext(entry.Path()), path.Ext(assetPath))
}

// KindAt returns the kind of the base's asset at a path, or zero.
func (b *Base) KindAt(assetPath string) asset.Kind {
	if entry, found := b.FindPath(assetPath); found {
		return entry.Kind()
	}
	return 0
}

// Read serves an importer one name of the importer.Base space, for the asset with an id.
func (b *Base) Read(id asset.ID, name string) ([]byte, error) {
	entry, found := b.Find(id)
	if !found {
		return nil, fs.ErrNotExist
	}
	if name == importer.BaseRefs {
		return blob.Clone(blob.Bytes(entry.Refs())), nil
	}
	if name == importer.BasePaths {
		return b.pathsOf(entry.Refs()), nil
	}
	data, err := entry.Bytes()
	return blob.Clone(data), err
}
