package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Ignored returns those of some paths from dir that a rule ignores and that are not
// tracked. They need not exist. It returns false if git gave no answer.
func Ignored(ctx context.Context, dir string, names []string) (ignored map[string]bool, answered bool) {
	// Without "./", a name that starts with a colon would be read as an option.
	const here = "./"
	// With its index, check-ignore searches all of it for each name.
	command := exec.CommandContext(ctx, "git", "check-ignore", "--no-index", "--stdin", "-z")
	command.Dir = dir
	command.Stdin = strings.NewReader(here + strings.Join(names, "\x00"+here) + "\x00")
	matched, err := command.Output()
	const noneMatched = 1
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && exit.ExitCode() == noneMatched {
		return nil, true
	} else if err != nil {
		return nil, false
	}
	ignored = map[string]bool{}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(matched), "\x00"), "\x00") {
		ignored[strings.TrimPrefix(name, here)] = true
	}
	for tracked := range bytes.SplitSeq(Output(ctx, dir, "ls-files", "-z"), []byte{0}) {
		delete(ignored, string(tracked))
	}
	return ignored, true
}

// IgnoreFiles are the files on which the answer of Ignored rests, other than the
// .gitignore files below its folder. Most of them do not exist.
type IgnoreFiles struct {
	// Rules hold patterns, or may name a file that does.
	Rules []string
	Index string
}

// FindIgnoreFiles returns those for a folder, or false if it is in no repository.
// It does not start git.
func FindIgnoreFiles(dir string) (files IgnoreFiles, found bool) {
	r, prefix, found := Find(dir)
	if !found {
		return files, false
	}
	folder := r.Top
	for name := range strings.SplitSeq(prefix, "/") {
		files.Rules = append(files.Rules, filepath.Join(folder, ".gitignore"))
		folder = filepath.Join(folder, name)
	}
	home, _ := os.UserHomeDir()
	user := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	files.Index = r.IndexFile()
	files.Rules = append(files.Rules,
		filepath.Join(r.shared, "info", "exclude"), filepath.Join(r.shared, "config"),
		filepath.Join(user, "ignore"), filepath.Join(user, "config"), filepath.Join(home, ".gitconfig"),
		// These are the usual values of core.excludesFile.
		filepath.Join(home, ".gitignore"), filepath.Join(home, ".gitignore_global"))
	return files, true
}
