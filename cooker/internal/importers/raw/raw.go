// Package raw ships files as they are.
package raw

import (
	"context"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/asset"
)

// Importer copies sounds, fonts, text and scripts, files of no known type, and
// whatever raw in cook.toml matches.
type Importer struct{}

// Spec implements importer.Importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{Name: "raw", Kind: asset.Raw, Version: 1, Verbatim: true, Extensions: []string{
		".wav", ".ogg", ".mp3", ".flac", ".opus", ".aif", ".aiff", ".m4a",
		".ttf", ".otf", ".ttc", ".woff", ".woff2", ".fnt",
		".txt", ".json",
		".lua", ".luau", ".js", ".wren", ".nut", ".gd", ".wasm",
	}}
}

// Probe implements importer.Importer.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	cook := func(context.Context) (importer.Result, error) { return importer.Result{Data: source.Data}, nil }
	return importer.Job{Cook: cook, Memory: int64(len(source.Data)) + 1}, nil
}
