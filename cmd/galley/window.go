package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/window"
	"github.com/galley/galley/vfs"
)

const smallestSide, largestSide = 16, 8192

// screenFlags say where a command's pictures go.
type screenFlags struct {
	screenshot    string
	size          string
	width, height int
	shaders       shaderFlags
}

func (f *screenFlags) add(command *cobra.Command) {
	command.Flags().StringVar(&f.screenshot, "screenshot", "", "draw one frame off screen to `FILE`.png, and exit")
	command.Flags().StringVar(&f.size, "size", "1280x720", "make the window or the screenshot `WxH`")
	f.shaders.add(command)
}

func (f *screenFlags) parse() error {
	width, height, _ := strings.Cut(strings.ToLower(f.size), "x")
	f.width, _ = strconv.Atoi(width)
	f.height, _ = strconv.Atoi(height)
	switch {
	case min(f.width, f.height) < smallestSide || max(f.width, f.height) > largestSide:
		return cli.Usage(fmt.Errorf("--size must be like 1280x720, with each side from %d to %d", smallestSide, largestSide))
	case f.screenshot != "" && !strings.EqualFold(filepath.Ext(f.screenshot), ".png"):
		return cli.Usage(errors.New("--screenshot writes a PNG, so its name must end in .png"))
	}
	return nil
}

// show runs content in a window, or takes its screenshot. The hint says what works with no driver.
func (f *screenFlags) show(ctx context.Context, m mounted, title string, content window.Content, hint string) (err error) {
	if f.screenshot != "" {
		err = f.shoot(m.assets, content)
	} else {
		err = window.Run(ctx, m.stack, m.assets, content, window.Options{Title: title + " - Galley", Width: f.width, Height: f.height, Warn: warn, Trust: f.shaders.trusts, Reloaded: announce})
	}
	if errors.Is(err, gpu.ErrNoDisplay) {
		err = fmt.Errorf("%w\n  --screenshot FILE.png needs none", err)
	}
	if hint != "" && (errors.Is(err, gpu.ErrNoDriver) || errors.Is(err, gpu.ErrNoDisplay)) {
		err = fmt.Errorf("%w\n  %s", err, hint)
	}
	return err
}

func (f *screenFlags) shoot(assets *vfs.Snapshot, content window.Content) error {
	picture, err := render.Screenshot(assets, content.Scene(f.width, f.height, scene.Stats{}), render.Shot{Width: f.width, Height: f.height, Warn: warn, Trust: f.shaders.trusts})
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return writeFile(f.screenshot, file.Bytes())
}

// shaderFlags say whose shaders are run.
type shaderFlags struct {
	command *cobra.Command
	all     bool
}

func (f *shaderFlags) add(command *cobra.Command) {
	f.command = command
	command.Flags().BoolVar(&f.all, "trust-shaders", false, "run the shaders of mods and patches too, which can crash or hang the GPU's driver")
}

// trusts takes the project's own build for the user's work, even if it is a mod.
func (f *shaderFlags) trusts(layer *vfs.Layer) bool {
	return f.all || layer.Sort == vfs.Build && !f.command.Flags().Changed("mount")
}

func warn(err error) {
	if errors.Is(err, load.ErrUntrustedShader) {
		err = fmt.Errorf("%w\n  --trust-shaders runs it", err)
	}
	fmt.Fprintln(os.Stderr, "warning:", cli.Lines(err.Error()))
}

func announce(assets *vfs.Snapshot, changed []asset.ID) {
	const most = 3
	var paths []string
	for _, id := range changed {
		if entry, found := assets.Find(id); found {
			file, _, _ := strings.Cut(entry.Path(), asset.PartSeparator)
			paths = append(paths, file)
		}
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if len(paths) > most {
		paths = append(paths[:most], fmt.Sprintf("and %d more", len(paths)-most))
	}
	if len(paths) > 0 {
		fmt.Fprintln(os.Stderr, "reloaded", cli.Text(strings.Join(paths, ", ")))
	}
}
