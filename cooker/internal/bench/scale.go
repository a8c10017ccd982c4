package main

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

func init() {
	register(benchmark{name: "scale", about: "each command's time and peak memory on a large input and on a tenth of it, one run each", run: benchScale})
}

// scaleCase is one sort of large project.
type scaleCase struct {
	name string
	size int
	// write makes the project's files, and returns commands for this case alone, as harness.line reads them.
	write func(project string, size int) ([]string, error)
}

// everyCase runs on each project, in this order, before the case's own commands.
var everyCase = []string{"build", "build", "pack -o game.pak", "ls", "verify --mount game.pak", "diff game.pak game.pak", "report -o report.html"}

type footprint struct {
	command string
	wall    time.Duration
	peakKiB int
}

func benchScale(h *harness) error {
	// A child of this process would be charged with this one's memory.
	gnuTime, found := h.peer("time")
	if !found {
		return nil
	}
	return cmp.Or(compareScales(h, gnuTime, scaleCases, everyCase), compareScales(h, gnuTime, galleyCases, nil))
}

// compareScales prints each case beside its tenth. The first commands run before a case's own.
func compareScales(h *harness, gnuTime string, cases []scaleCase, first []string) error {
	for _, c := range cases {
		if only := os.Getenv("GALLEY_SCALE"); !strings.Contains(c.name, only) {
			continue
		}
		small, smallErr := c.measure(h, gnuTime, first, c.size/10)
		large, largeErr := c.measure(h, gnuTime, first, c.size)
		if err := cmp.Or(smallErr, largeErr); err != nil {
			return err
		}
		fmt.Printf("  %d %s\n", c.size, c.name)
		for i, cost := range large {
			fmt.Printf("    %-56s %8s %5d MiB   a tenth: %8s %4d MiB   %5.1fx\n",
				cost.command, brief(cost.wall), cost.peakKiB>>10, brief(small[i].wall), small[i].peakKiB>>10, float64(cost.wall)/float64(small[i].wall))
		}
	}
	return nil
}

func (c scaleCase) measure(h *harness, gnuTime string, first []string, size int) (costs []footprint, err error) {
	project, err := h.folder()
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(project) }()
	own, err := c.write(project, size)
	if err != nil {
		return nil, err
	}
	peakFile := filepath.Join(h.scratch, "peak")
	for _, line := range slices.Concat(first, own) {
		command, err := h.line(project, line)
		if err != nil {
			return nil, err
		}
		timed := exec.Command(gnuTime, append([]string{"-f", "%M", "-o", peakFile}, command.Args...)...)
		timed.Env, timed.Stdin = command.Env, command.Stdin
		cost, err := timeCommand(timed)
		if err != nil {
			return nil, err
		}
		text, _ := os.ReadFile(peakFile)
		peak, err := strconv.Atoi(strings.TrimSpace(string(text)))
		if err != nil {
			return nil, err
		}
		costs = append(costs, footprint{line, cost.wall, peak})
	}
	copied, err := timeSyncedCopy(project)
	return append(costs, footprint{command: "(the disk: one synced copy of assets/)", wall: copied}), err
}

// timeSyncedCopy reads every source into one new file, which no build of raw files can beat.
func timeSyncedCopy(project string) (time.Duration, error) {
	start := time.Now()
	out, err := os.Create(filepath.Join(project, "copy"))
	if err != nil {
		return 0, err
	}
	err = filepath.WalkDir(filepath.Join(project, "assets"), func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		in, err := os.Open(name)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, in)
		return cmp.Or(err, in.Close())
	})
	err = cmp.Or(err, out.Sync(), out.Close())
	return time.Since(start), err
}
