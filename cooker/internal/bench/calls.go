package main

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

func init() {
	register(benchmark{name: "calls", about: "the time and memory of a game's Go calls on a large input and on a tenth of it", run: benchCalls})
}

// subject is one sort of large input, and the calls that are timed on it.
type subject struct {
	name string
	size int
	// write fills the scene's folder, in which mount is what to mount.
	write func(*scene) error
	mount string
	calls []call
}

// call is timed on a stack that has just been mounted, so it pays for first use.
type call struct {
	name string
	// repeats is how many runs the figures are the mean of, if more than one.
	repeats int
	prepare func(*scene) error
	run     func(s *scene, i int) error
}

// scene is a subject at one size.
type scene struct {
	*harness
	dir   string
	size  int
	stack *vfs.Stack
	// ids and paths are those of all the assets, in a random order.
	ids   []asset.ID
	paths []string
	held
}

func (s *scene) path(name string) string { return filepath.Join(s.dir, name) }

// callCost has a time, and the bytes that a call allocates and those that it keeps.
type callCost struct {
	wall            time.Duration
	allocated, kept uint64
}

func benchCalls(h *harness) error {
	for _, subject := range subjects {
		if !strings.Contains(subject.name, os.Getenv("GALLEY_SCALE")) {
			continue
		}
		small, smallErr := subject.measure(h, subject.size/10)
		large, largeErr := subject.measure(h, subject.size)
		if err := cmp.Or(smallErr, largeErr); err != nil {
			return fmt.Errorf("%s: %w", subject.name, err)
		}
		fmt.Printf("  %-44s %8s %9s %9s %9s\n", fmt.Sprint(subject.size, " ", subject.name), "time", "allocated", "kept", "a tenth")
		for i, cost := range large {
			fmt.Printf("    %-42s %8s %9s %9s %9s %5.1fx\n", subject.calls[i].name, brief(cost.wall),
				humanize.IBytes(cost.allocated), humanize.IBytes(cost.kept), brief(small[i].wall), float64(cost.wall)/float64(small[i].wall))
		}
	}
	return nil
}

func (subject subject) measure(h *harness, size int) (costs []callCost, err error) {
	s := &scene{harness: h, size: size}
	if s.dir, err = h.folder(); err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(s.dir) }()
	if err := subject.write(s); err != nil {
		return nil, err
	}
	if err := s.mounted(subject.mount, s.list); err != nil {
		return nil, err
	}
	for _, c := range subject.calls {
		var cost callCost
		times, err := h.race(func() (timing, error) {
			err := s.mounted(subject.mount, func() (err error) {
				cost, err = c.measure(s)
				return err
			})
			return timing{wall: cost.wall}, err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.name, err)
		}
		cost.wall = times[0].wall
		costs = append(costs, cost)
	}
	return costs, nil
}

// mounted gives the scene a new stack while it does some work.
func (s *scene) mounted(name string, work func() error) (err error) {
	if s.stack, err = vfs.Open(s.path(name)); err != nil {
		return err
	}
	s.held = held{mount: s.path(name), before: s.stack.Snapshot()}
	defer s.before.Release()
	return cmp.Or(work(), s.stack.Close())
}

func (s *scene) list() error {
	entries := s.stack.Entries()
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(entries)) {
		s.ids, s.paths = append(s.ids, entries[i].ID()), append(s.paths, entries[i].Path())
	}
	return nil
}

func (c call) measure(s *scene) (cost callCost, err error) {
	if c.prepare != nil {
		err = c.prepare(s)
	}
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	repeats, start := max(c.repeats, 1), time.Now()
	for i := 0; i < repeats && err == nil; i++ {
		err = c.run(s, i)
	}
	cost.wall = time.Since(start) / time.Duration(repeats)
	runtime.GC()
	runtime.ReadMemStats(&after)
	cost.allocated = (after.TotalAlloc - before.TotalAlloc) / uint64(repeats)
	cost.kept = (max(after.HeapAlloc, before.HeapAlloc) - before.HeapAlloc) / uint64(repeats)
	return cost, err
}
