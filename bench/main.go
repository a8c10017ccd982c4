// Command bench times Galley beside its peers, in turn, on the same files.
//
//	GALLEY_CORPUS=path/to/corpus go run ./bench [-list] [-all] [NAME...]
//
// The benchmarks are in cooker/internal/bench. Many time one stage of the cooker,
// and Go lets only code under cooker/ import those.
package main

import (
	"fmt"
	"os"
	"os/exec"
)

func main() {
	command := exec.Command("go", append([]string{"run", "github.com/galley/galley/cooker/internal/bench"}, os.Args[1:]...)...)
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
