package commands

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/internal/conflict"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
)

func (c *cook) resolveCommand() *cobra.Command {
	var driver bool
	command := &cobra.Command{
		Use:     "resolve",
		GroupID: repairing,
		Short:   "Repair every assets.toml that a merge left in conflict",
		Long: `Repair every assets.toml that a merge left in conflict.

No id is lost. Only two different values for one setting are left, between
conflict markers, for you to choose from. After cook init, git does this by
itself.`,
		Example: `  git merge art
  cook resolve
  git add assets && git commit`,
		Args: func(command *cobra.Command, args []string) error {
			if driver {
				return cobra.RangeArgs(3, 4)(command, args)
			}
			return cobra.NoArgs(command, args)
		},
		RunE: func(command *cobra.Command, args []string) error {
			if !driver {
				return c.resolveAll(command)
			}
			if err := conflict.MergeFiles(args[0], args[1], args[2], disk.Disk{}); err != nil {
				return c.failWith(problem.From(append(args, args[1])[3], err))
			}
			return nil
		},
	}
	command.Flags().BoolVar(&driver, "driver", false, "act as git's merge driver, on the arguments BASE OURS THEIRS [PATH]")
	return command
}

func (c *cook) resolveAll(command *cobra.Command) error {
	root, err := project.FindRoot(".")
	if err != nil {
		return err
	}
	resolved, err := conflict.Resolve(command.Context(), root, disk.Disk{})
	if !c.JSON {
		for _, name := range resolved {
			fmt.Println("resolved", cli.Text(name))
		}
	}
	switch {
	case err != nil:
		return c.failWith(problem.From("", err))
	case c.JSON:
		return c.PrintJSON(json.Marshal(map[string][]string{"resolved": append([]string{}, resolved...)}))
	case len(resolved) == 0:
		fmt.Println("no assets.toml is in conflict")
	default:
		fmt.Println("now run `cook build`, and `git add` the result")
	}
	return nil
}
