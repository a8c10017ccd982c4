// Command cook turns a folder of game art into blobs that a game loads as they lie.
package main

import (
	"os"

	"github.com/galley/galley/cmd/cook/commands"
)

func main() { os.Exit(commands.Main()) }
