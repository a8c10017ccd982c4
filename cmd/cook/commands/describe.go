package commands

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/cook/internal/describe"
	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/vfs"
)

func (c *cook) describeCommand() *cobra.Command {
	return c.inspect(&cobra.Command{
		Use:   "describe ASSET...",
		Short: "Print facts from cooked assets, with what they use and what uses them",
		Long:  "Print facts from cooked assets, with what they use and what uses them.\n\nASSET is a path under assets/ or a uuid.",
		Example: `  cook describe units/worker.glb
  cook describe --json 'units/worker.glb#clip/Walk' palette.png`,
		Args: cobra.MinimumNArgs(1),
	}, func(assets *vfs.Snapshot, args []string) (err error) {
		entries := make([]vfs.Entry, len(args))
		for i, name := range args {
			if entries[i], err = resolve(assets, name); err != nil {
				return err
			}
		}
		descriptions, err := describe.Assets(assets, entries)
		if err != nil {
			return err
		}
		if c.JSON {
			return c.PrintJSON(json.Marshal(descriptions))
		}
		return cli.PrintOutline(os.Stdout, descriptions...)
	})
}
