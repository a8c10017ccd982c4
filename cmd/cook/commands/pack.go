package commands

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cooker"
)

func (c *cook) packCommand() *cobra.Command {
	flags := buildFlags{cook: c, options: c.options()}
	var packing cooker.PackOptions
	command := &cobra.Command{
		Use:     "pack -o FILE",
		GroupID: building,
		Short:   "Build, and write one pack to ship",
		Example: `  cook pack -o game.pak
  cook pack -o game.pak --profile low --compress
  cook pack -o server.pak --include '*.csv' --include levels`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return flags.run(command.Context(), func(ctx context.Context, options cooker.Options) (*cooker.Report, error) {
				return cooker.Pack(ctx, options, packing)
			})
		},
	}
	flags.add(command)
	command.Flags().StringVarP(&packing.File, "output", "o", "", "write the pack to `FILE`")
	command.Flags().StringArrayVar(&packing.Include, "include", nil, "pack only what matches `GLOB`, and what that refers to (repeat for more)")
	command.Flags().BoolVar(&packing.Compress, "compress", false, "compress each entry where it pays")
	_ = command.MarkFlagRequired("output")
	return command
}
