package scan

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/internal/assetpath"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/git"
	"github.com/galley/galley/internal/project"
)

// Gap is a file or folder that git or a link says is there, and that is not. It has
// not been deleted, and a release must not go without it.
type Gap struct {
	// Path starts at assets/, and with "../" if it lies outside.
	Path  string
	cause cause
}

type cause uint8

const (
	noSubmodule cause = iota + 1
	notInSparseCheckout
	linkAsFile
	deadLink
	unreadableIndex
)

var errDeadLink = errors.New("is a link to something that does not exist")

// Problem says what is lacking, and how to get it.
func (g Gap) Problem() problem.Problem {
	p := problem.Problem{Path: project.Display(g.Path)}
	switch g.cause {
	case noSubmodule:
		p.Message = "is not here, since a submodule is not checked out"
		p.Fix = "run `git submodule update --init --recursive`"
	case notInSparseCheckout:
		p.Message = "is not here, since a sparse checkout hides it"
		p.Fix = "add it with `git sparse-checkout add`, or run `git sparse-checkout disable`"
	case linkAsFile:
		p.Message = "is a link, which git has checked out as a plain file"
		p.Fix = "clone with `git clone -c core.symlinks=true`; Windows allows that in developer mode"
	case deadLink:
		p.Message = errDeadLink.Error()
		p.Fix = "restore what it leads to, or delete it"
	case unreadableIndex:
		p.Message = "may lack files, since git's index cannot be read"
		p.Fix = "see what `git status` says"
	}
	if !isOutside(g.Path) && g.Path != "." {
		p.Fix += "; if it should not ship, add it to ignore in cook.toml"
	}
	return p
}

func isOutside(assetPath string) bool {
	return assetPath == ".." || strings.HasPrefix(assetPath, "../")
}

// GapAt returns the gap at or above a clean path from assets/. It also knows those
// that are not in Gaps: what would not ship, and the links that are in Problems.
func (t *Tree) GapAt(assetPath string) (Gap, bool) {
	if len(t.gaps) == 0 {
		return Gap{}, false
	}
	for name := asset.FoldPath(assetPath); name != ".."; name = path.Dir(name) {
		if gap, found := t.gaps[name]; found || name == "." || name == "/" {
			return gap, found
		}
	}
	return Gap{}, false
}

// Lacks reports whether a path is in a gap.
func (t *Tree) Lacks(assetPath string) bool {
	_, found := t.GapAt(assetPath)
	return found
}

// findGaps fills in a tree's gaps, before its files are hashed.
func (w *walker) findGaps(tree *Tree) error {
	checkouts := openCheckouts(w.project)
	checkouts.search(tree)
	absences := checkouts.found
	tree.Repositories = checkouts.repositories
	tree.gaps = map[string]Gap{}
	judge := gapJudge{walker: w, tree: tree, entered: map[*Folder]map[string]bool{}}
	listed := map[string]bool{}
	add := func(gap Gap, matters bool) {
		tree.gaps[asset.FoldPath(gap.Path)] = gap
		tree.dropFile(gap.Path)
		if matters && !listed[gap.Path] {
			listed[gap.Path] = true
			tree.Gaps = append(tree.Gaps, gap)
		}
	}
	for _, mount := range w.mounts(tree) {
		for _, absent := range absences {
			if place, found := mount.pathOf(absent.place); found {
				mayShip := func(s suspect) bool { return judge.mayShip(path.Join(place, s.path), s.mayBeFolder) }
				add(Gap{place, absent.cause}, slices.ContainsFunc(absent.files, mayShip))
			}
		}
	}
	for _, link := range w.dead {
		// Even one that is an error of its own may have been a folder, which is not deleted.
		tree.gaps[asset.FoldPath(link.assetPath)] = Gap{link.assetPath, deadLink}
	}
	for _, gap := range w.deadLinks(tree, absences) {
		add(gap, judge.mayShip(gap.Path, true))
	}
	if checkouts.unreadable != nil {
		tree.Gaps = append(tree.Gaps, Gap{".", unreadableIndex})
	}
	slices.SortFunc(tree.Gaps, func(a, b Gap) int { return cmp.Compare(a.Path, b.Path) })
	return checkouts.save(w.options.Disk)
}

// mount is a real folder that the tree has under some path.
type mount struct {
	dir, assetPath string
}

func (w *walker) mounts(tree *Tree) []mount {
	mounts := []mount{{w.project.Root, ".."}}
	for _, folder := range tree.Folders {
		if folder.Err != nil || folder.Parent != nil && !folder.isLink {
			continue
		}
		if dir, err := filepath.EvalSymlinks(folder.Dir); err == nil && dir != w.project.AssetsDir() {
			mounts = append(mounts, mount{dir, folder.Path})
		}
	}
	return mounts
}

func (m mount) pathOf(place string) (assetPath string, found bool) {
	rest, found := strings.CutPrefix(place+string(filepath.Separator), m.dir+string(filepath.Separator))
	return assetpath.Resolve(m.assetPath, norm.NFC.String(filepath.ToSlash(rest))), found
}

// gapJudge says which gaps matter.
type gapJudge struct {
	*walker
	tree *Tree
	// entered spares a sidecar from being parsed for each of its files.
	entered map[*Folder]map[string]bool
}

// mayShip reports whether the build would differ if there were a file at a path, or
// something that may be a folder.
func (j gapJudge) mayShip(assetPath string, mayBeFolder bool) bool {
	config := &j.project.Config
	switch {
	case isOutside(assetPath):
		return assetPath == "../"+project.ConfigName
	case assetPath == ".":
		return true
	case config.Ignore.Match(assetPath) || slices.ContainsFunc(strings.Split(assetPath, "/"), project.Hidden):
		return false
	}
	name := asset.FoldPath(path.Base(assetPath))
	typed := j.options.typeOf(name)
	switch {
	case mayBeFolder || typed.Class == Input:
		return true
	case typed.OnDemand && !config.Include.Match(assetPath) && !config.Raw.Match(assetPath):
		return j.hasEntry(j.tree.Folder(path.Dir(assetPath)), name)
	}
	return j.options.KindAt(config, assetPath) != 0
}

// hasEntry says no of a folder that is lacking, whose sidecar is a gap of its own.
func (j gapJudge) hasEntry(folder *Folder, folded string) bool {
	if _, known := j.entered[folder]; !known && folder != nil {
		j.entered[folder] = folder.entered()
	}
	return j.entered[folder][folded]
}

// deadLinks returns the links that lead to what git has not checked out, and the other
// dead ones that would pass in silence for their names, though each may have been a
// folder. The rest are errors of their own.
func (w *walker) deadLinks(tree *Tree, absences []absence) (gaps []Gap) {
	for _, link := range w.dead {
		folder, place := tree.Find(link.assetPath)
		isSilent := folder != nil && folder.Files[place].Class == Unshipped
		target := targetOf(link.place)
		leadsInto := func(absent absence) bool { return within(absent.place, target) }
		if i := slices.IndexFunc(absences, leadsInto); i >= 0 {
			gaps = append(gaps, Gap{link.assetPath, absences[i].cause})
		} else if isSilent && !strings.Contains(filepath.ToSlash(target), "/.git/annex/") { // That has only files.
			gaps = append(gaps, Gap{link.assetPath, deadLink})
		}
	}
	return gaps
}

// link is a link that the walk could not follow.
type link struct {
	assetPath, place string
}

func (w *walker) noteDeadLink(folder *Folder, file *File) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.dead = append(w.dead, link{folder.PathOf(file), folder.DiskPathOf(file)})
}

func targetOf(link string) string {
	target, _ := os.Readlink(link)
	if filepath.IsAbs(target) {
		return target
	}
	dir, _ := filepath.EvalSymlinks(filepath.Dir(link))
	return filepath.Join(dir, target)
}

// dropFile takes out of the tree what stands in a gap's place, if anything does.
func (t *Tree) dropFile(assetPath string) {
	folder, place := t.Find(assetPath)
	if folder == nil || folder.Files[place].Name != path.Base(assetPath) {
		return
	}
	if folder.Files[place].Class == Source {
		folder.Sources--
	}
	folder.Files = slices.Delete(folder.Files, place, place+1)
}

// SetAside keeps a source from shipping, for a reason that identity has found.
func (f *Folder) SetAside(file *File, reason shipping.Reason) {
	unshipped := file.Type
	unshipped.Class = Unshipped
	f.retype(file, unshipped, reason)
}

// CheckLink refuses a name that is there, if it is a link that leads nowhere. That is not
// the same as a file that is absent.
func CheckLink(name string) error {
	if _, err := os.Stat(name); errors.Is(err, fs.ErrNotExist) {
		return errDeadLink
	}
	return nil
}

// mayBeReadFromGap returns the test for an input that a model which is not checked out
// may read. If git tracks one that has no entry, that is how it was committed.
func (t *Tree) mayBeReadFromGap() func(*Folder, *File) bool {
	indexes := map[git.Repository]func() (git.Index, error){}
	for _, repository := range t.Repositories {
		indexes[repository] = sync.OnceValues(repository.Index)
	}
	return func(folder *Folder, input *File) bool {
		if len(t.Gaps) == 0 {
			return false
		}
		repository, prefix, _ := git.Find(folder.Dir)
		if indexes[repository] == nil {
			return false
		}
		index, _ := indexes[repository]()
		return len(index.At(prefix+input.DiskName)) > 0
	}
}
