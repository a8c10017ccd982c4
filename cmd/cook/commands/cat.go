package commands

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/vfs"
)

func (c *cook) catCommand() *cobra.Command {
	return c.inspect(&cobra.Command{
		Use:   "cat ASSET",
		Short: "Write an asset's cooked bytes to standard output",
		Example: `  cook cat props/crate.png > crate.ktx2
  cook cat --mount game.pak sounds/hit.ogg > hit.ogg`,
		Args: cobra.ExactArgs(1),
	}, func(assets *vfs.Snapshot, args []string) error {
		if c.JSON {
			return cli.Usage(errors.New("cat writes bytes, not JSON; try `cook describe`"))
		}
		entry, err := resolve(assets, args[0])
		if err != nil {
			return err
		}
		data, err := entry.VerifiedBytes()
		if err == nil {
			_, err = os.Stdout.Write(data)
		}
		return err
	})
}
