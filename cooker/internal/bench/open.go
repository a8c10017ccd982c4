package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"testing"
	"testing/fstest"
	"time"

	library "github.com/qmuntal/gltf"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/formats/model"
)

func init() {
	register(benchmark{name: "open", about: "opening a cooked model, beside decoding its glTF, both from memory", run: benchOpen})
}

func benchOpen(h *harness) error {
	for _, name := range []string{
		hexagonFolder + "/tiles/base/hex_grass.gltf",
		hexagonFolder + "/buildings/blue/building_castle_blue.gltf",
		"kits/kaykit-adventurers/Characters/gltf/Knight.glb",
	} {
		folder, err := h.corpus(path.Dir(name))
		if err == nil {
			err = raceOpen(h, os.DirFS(folder), path.Base(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func raceOpen(h *harness, folder fs.FS, name string) error {
	source, err := importertest.Source(gltf.Importer{}, folder, name)
	if err != nil {
		return err
	}
	buffers, read := fstest.MapFS{}, source.Inputs
	source.Inputs = func(input importer.Input) ([]byte, error) {
		data, err := read(input)
		buffers[input.Name] = &fstest.MapFile{Data: data}
		return data, err
	}
	_, cooked, err := importertest.Cook(context.Background(), gltf.Importer{}, source)
	if err != nil {
		return err
	}
	var openErr, decodeErr error
	open := func() { _, openErr = model.Open(cooked.Data) }
	decode := func() {
		decodeErr = library.NewDecoderFS(bytes.NewReader(source.Data), buffers).Decode(new(library.Document))
	}
	costs, err := h.race(perCall(100000, open), perCall(1+1e6/len(source.Data), decode))
	if err != nil || openErr != nil || decodeErr != nil {
		return fmt.Errorf("%s: %w", name, errors.Join(err, openErr, decodeErr))
	}
	label := fmt.Sprintf("%s, %v allocations", name, testing.AllocsPerRun(10, open))
	printRatio(label, costs[0].wall, "qmuntal/gltf", costs[1].wall)
	return nil
}

// perCall makes a side that gives the mean time of many calls.
func perCall(calls int, work func()) side {
	return func() (timing, error) {
		start := time.Now()
		for range calls {
			work()
		}
		return timing{wall: time.Since(start) / time.Duration(calls)}, nil
	}
}
