package commands

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/cook/internal/export"
	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/vfs"
)

func (c *cook) exportCommand() *cobra.Command {
	var options export.Options
	var output string
	command := c.inspect(&cobra.Command{
		Use:   "export ASSET -o FILE",
		Short: "Rebuild an ordinary file from cooked bytes",
		Long: `Rebuild an ordinary file from cooked bytes.

FILE's extension chooses the format: .glb for a model, .png, .hdr or .ktx2 for a
texture, .png or .aseprite for a sprite, .csv for a table and .level.toml for a
level. A raw asset is written as it is.`,
		Example: `  cook export units/worker.glb --lod 1 -o worker-lod1.glb
  cook export palette.png --mip 2 -o small.png`,
		Args: cobra.ExactArgs(1),
	}, func(assets *vfs.Snapshot, args []string) error {
		entry, err := resolve(assets, args[0])
		if err != nil {
			return err
		}
		data, err := export.Asset(assets, entry, output, options)
		if _, wrong := errors.AsType[export.RequestError](err); wrong {
			return cli.Usage(err)
		}
		if err != nil {
			return err
		}
		return c.writeResult(output, true, data)
	})
	command.Flags().StringVarP(&output, "output", "o", "", "write `FILE`")
	command.Flags().IntVar(&options.LOD, "lod", 0, "export level of detail `N` of a model")
	command.Flags().IntVar(&options.Mip, "mip", 0, "export mip `N` of a texture")
	_ = command.MarkFlagRequired("output")
	return command
}
