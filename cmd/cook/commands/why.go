package commands

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/internal/project"
)

func (c *cook) whyCommand() *cobra.Command {
	options := c.options()
	command := &cobra.Command{
		Use:     "why ASSET",
		GroupID: building,
		Short:   "Say which input or setting made an asset cook, or will",
		Example: "  cook why props/crate.glb",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			cli.TuneHeap()
			why, err := cooker.Why(command.Context(), options, args[0])
			if err != nil {
				return err
			}
			if c.JSON {
				return c.PrintJSON(json.Marshal(why))
			}
			printReasons(why.Path+" was last built because:", why.Last)
			printReasons(why.Path+" is out of date because:", why.Next)
			if len(why.Next) == 0 {
				fmt.Println("It is up to date.")
			}
			return nil
		},
	}
	command.Flags().StringVar(&options.Profile, "profile", project.DefaultProfile, "ask about the build of profile `P`")
	command.Flags().StringVar(&options.CacheDir, "cache-dir", "", "the `DIR` that builds are given, if any")
	return command
}

func printReasons(heading string, reasons []string) {
	if len(reasons) > 0 {
		fmt.Println(cli.Text(heading))
	}
	for _, reason := range reasons {
		fmt.Println(" ", cli.Text(reason))
	}
}
