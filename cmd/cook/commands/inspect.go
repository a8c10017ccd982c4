package commands

import (
	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cmd/internal/stackflags"
	"github.com/galley/galley/internal/project"
	"github.com/galley/galley/vfs"
)

// inspect makes a command of one that reads cooked assets.
func (c *cook) inspect(command *cobra.Command, run func(assets *vfs.Snapshot, args []string) error) *cobra.Command {
	var flags stackflags.Flags
	flags.Add(command)
	flags.Complete(command, locateBuild)
	command.GroupID = inspecting
	command.RunE = func(_ *cobra.Command, args []string) error {
		// --mount may name a stranger's pack, so its whole index is checked. That of
		// the project's own build is checked only on request, as it takes a while.
		flags.Verify = len(flags.Mounts) > 0 || command.Name() == "verify"
		stack, err := flags.Open(locateBuild)
		if err != nil {
			return err
		}
		defer func() { _ = stack.Close() }()
		assets := stack.Snapshot()
		defer assets.Release()
		err = run(assets, args)
		if len(flags.Mounts) > 0 {
			return err
		}
		return c.explainUnshipped(command.Context(), args, err)
	}
	return command
}

func locateBuild(profile string) (base []string, build string, err error) {
	found, err := project.Find(".")
	if err != nil {
		return nil, "", err
	}
	return found.BasePacks(), found.BuildDir(profile), cli.Usage(found.Config.CheckProfile(profile))
}

// resolve finds an ASSET argument. A shell completes paths from the project's
// root, so those with a leading assets/ are found too.
func resolve(assets *vfs.Snapshot, name string) (vfs.Entry, error) {
	entry, err := assets.Resolve(name)
	if inner, rooted := project.TrimAssets(name); err != nil && rooted {
		return assets.Resolve(inner)
	}
	return entry, err
}
