package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/play"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

func init() { commands = append(commands, checkCommand) }

// verdict is what check finds of one level.
type verdict struct {
	Path   string   `json:"path"`
	ID     asset.ID `json:"uuid"`
	Starts bool     `json:"starts"`
	// Errors say why it does not start, and Warnings what it would be drawn without.
	Errors   []finding `json:"errors"`
	Warnings []finding `json:"warnings"`
}

type finding struct {
	Message string `json:"message"`
}

func checkCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "check [LEVEL]",
		Short: "Say whether each level can start, and why not",
		Long: `Say whether each level can start, and why not.

Each is started as "galley play" starts it, with no window. The exit status is 1
if any does not start, or would be played without a model or a clip.`,
		Example: "  galley check\n  galley check levels/skirmish.level.toml --mount game.pak --mods mods",
		Args:    cobra.MaximumNArgs(1),
	}
	lenient := command.Flags().Bool("lenient", false, "accept a level that starts without a model or a clip")
	return withAssets(command, func(ctx context.Context, assets *vfs.Snapshot) error {
		levels, err := levelsToCheck(assets, command.Flags().Arg(0))
		if err != nil {
			return err
		}
		var verdicts []verdict
		for _, entry := range levels {
			if err := ctx.Err(); err != nil {
				return err
			}
			verdicts = append(verdicts, check(assets, entry))
		}
		if err := printVerdicts(verdicts); err != nil {
			return err
		}
		if slices.ContainsFunc(verdicts, func(v verdict) bool { return !v.Starts || !*lenient && len(v.Warnings) > 0 }) {
			return cli.ErrReported
		}
		return nil
	})
}

// levelsToCheck returns the one with a name, or with none all of them by path.
func levelsToCheck(assets *vfs.Snapshot, name string) ([]vfs.Entry, error) {
	if name != "" {
		entry, err := load.Entry(assets, assetName(assets, name))
		return []vfs.Entry{entry}, err
	}
	levels := slices.DeleteFunc(slices.Clone(assets.Entries()), func(entry vfs.Entry) bool { return entry.Kind() != asset.Level })
	if len(levels) == 0 {
		_, err := openGame(assets, "")
		return nil, err
	}
	slices.SortFunc(levels, func(a, b vfs.Entry) int { return cmp.Compare(a.Path(), b.Path()) })
	return levels, nil
}

func check(assets *vfs.Snapshot, entry vfs.Entry) verdict {
	v := verdict{Path: entry.Path(), ID: entry.ID(), Errors: []finding{}, Warnings: []finding{}}
	flags := playFlags{level: entry.ID().String(), seed: 1}
	g, _, err := flags.begin(assets, match.Everyone)
	v.Starts = err == nil
	if err != nil {
		v.Errors = append(v.Errors, finding{err.Error()})
	}
	if g != nil {
		for _, flaw := range play.Flaws(assets, g) {
			v.Warnings = append(v.Warnings, finding{flaw})
		}
	}
	return v
}

func printVerdicts(verdicts []verdict) error {
	if global.JSON {
		return global.PrintJSON(json.Marshal(verdicts))
	}
	failed, flawed := 0, 0
	for _, v := range verdicts {
		word := "starts"
		if !v.Starts {
			word = "fails"
			failed++
		} else if len(v.Warnings) > 0 {
			word = "flawed"
			flawed++
		}
		fmt.Printf("%-6s  %s\n", word, cli.Text(v.Path))
		printFindings("error", v.Errors)
		printFindings("warning", v.Warnings)
	}
	summary := fmt.Sprintf("%s checked, %d cannot start", cli.Count(len(verdicts), "level"), failed)
	if flawed > 0 {
		summary += fmt.Sprintf(", %d would start without a model or a clip", flawed)
	}
	fmt.Println(summary)
	return nil
}

func printFindings(label string, findings []finding) {
	for _, f := range findings {
		fmt.Printf("  %s: %s\n", label, strings.ReplaceAll(cli.Lines(f.Message), "\n", "\n  "))
	}
}
