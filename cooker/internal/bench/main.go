// Command bench times Galley beside its peers, in turn, on the same files.
//
//	GALLEY_CORPUS=path/to/corpus go run ./bench [-list] [-all] [NAME...]
//
// Peers are found on PATH. A benchmark says which it could not find, and
// prints Galley's own figures all the same.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
)

// benchmark is one comparison. Each file registers its own.
type benchmark struct {
	name  string
	about string
	// headline benchmarks run when none is named.
	headline bool
	run      func(*harness) error
}

var benchmarks []benchmark

func register(b benchmark) { benchmarks = append(benchmarks, b) }

func main() {
	list := flag.Bool("list", false, "list the benchmarks")
	all := flag.Bool("all", false, "run every benchmark")
	rounds := flag.Int("rounds", 7, "how often each side is timed")
	flag.Parse()
	slices.SortFunc(benchmarks, func(a, b benchmark) int { return cmp.Compare(a.name, b.name) })
	if *list {
		for _, b := range benchmarks {
			fmt.Printf("%-12s %s\n", b.name, b.about)
		}
		return
	}
	if err := run(flag.Args(), *all, max(*rounds, 1)); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(names []string, all bool, rounds int) error {
	for _, name := range names {
		if !slices.ContainsFunc(benchmarks, func(b benchmark) bool { return b.name == name }) {
			return fmt.Errorf("no benchmark is named %q; see -list", name)
		}
	}
	scratch, err := os.MkdirTemp("", "galley-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	h := &harness{scratch: scratch, rounds: rounds}
	for _, b := range benchmarks {
		if all || slices.Contains(names, b.name) || len(names) == 0 && b.headline {
			fmt.Printf("\n%s: %s\n", b.name, b.about)
			if err := b.run(h); err != nil {
				return fmt.Errorf("%s: %w", b.name, err)
			}
		}
	}
	return nil
}
