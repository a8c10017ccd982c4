package disk

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A file is written under a temporary name beside its own. A process that is killed
// leaves it behind, and a later one sweeps it up. To tell it from one that is still
// being written, perhaps for another project or in another container, the writer
// claims it with a lock, which the system frees when a process dies.

const (
	temporaryPrefix = ".galley-"
	// The rest of the name is a rand.Text.
	randomLength   = 26
	randomAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"

	// TemporaryPattern matches temporary files in a .gitignore.
	TemporaryPattern = temporaryPrefix + "*"

	// longestPause is how long a writer may leave a file alone where there are no locks.
	longestPause = 10 * time.Minute
)

// IsTemporary reports whether a file's base name is one that Replace uses. No person
// would choose one.
func IsTemporary(name string) bool {
	random, found := strings.CutPrefix(name, temporaryPrefix)
	return found && len(random) == randomLength && strings.Trim(random, randomAlphabet) == ""
}

// createTemporary makes a file that no sweep deletes until release is called, which
// may be more than once.
func (d Disk) createTemporary(folder string) (file *File, release func(), err error) {
	for {
		file, err = d.Create(filepath.Join(folder, temporaryPrefix+rand.Text()[:randomLength]))
		if err != nil {
			return nil, nil, err
		}
		release = claim(file.file)
		// A sweep may have come between the two.
		if _, err := os.Lstat(file.file.Name()); !os.IsNotExist(err) {
			return file, release, nil
		}
		release()
		_ = file.file.Close()
	}
}

// Sweep deletes the temporary files that killed processes have left in a folder.
func (d Disk) Sweep(folder string) {
	opened, err := os.Open(folder)
	if err != nil {
		return
	}
	names, _ := opened.Readdirnames(0)
	_ = opened.Close()
	for _, name := range names {
		d.SweepFile(folder, name)
	}
}

// SweepFile is Sweep for one name in a folder that the caller has listed. What cannot
// be deleted waits for the next sweep.
func (d Disk) SweepFile(folder, name string) {
	if !IsTemporary(name) {
		return
	}
	name = filepath.Join(folder, name)
	info, err := os.Lstat(name)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	remove := func() { _ = d.Remove(name) }
	if hasLocks := ifUnclaimed(name, remove); !hasLocks && time.Since(info.ModTime()) > longestPause {
		remove()
	}
}
