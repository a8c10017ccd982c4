package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/galley/galley/internal/project"
)

const (
	// QuietTime is how long the files must be left alone for a build to start. If
	// they never are, it starts after longestDelay.
	QuietTime    = 40 * time.Millisecond
	longestDelay = time.Second
)

// watcher waits for changes in a set of folders.
type watcher struct {
	root string
	// events is nil until a folder is added, and after close.
	events  *fsnotify.Watcher
	folders map[string]bool
}

func (w *watcher) close() {
	if w.events != nil {
		_ = w.events.Close()
	}
	w.events, w.folders = nil, nil
}

// add watches folders, and reports whether any was not watched before.
func (w *watcher) add(folders ...string) (added bool, err error) {
	if w.events == nil {
		w.events, err = fsnotify.NewWatcher()
		if err != nil {
			return false, fmt.Errorf("cannot watch for changes: %w", err)
		}
		w.folders = map[string]bool{}
	}
	for _, folder := range folders {
		if w.folders[folder] {
			continue
		}
		if err := w.events.Add(folder); err == nil {
			added = true
			w.folders[folder] = true
		} else if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return false, fmt.Errorf("cannot watch %s: %w\n  on Linux, raise the sysctl fs.inotify.max_user_watches", folder, err)
		}
	}
	return added, nil
}

// wait returns once something has changed and settled.
func (w *watcher) wait(ctx context.Context) {
	// A watch follows its folder and not the name, and so do those of all the
	// folders below. Once one is moved, deleted or replaced, watching starts anew.
	displaced := false
	defer func() {
		if displaced {
			w.close()
		}
	}()
	var quiet, overdue <-chan time.Time
	for {
		select {
		case event := <-w.events.Events:
			if w.folders[event.Name] && event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
				displaced = true
			} else if !w.matters(event.Name) {
				continue
			}
		case <-w.events.Errors: // Events were lost, so anything may have changed.
			displaced = true
		case <-quiet:
			return
		case <-overdue:
			return
		case <-ctx.Done():
			return
		}
		quiet = time.After(QuietTime)
		if overdue == nil {
			overdue = time.After(longestDelay)
		}
	}
}

func (w *watcher) matters(name string) bool {
	if filepath.Base(name) == ".gitignore" {
		return true
	}
	return !project.Hidden(filepath.Base(name)) && name != filepath.Join(w.root, project.BuildName)
}
