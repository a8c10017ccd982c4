package commands

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/explain"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/vfs"
)

func (c *cook) whichCommand() *cobra.Command {
	return c.inspect(&cobra.Command{
		Use:   "which ASSET",
		Short: "Show which mount wins an asset and what it shadows, down to the cell",
		Example: `  cook which palette.png --mount game.pak --mods mods
  cook which units.csv --mount game.pak --mods mods --json`,
		Args: cobra.ExactArgs(1),
	}, func(assets *vfs.Snapshot, args []string) error {
		name := args[0]
		if inner, rooted := project.TrimAssets(name); rooted && len(assets.History(name)) == 0 {
			name = inner
		}
		provenance, err := explain.Which(assets, name)
		if err != nil {
			return err
		}
		if c.JSON {
			return c.PrintJSON(json.Marshal(provenance))
		}
		return printProvenance(provenance)
	})
}

func printProvenance(p explain.Provenance) error {
	w := bufio.NewWriter(os.Stdout)
	line := func(label, text string) { fmt.Fprintf(w, "  %-10s  %s\n", label, cli.Text(text)) }
	fmt.Fprintf(w, "%s  %s\n", cli.Text(p.Path), p.ID)
	if p.Removed {
		line("removed by", p.Winner.String())
	} else {
		line("from", p.Winner.String())
	}
	for _, source := range p.Shadowed {
		line("shadows", source.String())
	}
	for _, source := range p.Patches {
		line("patched by", source.String())
	}
	rowLabel, cellLabel := "row", "cell"
	if p.Kind == asset.Level {
		rowLabel, cellLabel = "part", "key"
	}
	for _, cell := range p.Cells {
		if cell.Column == "" {
			line(rowLabel, fmt.Sprintf("%s %s by %s", cell.Row, cell.Value, cell.Source))
			continue
		}
		if cell.Row == "" {
			line("column", fmt.Sprintf("%s %s by %s", cell.Column, cell.Value, cell.Source))
			continue
		}
		if len(cell.Items) > 0 {
			line("list", fmt.Sprintf("%s.%s = %q", cell.Row, cell.Column, cell.Value))
			for _, item := range cell.Items {
				line("item", fmt.Sprintf("%s.%s: %q %s by %s", cell.Row, cell.Column, item.Item, item.Value, item.Source))
			}
			continue
		}
		text := fmt.Sprintf("%s.%s = %q from %s", cell.Row, cell.Column, cell.Value, cell.Source)
		for _, old := range cell.Shadowed {
			text += fmt.Sprintf(", over %q from %s", old.Value, old.Source)
		}
		line(cellLabel, text)
	}
	return w.Flush()
}
