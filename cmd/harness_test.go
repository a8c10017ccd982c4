//go:build ci && linux

// Package cmd_test tries the limits of docs/limits.md through both commands,
// under a cap on memory.
package cmd_test

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

const (
	// reserved is the address space that Go's runtime takes and does not use.
	reserved   = 1700 << 20
	defaultCap = 500 << 20
)

// content writes a part of a file.
type content func(*writer)

type writer struct {
	*bufio.Writer
	file *os.File
}

func text(s string) content { return func(w *writer) { _, _ = w.WriteString(s) } }

// repeat writes a unit many times, with its number for each "§".
func repeat(count int, unit string) content {
	return func(w *writer) {
		parts := strings.Split(unit, "§")
		for i := range count {
			for _, part := range parts[:len(parts)-1] {
				_, _ = fmt.Fprint(w, part, i)
			}
			_, _ = w.WriteString(parts[len(parts)-1])
		}
	}
}

// hole is zeros that take no room on disk.
func hole(size int64) content {
	return func(w *writer) {
		_ = w.Flush()
		end, _ := w.file.Seek(size, 1)
		_ = w.file.Truncate(end)
	}
}

func nested(depth int, open, middle, closing string) content {
	return join(repeat(depth, open), text(middle), repeat(depth, closing))
}

func join(parts ...content) content {
	return func(w *writer) {
		for _, part := range parts {
			part(w)
		}
	}
}

type files map[string]content

// trial is a shell command in a project of some files.
type trial struct {
	name  string
	files files
	// command is "cook build" if empty.
	command string
	// want matches the output. The command must fail unless it passes.
	want   string
	passes bool
	// memory is the cap, if not defaultCap.
	memory int64
}

func (f files) write(t *testing.T, root string) {
	t.Helper()
	for name, fill := range f {
		name = filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		file, err := os.Create(name)
		must(t, err)
		w := writer{bufio.NewWriter(file), file}
		fill(&w)
		must(t, cmp.Or(w.Flush(), file.Close()))
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r trial) run(t *testing.T, programs string) {
	root, limit := t.TempDir(), cmp.Or(r.memory, defaultCap)
	must(t, os.Mkdir(filepath.Join(root, "assets"), 0o777))
	r.files.write(t, root)
	// The bound on CPU time is far above any trial's, and only ends a hang.
	script := fmt.Sprintf("ulimit -v %d; ulimit -t 30; { %s; } >output 2>&1; status=$?; head -c 100000 output; exit $status", (reserved+limit)>>10, cmp.Or(r.command, "cook build"))
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Env = root, []string{"PATH=" + programs + ":" + os.Getenv("PATH"), "HOME=" + root, "GOMAXPROCS=2"}
	output, _ := command.Output()
	state := command.ProcessState
	peak := state.SysUsage().(*syscall.Rusage).Maxrss << 10
	t.Logf("%.2f s of CPU, %d MiB", (state.UserTime() + state.SystemTime()).Seconds(), peak>>20)
	if status := state.ExitCode(); status > 1 || (status == 0) != r.passes || !regexp.MustCompile(r.want).Match(output) {
		t.Errorf("status %d, want %q in: %.400s", status, r.want, output)
	}
	if peak > limit {
		t.Errorf("it took more than %d MiB", limit>>20)
	}
}

func runTrials(t *testing.T, trials []trial) {
	programs := t.TempDir()
	build := exec.Command("go", "build", "-o", programs, "./cook", "./galley")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, r := range trials {
		t.Run(r.name, func(t *testing.T) { r.run(t, programs) })
	}
}
