// Package git asks the git command about a project, which need not use git: any
// failure is an empty answer.
package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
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

// Head reads files of the commit that is checked out, and downloads nothing.
type Head struct {
	// lfsStore returns the folder of Git LFS's local objects.
	lfsStore func() string
	// requests is nil if there is no repository.
	requests io.Writer
	answers  *bufio.Reader
	stop     func()
}

// OpenHead starts to read the repository around a folder. Close it.
func OpenHead(dir string) *Head {
	if !inRepository(dir) {
		return &Head{}
	}
	ctx, cancel := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, "git", "cat-file", "--batch=%(objectsize)")
	command.Dir, command.Env = dir, append(os.Environ(), "GIT_NO_LAZY_FETCH=1")
	requests, _ := command.StdinPipe() // Without a pipe, Start fails too, or nothing is asked.
	answers, _ := command.StdoutPipe()
	if requests == nil || answers == nil || command.Start() != nil {
		cancel()
		return &Head{}
	}
	lfsStore := sync.OnceValue(func() string {
		gitDir := bytes.TrimSpace(Output(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir"))
		return filepath.Join(string(gitDir), "lfs", "objects")
	})
	return &Head{lfsStore, requests, bufio.NewReader(answers), func() {
		cancel()
		_ = command.Wait()
	}}
}

func inRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil || dir != filepath.Dir(dir) && inRepository(filepath.Dir(dir))
}

// Close ends the git process.
func (h *Head) Close() {
	if h.requests != nil {
		h.stop()
	}
}

var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\noid sha256:(([0-9a-f]{2})([0-9a-f]{2})[0-9a-f]{60})\n`)
})

// Read calls use if the commit has a file, named from the Head's folder. It
// follows a Git LFS pointer into the local store.
func (h *Head) Read(name string, use func(contents io.Reader)) {
	if h.requests == nil || strings.Contains(name, "\n") {
		return
	}
	_, _ = fmt.Fprintf(h.requests, "HEAD:./%s\n", name) // If git has ended, so have its answers.
	header, _ := h.answers.ReadString('\n')
	var size int64
	if _, err := fmt.Sscanf(header, "%d\n", &size); err != nil {
		return
	}
	contents := bufio.NewReader(io.LimitReader(h.answers, size))
	start, _ := contents.Peek(256)
	if oid := lfsPointer().FindStringSubmatch(string(start)); oid == nil {
		use(contents)
	} else if object, err := os.Open(filepath.Join(h.lfsStore(), oid[2], oid[3], oid[1])); err == nil {
		use(object)
		_ = object.Close()
	}
	_, _ = io.Copy(io.Discard, contents)
	_, _ = h.answers.Discard(len("\n"))
}
