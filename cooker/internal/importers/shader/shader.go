// Package shader cooks WGSL, with its includes, to SPIR-V and Metal source.
// docs/shaders.md describes the source.
package shader

import (
	"context"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/shader"
)

// Importer cooks .wgsl files.
type Importer struct{}

// Spec implements importer.Importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{
		Name: "wgsl", Kind: asset.Shader, Version: shader.Layout.Version, Extensions: []string{".wgsl"}, Text: true,
		MaxSize: maxSize, MaxInputSize: maxSize,
	}
}

// Probe implements importer.Importer.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	unit, err := gather(source)
	if err != nil {
		return importer.Job{}, err
	}
	const memoryPerByte = 200
	cook := func(context.Context) (importer.Result, error) {
		cooked, err := compile(unit.text)
		if err != nil {
			return importer.Result{}, unit.explain(err)
		}
		return importer.Result{Data: cooked.Encode()}, nil
	}
	return importer.Job{Cook: cook, Memory: int64(memoryPerByte * (len(unit.text) + 1))}, nil
}
