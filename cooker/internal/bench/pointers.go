package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/cooker/internal/lfs"
)

// commitToLFS makes a repository of a project, with all its art in Git LFS. It moves
// each file into the store itself, as git lfs would write gigabytes a second time.
func commitToLFS(project string) error {
	if err := cmp.Or(removeAll(project, localState...), git(project, "init", "-q")); err != nil {
		return err
	}
	var movers errgroup.Group
	movers.SetLimit(runtime.NumCPU())
	err := filepath.WalkDir(filepath.Join(project, "assets"), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "assets.toml" {
			movers.Go(func() error { return replaceWithPointer(project, name) })
		}
		return err
	})
	if err := cmp.Or(movers.Wait(), err); err != nil {
		return err
	}
	const attributes = "assets/** filter=lfs -text\nassets.toml !filter\n"
	return cmp.Or(
		writeNew(filepath.Join(project, ".gitattributes"), false, attributes),
		git(project, "add", "-A"),
		git(project, "commit", "-qm", "Add the art"),
		// A clone needs only what git has.
		removeAll(project, "assets"),
	)
}

func replaceWithPointer(project, name string) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	pointer := lfs.Pointer{OID: sha256.Sum256(data), Size: int64(len(data))}
	oid := hex.EncodeToString(pointer.OID[:])
	folder := filepath.Join(project, ".git", "lfs", "objects", oid[:2], oid[2:4])
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	if err := os.Rename(name, filepath.Join(folder, oid)); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(pointer.String()), 0o666)
}

func cloneOfPointers(origin, clone string) error {
	origin, err := filepath.Abs(origin)
	if err != nil {
		return err
	}
	// A clone of a path links git's objects, and git lfs needs the remote as a URL.
	return cmp.Or(
		git(origin, "clone", "-q", ".", clone),
		git(clone, "remote", "set-url", "origin", "file://"+filepath.ToSlash(origin)),
	)
}

// git runs a command that leaves pointers as they are.
func git(dir string, args ...string) error {
	var settings []string
	for _, setting := range []string{"user.name=bench", "user.email=bench@example.invalid", "gc.auto=0", "filter.lfs.process=", "filter.lfs.required=false"} {
		settings = append(settings, "-c", setting)
	}
	command := exec.Command("git", append(settings, args...)...)
	command.Dir = dir
	_, err := timeCommand(command)
	return err
}
