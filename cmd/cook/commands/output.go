package commands

import (
	"encoding/json"
	"io"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/project"
)

// writeOutput writes the file that a flag names, unless the project around the
// current folder is built from it.
func writeOutput(name string, isExport bool, write func(io.Writer) error) error {
	if root, err := project.FindRoot("."); err == nil {
		found, err := project.Open(root)
		if err != nil {
			found = &project.Project{Root: root} // A broken cook.toml does not expose the sources.
		}
		if err := found.CheckOutput(name, isExport); err != nil {
			return err
		}
	}
	return disk.Disk{}.Output(name, write)
}

// writeResult is writeOutput for a command that has nothing else to say.
func (c *cook) writeResult(name string, isExport bool, data []byte) error {
	if err := writeOutput(name, isExport, disk.Bytes(data)); err != nil || !c.JSON {
		return err
	}
	return c.PrintJSON(json.Marshal(map[string]string{"file": name}))
}
