package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/galley/galley/internal/corpus"
)

// harness is what the benchmarks share.
type harness struct {
	scratch string
	rounds  int
	// programs has the place of each command that has been built.
	programs map[string]string
}

// corpus returns the place of a slash-separated name in the corpus.
func (*harness) corpus(name string) (string, error) {
	root := os.Getenv(corpus.Variable)
	if root == "" {
		return "", fmt.Errorf("set %s to the folder of real files", corpus.Variable)
	}
	return filepath.Abs(filepath.Join(root, filepath.FromSlash(name)))
}

// folder makes an empty folder that lasts until the run ends.
func (h *harness) folder() (string, error) { return os.MkdirTemp(h.scratch, "") }

// peer finds a program on PATH, or says that it is missing.
func (*harness) peer(name string) (string, bool) {
	program, err := exec.LookPath(name)
	if err != nil {
		fmt.Printf("  peer %s is not on PATH\n", name)
	}
	return program, err == nil
}

// cook returns a cook command for a project, built as a release is.
func (h *harness) cook(project string, args ...string) (*exec.Cmd, error) {
	return h.command("cook", project, args...)
}

func (h *harness) command(name, project string, args ...string) (*exec.Cmd, error) {
	if h.programs[name] == "" {
		program := filepath.Join(h.scratch, name+".exe")
		build := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", program, "github.com/galley/galley/cmd/"+name)
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if _, err := timeCommand(build); err != nil {
			return nil, err
		}
		if h.programs == nil {
			h.programs = map[string]string{}
		}
		h.programs[name] = program
	}
	command := exec.Command(h.programs[name], append([]string{"-C", project}, args...)...)
	command.Env = append(os.Environ(), "CI=")
	return command, nil
}

// timing is the cost of one run.
type timing struct {
	wall, cpu time.Duration
}

// timeCommand runs a command to its end.
func timeCommand(command *exec.Cmd) (timing, error) {
	start := time.Now()
	output, err := command.CombinedOutput()
	// A call to the editor that fails leaves the exit status as it is.
	if err == nil && bytes.Contains(output, []byte(`"error":{"code"`)) {
		err = errors.New("a call failed")
	}
	if err != nil {
		return timing{}, fmt.Errorf("%s: %w\n%s", command, err, output[max(0, len(output)-2000):])
	}
	return timing{wall: time.Since(start), cpu: command.ProcessState.UserTime() + command.ProcessState.SystemTime()}, nil
}

// side is one contender. It returns what the timed part of one run cost.
type side func() (timing, error)

// inProcess makes a side of a function, which is timed by the wall clock.
func inProcess(work func()) side {
	return func() (timing, error) {
		start := time.Now()
		work()
		elapsed := time.Since(start)
		return timing{wall: elapsed, cpu: elapsed}, nil
	}
}

// timedByItself makes a side of a driver that prints the nanoseconds of its work.
func timedByItself(driver string, args ...string) side {
	return func() (timing, error) {
		printed, err := exec.Command(driver, args...).Output()
		if err != nil {
			return timing{}, fmt.Errorf("%s: %w", driver, err)
		}
		nanoseconds, err := strconv.ParseInt(string(bytes.TrimSpace(printed)), 10, 64)
		return timing{wall: time.Duration(nanoseconds)}, err
	}
}

// race runs the sides in turn, round after round, and returns each one's median.
func (h *harness) race(sides ...side) ([]timing, error) {
	walls, cpus := make([][]time.Duration, len(sides)), make([][]time.Duration, len(sides))
	for range h.rounds {
		for i, run := range sides {
			cost, err := run()
			if err != nil {
				return nil, err
			}
			walls[i], cpus[i] = append(walls[i], cost.wall), append(cpus[i], cost.cpu)
		}
	}
	medians := make([]timing, len(sides))
	for i := range sides {
		medians[i] = timing{wall: median(walls[i]), cpu: median(cpus[i])}
	}
	return medians, nil
}

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// printRatio prints one comparison. A peer time of zero means that it was not run.
func printRatio(work string, ours time.Duration, peer string, theirs time.Duration) {
	fmt.Printf("  %-44s galley %s", work, brief(ours))
	if theirs > 0 {
		fmt.Printf("   %s %s   %.2fx", peer, brief(theirs), float64(theirs)/float64(ours))
	}
	fmt.Println()
}

// brief rounds a time to three figures.
func brief(d time.Duration) time.Duration {
	unit := time.Nanosecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit)
}
