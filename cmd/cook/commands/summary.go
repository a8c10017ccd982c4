package commands

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
	"github.com/galley/galley/cooker/problem"
)

// printReport writes problems to standard error, and the result to standard output.
func (c *cook) printReport(report *cooker.Report, took time.Duration) error {
	printProblems("notice", report.Notices)
	printProblems("warning", report.Warnings)
	printProblems("error", report.Errors)
	summary := os.Stdout
	if c.JSON {
		summary = os.Stderr
	}
	if len(report.Unshipped) > 0 {
		fmt.Fprintln(summary, unshippedLine(report.Unshipped))
	}
	if len(report.NewExtensions) > 0 {
		fmt.Fprintln(summary, newExtensionsLine(report.NewExtensions))
	}
	if report.Fetched > 0 {
		fmt.Fprintf(summary, "fetched from Git LFS: %s, %s\n", cli.Count(report.Fetched, "file"), humanize.IBytes(uint64(report.FetchedSize)))
	}
	fmt.Fprintln(summary, summaryLine(report, took))
	if c.JSON {
		return c.PrintJSON(json.Marshal(report))
	}
	return nil
}

// indent sets the later lines of a message in by two spaces, unless they are.
var indent = strings.NewReplacer("\n  ", "\n  ", "\n", "\n  ")

// printProblems writes a list to standard error. Severity is "notice", "warning" or "error".
func printProblems(severity string, problems problem.List) {
	w := bufio.NewWriter(os.Stderr)
	annotate := newAnnotator()
	for _, p := range problems {
		annotate.write(w, severity, p)
		p.Path, p.Message = cli.Text(p.Path), indent.Replace(p.Message)
		fmt.Fprintf(w, "%s: %s\n", severity, cli.Lines(p.Error()))
	}
	_ = w.Flush()
}

func unshippedLine(counts map[string]int) string {
	var parts []string
	for _, extension := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[extension], cmp.Or(cli.Text(extension), "with no extension")))
	}
	return "not shipped: " + strings.Join(parts, ", ") + " (`cook ls --unshipped` says why)"
}

func newExtensionsLine(extensions []string) string {
	parts := make([]string, len(extensions))
	for i, extension := range extensions {
		parts[i] = cmp.Or(cli.Text(extension), "files with no extension")
	}
	return "copied for the first time: " + strings.Join(parts, ", ")
}

func summaryLine(report *cooker.Report, took time.Duration) string {
	line := fmt.Sprintf("%s: %d cooked", cli.Count(report.Assets, "asset"), report.Cooked-report.Copied)
	if report.Copied > 0 {
		line += fmt.Sprintf(", %d copied", report.Copied)
	}
	line += fmt.Sprintf(", %d cached", report.Cached)
	if report.Failed > 0 {
		line += fmt.Sprintf(", %d failed", report.Failed)
	}
	if len(report.Warnings) > 0 {
		line += ", " + cli.Count(len(report.Warnings), "warning")
	}
	line += fmt.Sprintf(" in %s", took.Round(time.Millisecond))
	if report.Pack != "" {
		return line + " -> " + cli.Text(report.Pack)
	}
	if report.Dir == "" {
		return line + "; nothing published"
	}
	return line + " -> " + cli.Text(nearPath(report.Dir))
}

// nearPath returns a path from the current folder, if it lies below that.
func nearPath(name string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, name); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return name
}
