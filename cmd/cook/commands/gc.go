package commands

import (
	"encoding/json"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/internal/project"
)

func (c *cook) gcCommand() *cobra.Command {
	options := c.options()
	var size string
	command := &cobra.Command{
		Use:     "gc",
		GroupID: building,
		Short:   "Trim the cache, least recently used first",
		Long:    "Trim the cache, least recently used first.\n\nBuilds do this themselves once the cache passes cache_size in cook.toml.",
		Example: "  cook gc --max-size 2GB",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			maxSize := int64(-1)
			if size != "" {
				if maxSize, err = project.ParseSize(size); err != nil {
					return cli.Usage(fmt.Errorf("--max-size: %w", err))
				}
			}
			trimmed, err := cooker.GC(command.Context(), options, maxSize)
			if err != nil {
				return err
			}
			if c.JSON {
				return c.PrintJSON(json.Marshal(trimmed))
			}
			fmt.Printf("the cache took %s, and takes %s\n", humanize.IBytes(uint64(trimmed.Before)), humanize.IBytes(uint64(trimmed.After)))
			return nil
		},
	}
	command.Flags().StringVar(&size, "max-size", "", "keep at most `SIZE` (default cache_size in cook.toml, or 20GiB)")
	command.Flags().StringVar(&options.CacheDir, "cache-dir", "", "trim the cache in `DIR` (default .cook/cache)")
	return command
}
