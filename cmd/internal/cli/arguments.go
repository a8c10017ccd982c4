package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

// explainArguments has a command answer a wrong number of arguments with its
// usage line. Cobra would call a spare argument an unknown command.
func explainArguments(command *cobra.Command) {
	check := command.Args
	if check == nil {
		return
	}
	command.Args = func(command *cobra.Command, args []string) error {
		if check(command, args) == nil {
			return nil
		}
		message := fmt.Sprintf("%s cannot take %s\n  usage: %s", command.CommandPath(), Count(len(args), "argument"), command.UseLine())
		if len(args) == 0 {
			message = fmt.Sprintf("%s needs an argument\n  usage: %s", command.CommandPath(), command.UseLine())
		} else if command.Flag("mount") != nil && strings.HasSuffix(args[0], ".pak") {
			message += "\n  to read a pack, write --mount " + args[0]
		}
		return errors.New(message)
	}
}
