package scan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/internal/sidecar"
	"github.com/galley/galley/internal/stamp"
)

// walker lists folders, several at a time.
type walker struct {
	ctx     context.Context
	project *project.Project
	options Options
	hashes  *hashes
	git     *gitIgnores
	// unchanged, if set, returns an earlier listing that stands for a folder, or nil.
	unchanged func(*Folder) *Folder

	mutex sync.Mutex
	// linked holds the real place of assets/ and of each folder that a link added.
	linked     []string
	linkedInto []string
	dead       []link
}

func (w *walker) walkRoot() *Folder {
	root := &Folder{Path: ".", folded: ".", Dir: w.project.AssetsDir()}
	if _, err := os.Lstat(root.Dir); errors.Is(err, fs.ErrNotExist) {
		return root
	}
	root.Err = w.follow(root.Dir).Err
	w.walk(root)
	return root
}

func (w *walker) walk(folder *Folder) {
	if folder.Err != nil || w.ctx.Err() != nil {
		return
	}
	var entries []stamp.Entry
	entries, folder.Err = stamp.List(folder.Dir, w.options.Pool.Ranges)
	folder.pointers = w.options.Pointers
	folder.Files = w.files(folder, entries)
	w.takeWanted(folder)
	folder.git = placeInGit(folder)
	// What git ignores is not hashed, so its answer comes first.
	if w.git.recall(folder) {
		w.hashes.recall(folder)
	}
	w.options.Pool.For(len(folder.children), func(i int) {
		if w.unchanged != nil {
			if before := w.unchanged(folder.children[i]); before != nil {
				folder.children[i], before.Parent = before, folder
				return
			}
		}
		w.walk(folder.children[i])
	})
}

// files returns a folder's Files, and gives it its sidecar and its children.
func (w *walker) files(folder *Folder, entries []stamp.Entry) []File {
	type named struct {
		entry        *stamp.Entry
		name, folded string
	}
	// Sorting these is cheaper than sorting whole Files.
	names := make([]named, 0, len(entries))
	for i := range entries {
		entry := &entries[i]
		if project.Hidden(entry.Name) {
			folder.hidden = append(folder.hidden, entry.Name)
		} else if !errors.Is(entry.Err, fs.ErrNotExist) {
			name := norm.NFC.String(entry.Name)
			names = append(names, named{entry, name, asset.FoldPath(name)})
		}
	}
	slices.SortFunc(names, func(a, b named) int {
		if order := strings.Compare(a.folded, b.folded); order != 0 {
			return order
		}
		return strings.Compare(a.entry.Name, b.entry.Name)
	})
	files := make([]File, 0, len(names))
	for _, n := range names {
		rules := rulesFor(&w.project.Config, folder, n.folded)
		entry := *n.entry
		if entry.Type == fs.ModeSymlink && !rules.ignored {
			entry = w.follow(filepath.Join(folder.Dir, entry.Name))
		}
		file := File{Name: n.name, DiskName: n.entry.Name, folded: n.folded, rules: rules, Size: entry.Stamp.Size, stamp: entry.Stamp, Err: cmp.Or(entry.Err, checkName(n.name))}
		if errors.Is(entry.Err, errDeadLink) {
			w.noteDeadLink(folder, &file)
		}
		switch {
		case entry.Type == fs.ModeDir:
			rules.leftOut = cmp.Or(rules.leftOut, shipping.ByFolderName(n.folded))
			folder.children = append(folder.children, &Folder{
				Path: path.Join(folder.Path, n.name), folded: path.Join(folder.folded, n.folded), Dir: filepath.Join(folder.Dir, file.DiskName),
				Parent: folder, Ignored: rules.ignored, rules: rules, isLink: n.entry.Type == fs.ModeSymlink, Err: file.Err,
			})
		case n.folded == project.SidecarName:
			folder.takeSidecar(file, entry.Type)
		default:
			w.options.classifyAt(&file, entry.Type, folder.Path)
			folder.hasReasons = folder.hasReasons || file.LeftOut == shipping.Secret
			folder.hasInputs = folder.hasInputs || file.mayBeInput
			file.Err = cmp.Or(file.Err, checkType(entry.Type))
			files = append(files, file)
			if file.Class == Source {
				folder.Sources++
			}
		}
	}
	return files
}

func (f *Folder) takeSidecar(file File, mode fs.FileMode) {
	file.Class, file.MaxSize, file.Err = Sidecar, sidecar.MaxSize, cmp.Or(file.Err, checkType(mode))
	if f.Sidecar != nil {
		file.Err = fmt.Errorf("this folder has both %s and %s; merge them into one", f.Sidecar.Name, file.Name)
	}
	f.Sidecar = &file
}

func checkName(name string) error {
	if utf8.ValidString(name) && strings.IndexByte(name, '\\') < 0 {
		return nil
	}
	return problem.Problem{Message: "its name holds a backslash or is not UTF-8", Fix: "rename it: other systems could not open it"}
}

func checkType(mode fs.FileMode) error {
	if mode != 0 {
		return errors.New("is not a regular file")
	}
	return nil
}

// follow describes what a link leads to, if that is in the project and, for a
// folder, not scanned under another name.
func (w *walker) follow(link string) stamp.Entry {
	entry := stamp.Of(link)
	target, err := Confine(w.project, link)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		entry.Err = errDeadLink
	case err != nil:
		entry.Err = err
	case entry.Type == fs.ModeDir && !w.claim(target):
		entry.Err = problem.Problem{Message: "is a link to a folder that overlaps other sources", Fix: "copy the folder, or add the link to ignore in cook.toml"}
	case entry.Type != fs.ModeDir:
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.linkedInto = append(w.linkedInto, filepath.Dir(target))
	}
	return entry
}

func (w *walker) claim(folder string) bool {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	for _, other := range w.linked {
		if within(other, folder) || within(folder, other) {
			return false
		}
	}
	w.linked = append(w.linked, folder)
	return true
}

// Confine resolves the links in a path, and refuses one that leaves the project
// or leads to something hidden: no .env, nor git's credentials, may reach a pack.
func Confine(p *project.Project, name string) (string, error) {
	target, err := filepath.EvalSymlinks(name)
	if err != nil {
		return "", err
	}
	const fix = "copy the files in, so that every checkout cooks the same bytes"
	if !within(p.Root, target) {
		return "", problem.Problem{Message: "is a link that leaves the project", Fix: fix}
	}
	inner, err := filepath.Rel(p.Root, target)
	// git-annex keeps large files there, and checks out links to them.
	inner = strings.TrimPrefix(filepath.ToSlash(inner), ".git/annex/objects/")
	if inner != "." && slices.ContainsFunc(strings.Split(inner, "/"), project.Hidden) {
		return "", problem.Problem{Message: "is a link to a hidden or temporary file, and a cook reads none", Fix: fix}
	}
	return target, err
}

func within(outer, inner string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}
