package commands

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/cook/internal/setup"
	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/pack"
)

func (c *cook) initCommand() *cobra.Command {
	var options setup.Options
	command := &cobra.Command{
		Use:     "init",
		GroupID: repairing,
		Short:   "Start a project or a mod here, and set git up to merge assets.toml",
		Long: `Start a project or a mod here, and set git up to merge assets.toml.

It adds only what is lacking. Run it once in each clone, since git does not
share a merge driver.`,
		Example: `  cook init
  cook init --mod winter --base ../game.pak`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := pack.CheckModID(options.Mod); err != nil && command.Flags().Changed("mod") {
				return cli.Usage(err)
			}
			options.Program = ownName()
			report, err := setup.Init(command.Context(), options)
			if err != nil {
				return err
			}
			return c.printSetup(report)
		},
	}
	command.Flags().StringVar(&options.Mod, "mod", "", "start a mod named `ID`")
	command.Flags().StringArrayVar(&options.Base, "base", nil, "build the mod against `PAK` (repeat it, lowest first)")
	command.MarkFlagsRequiredTogether("mod", "base")
	return command
}

// ownName returns "cook" if that runs this program, since it then survives an upgrade.
func ownName() string {
	self, err := os.Executable()
	if err != nil {
		return "cook"
	}
	onPath, _ := exec.LookPath("cook")
	found, _ := os.Stat(onPath)
	if own, err := os.Stat(self); err != nil || os.SameFile(own, found) {
		return "cook"
	}
	return self
}

func (c *cook) printSetup(report *setup.Report) error {
	if c.JSON {
		return c.PrintJSON(json.Marshal(report))
	}
	for _, name := range report.Written {
		fmt.Println("wrote", name)
	}
	if report.MergeDriver {
		fmt.Println("git now merges assets.toml with `cook resolve`")
	} else {
		fmt.Println("no git repository here; once there is one, run `cook init` again to add the merge driver")
	}
	fmt.Println("put sources in assets/, and run `cook build`")
	return nil
}
