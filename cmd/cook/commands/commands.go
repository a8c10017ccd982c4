// Package commands is the whole of the cook command. A studio that has importers
// of its own builds its cook from it, with every command and flag.
package commands

import (
	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/importer"
)

// cook is one run of the program.
type cook struct {
	cli.Global
	importers []importer.Importer
}

// options are what every call of the cooker starts from.
func (c *cook) options() cooker.Options {
	return cooker.Options{Importers: c.importers, Progress: showWaiting}
}

// The groups in which help lists commands.
const (
	building   = "building"
	repairing  = "repairing"
	inspecting = "inspecting"
)

// Main runs cook on the process's arguments, with importers added to Galley's
// own, and returns the exit status.
func Main(importers ...importer.Importer) int {
	c := &cook{importers: importers}
	root := &cobra.Command{
		Use:   "cook",
		Short: "Turn a folder of game art into blobs that load as they lie",
		Example: `  cook build                 cook assets/ into build/desktop/
  cook pack -o game.pak      the same, and write one pack
  cook describe hero.glb     what was cooked from a file`,
	}
	cobra.AddTemplateFunc("toolIdentity", cooker.Tool)
	root.SetVersionTemplate("cook {{.Version}}\ntool identity {{toolIdentity}}\n")
	root.AddGroup(
		&cobra.Group{ID: building, Title: "Build:"},
		&cobra.Group{ID: repairing, Title: "Set up and repair:"},
		&cobra.Group{ID: inspecting, Title: "Inspect a build, or packs and mods:"},
	)
	root.AddCommand(c.buildCommand(), c.packCommand(), c.whyCommand(), c.gcCommand(), c.overrideCommand())
	root.AddCommand(c.initCommand(), c.mvCommand(), c.rmCommand(), c.resolveCommand())
	root.AddCommand(c.lsCommand(), c.describeCommand(), c.catCommand(), c.exportCommand(), c.diffCommand())
	root.AddCommand(c.whichCommand(), c.conflictsCommand(), c.verifyCommand(), c.reportCommand())
	return cli.Main(root, &c.Global)
}
