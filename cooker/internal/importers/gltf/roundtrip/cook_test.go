// Package roundtrip tests the glTF importer and the GLB export against each other,
// and both against independent readers.
package roundtrip

import (
	"bytes"
	"image"
	"image/png"
	"io/fs"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/importer/importertest"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/internal/export/glb"
)

// cook returns a cooked model, and options that export all of it. The picture
// for slot n is n+1 texels wide.
func cook(t testing.TB, files fs.FS, name string) ([]byte, glb.Options, error) {
	result, options, err := cookWhole(t, files, name)
	return result.Data, options, err
}

func cookWhole(t testing.TB, files fs.FS, name string) (importer.Result, glb.Options, error) {
	source, err := importertest.Source(gltf.Importer{}, files, name)
	if err != nil {
		t.Fatal(err)
	}
	job, result, err := importertest.Cook(t.Context(), gltf.Importer{}, source)
	options := glb.Options{Texture: func(slot int) (glb.Image, error) {
		var file bytes.Buffer
		err := png.Encode(&file, image.NewGray(image.Rect(0, 0, slot+1, 1)))
		return glb.Image{Name: job.Refs[slot].Path, PNG: file.Bytes()}, err
	}}
	for _, part := range result.Parts {
		options.Clips = append(options.Clips, glb.Clip{Name: strings.TrimPrefix(part.Name, "clip/"), Data: part.Data})
	}
	return result, options, err
}
