package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/publish"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/project"
)

// Publish makes the build folder hold the items of a pass's index. It does
// nothing for a shard, which has none, or if a file has changed under the pass.
func (s *Session) Publish(ctx context.Context, pass *Pass) (err error) {
	if pass.Tally.Overtaken {
		return nil
	}
	if warnings := len(pass.Tally.Warnings); s.Strict && warnings > 0 {
		return problem.Problem{
			Message: fmt.Sprintf("--strict allows no warnings, and this build has %d", warnings),
			Fix:     `to accept one, add its code to cook.toml: allow = ["CODE"], or ["CODE:pattern"] for some files`,
		}
	}
	if err := ctx.Err(); err != nil || pass.Index == nil {
		return err
	}
	defer s.Trace.Span("phase", "publish")()
	if err := publish.Hide(s.Disk, s.BuildDir()); err != nil {
		return err
	}
	inSource := sync.OnceValue(func() map[asset.Hash]*source.Source { return leftInSource(pass.Plan) })
	pass.Published, err = publish.Publish(ctx, &publish.Build{
		Dir:       s.BuildDir(),
		StateFile: s.Project.StatePath("outputs-" + s.Profile),
		Tool:      s.scope.Tool,
		Header:    s.header(),
		Items:     pass.Index.Items,
		WriteBlob: s.blobWriter(ctx, inSource),
		Gather:    s.gatherer(pass.Tree, inSource),
		Pool:      s.pool,
		Disk:      s.Disk,
	})
	if err != nil {
		return cmp.Or(s.Caches.Err(), err)
	}
	return nil
}

func (s *Session) header() pack.Header {
	header := pack.Header{Profile: s.Profile}
	if mod := s.Project.Config.Mod; mod != nil {
		header.Manifest = &pack.Manifest{ID: mod.ID, Version: mod.Version, Requires: mod.Requires, After: mod.After, Conflicts: mod.Conflicts}
		header.Manifest.After = s.base.After(header.Manifest)
	}
	return header
}

// blobWriter knows where an item's bytes are: in the local cache, or for a large
// source that ships as it is, in that source alone.
func (s *Session) blobWriter(ctx context.Context, inSource func() map[asset.Hash]*source.Source) func(io.Writer, *pack.Item) error {
	// Fresh memory for each blob would cost as much as writing it.
	rooms := sync.Pool{New: func() any { return new([]byte) }}
	return func(w io.Writer, item *pack.Item) error {
		if item.Size >= jobs.LeftInSource && inSource()[item.Hash] != nil {
			return copySource(ctx, w, inSource()[item.Hash])
		}
		room := rooms.Get().(*[]byte)
		defer rooms.Put(room)
		*room = slices.Grow(*room, int(min(item.Size, roomSize)))
		data, found := s.Caches.ObjectIn(*room, item.Hash)
		if !found || uint64(len(data)) != item.Size {
			return publish.LostError{item.Hash}
		}
		_, err := w.Write(data)
		return err
	}
}

// gatherer downloads from Git LFS, in one batch, the large sources that are to be copied.
func (s *Session) gatherer(tree *scan.Tree, inSource func() map[asset.Hash]*source.Source) func([]*pack.Item) error {
	if !s.LFS {
		return nil
	}
	return func(items []*pack.Item) error {
		var places []scan.Place
		for _, item := range items {
			if copied := inSource()[item.Hash]; copied != nil {
				places = append(places, scan.Place{Folder: copied.Folder.Folder, File: copied.File})
			}
		}
		return tree.Fetch(places)
	}
}

func leftInSource(p *plan.Plan) map[asset.Hash]*source.Source {
	sources := map[asset.Hash]*source.Source{}
	for s := range p.Set().All {
		if own := p.Jobs(s); own.Done() && own[0].InSource {
			sources[s.File.Hash] = s
		}
	}
	return sources
}

func copySource(ctx context.Context, w io.Writer, s *source.Source) error {
	err := s.Folder.Copy(ctx, w, s.File)
	if errors.Is(err, scan.ErrChanged) {
		return fmt.Errorf("%s %w", project.Display(s.Path()), err)
	}
	if _, isOfSource := errors.AsType[problem.Problem](err); isOfSource {
		return problem.From(project.Display(s.Path()), err)
	}
	return err
}
