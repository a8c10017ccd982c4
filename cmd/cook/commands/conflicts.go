package commands

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/internal/explain"
	"github.com/galley/galley/vfs"
)

func (c *cook) conflictsCommand() *cobra.Command {
	return c.inspect(&cobra.Command{
		Use:   "conflicts",
		Short: "List clashes between mods, overrides that hit nothing, and broken references",
		Long: `List clashes between mods, overrides that hit nothing, and broken references.

The stack still mounts with these, so the exit status is 0.`,
		Example: "  cook conflicts --mount game.pak --mods mods",
		Args:    cobra.NoArgs,
	}, func(assets *vfs.Snapshot, _ []string) error {
		conflicts, err := explain.Conflicts(assets)
		if err != nil {
			return err
		}
		if c.JSON {
			return c.PrintJSON(json.Marshal(conflicts))
		}
		w := bufio.NewWriter(os.Stdout)
		for _, conflict := range conflicts {
			cell := strings.TrimSuffix(conflict.Row+"."+conflict.Column, ".")
			fmt.Fprintf(w, "%-6s  %s\n", conflict.Trouble, cli.Text(strings.TrimSpace(conflict.Path+" "+cell)+": "+conflict.Message))
		}
		fmt.Fprintln(w, cli.Count(len(conflicts), "conflict"))
		return w.Flush()
	})
}
