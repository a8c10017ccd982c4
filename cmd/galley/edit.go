package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"os/signal"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cmd/internal/stackflags"
	"github.com/galley/galley/editor"
	"github.com/galley/galley/editor/control"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

func init() { commands = append(commands, editCommand) }

type editFlags struct {
	stack   stackflags.Flags
	shaders shaderFlags
	socket  string
	mcp     bool
}

func editCommand() *cobra.Command {
	var flags editFlags
	command := &cobra.Command{
		Use:   "edit LEVEL",
		Short: "Edit a level's source from a script or an agent",
		Long: `Edit a level's source through JSON-RPC 2.0, one message a line, or as MCP tools.
The verb "help" describes the others. Nothing is written until "save" or "rebuild".`,
		Example: `  echo '{"jsonrpc":"2.0","id":1,"method":"help"}' | galley edit levels/a.level.toml
  galley edit levels/a.level.toml < script.jsonl
  galley edit levels/a.level.toml --socket edit.sock
  galley edit levels/a.level.toml --mcp`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if command.Flags().Changed("socket") && flags.socket == "" {
				return cli.Usage(errors.New("--socket needs a path"))
			}
			return flags.edit(command.Context(), args[0])
		},
	}
	flags.stack.Add(command)
	flags.shaders.add(command)
	command.Flags().Bool("stdio", false, "serve JSON-RPC on standard input and output (the default)")
	command.Flags().StringVar(&flags.socket, "socket", "", "serve JSON-RPC on a Unix socket at `PATH` that only you can open")
	command.Flags().BoolVar(&flags.mcp, "mcp", false, "serve MCP on standard input and output")
	command.MarkFlagsMutuallyExclusive("stdio", "socket", "mcp")
	return command
}

func (f *editFlags) edit(ctx context.Context, name string) error {
	mount := func() (*vfs.Stack, error) { return f.stack.Open(stackflags.LocateNearest) }
	// The editor does without a build that is missing, but a stack that flags name must open.
	if len(f.stack.Mounts) > 0 || f.stack.Mods != "" {
		stack, err := mount()
		if err != nil {
			return err
		}
		mount = func() (*vfs.Stack, error) { return stack, nil }
	}
	drawings := make(mainThread)
	draw := func(assets *vfs.Snapshot, frame *scene.Scene, width, height int) (*image.NRGBA, error) {
		return drawings.draw(assets, frame, width, height, f.shaders.trusts)
	}
	e, err := editor.Open(ctx, editor.Options{Level: name, Profile: f.stack.Profile, Mount: mount, Draw: draw})
	if err != nil {
		return err
	}
	for _, notice := range e.Notices() {
		fmt.Fprintln(os.Stderr, "warning:", cli.Lines(notice))
	}
	signal.Ignore(syscall.SIGPIPE) // A reader that goes away is then an error, and the session ends in order.
	served := make(chan error, 1)
	go func() { served <- f.serve(ctx, e) }()
	for {
		select {
		case drawing := <-drawings:
			drawing()
		case err := <-served:
			unsaved := e.Unsaved()
			if err := e.Close(); err != nil {
				return fmt.Errorf("the unsaved edits may be lost: %w", err)
			}
			if unsaved > 0 {
				fmt.Fprintf(os.Stderr, "warning: the level was not saved (entities changed: %d); \"recover\" in the next session brings the edits back\n", unsaved)
			}
			return err
		}
	}
}

func (f *editFlags) serve(ctx context.Context, e *editor.Editor) error {
	if f.mcp {
		return control.MCP(e, cli.Version()).Run(ctx, &mcp.StdioTransport{MaxLineLength: control.MaxLine})
	}
	server := control.Server{Editor: e, Unheard: func(err error) { fmt.Fprintln(os.Stderr, "error:", cli.Lines(err.Error())) }}
	if f.socket == "" {
		// Nothing interrupts a read of standard input, so it is left behind.
		served := make(chan error, 1)
		go func() { served <- server.Serve(ctx, os.Stdin, os.Stdout) }()
		select {
		case err := <-served:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	listener, err := control.Listen(f.socket)
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "listening on", cli.Text(f.socket))
	return server.Accept(ctx, listener)
}

// mainThread takes work to the goroutine that runs the command, the only one on which macOS draws.
type mainThread chan func()

// draw fails for an asset that cannot be used, since the caller may not see the
// picture. A shader that is not trusted leaves the picture whole.
func (m mainThread) draw(assets *vfs.Snapshot, frame *scene.Scene, width, height int, trust render.Trust) (picture *image.NRGBA, err error) {
	var faults error
	shot := render.Shot{Width: width, Height: height, Trust: trust, Warn: func(fault error) {
		if errors.Is(fault, load.ErrUntrustedShader) {
			warn(fault)
		} else {
			faults = errors.Join(faults, fault)
		}
	}}
	done := make(chan struct{})
	m <- func() {
		defer close(done)
		picture, err = render.Screenshot(assets, frame, shot)
	}
	<-done
	return picture, errors.Join(err, faults)
}
