package commands

import (
	"bytes"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/cook/internal/report"
	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/vfs"
)

func (c *cook) reportCommand() *cobra.Command {
	var output, since string
	var command *cobra.Command
	command = c.inspect(&cobra.Command{
		Use:   "report -o FILE.html",
		Short: "Write one page of sizes, thumbnails, measured errors and duplicates",
		Example: `  cook report -o report.html
  cook report -o report.html --mount game-1.1.pak --since game-1.0.pak`,
		Args: cobra.NoArgs,
	}, func(assets *vfs.Snapshot, _ []string) error {
		options := report.Options{Title: stackTitle(assets), Assets: assets, SinceName: filepath.Base(since), Pool: work.NewPool(runtime.GOMAXPROCS(0))}
		if since != "" {
			before, err := snapshotOf(since)
			if err != nil {
				return err
			}
			defer before.Release()
			options.Since = before
		}
		if !command.Flags().Changed("mount") {
			var err error
			options.Unshipped, err = cooker.Unshipped(command.Context(), c.options())
			if err != nil {
				return err
			}
		}
		var page bytes.Buffer
		if err := report.Write(&page, options); err != nil {
			return err
		}
		return c.writeResult(output, false, page.Bytes())
	})
	command.PreRunE = func(command *cobra.Command, _ []string) error { return cli.KeepInputs(command, since) }
	command.Flags().StringVarP(&output, "output", "o", "", "write the page to `FILE`")
	command.Flags().StringVar(&since, "since", "", "also show what grew since `OLD.pak`")
	_ = command.MarkFlagRequired("output")
	return command
}

// stackTitle names the mounts without their folders, which are this machine's own.
func stackTitle(assets *vfs.Snapshot) string {
	var names []string
	for _, layer := range assets.Layers() {
		names = append(names, filepath.Base(layer.Name))
	}
	return strings.Join(names, " + ")
}

// snapshotOf mounts one pack by itself. Release the snapshot when done.
func snapshotOf(name string) (*vfs.Snapshot, error) {
	stack, err := vfs.New(vfs.Mount{Path: name, Verify: true})
	if err != nil {
		return nil, err
	}
	return stack.Snapshot(), stack.Close()
}
