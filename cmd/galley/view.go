package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/view"
)

func init() { commands = append(commands, viewCommand) }

type viewFlags struct {
	screenFlags
	clip    string
	seconds float32
	level   int
}

func viewCommand() *cobra.Command {
	var flags viewFlags
	command := &cobra.Command{
		Use:   "view ASSET",
		Short: "Show a cooked model, clip, texture or level",
		Long:  "Show a cooked model, clip, texture or level, and reload it after each build.\n\nASSET is a path under assets/ or a uuid. The window lists its keys.",
		Example: `  galley view units/soldier.glb --clip Walk
  galley view units/soldier.glb --clip 'units/archer.glb#clip/Attack'
  galley view palette.png --mip 2
  galley view levels/skirmish.level.toml --screenshot map.png`,
		Args: cobra.ExactArgs(1),
	}
	command.PreRunE = func(*cobra.Command, []string) error {
		if flags.level < view.Automatic || !vec.Finite(flags.seconds) {
			return cli.Usage(errors.New("--lod and --mip count from 0, and --time is in seconds"))
		}
		return flags.parse()
	}
	flags.add(command)
	command.Flags().StringVar(&flags.clip, "clip", "", "play the model's clip `NAME`, or another file's by its path")
	command.Flags().Float32Var(&flags.seconds, "time", 0, "start the clip at `SECONDS` (a screenshot takes its middle)")
	command.Flags().IntVar(&flags.level, "lod", 0, "draw level of detail `N`, or with -1 choose by distance")
	command.Flags().IntVar(&flags.level, "mip", 0, "show a texture's mip `N`")
	command.MarkFlagsMutuallyExclusive("lod", "mip")
	return withStack(command, func(ctx context.Context, m mounted) error { return flags.run(ctx, command, m) })
}

// play starts the clip that the flag names.
func (f *viewFlags) play(viewer *view.Viewer, m mounted) error {
	if strings.Contains(f.clip, asset.PartSeparator) {
		return viewer.Borrow(m.assets, assetName(m.assets, f.clip))
	}
	return viewer.Play(f.clip)
}

func (f *viewFlags) run(ctx context.Context, command *cobra.Command, m mounted) error {
	viewer, err := view.Open(m.assets, assetName(m.assets, command.Flags().Arg(0)))
	if err == nil && f.clip != "" {
		err = f.play(viewer, m)
	}
	if err == nil && (command.Flags().Changed("lod") || command.Flags().Changed("mip")) {
		err = viewer.SetLevel(f.level)
	}
	if err != nil {
		return err
	}
	if doubt := viewer.Doubt(); doubt != nil {
		warn(doubt)
	}
	viewer.Bare, viewer.Seconds = f.screenshot != "", float64(f.seconds)
	if f.screenshot != "" && !command.Flags().Changed("time") {
		viewer.Seconds = viewer.Duration() / 2
	}
	if err := f.show(ctx, m, viewer.Path(), viewer, ""); err != nil || !global.JSON {
		return err
	}
	return global.PrintJSON(json.Marshal(map[string]string{"path": viewer.Path(), "file": f.screenshot}))
}
