package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/runtime/probe"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

func init() { commands = append(commands, probeCommand) }

func probeCommand() *cobra.Command {
	var units int
	command := &cobra.Command{
		Use:   "probe [LEVEL]",
		Short: "Time each system of the simulation in a real battle",
		Long: `Time each system of the simulation in a real battle.

Two armies fight and are reinforced while the computer runs both economies.
The probe fails if any system had nothing to do.`,
		Example: "  galley probe --units 20000",
		Args:    cobra.MaximumNArgs(1),
		PreRunE: func(*cobra.Command, []string) error {
			if units < probe.MinUnits || units > probe.MaxUnits {
				return cli.Usage(fmt.Errorf("--units must be from %d to %d", probe.MinUnits, probe.MaxUnits))
			}
			return nil
		},
	}
	command.Flags().IntVar(&units, "units", 5000, "keep `N` units in the two armies together")
	return withAssets(command, func(ctx context.Context, assets *vfs.Snapshot) error {
		g, err := openGame(assets, command.Flags().Arg(0))
		if err != nil {
			return err
		}
		m, err := g.Start(1, match.Everyone)
		if err != nil {
			return err
		}
		report, err := probe.Run(ctx, m, units)
		if err != nil {
			return err
		}
		return printReport(report)
	})
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func printReport(report probe.Report) error {
	if !global.JSON {
		fmt.Printf("%d units, %d of them with a target; %d deaths in %d ticks\n\n", report.Units, report.Fighting, report.Deaths, probe.Ticks)
		fmt.Printf("%-13s %9s %11s %10s\n", "system", "ms a tick", "slowest 1%", "work")
		for _, system := range report.Systems {
			fmt.Printf("%-13s %9.3f %11.3f %10d\n", system.Name, milliseconds(system.Mean), milliseconds(system.Slow), system.Work)
		}
		fmt.Printf("%-13s %9.3f   (99%% within %.3f, worst %.3f)\n", "tick", milliseconds(report.Mean), milliseconds(report.P99), milliseconds(report.Worst))
		return nil
	}
	systems, work := map[string]float64{}, map[string]int{}
	for _, system := range report.Systems {
		systems[system.Name], work[system.Name] = milliseconds(system.Mean), system.Work
	}
	return global.PrintJSON(json.Marshal(struct {
		Tick     float64            `json:"tick_ms"`
		P99      float64            `json:"p99_ms"`
		Worst    float64            `json:"worst_ms"`
		Systems  map[string]float64 `json:"systems"`
		Work     map[string]int     `json:"work"`
		Units    int                `json:"units"`
		Fighting int                `json:"fighting"`
		Deaths   int                `json:"deaths"`
	}{milliseconds(report.Mean), milliseconds(report.P99), milliseconds(report.Worst), systems, work, report.Units, report.Fighting, report.Deaths}))
}
