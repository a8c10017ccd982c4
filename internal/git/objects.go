package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Objects reads the files of a repository's commits, for one goroutine. It starts git
// when it is first used.
type Objects struct {
	Repository
	// Refusal says why git answers nothing: it is not installed, or distrusts the repository.
	Refusal error

	// process is nil while none runs.
	process  *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
}

// start sees that git is running, and reports whether it is.
func (o *Objects) start() bool {
	if o.process != nil || o.Refusal != nil {
		return o.Refusal == nil
	}
	process := o.command(context.Background(), "cat-file", "--batch=%(objectname) %(objectsize)")
	var complaint strings.Builder
	process.Stderr = &complaint
	requests, requestsErr := process.StdinPipe()
	answers, answersErr := process.StdoutPipe()
	o.Refusal = errors.Join(requestsErr, answersErr, process.Start())
	if o.Refusal != nil {
		return false
	}
	o.process = process
	o.requests = requests
	o.answers = bufio.NewReader(answers)
	// Any git that works has an answer to this, if only that there is no commit.
	o.Read("HEAD", nil)
	if o.process == nil {
		reason, _, _ := strings.Cut(complaint.String(), "\n")
		o.Refusal = errors.New(strings.TrimPrefix(reason, "fatal: "))
	}
	return o.Refusal == nil
}

// Close ends the git process.
func (o *Objects) Close() {
	if o.process != nil {
		_ = o.requests.Close()
		_ = o.process.Wait()
		o.process = nil
	}
}

// Read returns the object that a name such as "HEAD:path" stands for, or "" if git
// does not have it here. It passes the contents to use, which may be nil. It follows
// a Git LFS pointer into the local store.
func (o *Objects) Read(name string, use func(contents io.Reader)) (object string) {
	if strings.Contains(name, "\n") || !o.start() {
		return ""
	}
	_, _ = fmt.Fprintln(o.requests, name) // If git has ended, so have its answers.
	header, err := o.answers.ReadString('\n')
	if err != nil {
		o.Close() // It ends when a partial clone lacks an object. The next name starts another.
		return ""
	}
	var size int64
	if _, err := fmt.Sscanf(header, "%s %d\n", &object, &size); err != nil {
		return ""
	}
	contents := bufio.NewReader(io.LimitReader(o.answers, size))
	if use != nil {
		o.followPointer(contents, use)
	}
	_, _ = io.Copy(io.Discard, contents)
	_, _ = o.answers.Discard(len("\n"))
	return object
}

var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^version https://git-lfs\.github\.com/spec/v1\noid sha256:(([0-9a-f]{2})([0-9a-f]{2})[0-9a-f]{60})\n`)
})

func (o *Objects) followPointer(contents *bufio.Reader, use func(io.Reader)) {
	start, _ := contents.Peek(256)
	oid := lfsPointer().FindStringSubmatch(string(start))
	if oid == nil {
		use(contents)
	} else if object, err := os.Open(filepath.Join(o.shared, "lfs", "objects", oid[2], oid[3], oid[1])); err == nil {
		use(object)
		_ = object.Close()
	}
}

// CheckedOut returns an object as git would write it at a path, with that checkout's
// line ends, or nil.
func (r Repository) CheckedOut(object, path string) []byte {
	output, err := r.command(context.Background(), "cat-file", "--filters", "--path="+path, object).Output()
	if err != nil {
		return nil
	}
	return output
}

// Stashes returns the commits of the stash, the newest first.
func (r Repository) Stashes() []string {
	if !exists(filepath.Join(r.shared, "logs", "refs", "stash")) && !exists(filepath.Join(r.shared, "reftable")) {
		return nil
	}
	output, _ := r.command(context.Background(), "rev-list", "--walk-reflogs", "refs/stash", "--").Output()
	return strings.Fields(string(output))
}

// LastEdits finds the commit in HEAD's history that last added or edited each of some
// paths in a folder. It goes back no further than it must, nor past a thousand commits
// to that folder.
func (r Repository) LastEdits(folder string, paths map[string]bool) map[string]string {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	// The search for a file that is only staged would never end early.
	staged, _ := r.command(ctx, "--literal-pathspecs", "diff-index", "--cached", "--diff-filter=A", "--name-only", "-z", "HEAD", "--", "./"+folder).Output()
	paths = maps.Clone(paths)
	for name := range strings.SplitSeq(string(staged), "\x00") {
		delete(paths, name)
	}
	command := r.command(ctx, "--literal-pathspecs", "log", "--max-count=1000", "--no-show-signature", "--no-renames",
		"--root", "--diff-filter=AM", "--name-only", "-z", "--format=/%H", "HEAD", "--", "./"+folder)
	output, err := command.StdoutPipe()
	if err != nil || command.Start() != nil {
		return nil
	}
	commits := map[string]string{}
	var commit string
	for fields := bufio.NewReader(output); len(commits) < len(paths); {
		field, err := fields.ReadBytes(0)
		if err != nil {
			break
		}
		// No path starts with a slash.
		text := string(bytes.Trim(field, "\n\x00"))
		if name, isCommit := strings.CutPrefix(text, "/"); isCommit {
			commit = name
		} else if paths[text] && commits[text] == "" {
			commits[text] = commit
		}
	}
	stop()
	_ = command.Wait()
	return commits
}
