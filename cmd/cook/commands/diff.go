package commands

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/patch"
)

func (c *cook) diffCommand() *cobra.Command {
	var output string
	var keepIDs bool
	var options pack.Options
	command := &cobra.Command{
		Use:     "diff OLD.pak NEW.pak",
		GroupID: inspecting,
		Short:   "List what changed between two packs, and write a patch",
		Long: `List what changed between two packs, and write a patch.

The patch holds only what changed. Mounted above OLD.pak, it lists and reads
exactly as NEW.pak does. Above anything else it is refused.`,
		Example: `  cook diff game-1.0.pak game-1.1.pak --keep-ids
  cook diff game-1.0.pak game-1.1.pak -o patch-1.1.pak --compress`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if err := cli.KeepInputs(command, args...); err != nil {
				return err
			}
			diff, err := patch.Compare(args[0], args[1])
			if err != nil {
				return err
			}
			defer diff.Close()
			var lost problem.List
			if keepIDs {
				lost = problem.From("", c.checkIDs(command.Context(), args[0], args[1]))
			}
			if output != "" && len(lost) == 0 {
				if err := writeOutput(output, false, func(w io.Writer) error { return diff.Write(w, options) }); err != nil {
					return err
				}
			}
			return c.printDiffResult(diff, lost)
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write the patch to `FILE`")
	command.Flags().BoolVar(&options.Compress, "compress", false, "compress each entry of the patch where it pays")
	command.Flags().BoolVar(&keepIDs, "keep-ids", false, "fail if a uuid of OLD.pak neither resolves in NEW.pak nor has a tombstone in the project")
	return command
}

func (c *cook) checkIDs(ctx context.Context, oldName, newName string) error {
	shipped, err := snapshotOf(oldName)
	if err != nil {
		return err
	}
	defer shipped.Release()
	next, err := snapshotOf(newName)
	if err != nil {
		return err
	}
	defer next.Release()
	return cooker.KeepIDs(ctx, c.options(), shipped, next)
}

func (c *cook) printDiffResult(diff *patch.Diff, lost problem.List) (err error) {
	if c.JSON {
		err = c.PrintJSON(json.Marshal(struct {
			*patch.Diff
			Errors problem.List `json:"errors,omitempty"`
		}{diff, lost}))
	} else {
		err = printDiff(diff)
	}
	printProblems("error", lost)
	if len(lost) > 0 {
		return cli.ErrReported
	}
	return err
}

func printDiff(diff *patch.Diff) error {
	w := bufio.NewWriter(os.Stdout)
	list := func(verb string, changes []patch.Change) {
		for _, change := range changes {
			if change.From != "" {
				change.Path = change.From + " -> " + change.Path
			}
			size := humanize.IBytes(max(change.OldSize, change.Size))
			if verb == "changed" {
				size = humanize.IBytes(change.OldSize) + " -> " + humanize.IBytes(change.Size)
			}
			fmt.Fprintf(w, "%-7s  %s  (%s)\n", verb, cli.Text(change.Path), size)
		}
	}
	list("added", diff.Added)
	list("changed", diff.Changed)
	list("moved", diff.Moved)
	list("removed", diff.Removed)
	fmt.Fprintf(w, "%d added, %d changed, %d moved, %d removed\n", len(diff.Added), len(diff.Changed), len(diff.Moved), len(diff.Removed))
	return w.Flush()
}
