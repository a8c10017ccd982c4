package cooker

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
	// A build starts when the files have been left alone for quietTime, or after
	// longestDelay if they never are.
	quietTime    = 40 * time.Millisecond
	longestDelay = time.Second
)

// Watch builds now and after each change, until ctx ends, and calls built with
// each report. Here a failure does not block the rest: an asset that is broken,
// or missing from a folder that still lists it, keeps its last good blobs.
// Nothing is tombstoned, since a slow save or a checkout looks like a deletion.
func Watch(ctx context.Context, options Options, built func(report *Report, took time.Duration)) error {
	root, err := project.FindRoot(options.Dir)
	if err != nil {
		return err
	}
	w := &watcher{root: root}
	defer w.close()
	options.Dir, options.watching, options.Ask = root, true, nil
	for ctx.Err() == nil {
		if _, err := w.add(root); err != nil {
			return err
		}
		var folders []string
		start := time.Now()
		report, _ := withBuild(ctx, options, func(b *build) error {
			defer func() { folders = b.folderList }()
			return b.run()
		})
		if options.Progress != nil {
			options.Progress(Event{Idle: true})
		}
		if ctx.Err() == nil && w.isNews(report) {
			built(report, time.Since(start))
		}
		// A file may have come into a folder between its scan and its watch.
		if added, err := w.add(folders...); err != nil {
			return err
		} else if !added {
			w.wait(ctx)
		}
	}
	return ctx.Err()
}

type watcher struct {
	root string
	// events is nil until a folder is added, and after close.
	events  *fsnotify.Watcher
	folders map[string]bool
	// lastProblems is nil before the first report.
	lastProblems *string
}

func (w *watcher) close() {
	if w.events != nil {
		_ = w.events.Close()
	}
	w.events, w.folders = nil, nil
}

// isNews drops the report of a build that changed nothing, such as the one that
// follows the cooker's own writing of an assets.toml.
func (w *watcher) isNews(report *Report) bool {
	problems := report.Errors.Error() + report.Warnings.Error()
	news := w.lastProblems == nil || *w.lastProblems != problems || report.Changed || report.Cooked > 0
	w.lastProblems = &problems
	return news
}

// add watches folders, and reports whether any was not watched before.
func (w *watcher) add(folders ...string) (added bool, err error) {
	if w.events == nil {
		if w.events, err = fsnotify.NewWatcher(); err != nil {
			return false, fmt.Errorf("cannot watch for changes: %w", err)
		}
		w.folders = map[string]bool{}
	}
	for _, folder := range folders {
		if w.folders[folder] {
			continue
		}
		if err := w.events.Add(folder); err == nil {
			added, w.folders[folder] = true, true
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
		if quiet = time.After(quietTime); overdue == nil {
			overdue = time.After(longestDelay)
		}
	}
}

func (w *watcher) matters(name string) bool {
	return !project.Hidden(filepath.Base(name)) && name != filepath.Join(w.root, project.BuildName)
}
