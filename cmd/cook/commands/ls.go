package commands

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/cook/internal/describe"
	"github.com/galley/galley/cmd/cook/internal/goids"
	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/vfs"
)

func (c *cook) lsCommand() *cobra.Command {
	var goPackage string
	command := c.inspect(&cobra.Command{
		Use:   "ls",
		Short: "List every asset and sub-asset",
		Example: `  cook ls
  cook ls --mount game.pak --mount patch.pak --json
  cook ls --unshipped
  cook ls --go ids > ids/ids.go`,
		Args: cobra.NoArgs,
	}, func(assets *vfs.Snapshot, _ []string) (err error) {
		entries := assets.Entries()
		if goPackage != "" {
			return c.printIDs(goPackage, entries)
		}
		listings := make([]describe.Listing, len(entries))
		for i, entry := range entries {
			if listings[i], err = describe.List(entry); err != nil {
				return err
			}
		}
		if c.JSON {
			return c.PrintJSON(json.Marshal(listings))
		}
		w := bufio.NewWriter(os.Stdout)
		for _, l := range listings {
			fmt.Fprintf(w, "%s  %-7s  %8s  %s\n", l.ID, cli.Text(l.Kind.String()), humanize.IBytes(l.Size), cli.Text(l.Path))
		}
		return w.Flush()
	})
	command.Flags().StringVar(&goPackage, "go", "", "write a Go file of `PACKAGE` that names each id")
	unshipped := command.Flags().Bool("unshipped", false, "list instead each file under assets/ that is left out, and why")
	for _, other := range []string{"go", "mount", "mods"} {
		command.MarkFlagsMutuallyExclusive("unshipped", other)
	}
	// That list comes from the sources, and needs no build.
	listAssets := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if *unshipped {
			return c.listUnshipped(command.Context())
		}
		return listAssets(command, args)
	}
	return command
}

func (c *cook) printIDs(packageName string, entries []vfs.Entry) error {
	if c.JSON {
		return cli.Usage(errors.New("--go writes Go, not JSON"))
	}
	assets := make([]goids.Asset, len(entries))
	for i, entry := range entries {
		assets[i] = goids.Asset{Path: entry.Path(), ID: entry.ID()}
	}
	source, err := goids.Source(packageName, assets)
	if err != nil {
		return cli.Usage(err)
	}
	_, err = os.Stdout.Write(source)
	return err
}
