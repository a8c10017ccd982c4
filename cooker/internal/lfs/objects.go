package lfs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/work"
)

// File is a pointer at a place on disk. The place says which repository has its
// object, since a submodule has a store and a remote of its own.
type File struct {
	Name string
	Pointer
}

// ReadFile reads the pointer at a place on disk.
func ReadFile(name string) (File, error) {
	text, readErr := os.ReadFile(name)
	pointer, parseErr := Parse(text)
	return File{Name: name, Pointer: pointer}, cmp.Or(readErr, parseErr)
}

// Objects gets objects for one build, and tries each at most once. Its methods may
// be called from many goroutines.
type Objects struct {
	ctx  context.Context
	pool *work.Pool

	mutex sync.Mutex
	// repositories are by their top folder.
	repositories map[string]*repository
	// tops has the top folder for each folder that a file was in.
	tops map[string]string
}

// NewObjects starts no process until an object is asked for.
func NewObjects(ctx context.Context, pool *work.Pool) *Objects {
	return &Objects{ctx: ctx, pool: pool, repositories: map[string]*repository{}, tops: map[string]string{}}
}

// Fetch downloads the objects that are not here yet, in one batch for each
// repository. Its error is one that no object could escape, such as a missing git
// lfs. That of a single object comes from Place.
func (o *Objects) Fetch(files []File) error {
	batches := map[*repository][]*object{}
	for _, file := range files {
		r, wanted, err := o.find(file)
		if err != nil {
			return err
		}
		batches[r] = append(batches[r], wanted)
	}
	for r, batch := range batches {
		r.fetch(o.pool, batch)
	}
	return o.ctx.Err()
}

// Place returns the name on disk of a file's object, which it has checked against
// the pointer. It downloads an object that Fetch was not told of.
func (o *Objects) Place(file File) (string, error) {
	r, wanted, err := o.find(file)
	if err != nil {
		return "", err
	}
	r.fetch(o.pool, []*object{wanted})
	return wanted.place, wanted.check()
}

// Stored is Place with no download.
func (o *Objects) Stored(file File) (name string, found bool) {
	_, wanted, err := o.find(file)
	if err != nil || !wanted.isHere() {
		return "", false
	}
	return wanted.place, wanted.check() == nil
}

// Fetched counts the objects that were downloaded, and their bytes.
func (o *Objects) Fetched() (count int, size int64) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, r := range o.repositories {
		count += int(r.fetched.Load())
		size += r.fetchedSize.Load()
	}
	return count, size
}

var errNoRepository = problem.Problem{
	Message: "--lfs has files to fetch, and they are in no git repository",
	Fix:     "build in a clone: an archive has the pointers, and nothing that says where their files are",
}

func (o *Objects) find(file File) (*repository, *object, error) {
	name := file.Name
	if _, err := os.Readlink(name); err == nil {
		name = realPath(name)
	}
	r := o.repositoryAround(filepath.Dir(name))
	if r == nil {
		return nil, nil, errNoRepository
	}
	wanted, err := r.object(file.Pointer)
	return r, wanted, err
}

// realPath follows links, as far as they are still there.
func realPath(name string) string {
	target, _ := filepath.EvalSymlinks(name)
	return cmp.Or(target, name)
}

func (o *Objects) repositoryAround(dir string) *repository {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.tops[dir] == "" {
		o.tops[dir] = topFolder(realPath(dir))
	}
	top := o.tops[dir]
	if top != "" && o.repositories[top] == nil {
		o.repositories[top] = newRepository(o.ctx, top)
	}
	return o.repositories[top]
}

// topFolder returns that of the work tree around a folder, or "".
func topFolder(dir string) string {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		return dir
	}
	if dir == filepath.Dir(dir) {
		return ""
	}
	return topFolder(filepath.Dir(dir))
}

// object is one in a repository's local store, or one that should come to be there.
type object struct {
	Pointer
	place string
	// check says whether it is there and matches its pointer, once it has been fetched.
	check func() error
	// tried is guarded by its repository's mutex, and reason by its turn.
	tried  bool
	reason string
}

// isHere is the test by which git lfs skips a download.
func (o *object) isHere() bool {
	info, err := os.Stat(o.place)
	return err == nil && info.Size() == o.Size
}

func (o *object) verify(ctx context.Context) error {
	file, err := os.Open(o.place)
	if errors.Is(err, fs.ErrNotExist) {
		return o.notFetched()
	} else if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// Closing the file stops the copy.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	hasher := sha256.New()
	size, err := io.Copy(hasher, file)
	if err != nil {
		return err
	}
	if (Pointer{OID: [sha256.Size]byte(hasher.Sum(nil)), Size: size}) != o.Pointer {
		return problem.Problem{
			Message: "has a Git LFS object that does not match its pointer",
			Fix:     "delete " + o.place + ", and it will be fetched again",
		}
	}
	return nil
}

func (o *object) notFetched() error {
	message := "could not be fetched from Git LFS"
	if o.reason != "" {
		message += ": " + o.reason
	}
	return problem.Problem{Message: message, Fix: "if the remote lacks it, run `git lfs push --all origin` in the clone that committed it"}
}
