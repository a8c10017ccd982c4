// Package cli is what Galley's commands have in common: -C and --json, exit
// statuses, Ctrl-C, and printing users' text safely.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/spf13/cobra"
)

// The exit statuses.
const (
	statusFailed      = 1
	statusWrongCall   = 2
	statusInterrupted = 130
)

// stopGrace is how long a command has to stop by itself after Ctrl-C. All that
// it writes is safe against being killed at any moment.
const stopGrace = 700 * time.Millisecond

// DirectoryFlag is the long name of -C.
const DirectoryFlag = "directory"

// version is set by the linker in a release.
var version string

// ErrReported fails a command that has already printed why.
var ErrReported = errors.New("failed")

// WrongCall marks an error as the fault of the command line.
type WrongCall struct{ error }

// Usage marks err as a wrong call. Nil stays nil.
func Usage(err error) error {
	if err == nil {
		return nil
	}
	return WrongCall{err}
}

// Global holds the flags that every command takes.
type Global struct {
	// JSON makes standard output one JSON value.
	JSON bool

	printed bool
}

// PrintJSON takes the results of json.Marshal, and writes a command's one value.
func (g *Global) PrintJSON(encoded []byte, err error) error {
	if err == nil {
		g.printed = true
		_, err = os.Stdout.Write(append(encoded, '\n'))
	}
	return err
}

// stopSignals end a command in order, so that it leaves no half-written file.
func stopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Asking for a signal would undo nohup.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// Main runs root with the process's arguments, and returns its exit status.
func Main(root *cobra.Command, global *Global) int {
	ctx, stop := signal.NotifyContext(context.Background(), stopSignals()...)
	defer stop()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, func() { os.Exit(statusInterrupted) }) })()

	var dir string
	started := false
	root.Version, root.SilenceErrors, root.SilenceUsage = Version(), true, true
	root.PersistentFlags().StringVarP(&dir, DirectoryFlag, "C", "", "run as if started in `DIR`")
	root.PersistentFlags().BoolVar(&global.JSON, "json", false, "print one JSON value, and all else to standard error")
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := errors.Join(command.ValidateRequiredFlags(), command.ValidateFlagGroups())
		if err == nil && dir != "" {
			err = os.Chdir(dir)
		}
		started = err == nil
		return err
	}
	for _, command := range root.Commands() {
		explainArguments(command)
	}
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "interrupted")
		return statusInterrupted
	}
	if !errors.Is(err, ErrReported) {
		fmt.Fprintln(os.Stderr, "error:", Lines(strings.TrimSpace(strings.ReplaceAll(err.Error(), "\n\t", "\n  "))))
		global.printError(err)
	}
	if _, wrong := errors.AsType[WrongCall](err); wrong || !started {
		fmt.Fprintf(os.Stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return statusWrongCall
	}
	return statusFailed
}

// printError keeps standard output one JSON value when a command has none to give.
func (g *Global) printError(err error) {
	type message struct {
		Message string `json:"message"`
	}
	if g.JSON && !g.printed {
		_ = g.PrintJSON(json.Marshal(map[string][]message{"errors": {{err.Error()}}}))
	}
}

// Version returns the release's version, or that of the module.
func Version() string {
	if info, known := debug.ReadBuildInfo(); version == "" && known && info.Main.Version != "" {
		return info.Main.Version
	}
	if version == "" {
		return "(devel)"
	}
	return version
}

// Text escapes control characters, so that a name from a file or a pack stays
// on its line and cannot drive a terminal. It also breaks up what GitHub
// Actions would take for a command in a log.
func Text(text string) string {
	text = strings.ReplaceAll(text, "##[", `##\[`)
	if strings.HasPrefix(strings.TrimSpace(text), "::") {
		text = strings.Replace(text, "::", `:\:`, 1)
	}
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Lines is Text for a message that may have several lines.
func Lines(message string) string {
	lines := strings.Split(message, "\n")
	for i := range lines {
		lines[i] = Text(lines[i])
	}
	return strings.Join(lines, "\n")
}

// Count returns a number with its noun, such as "1 asset" or "3 assets".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
