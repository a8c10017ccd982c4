package scan

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
)

// Options say how to scan.
type Options struct {
	// Types gives the type for each lower-case extension, such as ".png" or
	// ".level.toml". The longest that matches wins.
	Types map[string]Type
	// Raw is the type of any other file, and of one that raw in cook.toml matches.
	Raw Type
	// KindInBase, if set, returns the kind that a mod's base has at a path, or zero.
	KindInBase func(assetPath string) asset.Kind
	// Peekers are by the last extension. Version changes whenever what they find may.
	Peekers map[string]Peeker
	Version string
	// Arrivals are the paths to which `cook mv` may take a file. That is not new,
	// whatever git makes of it.
	Arrivals []string
	// KeepMissing says that a model with an entry and no file may come back.
	KeepMissing bool
	// Wanted are the paths of the files that were left out, and that a source refers to.
	Wanted []string
	// Pointers, if set, takes each Git LFS pointer for the file that it stands for.
	Pointers *Pointers
	// RecallPointers takes those that an earlier scan followed as it found them, though
	// they cannot be read. Any other pointer is an error.
	RecallPointers bool
	Pool           *work.Pool
	Disk           disk.Disk
}

// Scan lists and hashes a project's sources. The caller holds the project's
// lock. Trouble with single files is in the tree, not in the error.
func Scan(ctx context.Context, p *project.Project, options Options) (*Tree, error) {
	return (&walker{ctx: ctx, project: p, options: options, hashes: openHashes(p, options.Version)}).scan()
}

// Rescan is Scan for a caller that has itself changed a few things since. It
// takes over each folder of old that changed does not name, with all below it,
// so old is of no more use.
func Rescan(ctx context.Context, p *project.Project, options Options, old *Tree, changed func(folderPath string) bool) (*Tree, error) {
	w := &walker{ctx: ctx, project: p, options: options, hashes: old.hashes}
	// Links, and names that collide, tie folders to others.
	if !old.hasLinks && len(old.Problems) == 0 && len(old.gaps) == 0 {
		w.unchanged = func(folder *Folder) *Folder {
			if before := old.Folder(folder.Path); before != nil && before.Dir == folder.Dir && !changed(folder.Path) {
				return before
			}
			return nil
		}
	}
	return w.scan()
}

func (w *walker) scan() (*Tree, error) {
	w.git = openGitIgnores(w.project, w.options.Arrivals)
	w.hashes.options = &w.options
	tree := newTree(w.walkRoot())
	tree.ctx, tree.options = w.ctx, &w.options
	asked := w.git.ask(w.ctx)
	w.options.Pool.For(len(asked), func(i int) { w.hashes.recall(asked[i]) })
	if err := w.findGaps(tree); err != nil {
		return nil, err
	}
	tree.LinkedInto, tree.hashes, tree.hasLinks = w.linkedInto, w.hashes, len(w.linked) > 1 || len(w.linkedInto) > 0
	if err := w.hashes.refresh(w.ctx, w.project, tree); err != nil {
		return nil, err
	}
	if err := cmp.Or(w.hashes.save(tree, w.options.Disk), w.git.save(tree, w.options.Disk)); err != nil {
		return nil, err
	}
	warnings := make([]problem.List, len(tree.Folders))
	w.options.Pool.For(len(warnings), func(i int) { warnings[i] = tree.Folders[i].judgeContents() })
	tree.Warnings = slices.Concat(warnings...)
	tree.settleInputs(&w.options)
	problems := make([]problem.List, len(tree.Folders))
	w.options.Pool.For(len(problems), func(i int) {
		tree.markCollisions(tree.Folders[i])
		problems[i] = tree.Folders[i].problems()
	})
	tree.Problems = slices.Concat(problems...)
	return tree, nil
}

func newTree(root *Folder) *Tree {
	tree := &Tree{Folders: []*Folder{root}}
	for i := 0; i < len(tree.Folders); i++ {
		tree.Folders = append(tree.Folders, tree.Folders[i].children...)
	}
	slices.SortFunc(tree.Folders[1:], func(a, b *Folder) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Dir, b.Dir)) })
	tree.byFolded = make(map[string][]*Folder, len(tree.Folders))
	for i, folder := range tree.Folders {
		folder.Index = i
		tree.byFolded[folder.folded] = append(tree.byFolded[folder.folded], folder)
	}
	return tree
}

// markCollisions fails each source of a folder that the path rule cannot tell
// from another.
func (t *Tree) markCollisions(folder *Folder) {
	twins := t.byFolded[folder.folded]
	for i := range folder.Files {
		file := &folder.Files[i]
		alone := len(twins) == 1 && (i == 0 || folder.Files[i-1].folded != file.folded) &&
			(i+1 == len(folder.Files) || folder.Files[i+1].folded != file.folded)
		if file.Class != Source || alone {
			continue
		}
		if other := namesake(file, twins); other != "" {
			file.fail(problem.Problem{
				Message: fmt.Sprintf("its name differs from %s only by letter case or Unicode form", project.Display(other)),
				Fix:     "rename one of them: Windows and macOS cannot hold both",
			})
		}
	}
}

// namesake returns the path of another source in folders with file's folded name.
func namesake(file *File, folders []*Folder) string {
	for _, folder := range folders {
		for i := folder.first(file.folded); i < len(folder.Files) && folder.Files[i].folded == file.folded; i++ {
			if other := &folder.Files[i]; other != file && other.Class == Source {
				return folder.PathOf(other)
			}
		}
	}
	return ""
}

func (f *File) fail(err error) {
	f.Err, f.Hash, f.TextHash = err, asset.Hash{}, asset.Hash{}
}

func (f *Folder) problems() problem.List {
	if f.Ignored {
		return nil
	}
	list := problem.From(project.Display(f.Path), project.Cause(f.Err))
	for i := range f.Files {
		// An input's trouble belongs to the source that reads it.
		if file := &f.Files[i]; file.Err != nil && file.Class == Source {
			list = append(list, problem.From(project.Display(path.Join(f.Path, file.Name)), project.Cause(file.Err))...)
		}
	}
	return list
}
