package commands

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
)

func (c *cook) rmCommand() *cobra.Command {
	var removal cooker.Removal
	command := &cobra.Command{
		Use:     "rm PATH|UUID...",
		GroupID: repairing,
		Short:   "Delete files or folders and leave tombstones, or say that they are gone",
		Long: `Delete files or folders and leave tombstones, or say that they are gone.

It refuses while another asset refers to one. A folder's tombstones go to its
parent, and files in it that are not cooked, such as a .blend, stay.`,
		Example: `  cook rm props/elm.glb
  cook rm props/old
  cook rm --missing props/elm.glb    it was deleted, not moved
  cook rm --missing                  so was all that is missing`,
		RunE: func(command *cobra.Command, args []string) error {
			removal.Names = args
			if len(args) == 0 && !removal.Missing {
				return cli.Usage(errors.New("name what to remove, or give --missing"))
			}
			cli.TuneHeap()
			return c.printChanges(cooker.Remove(command.Context(), c.options(), removal))
		},
	}
	command.Flags().BoolVar(&removal.Missing, "missing", false, "delete nothing; write tombstones for files that are gone")
	command.Flags().BoolVarP(&removal.Force, "force", "f", false, "remove even what other assets refer to")
	return command
}
