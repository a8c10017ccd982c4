package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/probe"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

func init() {
	register(benchmark{name: "tick", about: "a tick of a real battle, beside a budget of 5 ms", headline: true, run: benchTick})
}

const (
	tickBudget = 5 * time.Millisecond
	wideLevel  = "levels/wide.level.toml"
)

// benchTick probes once for each size, since a probe is itself a mean of many ticks.
func benchTick(h *harness) error {
	project, err := cookSamples(h)
	if err != nil {
		return err
	}
	stack, err := vfs.Open(layout.BuildDir(project, "desktop"))
	if err != nil {
		return err
	}
	defer func() { _ = stack.Close() }()
	assets := stack.Snapshot()
	defer assets.Release()
	for _, level := range []string{game.DefaultLevel, wideLevel} {
		g, err := game.Open(assets, level)
		for _, units := range []int{5000, 20000} {
			if err == nil {
				err = timeBattle(g, units)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func timeBattle(g *game.Game, units int) error {
	m, err := g.Start(1, match.Everyone)
	if err != nil {
		return err
	}
	report, err := probe.Run(context.Background(), m, units)
	if err == nil {
		printRatio(fmt.Sprintf("%d units on %d cells a side, mean", units, g.Level.Width), report.Mean, "budget", tickBudget)
		printRatio(fmt.Sprintf("  99th percentile; %d deaths", report.Deaths), report.P99, "budget", tickBudget)
	}
	return err
}

// cookSamples builds a copy of the sample game, with a second level: the skirmish
// in one corner of a far larger terrain, whose middle nothing was tuned to.
func cookSamples(h *harness) (string, error) {
	root, err := layout.FindRoot(".")
	if err != nil {
		return "", err
	}
	project, err := h.folder()
	if err != nil {
		return "", err
	}
	assets := filepath.Join(project, "assets")
	if err := os.CopyFS(assets, os.DirFS(filepath.Join(root, "assets"))); err != nil {
		return "", err
	}
	skirmish, err := os.ReadFile(filepath.Join(assets, game.DefaultLevel))
	if err != nil {
		return "", err
	}
	if err := os.WriteFile(filepath.Join(assets, wideLevel), widen(skirmish, 512), 0o666); err != nil {
		return "", err
	}
	build, err := h.cook(project, "build")
	if err == nil {
		_, err = timeCommand(build)
	}
	return project, err
}

// widen gives a level another size, and a level floor under all that it held.
func widen(level []byte, side int) []byte {
	size := strconv.Itoa(side)
	level = regexp.MustCompile(`(?m)^size = .*`).ReplaceAll(level, []byte("size = ["+size+", "+size+"]"))
	return regexp.MustCompile(`(?ms)^flat = \[.*?^\]`).ReplaceAll(level, []byte("flat = [{ at = [96, 96], radius = 140, blend = 20, height = 7 }]"))
}
