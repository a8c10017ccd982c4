package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

func init() {
	register(benchmark{name: "shards", about: "a large project in four shards of one core each, beside one such job", run: benchShards})
}

var (
	shardCopies  = flag.Int("copies", 50, "how many unlike copies of the kits and game textures the project of shards has")
	shardsOrigin = flag.String("origin", "", "a folder in which one run of shards only sets up, and with which later ones time only --lfs")
)

const shardCount = 4

// localState is what a job leaves in a project.
var localState = []string{".cook", "build", "game.pak", ".git/lfs"}

func benchShards(h *harness) error {
	if *shardsOrigin != "" {
		return benchKeptShards(h, filepath.Join(*shardsOrigin, fmt.Sprintf("shards-%d", *shardCopies)))
	}
	origin := filepath.Join(h.scratch, "origin")
	if err := writeLargeProject(h, origin, *shardCopies); err != nil {
		return err
	}
	fmt.Println("  a full checkout, which is not itself timed:")
	if err := raceShards(h, origin); err != nil {
		return err
	}
	if _, found := h.peer("git-lfs"); !found {
		return nil
	}
	if err := commitToLFS(origin); err != nil {
		return err
	}
	return raceOnPointers(h, origin)
}

// benchKeptShards keeps the set-up apart, since only the race needs a quiet machine.
func benchKeptShards(h *harness, origin string) error {
	if _, err := os.Stat(origin); err == nil {
		return raceOnPointers(h, origin)
	}
	unfinished := origin + ".part"
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	if err := writeLargeProject(h, unfinished, *shardCopies); err != nil {
		return err
	}
	if err := commitToLFS(unfinished); err != nil {
		return err
	}
	fmt.Println("  set up; run the same command again to time it")
	return os.Rename(unfinished, origin)
}

func raceOnPointers(h *harness, origin string) error {
	fmt.Println("  a clone of Git LFS pointers, with the downloads from a file remote timed:")
	clone := filepath.Join(h.scratch, "clone")
	if err := cloneOfPointers(origin, clone); err != nil {
		return err
	}
	return raceShards(h, clone, "--lfs")
}

// raceShards times each job by itself, in a checkout with no local state. The shards
// meet in a folder, which the job of the whole starts by emptying.
func raceShards(h *harness, project string, flags ...string) error {
	shared := filepath.Join(h.scratch, "shared-cache")
	job := func(args ...string) side {
		return func() (timing, error) {
			if err := removeAll(project, localState...); err != nil {
				return timing{}, err
			}
			command, err := h.cook(project, slices.Concat(args, flags, []string{"-j", "1"})...)
			if err != nil {
				return timing{}, err
			}
			// The job's own syncs must not wait for what the one before has left unwritten.
			_ = exec.Command("sync").Run()
			return timeCommand(command)
		}
	}
	sides := []side{func() (timing, error) {
		if err := os.RemoveAll(shared); err != nil {
			return timing{}, err
		}
		return job("pack", "-o", "game.pak")()
	}}
	for number := 1; number <= shardCount; number++ {
		sides = append(sides, job("build", "--cache-dir", shared, "--shard", fmt.Sprintf("%d/%d", number, shardCount)))
	}
	times, err := h.race(append(sides, job("pack", "-o", "game.pak", "--cache-dir", shared))...)
	if err != nil {
		return err
	}
	var slowest timing
	for number := 1; number <= shardCount; number++ {
		slowest.wall = max(slowest.wall, times[number].wall)
		slowest.cpu = max(slowest.cpu, times[number].cpu)
		printRatio(fmt.Sprintf("shard %d, with %s of CPU", number, brief(times[number].cpu)), times[number].wall, "", 0)
	}
	whole, last := times[0], times[shardCount+1]
	printRatio(fmt.Sprintf("the last job, with %s of CPU", brief(last.cpu)), last.wall, "", 0)
	printRatio("the slowest shard and the last job", slowest.wall+last.wall, "one job", whole.wall)
	printRatio("the same in CPU time", slowest.cpu+last.cpu, "one job", whole.cpu)
	return nil
}

func removeAll(dir string, names ...string) error {
	for _, name := range names {
		if err := os.RemoveAll(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	return nil
}
