package survey

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/identity/memory"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/shell"
	"github.com/galley/galley/internal/sidecar"
)

// This file brings back from git the sidecars that were deleted or emptied.

// lostSidecar returns git's version of a sidecar that has no id left, or nil.
func (s *Survey) lostSidecar(listing *match.Listing, f *gitFolder) (*sidecar.File, error) {
	hasID := func(entry sidecar.Entry) bool { return !entry.ID.IsZero() }
	if own := listing.Sidecar; own != nil && (len(own.Tombstones) > 0 || slices.ContainsFunc(own.Assets, hasID)) {
		return nil, nil
	}
	isTracked := len(f.tracked(project.SidecarName)) > 0
	past := new(pastSidecar)
	if isTracked {
		past = f.sidecarIn(staged)
	}
	isUnreadable := isTracked && past.object == ""
	if len(past.names) == 0 {
		past = f.sidecarIn(head)
	}
	remembered := s.State.Get(listing.Path)
	switch {
	case len(past.names) == 0 && isUnreadable && (remembered == "" || remembered.Gone()):
		return nil, unreadableSidecar(listing.Path, f)
	case len(past.names) == 0:
		return nil, nil
	case remembered.Gone() && !slices.ContainsFunc(listing.Files, func(file match.File) bool { return past.byName[asset.FoldPath(file.Name)] != nil }):
		return nil, nil // The folder was deleted, and this is another of its name.
	}
	// With other line ends than git would give it, git would take it for changed.
	if file, err := sidecar.Parse(f.CheckedOut(past.object, f.prefix+project.SidecarName)); err == nil && len(file.Assets) > 0 {
		return file, nil
	}
	return new(past.File), nil
}

func unreadableSidecar(folderPath string, f *gitFolder) error {
	reason := "this clone does not have its contents"
	if f.Refusal != nil {
		reason = f.Refusal.Error()
	}
	name := assetpath.DisplaySidecar(folderPath)
	return problem.Problem{
		Path:    name,
		Message: "has lost its ids, and git cannot give them back: " + reason,
		Fix:     "restore it with:\n  " + shell.Command("git", "restore", name),
	}
}

// remembersAll reports whether local state can restore some entries of a folder. It then
// has the later version of them, with what was never committed.
func (s *Survey) remembersAll(folderPath string, entries []sidecar.Entry) bool {
	encoded := s.State.Get(folderPath)
	remembered := idsIn(&match.Evidence{Memories: []*memory.Folder{encoded.Decode(folderPath)}}, nil)
	return !encoded.Gone() && !slices.ContainsFunc(entries, func(entry sidecar.Entry) bool {
		// It restores none for a file that is not checked out.
		return !entry.ID.IsZero() && !remembered[entry.ID] || s.Tree.Lacks(assetpath.Join(folderPath, entry.Name))
	})
}

// restoreSidecar puts git's version in a listing, without the ids that other sidecars
// have come to hold. What a person has written in its place stays, and wins.
func (s *Survey) restoreSidecar(listing *match.Listing, past *sidecar.File, held map[asset.ID]bool) {
	isHeld := func(entry sidecar.Entry) bool {
		return slices.ContainsFunc(entry.IDs(), func(id asset.ID) bool { return held[id] })
	}
	entries := slices.DeleteFunc(slices.Clone(past.Assets), isHeld)
	if len(entries) == 0 || s.remembersAll(listing.Path, entries) {
		return
	}
	restored := *past
	if own := listing.Sidecar; own != nil && !own.IsEmpty() {
		restored = *own
		restored.Defaults = past.Defaults.With(own.Defaults...)
		entries = withWritten(entries, own.Assets)
	}
	restored.Assets = entries
	restored.Tombstones = slices.DeleteFunc(slices.Clone(past.Tombstones), isHeld)
	listing.Sidecar = &restored
	listing.Restored = true
}

// withWritten adds entries that have no id to those that do.
func withWritten(entries, written []sidecar.Entry) []sidecar.Entry {
	for _, own := range written {
		i := slices.IndexFunc(entries, func(entry sidecar.Entry) bool { return asset.SamePath(entry.Name, own.Name) })
		if i < 0 {
			entries = append(entries, own)
			continue
		}
		own.ID = entries[i].ID
		own.Hash = entries[i].Hash
		own.Absorb(&entries[i])
		entries[i] = own
	}
	return entries
}

// goneInGit stands in for local state, where there is none. It returns a memory for each
// folder that is gone with its sidecar, since its files may be among the new ones.
func (s *Survey) goneInGit(evidence *match.Evidence) (memories []*memory.Folder) {
	root := s.inGit(".")
	if root == nil || !s.State.IsEmpty() {
		return nil
	}
	held := sync.OnceValue(func() map[asset.ID]bool { return idsIn(evidence, nil) })
	for _, entry := range root.index().Under(root.prefix) {
		if entry.Type != git.File || entry.Stage != 0 || !strings.HasSuffix(entry.Path, "/"+project.SidecarName) {
			continue
		}
		folderPath := path.Dir(entry.Path[len(root.prefix):])
		scanned := s.Tree.Folder(folderPath)
		isThere := scanned != nil && (scanned.Sidecar != nil || scanned.Sources > 0)
		if isThere || s.isUnlistable(folderPath) {
			continue
		}
		m := &memory.Folder{Path: folderPath}
		for _, past := range s.inGit(folderPath).sidecarIn(staged).Assets {
			if !held()[past.ID] {
				m.Entries = append(m.Entries, memory.Entry{Entry: past, Latest: cmp.Or(s.HashAtHead(folderPath, past.ID), past.Hash)})
			}
		}
		memories = append(memories, m)
	}
	return memories
}
