package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// outputFlags are all the flags that name a file to write, on a command that reads packs.
var outputFlags = []string{"output", "save", "record", "screenshot"}

// KeepInputs returns an error if the command is told to write one of the files
// that it reads.
func KeepInputs(command *cobra.Command, inputs ...string) error {
	for _, name := range outputFlags {
		flag := command.Flag(name)
		if flag == nil {
			continue
		}
		written, err := os.Stat(flag.Value.String())
		if err != nil || written.IsDir() {
			continue
		}
		for _, input := range inputs {
			if read, err := os.Stat(input); err == nil && os.SameFile(written, read) {
				return Usage(fmt.Errorf("--%s names %s, which is being read; give the result a name of its own", name, flag.Value))
			}
		}
	}
	return nil
}
