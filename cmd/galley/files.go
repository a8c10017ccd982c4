package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/galley/galley/internal/bounded"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

// readFile reads a save or a replay.
func readFile[T any](name string, parse func([]byte) (*T, error)) (*T, error) {
	data, err := bounded.ReadFile(name, match.MaxFileSize)
	if err != nil {
		return nil, err
	}
	parsed, err := parse(data)
	return parsed, inFile(name, err)
}

func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

func writeFile(name string, data []byte) error { return disk.Disk{}.Output(name, disk.Bytes(data)) }

// sameFile sees through links and letter case. The files need not exist.
func sameFile(a, b string) bool {
	same := func(a, b string) bool {
		one, _ := os.Stat(a)
		other, _ := os.Stat(b)
		return a == b || os.SameFile(one, other)
	}
	return same(a, b) || filepath.Base(a) == filepath.Base(b) && same(filepath.Dir(a), filepath.Dir(b))
}

// resume goes on from a save file, with the computer playing those sides.
func resume(assets *vfs.Snapshot, name string, computers sim.PlayerSet) (*game.Game, *match.Match, error) {
	save, err := readFile(name, match.ReadSave)
	if err != nil {
		return nil, nil, err
	}
	g, err := game.Reopen(assets, save.Origin)
	if err != nil {
		return nil, nil, inFile(name, err)
	}
	resumed, err := save.Resume(g.Setup, computers)
	return g, resumed, inFile(name, err)
}
