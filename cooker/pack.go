package cooker

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
)

// PackOptions say what goes into a pack.
type PackOptions struct {
	File string
	// Include, if set, keeps only the assets that match and all that they refer
	// to. Each is a pattern as in cook.toml.
	Include []string
	// Compress applies zstd to each entry where it pays.
	Compress bool
}

// Pack builds, and then writes one pack. A failure leaves the file as it was.
func Pack(ctx context.Context, options Options, packing PackOptions) (*Report, error) {
	return withBuild(ctx, options, func(b *build) error {
		if err := b.project.CheckOutput(packing.File, false); err != nil {
			return err
		}
		if err := b.run(); err != nil || b.published == nil {
			return err
		}
		defer b.Trace.Span("phase", "pack")()
		items, err := subset(b.items, packing.Include)
		if err != nil {
			return err
		}
		read := func(i int) ([]byte, error) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if b.store != nil {
				if data, found := b.store.Recent(items[i].Hash); found {
					return data, nil
				}
			}
			return b.published.Read(&items[i])
		}
		err = b.disk.Output(packing.File, func(w io.Writer) error {
			return pack.Write(w, b.header(), items, read, pack.Options{Compress: packing.Compress, Jobs: b.pool.Cores()})
		})
		if err == nil {
			b.report.Pack = packing.File
		}
		return err
	})
}

// subset keeps the items that match a pattern, with their sub-assets, their
// aliases and whatever they refer to.
func subset(items []pack.Item, include []string) ([]pack.Item, error) {
	if len(include) == 0 {
		return items, nil
	}
	needs := map[asset.ID][]asset.ID{}
	for _, item := range items {
		for _, ref := range item.Refs {
			needs[item.ID] = append(needs[item.ID], ref.ID)
		}
		// A model and its parts make no sense apart.
		if !item.Parent.IsZero() {
			needs[item.Parent] = append(needs[item.Parent], item.ID)
			needs[item.ID] = append(needs[item.ID], item.Parent)
		}
		if item.Record == pack.Alias {
			needs[item.Target] = append(needs[item.Target], item.ID)
		}
	}
	var queue []asset.ID
	for _, text := range include {
		pattern, before := make(project.Patterns, 1), len(queue)
		if err := pattern[0].UnmarshalText([]byte(text)); err != nil {
			return nil, err
		}
		for _, item := range items {
			if item.Path != "" && item.Parent.IsZero() && pattern.Match(item.Path) {
				queue = append(queue, item.ID)
			}
		}
		if len(queue) == before {
			return nil, fmt.Errorf("no asset matches %q; `cook ls` lists their paths", text)
		}
	}
	kept := map[asset.ID]bool{}
	for ; len(queue) > 0; queue = queue[1:] {
		if id := queue[0]; !kept[id] {
			kept[id], queue = true, append(queue, needs[id]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item pack.Item) bool { return !kept[item.ID] }), nil
}
