// Package window runs a game or a viewer in a window, and reloads its assets
// whenever their stack changes.
package window

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/runtime/input"
	"github.com/galley/galley/runtime/render"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

// Content is what a window shows.
type Content interface {
	Handle(input.Event)
	// Advance lets time pass, whether or not anything is drawn. It returns false to close the window.
	Advance(time.Duration) bool
	// Still reports whether the picture changes only with input or with assets.
	Still() bool
	// Scene describes a frame of a size in pixels, given what the last one cost.
	Scene(width, height int, last scene.Stats) *scene.Scene
	// Reload passes a newer snapshot. The one before it is released on return, even after an error.
	Reload(*vfs.Snapshot) error
}

// Options say how to run a window.
type Options struct {
	Title         string
	Width, Height int
	// Warn, which must be set, is told of each asset that cannot be reloaded or drawn.
	Warn func(error)
	// Trust is the renderer's.
	Trust render.Trust
	// Reloaded, if set, is called once a frame with changed assets has been submitted.
	Reloaded func(assets *vfs.Snapshot, changed []asset.ID)
}

// The loop sleeps, for less than a tick, while the GPU is behind and while there is nothing to draw.
const busyRest, idleRest = 2 * time.Millisecond, 10 * time.Millisecond

// refresh is how often a still picture is shown again, without being drawn again.
const refresh = 50 * time.Millisecond

// Run shows content, which was opened from a snapshot of stack, until the window
// is closed or ctx ends. Call it from the main goroutine.
func Run(ctx context.Context, stack *vfs.Stack, opened *vfs.Snapshot, content Content, options Options) error {
	window, err := gpu.OpenWindow(options.Title, options.Width, options.Height)
	if err != nil {
		return err
	}
	defer window.Close()
	renderer, err := render.New(window.Device, options.Warn)
	if err != nil {
		return err
	}
	defer renderer.Close()
	renderer.Trust = options.Trust
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	l := &loop{Options: options, window: window, renderer: renderer, content: content, stack: stack, opened: opened, assets: opened}
	defer l.swap(nil)
	l.stale = true // The stack may have changed since it was opened.
	stack.Watch(ctx, l.report)
	return l.run(ctx)
}

type loop struct {
	Options
	window   *gpu.Window
	renderer *render.Renderer
	content  Content
	stats    scene.Stats
	// settled counts the frames since a change. The second shows what the first cost.
	settled   int
	target    *gpu.Texture
	presented time.Time

	stack          *vfs.Stack
	opened, assets *vfs.Snapshot
	// unseen are the assets that have changed since the last frame.
	unseen []asset.ID

	// The watcher's goroutine leaves these for the loop.
	mutex sync.Mutex
	stale bool
	fault error
}

func (l *loop) run(ctx context.Context) error {
	for last := time.Now(); ctx.Err() == nil; {
		for event := range l.window.Events {
			if event.Kind == input.Quit {
				return nil
			}
			l.content.Handle(event)
			l.settled = 0
		}
		l.reload()
		now := time.Now()
		if !l.content.Advance(now.Sub(last)) {
			return nil
		}
		last = now
		if l.window.Hidden() || l.still() && now.Sub(l.presented) < refresh {
			time.Sleep(idleRest)
			continue
		}
		shown, err := l.window.Present(l.draw)
		switch {
		case err != nil:
			return err
		case !shown:
			time.Sleep(busyRest)
		case len(l.unseen) > 0 && l.Reloaded != nil:
			l.Reloaded(l.assets, l.unseen)
			fallthrough
		default:
			l.unseen = nil
		}
	}
	return ctx.Err()
}

func (l *loop) still() bool { return l.settled >= 2 && l.content.Still() }

func (l *loop) draw(width, height int) (_ *gpu.Texture, err error) {
	l.presented = time.Now()
	if !l.still() || l.target.Width != width || l.target.Height != height {
		l.settled++
		l.target, l.stats, err = l.renderer.Draw(l.assets, l.content.Scene(width, height, l.stats), width, height)
	}
	return l.target, err
}

func (l *loop) report(_ []asset.ID, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.stale = true
	l.fault = errors.Join(l.fault, err)
}

func (l *loop) reload() {
	l.mutex.Lock()
	stale, fault := l.stale, l.fault
	l.stale, l.fault = false, nil
	l.mutex.Unlock()
	if fault != nil {
		l.Warn(fault)
	}
	if !stale {
		return
	}
	fresh := l.stack.Snapshot()
	changed := vfs.Changed(l.assets, fresh)
	if len(changed) == 0 {
		fresh.Release()
		return
	}
	if err := l.content.Reload(fresh); err != nil {
		l.Warn(err)
	}
	l.unseen, l.settled = append(l.unseen, changed...), 0
	l.swap(fresh)
}

// swap releases the snapshot in use, unless it is the caller's.
func (l *loop) swap(fresh *vfs.Snapshot) {
	if l.assets != l.opened {
		l.assets.Release()
	}
	l.assets = fresh
}
