package survey

import (
	"context"
	"io"
	"path"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
)

// history reads the sidecars and sources that git has. It starts git only when it is
// first asked for one, and asks for none twice.
type history struct {
	repositories map[git.Repository]*repository
	// folders are by path. One outside git is nil.
	folders map[string]*gitFolder
}

// repository is that of the project, or one inside it, such as a submodule.
type repository struct {
	git.Objects
	index   func() git.Index
	stashes func() []string
}

// gitFolder is one of the tree's folders, or one that is gone, as git has it.
type gitFolder struct {
	*repository
	// prefix starts the path of each of its files from the top of the repository.
	prefix string
	// sidecars are by commit.
	sidecars map[string]*pastSidecar
	hashes   map[string]sidecar.Hash
}

// pastSidecar is a sidecar in a commit. One that is absent or broken is empty.
type pastSidecar struct {
	sidecar.File
	// object is "" if git does not have it.
	object string
	byName map[string]*sidecar.Entry // by folded name
	names  map[asset.ID]string
}

// Two names that git takes for a commit.
const (
	staged = ""
	head   = "HEAD"
)

// inGit returns a folder as git has it, or nil. One that is not in the tree belongs to
// the repository of the nearest that is.
func (s *Survey) inGit(folderPath string) *gitFolder {
	h := &s.history
	if f, known := h.folders[folderPath]; known || len(s.Tree.Repositories) == 0 {
		return f
	}
	if h.folders == nil {
		*h = history{repositories: map[git.Repository]*repository{}, folders: map[string]*gitFolder{}}
	}
	var f *gitFolder
	if scanned := s.Tree.Folder(folderPath); scanned != nil {
		if found, prefix, isInGit := git.Find(scanned.Dir); isInGit {
			f = newGitFolder(h.open(found), prefix)
		}
	} else if parent := s.inGit(path.Dir(folderPath)); parent != nil {
		f = newGitFolder(parent.repository, parent.prefix+path.Base(folderPath)+"/")
	}
	h.folders[folderPath] = f
	return f
}

func newGitFolder(r *repository, prefix string) *gitFolder {
	return &gitFolder{repository: r, prefix: prefix, sidecars: map[string]*pastSidecar{}, hashes: map[string]sidecar.Hash{}}
}

func (h *history) open(found git.Repository) *repository {
	if h.repositories[found] == nil {
		h.repositories[found] = &repository{
			Objects: git.Objects{Repository: found},
			stashes: sync.OnceValue(found.Stashes),
			index: sync.OnceValue(func() git.Index {
				index, _ := found.Index() // The scan reports one that cannot be read.
				return index
			}),
		}
	}
	return h.repositories[found]
}

// CloseGit ends the git processes that the survey has started.
func (s *Survey) CloseGit() {
	for _, r := range s.history.repositories {
		r.Close()
	}
	s.history = history{}
}

// tracked returns what the index has for one of the folder's files. On macOS git has
// names in NFC, however the disk spells them.
func (f *gitFolder) tracked(name string) git.Index {
	if entries := f.index().At(f.prefix + name); len(entries) > 0 {
		return entries
	}
	return f.index().At(norm.NFC.String(f.prefix + name))
}

// nameIn returns git's name for one of the folder's files in a commit.
func (f *gitFolder) nameIn(commit, name string) string { return commit + ":" + f.prefix + name }

// sidecarIn returns the folder's sidecar in a commit.
func (f *gitFolder) sidecarIn(commit string) *pastSidecar {
	if past := f.sidecars[commit]; past != nil {
		return past
	}
	past := &pastSidecar{byName: map[string]*sidecar.Entry{}, names: map[asset.ID]string{}}
	f.sidecars[commit] = past
	past.object = f.Read(f.nameIn(commit, project.SidecarName), func(contents io.Reader) {
		data, _ := io.ReadAll(io.LimitReader(contents, sidecar.MaxSize+1))
		if file, err := sidecar.Parse(data); err == nil {
			past.File = *file
		}
	})
	for i := range past.Assets {
		if entry := &past.Assets[i]; !entry.ID.IsZero() {
			past.byName[asset.FoldPath(entry.Name)] = entry
			past.names[entry.ID] = entry.Name
		}
	}
	return past
}

// entryIn returns the entry with an id that a file has in a commit, or nil.
func (f *gitFolder) entryIn(commit, name string) *sidecar.Entry {
	return f.sidecarIn(commit).byName[asset.FoldPath(name)]
}

// hashOf returns the hash of what git knows by a name, or zero.
func (f *gitFolder) hashOf(name string) sidecar.Hash {
	if _, known := f.hashes[name]; !known {
		f.hashes[name] = 0
		f.Read(name, func(contents io.Reader) {
			hash, _ := scan.TextHash(context.Background(), contents) // It is zero after a failure.
			f.hashes[name] = sidecar.Short(hash)
		})
	}
	return f.hashes[name]
}

// HashAtHead returns the hash that git's HEAD has for an asset of a folder, or zero. A
// pull may have changed a file since the last build. The folder's sidecar in that
// commit says which file it is.
func (s *Survey) HashAtHead(folderPath string, id asset.ID) sidecar.Hash {
	f := s.inGit(folderPath)
	if f == nil || f.sidecarIn(head).names[id] == "" {
		return 0
	}
	return f.hashOf(f.nameIn(head, f.sidecarIn(head).names[id]))
}

// HashesInGit returns the hash of each version that git has brought to a tracked path.
// One that cannot be read is zero. A version that is only staged is a person's own,
// unless a merge is under way or it is known to come from a commit.
func (s *Survey) HashesInGit(assetPath string, isFromCommit bool) (hashes []sidecar.Hash) {
	folder, place := s.Tree.Find(assetPath)
	name := folder.Files[place].DiskName
	f := s.inGit(folder.Path)
	for _, version := range f.tracked(name) {
		atHead := f.Read(head+":"+version.Path, nil)
		if isFromCommit || version.Object() == atHead || version.Stage != 0 || f.Busy() || f.Refusal != nil {
			hashes = append(hashes, f.hashOf(version.Object()))
		}
	}
	return hashes
}
