package stackflags

import (
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/vfs"
)

// Complete has a shell complete the command's ASSET or LEVEL argument, if its
// usage line has one, from the stack that the flags typed so far choose.
func (f *Flags) Complete(command *cobra.Command, locate Locate) {
	levels := strings.Contains(command.Use, "LEVEL")
	if !levels && !strings.Contains(command.Use, "ASSET") {
		return
	}
	command.ValidArgsFunction = func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		if dir := command.Flag(cli.DirectoryFlag).Value.String(); dir != "" && os.Chdir(dir) != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		stack, err := f.Open(locate)
		if err != nil {
			return nil, cobra.ShellCompDirectiveDefault
		}
		defer func() { _ = stack.Close() }()
		entries := slices.DeleteFunc(stack.Entries(), func(entry vfs.Entry) bool { return levels && entry.Kind() != asset.Level })
		switch names := nextElements(entries, typed); {
		case len(names) == 0:
			return nil, cobra.ShellCompDirectiveDefault // It may be a file's path, from assets/.
		case len(names) == 1 && strings.HasSuffix(names[0], "/"):
			return names, cobra.ShellCompDirectiveNoSpace
		default:
			return names, cobra.ShellCompDirectiveNoFileComp
		}
	}
}

// nextElements returns the paths that start as typed, each up to its next slash.
// Sub-assets come only after their separator, so that a model completes at once.
func nextElements(entries []vfs.Entry, typed string) (names []string) {
	for _, entry := range entries {
		name := entry.Path()
		rest, matches := strings.CutPrefix(name, typed)
		hidden := !entry.Parent().IsZero() && !strings.Contains(typed, asset.PartSeparator)
		if !matches || hidden || cli.Text(name) != name {
			continue
		}
		if slash := strings.IndexByte(rest, '/'); slash >= 0 {
			name = name[:len(typed)+slash+1]
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
