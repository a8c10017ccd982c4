package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

func init() {
	register(benchmark{name: "shards", about: "the kits and game textures in four shards of one core each, beside one such job", run: benchShards})
}

const shardCount = 4

func benchShards(h *harness) error {
	project, err := h.folder()
	if err != nil {
		return err
	}
	for _, name := range []string{"kits/kaykit-adventurers", "kits/kaykit-hexagon", "kits/kenney-city", "kits/kenney-platformer", "textures/game"} {
		source, err := h.corpus(name)
		if err == nil {
			err = os.CopyFS(filepath.Join(project, "assets", name), os.DirFS(source))
		}
		if err != nil {
			return err
		}
	}
	// The corpus's notes are not a game's tables.
	if err := writeNew(filepath.Join(project, "cook.toml"), false, `ignore = ["*.tsv"]`); err != nil {
		return err
	}
	// Each job starts as a fresh checkout does. The shards meet in a folder, which
	// the job of the whole starts by emptying.
	shared := filepath.Join(project, "shared-cache")
	job := func(remove string, args ...string) side {
		return func() (timing, error) {
			for _, name := range []string{".cook", "build", remove} {
				if err := os.RemoveAll(filepath.Join(project, name)); err != nil {
					return timing{}, err
				}
			}
			command, err := h.cook(project, append(args, "-j", "1")...)
			if err != nil {
				return timing{}, err
			}
			return timeCommand(command)
		}
	}
	sides := []side{job(filepath.Base(shared), "pack", "-o", "game.pak")}
	for number := 1; number <= shardCount; number++ {
		sides = append(sides, job("game.pak", "build", "--cache-dir", shared, "--shard", fmt.Sprintf("%d/%d", number, shardCount)))
	}
	times, err := h.race(append(sides, job("game.pak", "pack", "-o", "game.pak", "--cache-dir", shared))...)
	if err != nil {
		return err
	}
	var slowest time.Duration
	for number := 1; number <= shardCount; number++ {
		slowest = max(slowest, times[number].wall)
		printRatio(fmt.Sprintf("shard %d", number), times[number].wall, "", 0)
	}
	last := times[shardCount+1].wall
	printRatio("the last job", last, "", 0)
	printRatio("the slowest shard and the last job", slowest+last, "one job", times[0].wall)
	return nil
}
