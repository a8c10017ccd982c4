// Package stackflags opens the overlay that a command reads: the project's
// build, or what --mount names, under the mods of --mods.
package stackflags

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/basepacks"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/vfs"
	"github.com/galley/galley/vfs/mods"
)

// Flags choose a stack.
type Flags struct {
	Profile string
	Mounts  []string
	Mods    string
	// Verify is not a flag. It sets vfs.Mount.Verify.
	Verify bool

	command *cobra.Command
}

// Add gives a command the flags.
func (f *Flags) Add(command *cobra.Command) {
	f.command = command
	command.Flags().StringVar(&f.Profile, "profile", "desktop", "read the project's build of profile `P`")
	command.Flags().StringArrayVar(&f.Mounts, "mount", nil, "read the pack, build folder, folder or zip at `PATH` instead (repeat, lowest first)")
	command.Flags().StringVar(&f.Mods, "mods", "", "mount each .pak in `DIR`, its subfolders and its zips on top")
}

// Locate returns a project's build folder for a profile, after the packs that it is built on.
type Locate func(profile string) (base []string, build string, err error)

// Open mounts the stack. It calls locate only if no flag names the mounts.
func (f *Flags) Open(locate Locate) (*vfs.Stack, error) {
	paths := f.Mounts
	if len(paths) == 0 {
		base, build, err := locate(f.Profile)
		if err != nil {
			return nil, err
		}
		if _, err := os.Stat(filepath.Join(build, pack.RootName)); err != nil {
			return nil, fmt.Errorf("the project has no build of the %s profile\n  run `cook build --profile %[1]s`, or name a pack with --mount", f.Profile)
		}
		paths = append(base, build)
	}
	mounts := make([]vfs.Mount, len(paths))
	for i, path := range paths {
		mounts[i] = vfs.Mount{Path: path, Verify: f.Verify}
	}
	stack, err := vfs.New(mounts...)
	if err != nil {
		return nil, err
	}
	warn(stack.Warnings())
	if err := cmp.Or(f.mountMods(stack), cli.KeepInputs(f.command, filesOf(stack)...)); err != nil {
		return nil, errors.Join(err, stack.Close())
	}
	return stack, nil
}

func (f *Flags) mountMods(stack *vfs.Stack) error {
	if f.Mods == "" {
		return nil
	}
	warnings, err := mods.Mount(stack, f.Mods)
	warn(warnings)
	return err
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "warning:", cli.Text(warning))
	}
}

// filesOf returns each layer's name, and for a mod that is named ZIP:MEMBER its zip.
func filesOf(stack *vfs.Stack) (names []string) {
	assets := stack.Snapshot()
	defer assets.Release()
	for _, layer := range assets.Layers() {
		names = append(names, layer.Name, layer.Name[:max(0, strings.LastIndexByte(layer.Name, ':'))])
	}
	return names
}

// LocateNearest is a Locate for the project at or above the working folder. Of
// cook.toml it reads only a mod's base, so it serves programs that do not cook.
func LocateNearest(profile string) (base []string, build string, err error) {
	root, err := layout.FindRoot(".")
	if err != nil {
		return nil, "", err
	}
	base, err = basepacks.Of(root)
	return base, layout.BuildDir(root, profile), err
}
