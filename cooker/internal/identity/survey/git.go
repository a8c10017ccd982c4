package survey

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/galley/galley/cooker/internal/identity/match"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/sidecar"
)

// This file adds to the evidence what git knows of the sources that have no id.

// hints are what git has said, before it is known which ids the project still holds.
type hints struct {
	sidecars map[*match.Listing]*sidecar.File
	files    []newFile
}

// newFile is a source to which its sidecar gives no id.
type newFile struct {
	*match.File
	scanned *scan.File
	folder  *scan.Folder
	inGit   *gitFolder
}

// gitPath is for a file that git tracks.
func (f newFile) gitPath() string { return f.tracked()[0].Path }

func (f newFile) tracked() git.Index { return f.inGit.tracked(f.scanned.DiskName) }

// askGit starts git only for a folder that has lost its sidecar, a new file that git
// tracks, or any new file while there is a stash.
func (s *Survey) askGit(evidence *match.Evidence) (hints, error) {
	found := hints{sidecars: map[*match.Listing]*sidecar.File{}}
	var problems problem.List
	for _, listing := range evidence.Listings {
		files := s.newFiles(listing)
		if len(files) == 0 {
			continue
		}
		lost, err := s.lostSidecar(listing, files[0].inGit)
		problems = append(problems, problem.From("", err)...)
		if lost != nil {
			found.sidecars[listing] = lost
		}
		found.files = append(found.files, files...)
	}
	if len(found.files) == 0 {
		return found, nil
	}
	evidence.Memories = append(evidence.Memories, s.goneInGit(evidence)...)
	// In a project's first build, no commit has an id to give.
	hasSidecar := func(folder *scan.Folder) bool { return folder.Sidecar != nil }
	if len(found.sidecars) > 0 || slices.ContainsFunc(s.Tree.Folders, hasSidecar) {
		s.traceFiles(found.files)
	}
	return found, problems.Err()
}

// newFiles returns those of a listing, if it is in git.
func (s *Survey) newFiles(listing *match.Listing) (files []newFile) {
	folder := s.Tree.Folders[listing.Index]
	if folder.Sources == 0 || len(s.Tree.Repositories) == 0 {
		return nil
	}
	hasID := map[string]bool{}
	if listing.Sidecar != nil {
		for i := range listing.Sidecar.Assets {
			entry := &listing.Sidecar.Assets[i]
			hasID[asset.FoldPath(entry.Name)] = !entry.ID.IsZero()
		}
	}
	for i := range folder.Files {
		if file := &listing.Files[i]; file.Source && !hasID[asset.FoldPath(file.Name)] && s.inGit(folder.Path) != nil {
			files = append(files, newFile{File: file, scanned: &folder.Files[i], folder: folder, inGit: s.inGit(folder.Path)})
		}
	}
	return files
}

// traceFiles looks for each file's entry, first where that is cheap.
func (s *Survey) traceFiles(files []newFile) {
	untraced := map[*repository][]newFile{}
	for _, f := range files {
		if len(f.tracked()) == 0 {
			f.Git = f.inStash()
			continue
		}
		f.Git = &match.InGit{Tracked: true}
		if !f.findOrigin(slices.Concat(likelyOrigins, f.inGit.stashes())...) {
			untraced[f.inGit.repository] = append(untraced[f.inGit.repository], f)
		}
	}
	for r, files := range untraced {
		traceCommitted(r, files)
	}
}

// likelyOrigins are the commits from which git brings files into the work tree, while
// it merges, picks or rebases, and the one that a rebase has left behind.
var likelyOrigins = []string{head, "MERGE_HEAD", "CHERRY_PICK_HEAD", "REBASE_HEAD", "ORIG_HEAD"}

// findOrigin takes the entry from the first commit that has one, and the very version
// of the file that git now tracks.
func (f newFile) findOrigin(commits ...string) bool {
	for _, commit := range commits {
		if entry := f.inGit.entryIn(commit, f.Name); entry != nil && f.isVersionIn(commit) {
			f.Git.Entry = entry
			f.Git.SameVersion = true
			return true
		}
	}
	return false
}

func (f newFile) isVersionIn(commit string) bool {
	object := f.inGit.Read(commit+":"+f.gitPath(), nil)
	return slices.ContainsFunc(f.tracked(), func(version git.Entry) bool { return version.Object() == object })
}

// traceCommitted serves files that a merge has kept, where that was committed without a
// build. The commit that last edited one still had its entry.
func traceCommitted(r *repository, files []newFile) {
	paths := map[string]bool{}
	common := files[0].inGit.prefix
	for _, f := range files {
		paths[f.gitPath()] = true
		common = commonFolder(common, f.inGit.prefix)
	}
	lastEdits := r.LastEdits(common, paths)
	for _, f := range files {
		if commit := lastEdits[f.gitPath()]; commit == "" || !f.findOrigin(commit) {
			f.Git.Entry = f.inGit.entryIn(head, f.Name)
		}
	}
}

// commonFolder returns the longest prefix of folders that two have in common.
func commonFolder(a, b string) string {
	for !strings.HasPrefix(b, a) {
		a, _ = path.Split(strings.TrimSuffix(a, "/"))
	}
	return a
}

// inStash returns the entry that a stash has taken from a file which git does not track,
// and has therefore left where it was, or nil.
func (f newFile) inStash() *match.InGit {
	for _, stash := range f.inGit.stashes() {
		if entry := f.inGit.entryIn(stash, f.Name); entry != nil && f.inGit.entryIn(stash+"^", f.Name) == nil {
			return &match.InGit{Entry: entry}
		}
	}
	return nil
}

// addIDs adds those that the hints name.
func (h hints) addIDs(ids map[asset.ID]bool) {
	for _, past := range h.sidecars {
		addIDs(ids, past.Assets...)
		addIDs(ids, past.Tombstones...)
	}
	for _, f := range h.files {
		if f.Git != nil && f.Git.Entry != nil {
			addIDs(ids, *f.Git.Entry)
		}
	}
}

// applyHints runs once the evidence has every sidecar that holds one of their ids.
func (s *Survey) applyHints(h hints, evidence *match.Evidence) {
	if len(h.sidecars) > 0 {
		held := idsIn(&match.Evidence{Listings: evidence.Listings}, nil)
		for listing, past := range h.sidecars {
			s.restoreSidecar(listing, past, held)
		}
	}
	// Where a stash has undone a move, the file is in both places. The id is back with the
	// old one, and another for the new one could not be merged with the stash.
	taken := sync.OnceValue(func() map[asset.ID]bool { return s.idsInUse(evidence) })
	for _, f := range h.files {
		if f.Git != nil && !f.Git.Tracked && taken()[f.Git.Entry.ID] {
			f.Source = false
			f.folder.SetAside(f.scanned, shipping.Stashed)
			s.SetAside = append(s.SetAside, f.folder.PathOf(f.scanned))
		}
	}
}

// idsInUse returns those of the tombstones, and of the entries that have a file.
func (s *Survey) idsInUse(evidence *match.Evidence) map[asset.ID]bool {
	ids := map[asset.ID]bool{}
	for _, listing := range evidence.Listings {
		if listing.Sidecar == nil {
			continue
		}
		addIDs(ids, listing.Sidecar.Tombstones...)
		for _, entry := range listing.Sidecar.Assets {
			if _, isThere := s.Tree.Folders[listing.Index].Find(entry.Name); isThere {
				addIDs(ids, entry)
			}
		}
	}
	return ids
}
