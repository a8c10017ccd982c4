// Command custom-importer is a studio's own cook: every command and importer of
// Galley's, and one importer more.
package main

import (
	"os"

	"github.com/galley/galley/cmd/cook/commands"
)

func main() { os.Exit(commands.Main(playlists{})) }
