package lfs

import (
	"context"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/work"
)

// repository is a work tree, with its local store of objects.
type repository struct {
	ctx   context.Context
	top   string
	store func() (string, error)

	mutex   sync.Mutex
	objects map[Pointer]*object
	// queue has the objects for the next download.
	queue []*object
	// turn is held for the length of a download.
	turn sync.Mutex

	fetched, fetchedSize atomic.Int64
}

func newRepository(ctx context.Context, top string) *repository {
	r := &repository{ctx: ctx, top: top, objects: map[Pointer]*object{}}
	r.store = sync.OnceValues(r.findStore)
	return r
}

// settings undo what a checkout may have set to keep git lfs from downloading. The last
// keeps it from installing its hooks, whose folder may be in the work tree.
var settings = []string{
	"-c", "lfs.fetchinclude=",
	"-c", "lfs.fetchexclude=",
	"-c", "lfs.skipdownloaderrors=false",
	"-c", "core.hooksPath=" + os.DevNull,
}

// command returns one of git lfs.
func (r *repository) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, "git", slices.Concat(settings, []string{"lfs"}, arguments)...)
	command.Dir = r.top
	command.Env = append(os.Environ(), "GIT_LFS_SKIP_SMUDGE=0", "GIT_LFS_SKIP_DOWNLOAD_ERRORS=0")
	// Git passes an interrupt on to git lfs, and could not pass on a kill.
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 500 * time.Millisecond
	return command
}

// findStore asks git lfs where it keeps objects, which lfs.storage may change.
func (r *repository) findStore() (string, error) {
	output, err := r.command("env").CombinedOutput()
	for line := range strings.Lines(string(output)) {
		dir, found := strings.CutPrefix(strings.TrimSpace(line), "LocalMediaDir=")
		if found && filepath.IsAbs(dir) {
			return dir, nil
		}
	}
	said, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if said == "" {
		said = fmt.Sprint(err)
	}
	return "", problem.Problem{
		Message: "--lfs has files to fetch, and `git lfs env` does not work here: " + withoutSecrets(said),
		Fix:     "install git and Git LFS, and build in a clone that git accepts",
	}
}

func (r *repository) object(pointer Pointer) (*object, error) {
	store, err := r.store()
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.objects[pointer] == nil {
		oid := hex.EncodeToString(pointer.OID[:])
		added := &object{Pointer: pointer, place: filepath.Join(store, oid[:2], oid[2:4], oid)}
		added.check = sync.OnceValue(func() error { return added.verify(r.ctx) })
		r.objects[pointer] = added
	}
	return r.objects[pointer], nil
}

// fetch returns once each object is here or has failed. One download runs at a time,
// and takes all that was asked for during the one before. A caller lends its core
// meanwhile, so jobs that each find one input missing still make up batches.
func (r *repository) fetch(pool *work.Pool, wanted []*object) {
	wanted = slices.DeleteFunc(wanted, (*object).isHere)
	if len(wanted) == 0 {
		return
	}
	r.enqueue(wanted)
	pool.Lend(func() {
		r.turn.Lock()
		defer r.turn.Unlock()
		if batch := r.takeQueue(); len(batch) > 0 {
			r.download(batch)
		}
	})
}

func (r *repository) enqueue(wanted []*object) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, one := range wanted {
		if !one.tried {
			one.tried = true
			r.queue = append(r.queue, one)
		}
	}
}

func (r *repository) takeQueue() []*object {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	batch := r.queue
	r.queue = nil
	return batch
}

// mostExplained bounds the failures of a batch for which git lfs is asked why,
// since each asks the remote again.
const mostExplained = 3

func (r *repository) download(batch []*object) {
	// What counts is which objects are here afterwards, and explain says why others are not.
	_ = runFilter(r.command("filter-process"), batch)
	explained := 0
	for _, one := range batch {
		if !one.isHere() && explained < mostExplained {
			explained++
			one.reason = withoutSecrets(r.explain(one))
		}
		if one.isHere() {
			r.fetched.Add(1)
			r.fetchedSize.Add(one.Size)
		}
	}
}

// explain tries one object again by itself, since a batch does not say why one failed.
func (r *repository) explain(failed *object) string {
	var said strings.Builder
	command := r.command("smudge", "--", "file")
	command.Stdin = strings.NewReader(failed.String())
	command.Stderr = &said
	_ = command.Run() // Its words say more than its status.
	for line := range strings.Lines(said.String()) {
		// The cause comes after the object's name, which the line has several times.
		if i := strings.LastIndex(line, hex.EncodeToString(failed.OID[:])+"): "); i >= 0 {
			_, cause, _ := strings.Cut(line[i:], "): ")
			return strings.TrimSpace(cause)
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(said.String()), "\n")
	return first
}
