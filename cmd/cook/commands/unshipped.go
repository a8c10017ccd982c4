package commands

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"text/tabwriter"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/project"
)

// listUnshipped is `cook ls --unshipped`.
func (c *cook) listUnshipped(ctx context.Context) error {
	files, err := cooker.Unshipped(ctx, c.options())
	if err != nil {
		return err
	}
	if c.JSON {
		return c.PrintJSON(json.Marshal(files))
	}
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, file := range files {
		fmt.Fprintf(w, "%s\t%s\n", cli.Text(file.Path), file.Reason)
	}
	return w.Flush()
}

// explainUnshipped replaces the error for a name that no asset has, if the project
// has such a file and leaves it out.
func (c *cook) explainUnshipped(ctx context.Context, names []string, err error) error {
	if !errors.Is(err, fs.ErrNotExist) || len(names) == 0 {
		return err
	}
	files, _ := cooker.Unshipped(ctx, c.options()) // Without the list, the first error stands.
	for _, name := range names {
		inner, _ := project.TrimAssets(name)
		for _, file := range files {
			if asset.SamePath(file.Path, inner) {
				return project.LeftOut(file.Path, file.Reason, file.Fix)
			}
		}
	}
	return err
}
