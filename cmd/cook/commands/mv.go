package commands

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/problem"
)

func (c *cook) mvCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mv OLD NEW",
		GroupID: repairing,
		Short:   "Move a file or folder with its ids, or say where one went",
		Long: `Move a file or folder with its ids, or say where one went.

If you have moved it already, only the ids follow. That also repairs a move
that a build took for a deletion. OLD may be a uuid. Two names of a sub-asset
make its old id an alias of the new.`,
		Example: `  cook mv props/oak.glb props/trees/
  cook mv props scenery
  cook mv 'hero.glb#clip/Walk' 'hero.glb#clip/Stroll'`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			cli.TuneHeap()
			return c.printChanges(cooker.Move(command.Context(), c.options(), args[0], args[1]))
		},
	}
}

// printChanges prints what a move or a removal did.
func (c *cook) printChanges(changes []cooker.Change, err error) error {
	if err != nil {
		return c.failWith(problem.From("", err))
	}
	if c.JSON {
		return c.PrintJSON(json.Marshal(changes))
	}
	for _, change := range changes {
		if change.From != "" {
			fmt.Printf("%s  %s -> %s\n", change.ID, cli.Text(change.From), cli.Text(change.Path))
		} else {
			fmt.Printf("%s  %s deleted\n", change.ID, cli.Text(change.Path))
		}
	}
	return nil
}

// failWith prints each of a command's errors as a build does.
func (c *cook) failWith(problems problem.List) error {
	printProblems("error", problems)
	if c.JSON {
		_ = c.PrintJSON(json.Marshal(map[string]problem.List{"errors": problems})) // The command fails either way.
	}
	return cli.ErrReported
}
