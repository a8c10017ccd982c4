package main

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/BurntSushi/toml"

	"github.com/galley/galley/cooker/importer/importertest"
	levelimporter "github.com/galley/galley/cooker/internal/importers/level"
	"github.com/galley/galley/formats/level"
)

func init() {
	register(benchmark{name: "level", about: "cooking and opening a level, beside only decoding its TOML", run: benchLevel})
}

func benchLevel(h *harness) error {
	return errors.Join(raceLevel(h, 10_000), raceLevel(h, 100_000))
}

// levelModels is how many models a generated level names: props/0.glb and so on.
const levelModels = 50

func generateLevel(entities int) []byte {
	text := []byte("[terrain]\nsize = [256, 256]\nnoise = { seed = 1 }\n")
	for id := range entities {
		text = fmt.Appendf(text, "\n[[entity]]\nid = %d\nmodel = \"props/%d.glb\"\nposition = [%d.25, %d.5]\nrotation = [0, %d, 0]\n",
			id+1, id%levelModels, id%256, id/256%256, id%360)
	}
	return text
}

func raceLevel(h *harness, entities int) error {
	text := generateLevel(entities)
	source, err := importertest.Source(levelimporter.Importer{}, fstest.MapFS{"a": {Data: text}}, "a")
	if err != nil {
		return err
	}
	var data []byte
	var cookErr, openErr, decodeErr error
	cook := func() {
		_, result, err := importertest.Cook(context.Background(), levelimporter.Importer{}, source)
		data, cookErr = result.Data, err
	}
	open := func() { _, openErr = level.Open(data) }
	decode := func() { decodeErr = toml.Unmarshal(text, new(toml.Primitive)) }
	costs, err := h.race(inProcess(cook), perCall(10000, open), inProcess(decode))
	if err := errors.Join(err, cookErr, openErr, decodeErr); err != nil {
		return err
	}
	printRatio(fmt.Sprintf("cook %d entities", entities), costs[0].wall, "BurntSushi/toml", costs[2].wall)
	printRatio(fmt.Sprintf("open them, %v allocations", testing.AllocsPerRun(10, open)), costs[1].wall, "", 0)
	return nil
}
