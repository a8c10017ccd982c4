package editor

import (
	"context"
	"fmt"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/basepacks"
	"github.com/galley/galley/vfs"
)

// openBuild mounts a project's build, above its base if it is a mod.
func openBuild(root, build string) (*vfs.Stack, error) {
	packs, err := basepacks.Of(root)
	if err != nil {
		return nil, err
	}
	return vfs.Open(append(packs, build)...)
}

// base returns a copy of the level that a mod's source overrides, or nil.
func (e *Editor) base(ctx context.Context) (*leveldoc.Base, error) {
	packs, err := basepacks.Of(e.source.root)
	if len(packs) == 0 {
		return nil, err
	}
	stack, err := vfs.Open(packs...)
	if err != nil {
		return nil, fmt.Errorf("the mod's base: %w", err)
	}
	defer func() { _ = stack.Close() }()
	entry, found := stack.FindPath(e.source.path)
	if !found {
		entry, found = stack.Find(e.builtID(ctx))
	}
	if !found || entry.Kind() != asset.Level {
		return nil, nil
	}
	data, err := entry.VerifiedBytes()
	if err != nil {
		return nil, err
	}
	cooked, err := level.Open(blob.Clone(data))
	if err != nil {
		return nil, err
	}
	var names []string
	for _, ref := range entry.Refs() {
		name := ref.ID.String()
		if target, found := stack.Find(ref.ID); found {
			name = target.Path()
		}
		names = append(names, name)
	}
	if int(cooked.Slots) > len(names) {
		return nil, fmt.Errorf("the base's %s has %d reference slots, and its index fills %d", entry.Path(), cooked.Slots, len(names))
	}
	return &leveldoc.Base{Level: &cooked, Name: func(slot level.Slot) string { return names[slot] }}, nil
}

// builtID returns the uuid that the level ships under, which still finds the
// base's after the game has moved that.
func (e *Editor) builtID(ctx context.Context) asset.ID {
	if e.stack == nil {
		_, _ = e.cook(ctx) // load cooks again, and reports any failure.
	}
	assets := e.snapshot()
	defer assets.Release()
	if entry, found := assets.FindPath(e.source.path); found {
		return entry.ID()
	}
	return asset.ID{}
}
