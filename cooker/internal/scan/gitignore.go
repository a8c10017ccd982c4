package scan

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/stamp"
	"github.com/galley/galley/internal/statefile"
	"github.com/galley/galley/internal/wire"
)

// gitIgnores finds the new files that git ignores. An id for one would be committed
// without its file, and so be missing from every other checkout.
//
// Starting git costs more than a small no-op build. So each folder's answer is
// kept with a digest of all that it rests on, and git is asked only about the
// folders for which that has changed.
type gitIgnores struct {
	state    *statefile.File
	arrivals []string

	mutex sync.Mutex
	// open has the folders that git must be asked about.
	open map[*checkout][]*Folder
}

// checkout is a part of the tree that one run of git can answer for. A submodule
// starts another, and so does a link to a folder, since git follows none.
type checkout struct {
	dir   string
	index stamp.Stamp
}

// gitPlace is where a folder stands with git. Outside a repository it is zero.
type gitPlace struct {
	checkout *checkout
	// rules stands for every file of ignore rules that applies in the folder.
	rules asset.Hash
}

func openGitIgnores(p *project.Project, arrivals []string) *gitIgnores {
	return &gitIgnores{state: statefile.Load(p.StatePath("git-ignores"), "1"), arrivals: arrivals, open: map[*checkout][]*Folder{}}
}

// placeInGit finds a folder's place from that of its parent, and its own hidden files.
func placeInGit(folder *Folder) gitPlace {
	if folder.Parent == nil || folder.isLink || slices.Contains(folder.hidden, ".git") {
		return startCheckout(folder.Dir)
	}
	place := folder.Parent.git
	if slices.Contains(folder.hidden, ".gitignore") {
		w := wire.Writer(slices.Clone(place.rules[:]))
		stamp.Of(filepath.Join(folder.Dir, ".gitignore")).Stamp.Write(&w)
		place.rules = asset.Sum(w)
	}
	return place
}

func startCheckout(dir string) gitPlace {
	files, found := git.FindIgnoreFiles(dir)
	if !found {
		return gitPlace{}
	}
	var w wire.Writer
	for _, name := range files.Rules {
		stamp.Of(name).Stamp.Write(&w)
	}
	return gitPlace{&checkout{dir: dir, index: stamp.Of(files.Index).Stamp}, asset.Sum(w)}
}

// gitAnswer is what is remembered of one folder.
type gitAnswer struct {
	// matched says that a rule matches some file. Whether such a file is new
	// depends on the sidecar and on git's index.
	matched bool
	digest  asset.Hash
	leftOut []string
}

// gitDigest stands for all that the answer for a folder rests on.
func (f *Folder) gitDigest(matched bool) asset.Hash {
	const usualName = 24
	w := make(wire.Writer, 0, usualName*len(f.Files)+256)
	w.Raw(f.git.rules[:])
	for i := range f.Files {
		w.String(f.Files[i].DiskName)
	}
	if matched {
		f.git.checkout.index.Write(&w)
		if f.Sidecar != nil {
			f.Sidecar.stamp.Write(&w)
		}
	}
	return asset.Sum(w)
}

// recall applies what is remembered of a folder, or else notes it for ask and returns false.
func (g *gitIgnores) recall(folder *Folder) bool {
	if folder.git.checkout == nil || folder.Ignored || len(folder.Files) == 0 {
		return true
	}
	r := wire.NewReader(g.state.Get(folder.Path))
	answer := gitAnswer{matched: r.Bool()}
	r.Raw(answer.digest[:])
	for r.More() {
		answer.leftOut = append(answer.leftOut, r.String())
	}
	if answer.digest == folder.gitDigest(answer.matched) {
		g.leaveOut(folder, answer.leftOut)
		return true
	}
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.open[folder.git.checkout] = append(g.open[folder.git.checkout], folder)
	return false
}

func (g *gitIgnores) leaveOut(folder *Folder, names []string) {
	for _, name := range names {
		place, found := folder.Find(name)
		if !found {
			continue
		}
		file := &folder.Files[place]
		arrives := slices.ContainsFunc(g.arrivals, func(arrival string) bool { return asset.SamePath(arrival, folder.PathOf(file)) })
		if file.Class >= Input && !arrives {
			folder.leaveOut(file, shipping.GitIgnored)
		}
	}
}

// ask settles the folders that recall did not, and returns them. Where git fails
// or is not installed, nothing is left out and nothing is remembered.
func (g *gitIgnores) ask(ctx context.Context) (asked []*Folder) {
	for within, folders := range g.open {
		var names []string
		for _, folder := range folders {
			prefix := within.prefixOf(folder)
			names = append(names, prefix+project.SidecarName)
			for i := range folder.Files {
				names = append(names, prefix+folder.Files[i].DiskName)
			}
		}
		if ignored, answered := git.Ignored(ctx, within.dir, names); answered {
			for _, folder := range folders {
				g.settle(folder, ignored)
			}
		}
		asked = append(asked, folders...)
	}
	return asked
}

// prefixOf returns what starts the path from the checkout of each file in a folder.
func (c *checkout) prefixOf(folder *Folder) string {
	if folder.Dir == c.dir {
		return ""
	}
	return filepath.ToSlash(folder.Dir[len(c.dir+string(os.PathSeparator)):]) + "/"
}

func (g *gitIgnores) settle(folder *Folder, ignored map[string]bool) {
	var answer gitAnswer
	prefix := folder.git.checkout.prefixOf(folder)
	// A folder whose sidecar is ignored too is kept in some other way, or generated.
	keptByGit := !ignored[prefix+project.SidecarName]
	entered := sync.OnceValue(folder.entered)
	for i := range folder.Files {
		file := &folder.Files[i]
		if ignored[prefix+file.DiskName] && keptByGit {
			answer.matched = true
			if !entered()[file.folded] {
				answer.leftOut = append(answer.leftOut, file.Name)
			}
		}
	}
	g.leaveOut(folder, answer.leftOut)
	answer.digest = folder.gitDigest(answer.matched)

	var w wire.Writer
	w.Bool(answer.matched)
	w.Raw(answer.digest[:])
	for _, name := range answer.leftOut {
		w.String(name)
	}
	g.state.Set(folder.Path, w)
}

func (g *gitIgnores) save(tree *Tree, d disk.Disk) error {
	g.state.Retain(func(folder string) bool { return tree.Folder(folder) != nil })
	return g.state.Save(d)
}
