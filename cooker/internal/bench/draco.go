package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/galley/galley/cooker/internal/geometry/draco"
	"github.com/galley/galley/internal/corpus"
)

func init() {
	register(benchmark{name: "draco", about: "decoding Draco on one core, beside Google's decoder", run: benchDraco})
}

// benchDraco times the corpus's Draco files, and those in each folder that
// GALLEY_DRACO lists as PATH does. It runs Google's decoder as
//
//	draco-driver INPUT
//
// INPUT holds streams, each after its length as a little-endian 32-bit word. The
// driver gives each to DecodeMeshFromBuffer, and prints the nanoseconds that its
// second pass over them took.
func benchDraco(h *harness) error {
	root, err := h.corpus("draco")
	if err != nil {
		return err
	}
	for _, folder := range append([]string{root}, filepath.SplitList(os.Getenv("GALLEY_DRACO"))...) {
		streams, err := dracoStreams(folder)
		if err != nil {
			return err
		}
		if err := h.raceDraco(filepath.Base(folder), streams); err != nil {
			return err
		}
	}
	return nil
}

func (h *harness) raceDraco(name string, streams [][]byte) error {
	var triangles int
	var failed error
	decode := inProcess(func() {
		triangles = 0
		for _, stream := range streams {
			decoded, err := draco.Decode(stream, func(int, int) error { return nil })
			if err != nil {
				failed = err
				return
			}
			triangles += len(decoded.Indices) / 3
		}
	})
	// Like the driver, Galley is timed on its second pass. The collector gets no second core.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	sides := []side{func() (timing, error) {
		_, _ = decode()
		return decode()
	}}
	if driver, found := h.peer("draco-driver"); found {
		var data []byte
		for _, stream := range streams {
			data = append(binary.LittleEndian.AppendUint32(data, uint32(len(stream))), stream...)
		}
		input := filepath.Join(h.scratch, "draco.in")
		if err := os.WriteFile(input, data, 0o666); err != nil {
			return err
		}
		sides = append(sides, timedByItself(driver, input))
	}
	times, err := h.race(sides...)
	if err := errors.Join(err, failed); err != nil {
		return err
	}
	times = append(times, timing{})
	printRatio(fmt.Sprintf("%s, %d triangles", name, triangles), times[0].wall, "draco", times[1].wall)
	return nil
}

// dracoStreams returns the compressed buffer views of the models in a folder.
func dracoStreams(folder string) (streams [][]byte, err error) {
	names, err := corpus.Find(os.DirFS(folder), ".", ".gltf", ".glb")
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		doc, err := gltf.Open(filepath.Join(folder, name))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, view := range doc.BufferViews {
			if data, err := modeler.ReadBufferView(doc, view); err == nil && bytes.HasPrefix(data, []byte("DRACO")) {
				streams = append(streams, data)
			}
		}
	}
	return streams, nil
}
