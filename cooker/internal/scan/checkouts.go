package scan

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/stamp"
	"github.com/galley/galley/internal/statefile"
	"github.com/galley/galley/internal/wire"
)

// checkouts finds what git has not checked out, in the project's repository and in
// those inside it.
//
// Few entries of an index can be absent without having been deleted, and in most
// projects none. Those suspects are kept with the index's stamp, so that a no-op build
// looks at them alone.
type checkouts struct {
	project *project.Project
	state   *statefile.File

	repositories []git.Repository
	found        []absence
	// nested has the folders whose repositories are still to be searched.
	nested []string
	// unreadable says why an index could not be read.
	unreadable error
}

// absence is the topmost file or folder on disk of some that git has not checked out.
type absence struct {
	place string
	cause cause
	// files are the suspects that it stands for, with their paths from there.
	files []suspect
}

// suspect is an entry of an index that may not be on disk as git has it.
type suspect struct {
	path  string
	cause cause
	// mayBeFolder says that git does not list what it holds.
	mayBeFolder bool
	// size is that of the file which stands for a link.
	size int64
}

func openCheckouts(p *project.Project) *checkouts {
	return &checkouts{project: p, state: statefile.Load(p.StatePath("git-checkouts"), "1")}
}

func (c *checkouts) search(tree *Tree) {
	c.nested = []string{c.project.Root}
	// A clone need not be a submodule of the one around it.
	for _, folder := range tree.Folders {
		if folder.Err == nil && slices.Contains(folder.hidden, ".git") {
			c.nested = append(c.nested, folder.Dir)
		}
	}
	for ; len(c.nested) > 0; c.nested = c.nested[1:] {
		c.searchFrom(c.nested[0])
	}
}

// searchFrom searches what the repository around a folder has in that folder.
func (c *checkouts) searchFrom(dir string) {
	repository, prefix, found := git.Find(dir)
	if !found || slices.Contains(c.repositories, repository) {
		return
	}
	c.repositories = append(c.repositories, repository)
	dir = filepath.Join(repository.Top, prefix)
	var last *absence
	var lastPath string
	for _, s := range c.suspects(repository, prefix) {
		rest, isBelow := strings.CutPrefix(s.path, lastPath+"/")
		if last == nil || !isBelow {
			top := c.topmostAbsent(dir, s)
			if top == "" {
				continue
			}
			c.found = append(c.found, absence{place: filepath.Join(dir, top), cause: s.cause})
			last = &c.found[len(c.found)-1]
			lastPath = top
			rest = s.path[len(top):]
		}
		s.path = rest
		last.files = append(last.files, s)
	}
}

// topmostAbsent returns a suspect's path, or that of its highest folder that is absent,
// or "" if it is there after all.
func (c *checkouts) topmostAbsent(dir string, s suspect) string {
	place := filepath.Join(dir, s.path)
	info, err := os.Lstat(place)
	switch {
	case s.cause == linkAsFile:
		if err == nil && info.Mode().IsRegular() && info.Size() == s.size {
			return s.path
		}
		return ""
	case err == nil && s.cause == noSubmodule && info.IsDir():
		return c.checkSubmodule(place, s)
	case err == nil && s.mayBeFolder && info.IsDir():
		return s.path // A person has made the folder, and it lacks what git has there.
	case !errors.Is(err, fs.ErrNotExist):
		return ""
	}
	top := s.path
	for strings.Contains(top, "/") {
		if _, err := os.Lstat(filepath.Join(dir, path.Dir(top))); err == nil {
			break
		}
		top = path.Dir(top)
	}
	return top
}

// checkSubmodule takes one for checked out if it has any file, as after it was copied.
func (c *checkouts) checkSubmodule(place string, s suspect) (absentPath string) {
	if repository, prefix, found := git.Find(place); found && prefix == "" {
		// A clone that was cut short has no index.
		if _, err := os.Stat(repository.IndexFile()); err == nil {
			c.nested = append(c.nested, place)
			return ""
		}
	}
	entries, _ := os.ReadDir(place)
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !project.Hidden(entry.Name()) }) {
		return ""
	}
	return s.path
}

// suspects returns those under a prefix, with their paths from there.
func (c *checkouts) suspects(repository git.Repository, prefix string) (suspects []suspect) {
	key := filepath.Join(repository.Top, prefix)
	now := stamp.Of(repository.IndexFile()).Stamp
	r := wire.NewReader(c.state.Get(key))
	if stamp.Read(r) == now {
		for r.More() {
			suspects = append(suspects, suspect{path: r.String(), cause: cause(r.Uint()), mayBeFolder: r.Bool(), size: int64(r.Uint())})
		}
		return suspects
	}
	index, err := repository.Index()
	if err != nil {
		c.unreadable = err
		return nil
	}
	// Git replaces its index whole, so no other has this stamp.
	var w wire.Writer
	now.Write(&w)
	for _, entry := range index.Under(prefix) {
		s := suspectOf(repository, &entry)
		if s.cause == 0 {
			continue
		}
		s.path = strings.TrimSuffix(entry.Path[len(prefix):], "/")
		suspects = append(suspects, s)
		w.String(s.path)
		w.Uint(uint64(s.cause))
		w.Bool(s.mayBeFolder)
		w.Uint(uint64(s.size))
	}
	c.state.Set(key, w)
	return suspects
}

// suspectOf returns one with no path, and with no cause for an ordinary entry.
func suspectOf(repository git.Repository, entry *git.Entry) suspect {
	switch {
	case entry.Sparse:
		return suspect{cause: notInSparseCheckout, mayBeFolder: entry.Type != git.File}
	case entry.Type == git.Submodule:
		return suspect{cause: noSubmodule, mayBeFolder: true}
	case entry.Type != git.Link:
		return suspect{}
	}
	// Where it makes no links, git writes a file that holds the link's target.
	const longestTarget = 4096
	place := filepath.Join(repository.Top, entry.Path)
	if info, err := os.Lstat(place); err == nil && info.Mode().IsRegular() && info.Size() <= longestTarget {
		if data, _ := os.ReadFile(place); entry.Holds(data) {
			return suspect{cause: linkAsFile, mayBeFolder: true, size: info.Size()}
		}
	}
	return suspect{}
}

func (c *checkouts) save(d disk.Disk) error { return c.state.Save(d) }
