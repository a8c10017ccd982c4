package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/stackflags"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/vfs"
)

// mounted is a stack, and its snapshot from when it was opened.
type mounted struct {
	stack  *vfs.Stack
	assets *vfs.Snapshot
}

// withAssets makes a command of one that reads cooked assets.
func withAssets(command *cobra.Command, run func(context.Context, *vfs.Snapshot) error) *cobra.Command {
	return withStack(command, func(ctx context.Context, m mounted) error { return run(ctx, m.assets) })
}

// withStack is withAssets for a command that also reloads them.
func withStack(command *cobra.Command, run func(context.Context, mounted) error) *cobra.Command {
	var flags stackflags.Flags
	flags.Add(command)
	flags.Complete(command, stackflags.LocateNearest)
	command.RunE = func(*cobra.Command, []string) error {
		stack, err := flags.Open(stackflags.LocateNearest)
		if err != nil {
			return err
		}
		defer func() { _ = stack.Close() }()
		assets := stack.Snapshot()
		defer assets.Release()
		return run(command.Context(), mounted{stack, assets})
	}
	return command
}

// assetName reads an ASSET or a LEVEL argument. A shell completes paths from the
// project's root, so those with a leading assets/ are found too.
func assetName(assets *vfs.Snapshot, name string) string {
	if _, found := assets.FindPath(name); !found && name != "" {
		name = strings.TrimPrefix(filepath.ToSlash(filepath.Clean(name)), "assets/")
	}
	return name
}

func openGame(assets *vfs.Snapshot, name string) (*game.Game, error) {
	return game.Open(assets, assetName(assets, name))
}
