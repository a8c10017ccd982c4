package pipeline

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/report"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
)

// PackOptions are those of package cooker, which documents them.
type PackOptions struct {
	File     string
	Include  []string
	Compress bool
}

// Pack builds, and then writes one pack. A failure leaves the file as it was.
func Pack(ctx context.Context, options Options, packing PackOptions) (*report.Report, error) {
	return Run(ctx, options, func(s *Session) error {
		if err := s.Project.CheckOutput(packing.File, false); err != nil {
			return err
		}
		s.packing = true
		pass, err := s.Build(ctx)
		if err != nil || pass.Published == nil {
			return err
		}
		// Only these are passed on, so that the rest of the pass can be freed.
		if err := s.writePack(ctx, pass.Published, pass.Index.Items, packing); err != nil {
			return err
		}
		s.Report.Pack = packing.File
		return nil
	})
}

func (s *Session) writePack(ctx context.Context, published *publish.Folder, items []pack.Item, packing PackOptions) error {
	defer s.Trace.Span("phase", "pack")()
	items, err := subset(items, packing.Include)
	if err != nil {
		return err
	}
	var batch room
	read := func(i int) ([]byte, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if data, found := s.Caches.Recent(items[i].Hash); found {
			return data, nil
		}
		data := batch.take(items[i].Size)
		return data, published.Read(data, &items[i])
	}
	options := pack.Options{Compress: packing.Compress, Jobs: s.pool.Cores(), Written: batch.empty}
	return s.Disk.Output(packing.File, func(w io.Writer) error {
		return pack.Write(w, s.header(), items, read, options)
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
		pattern, err := project.ParsePattern(text)
		if err != nil {
			return nil, err
		}
		before := len(queue)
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
			kept[id] = true
			queue = append(queue, needs[id]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item pack.Item) bool { return !kept[item.ID] }), nil
}
