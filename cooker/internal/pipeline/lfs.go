package pipeline

import (
	"context"
	"errors"

	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/shard"
)

// openLFS readies a session to follow Git LFS pointers. It starts no process.
func (s *Session) openLFS(ctx context.Context) {
	s.notes = s.Caches.Notes(s.RemoteWrite)
	s.objects = lfs.NewObjects(ctx, s.pool)
	if !s.LFS {
		return
	}
	s.pointers = &scan.Pointers{Objects: s.objects, Notes: s.notes, Distrust: s.Check}
	if s.Shard.Count > 0 {
		s.part = &shard.Part{Shard: s.Shard, Notes: s.notes, Scope: s.scope, LeftToLast: s.isOnlyCopied}
		s.pointers.Choose = s.part.Choose
		s.Frozen = true // It sees too little to tell a move from a deletion.
	}
}

// placeOfBase returns where the bytes of one of a mod's base packs are.
func (s *Session) placeOfBase(name string) (string, error) {
	if _, err := scan.ReadFile(name, lfs.MaxPointerSize); !errors.Is(err, scan.ErrPointer) {
		return name, nil // Mounting reports any other failure.
	}
	file, err := lfs.ReadFile(name)
	if err != nil {
		return "", err
	}
	if s.LFS {
		return s.objects.Place(file)
	}
	if s.RecallPointers {
		if stored, found := s.objects.Stored(file); found {
			return stored, nil
		}
	}
	return "", scan.ErrPointer
}

// isOnlyCopied reports whether a file, if it ships, is shipped from where it lies.
func (s *Session) isOnlyCopied(file *scan.File) bool {
	if file.Class == scan.Input {
		return file.Size >= jobs.LeftInSource
	}
	return jobs.StaysInSource(s.importers.ForFile(file), file.Size)
}

// cookAll is Cook, twice for a shard that reads only its own files.
func (s *Session) cookAll(ctx context.Context) (*Pass, error) {
	if s.part == nil {
		return s.Cook(ctx, Identify)
	}
	s.part.Images = false
	first, err := s.Cook(ctx, Identify)
	if err != nil || first.Tally.Overtaken {
		return first, err
	}
	s.noteCooked(first)
	s.part.Images = true
	second, err := s.Cook(ctx, Identify)
	// A check that failed has replaced the result, and would not fail again.
	second.Tally.Failures = append(second.Tally.Failures, first.Tally.Failures...)
	return second, err
}

// putNotes gives the caches what a checkout of pointers needs beside the outcomes. A
// build that shares no cache has no reader for them, and is spared the hashing.
func (s *Session) putNotes(pass *Pass) {
	if !s.LFS && !s.RemoteWrite && s.CacheDir == "" {
		return
	}
	all := s.LFS || s.RemoteWrite || !anyReused(pass.Plan)
	noting := scan.Noting{Notes: s.notes, All: all}
	if all {
		noting.Unscanned = pass.Inputs.Unscanned()
	}
	if !pass.Tree.PutNotes(noting) && !s.LFS {
		return
	}
	news := shard.Uses{Notes: s.notes, Scope: s.scope}.Put(pass.Plan, all)
	if s.part != nil && !s.part.Images {
		s.part.Adopt(pass.Sources, news)
	}
}

// anyReused reports whether an earlier build has filled the same cache.
func anyReused(p *plan.Plan) bool {
	for s := range p.Set().All {
		if p.Jobs(s).Any(plan.Reused) {
			return true
		}
	}
	return false
}
