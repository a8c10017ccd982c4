package lfs

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
)

// Tracked returns those of some files on disk that git keeps in Git LFS, by their
// attributes. It needs git, but not git lfs, and any failure is an empty answer.
func Tracked(ctx context.Context, names []string) map[string]bool {
	byFolder := map[string][]string{}
	for _, name := range names {
		byFolder[filepath.Dir(name)] = append(byFolder[filepath.Dir(name)], name)
	}
	// Git knows a file only by its real path, in the innermost repository.
	byTop := map[string][]string{}
	given := map[string]string{}
	for dir, names := range byFolder {
		dir = realPath(dir)
		top := topFolder(dir)
		for _, name := range names {
			inGit := filepath.Join(dir, filepath.Base(name))
			given[inGit] = name
			byTop[top] = append(byTop[top], inGit)
		}
	}
	delete(byTop, "")
	tracked := map[string]bool{}
	for top, names := range byTop {
		command := exec.CommandContext(ctx, "git", "check-attr", "--stdin", "-z", "filter")
		command.Dir = top
		command.Stdin = strings.NewReader(strings.Join(names, "\x00") + "\x00")
		output, _ := command.Output()
		// Each answer is the name, the attribute and its value.
		for fields := strings.Split(string(output), "\x00"); len(fields) >= 3; fields = fields[3:] {
			if fields[2] == "lfs" {
				tracked[given[fields[0]]] = true
			}
		}
	}
	return tracked
}
