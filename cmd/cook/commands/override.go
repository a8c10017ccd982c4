package commands

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/cook/internal/override"
	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/vfs"
)

func (c *cook) overrideCommand() *cobra.Command {
	var allCopies bool
	command := &cobra.Command{
		Use:     "override ASSET",
		GroupID: building,
		Short:   "In a mod, export a base asset as a source that replaces it",
		Long: `In a mod, export a base asset as a source that replaces it.

A texture becomes a .png, a model a .glb, a table a .csv and a level a
.level.toml. An animated image keeps its format and its frames. assets.toml
records what the file replaces, so it may be renamed.
Delete it to bring the base's asset back.`,
		Example: `  cook override units.csv
  cook override 'Knight.glb#texture/knight_texture'
  cook override tiles/palette.png --all-copies`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			base, err := openModBase()
			if err != nil {
				return err
			}
			defer base.Release()
			return c.startOverride(command.Context(), base, args[0], allCopies)
		},
	}
	command.Flags().BoolVar(&allCopies, "all-copies", false, "also replace each base asset that has the same content")
	return command
}

func openModBase() (*vfs.Snapshot, error) {
	mod, err := project.Find(".")
	if err != nil {
		return nil, err
	}
	if mod.Config.Mod == nil {
		return nil, errors.New("this project is not a mod\n  start one in another folder with `cook init --mod ID --base game.pak`")
	}
	stack, err := vfs.Open(mod.BasePacks()...)
	if err != nil {
		return nil, fmt.Errorf("the mod's base: %w", err)
	}
	defer func() { _ = stack.Close() }()
	return stack.Snapshot(), nil
}

func (c *cook) startOverride(ctx context.Context, base *vfs.Snapshot, name string, allCopies bool) error {
	entry, err := resolve(base, name)
	if err != nil {
		return err
	}
	source, err := override.Source(base, entry)
	if err != nil {
		return err
	}
	copies, err := override.Copies(base, entry)
	if err != nil {
		return err
	}
	targets := copies[:1]
	if allCopies {
		targets = copies
	}
	source.Targets = targets
	file, err := cooker.AddOverride(ctx, c.options(), source)
	if err != nil {
		return err
	}
	return c.printOverride(project.Display(file), targets, len(copies)-len(targets))
}

func (c *cook) printOverride(file string, targets []vfs.Entry, copiesLeft int) error {
	paths := make([]string, len(targets))
	for i, target := range targets {
		paths[i] = target.Path()
	}
	if c.JSON {
		return c.PrintJSON(json.Marshal(struct {
			File      string   `json:"file"`
			Overrides []string `json:"overrides"`
		}{file, paths}))
	}
	fmt.Printf("wrote %s, which overrides %s", cli.Text(file), cli.Text(paths[0]))
	if len(paths) > 1 {
		fmt.Printf(" and %s", cli.Count(len(paths)-1, "identical asset"))
	}
	fmt.Println()
	if copiesLeft > 0 {
		fmt.Printf("the base also has %s; to cover them, delete the file and add --all-copies\n", cli.Count(copiesLeft, "identical asset"))
	}
	return nil
}
