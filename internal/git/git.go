// Package git says what git knows of a project, which need not use it. It changes
// nothing in a repository, and downloads nothing.
package git

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Output returns what a git command prints in a folder, or nil if it fails.
func Output(ctx context.Context, dir string, arguments ...string) []byte {
	command := exec.CommandContext(ctx, "git", arguments...)
	command.Dir = dir
	output, err := command.Output()
	if err != nil {
		return nil
	}
	return output
}

// Repository is one work tree: that of a clone, of a submodule, or a linked one.
type Repository struct {
	// Top is its folder, with links resolved.
	Top string
	// own has its index and HEAD, and shared what all work trees of a clone have in common.
	own, shared string
}

// Find returns the repository around a folder, and what starts the path from its top
// of each file in that folder. It does not start git.
func Find(dir string) (r Repository, prefix string, found bool) {
	top, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return r, "", false
	}
	for !exists(filepath.Join(top, ".git")) {
		if top == filepath.Dir(top) {
			return r, "", false
		}
		prefix = filepath.Base(top) + "/" + prefix
		top = filepath.Dir(top)
	}
	// In a submodule or a linked work tree, .git is a file that names the folder.
	own := followPointer(filepath.Join(top, ".git"), filepath.Join(top, ".git"))
	return Repository{Top: top, own: own, shared: followPointer(filepath.Join(own, "commondir"), own)}, prefix, true
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// followPointer returns the folder that a file of git's names, or otherwise if it is no file.
func followPointer(name, otherwise string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		return otherwise
	}
	target := strings.TrimSpace(strings.TrimPrefix(string(text), "gitdir:"))
	if filepath.IsAbs(target) {
		return target
	}
	return filepath.Join(filepath.Dir(name), target)
}

// Busy reports whether git is changing the work tree, or has stopped part of the way
// through a merge, a rebase or their like.
func (r Repository) Busy() bool {
	marks := []string{"index.lock", "HEAD.lock", "rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG", "sequencer", "BISECT_LOG"}
	return slices.ContainsFunc(marks, func(name string) bool { return exists(filepath.Join(r.own, name)) })
}

// command prepares git to read this repository and no other.
func (r Repository) command(ctx context.Context, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", arguments...)
	command.Dir = r.Top
	// A hook is given these for its own repository, of which this may be a submodule.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"}, name)
	})
	// A partial clone would fetch what it lacks. Older versions know only the second.
	command.Env = append(command.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none", "GIT_LFS_SKIP_SMUDGE=1")
	return command
}
