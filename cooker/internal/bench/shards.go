package main

import (
	"cmp"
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

var shardCopies = flag.Int("copies", 50, "how many unlike copies of the kits and game textures the project of shards has")

const shardCount = 4

func benchShards(h *harness) error {
	origin, err := h.folder()
	if err != nil {
		return err
	}
	if err := writeLargeProject(h, origin, *shardCopies); err != nil {
		return err
	}
	fmt.Println("  a full checkout, which is not itself timed:")
	full := func() (string, error) { return origin, removeAll(origin, ".cook", "build", "game.pak") }
	if err := raceShards(h, full); err != nil {
		return err
	}
	if _, found := h.peer("git-lfs"); !found {
		return nil
	}
	if err := commitToLFS(origin); err != nil {
		return err
	}
	fmt.Println("  a clone of Git LFS pointers, with the downloads from a file remote timed:")
	clone := filepath.Join(h.scratch, "clone")
	pointers := func() (string, error) {
		if err := removeAll(h.scratch, "clone"); err != nil {
			return "", err
		}
		return clone, git(h.scratch, "clone", "-q", "file://"+filepath.ToSlash(origin), clone)
	}
	return raceShards(h, pointers, "--lfs")
}

// raceShards times each job by itself, in a checkout with no local state. The shards
// meet in a folder, which the job of the whole starts by emptying.
func raceShards(h *harness, checkout func() (string, error), flags ...string) error {
	shared := filepath.Join(h.scratch, "shared-cache")
	job := func(args ...string) side {
		return func() (timing, error) {
			project, err := checkout()
			if err != nil {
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
		printRatio(fmt.Sprintf("shard %d", number), times[number].wall, "", 0)
	}
	whole, last := times[0], times[shardCount+1]
	printRatio("the last job", last.wall, "", 0)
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

// commitToLFS makes a repository of a project, with all its art in Git LFS.
func commitToLFS(project string) error {
	const attributes = "assets/** filter=lfs -text\nassets.toml !filter\n"
	return cmp.Or(
		removeAll(project, ".cook", "build", "game.pak"),
		writeNew(filepath.Join(project, ".gitattributes"), false, attributes),
		git(project, "init", "-q"),
		git(project, "add", "-A"),
		git(project, "commit", "-qm", "Add the art"),
		// The clones need only what git has.
		removeAll(project, "assets"),
	)
}

// git runs a command that downloads no object from Git LFS.
func git(dir string, args ...string) error {
	var settings []string
	for _, setting := range []string{"user.name=bench", "user.email=bench@example.invalid", "gc.auto=0", "filter.lfs.process=git-lfs filter-process"} {
		settings = append(settings, "-c", setting)
	}
	command := exec.Command("git", append(settings, args...)...)
	command.Dir = dir
	command.Env = append(os.Environ(), "GIT_LFS_SKIP_SMUDGE=1")
	_, err := timeCommand(command)
	return err
}
