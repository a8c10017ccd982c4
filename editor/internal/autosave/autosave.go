// Package autosave keeps a level's unsaved edits in the user's state folder.
// docs/editing.md describes the files.
//
// Each editor appends to a log of its own, and holds a lock on it while it runs.
// A log that nobody holds was therefore left by one that stopped without saving.
package autosave

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/internal/disk"
)

const (
	version = 1
	// Kept is how many abandoned logs a level keeps.
	Kept      = 20
	extension = ".jsonl"
	// syncEvery is how old a log may get before an edit writes it anew, through
	// to the disk. Appending alone survives a kill, but not a power cut.
	syncEvery = 30 * time.Second
)

// Edit is how one entity differs from the level's file. Both sides are
// leveldoc.Entity.Text, and empty where there is no such entity.
type Edit struct {
	ID    level.EntityID `json:"id"`
	Saved string         `json:"saved,omitempty"`
	Now   string         `json:"now,omitempty"`
}

// line is one of a log. The first has the version and the level's file.
type line struct {
	Version int    `json:"version,omitempty"`
	Level   string `json:"level,omitempty"`
	Edits   []Edit `json:"edits"`
}

// Log is one editor's unsaved edits.
type Log struct {
	folder, level string
	edits         map[level.EntityID]Edit
	// lock is held for as long as name exists.
	name string
	lock *flock.Flock
	// written is when the file was last whole. Zero says that it must be written anew.
	written time.Time
}

// StateDir returns the user's own folder for Galley's state.
func StateDir() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "galley"), nil
	}
	base, below := os.UserHomeDir, ".local/state/galley"
	switch runtime.GOOS {
	case "windows":
		base, below = os.UserCacheDir, "galley" // %LocalAppData%
	case "darwin":
		base, below = os.UserConfigDir, "galley" // ~/Library/Application Support
	}
	dir, err := base()
	return filepath.Join(dir, below), err
}

// New returns an empty log for the level in a file. It writes nothing yet.
func New(stateDir, file string) *Log {
	name := strings.TrimSuffix(filepath.Base(file), ".level.toml")
	name = fmt.Sprintf("%.40s-%.16s", name, asset.Sum([]byte(file)))
	return &Log{folder: filepath.Join(stateDir, "autosave", name), level: file, edits: map[level.EntityID]Edit{}}
}

// Len returns how many entities differ from the file.
func (l *Log) Len() int { return len(l.edits) }

// Edits returns the differences, in order of id.
func (l *Log) Edits() []Edit { return sorted(l.edits) }

func sorted(edits map[level.EntityID]Edit) []Edit {
	list := make([]Edit, 0, len(edits))
	for _, id := range slices.Sorted(maps.Keys(edits)) {
		list = append(list, edits[id])
	}
	return list
}

// Record notes one call's edits, each with the text before that call as Saved.
// After an error they are still held, and the next call writes them again.
func (l *Log) Record(edits []Edit) error {
	for i, edit := range edits {
		if earlier, known := l.edits[edit.ID]; known {
			edits[i].Saved = earlier.Saved
		}
	}
	overlay(l.edits, edits)
	if len(l.edits) == 0 {
		return l.Clear()
	}
	if time.Since(l.written) > syncEvery {
		return l.rewrite()
	}
	data, err := json.Marshal(line{Edits: edits})
	if err == nil {
		err = disk.Disk{}.Append(l.name, append(data, '\n'))
	}
	if err != nil {
		return l.rewrite()
	}
	return nil
}

func overlay(net map[level.EntityID]Edit, edits []Edit) {
	for _, edit := range edits {
		net[edit.ID] = edit
		if edit.Saved == edit.Now {
			delete(net, edit.ID)
		}
	}
}

func (l *Log) rewrite() error {
	l.written = time.Time{}
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return err
	}
	if l.lock == nil {
		name := l.path(time.Now().UTC().Format("20060102-150405.000-") + strings.ToLower(rand.Text()[:4]))
		lock := lockOf(name)
		if err := lock.Lock(); err != nil {
			return err
		}
		l.name, l.lock = name, lock
		l.roll()
	}
	data, err := json.Marshal(line{version, l.level, l.Edits()})
	if err == nil {
		err = disk.Disk{}.WriteFile(l.name, disk.Durable, append(data, '\n'))
	}
	if err == nil {
		l.written = time.Now()
	}
	return err
}

func (l *Log) path(name string) string { return filepath.Join(l.folder, name+extension) }

func lockOf(file string) *flock.Flock { return flock.New(file + ".lock") }

// roll makes room for one more log. What it cannot delete waits for the next time.
func (l *Log) roll() {
	names := l.Abandoned()
	for _, name := range names[min(len(names), Kept-1):] {
		_ = l.Discard(name)
	}
}

// Clear forgets the edits, and deletes the log.
func (l *Log) Clear() error {
	var err error
	if l.lock != nil {
		err = disk.Disk{}.Remove(l.name)
	}
	return errors.Join(err, l.release())
}

// Abandon forgets the edits, and leaves the log to be offered.
func (l *Log) Abandon() error {
	if len(l.edits) == 0 {
		return l.Clear()
	}
	return errors.Join(l.rewrite(), l.release())
}

func (l *Log) release() error {
	clear(l.edits)
	lock := l.lock
	l.name, l.lock, l.written = "", nil, time.Time{}
	if lock == nil {
		return nil
	}
	return errors.Join(lock.Close(), disk.Disk{}.Remove(lock.Path()))
}

// Abandoned names the level's logs that no editor holds, newest first.
func (l *Log) Abandoned() []string {
	entries, _ := os.ReadDir(l.folder) // Without the folder there are none.
	var names []string
	for _, entry := range slices.Backward(entries) {
		if name, isLog := strings.CutSuffix(entry.Name(), extension); isLog && !isHeld(l.path(name)) {
			names = append(names, name)
		}
	}
	return names
}

func isHeld(file string) bool {
	lock := flock.New(lockOf(file).Path(), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// Read returns the edits of an abandoned log, and when the last was made.
func (l *Log) Read(name string) ([]Edit, time.Time, error) {
	data, err := os.ReadFile(l.path(name))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(l.path(name))
	}
	if err != nil {
		return nil, time.Time{}, err
	}
	net := map[level.EntityID]Edit{}
	// A last line without its end is of a call that was never answered.
	for text := range bytes.Lines(data[:bytes.LastIndexByte(data, '\n')+1]) {
		var read line
		if err := json.Unmarshal(text, &read); err != nil {
			return nil, time.Time{}, fmt.Errorf("%s is damaged: %w", l.path(name), err)
		}
		if read.Version > version {
			return nil, time.Time{}, fmt.Errorf("%s has version %d, and this program reads up to %d; use a newer release", l.path(name), read.Version, version)
		}
		overlay(net, read.Edits)
	}
	return sorted(net), info.ModTime(), nil
}

// Discard deletes an abandoned log.
func (l *Log) Discard(name string) error {
	return errors.Join(disk.Disk{}.Remove(l.path(name)), disk.Disk{}.Remove(lockOf(l.path(name)).Path()))
}

// Exclusively runs action while no other editor of the level does. If the state
// folder cannot be written, it runs anyway: that must not keep a level unsaved.
func (l *Log) Exclusively(ctx context.Context, action func() error) error {
	lock := lockOf(filepath.Join(l.folder, "save"))
	defer func() { _ = lock.Close() }()
	if os.MkdirAll(l.folder, 0o700) == nil {
		_, _ = lock.TryLockContext(ctx, 2*time.Millisecond)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return action()
}
