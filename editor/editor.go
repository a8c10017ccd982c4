// Package editor edits a level's source for a caller who may not see the screen.
// docs/editing.md describes the verbs, and package control serves them.
//
// An [Editor] is the one facade: every change is a verb given to Call, which is
// one undo step and applies wholly or not at all. Nothing here needs a GPU.
package editor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/galley/galley/editor/internal/autosave"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

// Options say what to edit. Only Level is needed.
type Options struct {
	// Level is a path under assets/, a file's name, or a uuid.
	Level string
	// Dir is in the project. It defaults to the working folder.
	Dir string
	// Profile is the build to read and to cook. It defaults to "desktop".
	Profile string
	// StateDir holds the autosaves. It defaults to the user's own state folder.
	StateDir string

	// Mount opens the cooked assets, and the editor closes them. It defaults to the project's build, above a mod's base.
	Mount func() (*vfs.Stack, error)
	// Cook builds the project. It defaults to running the cook program.
	Cook func(context.Context) (Cooked, error)
	// Draw renders a screenshot, one at a time. Without it that verb fails.
	Draw func(assets *vfs.Snapshot, frame *scene.Scene, width, height int) (*image.NRGBA, error)
}

// Editor is an open level. It is safe for concurrent use.
type Editor struct {
	options Options
	source  source
	drawing sync.Mutex

	// mutex guards all below.
	mutex sync.Mutex
	*reading
	stack  *vfs.Stack
	closed bool
	// notices are warnings that wait for the next answer. offered is the one about an autosave.
	notices []string
	offered string
	// camera is nil until one is set, and picture is the last screenshot's view.
	camera  *scene.Camera
	picture *scene.View
}

// Open reads a level. It first cooks the project if the build is missing or lacks
// one of the level's models, and for a heightmap, since only the cooker decodes images.
func Open(ctx context.Context, options Options) (*Editor, error) {
	root, err := layout.FindRoot(cmp.Or(options.Dir, "."))
	if err == nil {
		err = options.fill(root)
	}
	if err != nil {
		return nil, err
	}
	e := &Editor{options: options}
	e.stack, _ = options.Mount() // Without a build, load cooks one.
	if e.source, err = locate(root, options, e.stack); err == nil {
		e.reading, err = e.load(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, e.unmount())
	}
	if offers := e.offers(); len(offers) > 0 {
		e.offered = offers[0].String()
		e.notices = append(e.notices, e.offered)
	}
	return e, nil
}

func (o *Options) fill(root string) (err error) {
	profile := cmp.Or(o.Profile, "desktop")
	if o.Mount == nil {
		o.Mount = func() (*vfs.Stack, error) { return openBuild(root, layout.BuildDir(root, profile)) }
	}
	if o.Cook == nil {
		o.Cook = func(ctx context.Context) (Cooked, error) { return runCook(ctx, root, profile) }
	}
	if o.StateDir == "" {
		if o.StateDir, err = autosave.StateDir(); err != nil {
			return fmt.Errorf("there is no folder for autosaves: %w\n  set XDG_STATE_HOME", err)
		}
	}
	return nil
}

// Notices returns what the next answer will warn of, such as an autosave on offer.
func (e *Editor) Notices() []string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.notices
}

// Unsaved returns how many entities differ from the level's file.
func (e *Editor) Unsaved() int {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.log.Len()
}

// Source returns the level's file as a save would write it.
func (e *Editor) Source() []byte {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.encode()
}

// Close ends the session without saving. Unsaved edits are offered to the next.
func (e *Editor) Close() error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.closed = true
	e.Library.Assets.Release()
	return errors.Join(e.log.Abandon(), e.unmount())
}

func (e *Editor) unmount() error {
	if e.stack == nil {
		return nil
	}
	return e.stack.Close()
}

// snapshot returns the cooked assets as they are now, which may be none.
func (e *Editor) snapshot() *vfs.Snapshot {
	if e.stack == nil && !e.closed {
		e.stack, _ = e.options.Mount()
	}
	if e.stack == nil {
		none, _ := vfs.New() // With no mounts nothing can fail.
		return none.Snapshot()
	}
	_ = e.stack.Reload() // It keeps the last whole build, and the next call tries again.
	return e.stack.Snapshot()
}

// refresh follows a new build, whoever cooked it.
func (e *Editor) refresh() {
	if now := e.snapshot(); len(vfs.Changed(e.Library.Assets, now)) == 0 {
		now.Release()
	} else {
		defer e.Library.Assets.Release()
		e.Adopt(now)
	}
}
