// Package level cooks a .level.toml. The source is parsed by formats/level, so
// that an editor reads it exactly as the cooker does.
package level

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
)

const extension = ".level.toml"

// Importer cooks levels.
type Importer struct{}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{Name: "level", Kind: asset.Level, Extensions: []string{extension}, Version: level.Layout.Version, Text: true, MaxSize: leveldoc.MaxSourceSize}
}

// Probe parses the level and lays out its entities. The terrain waits for Cook.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	schema, err := readSchema(source)
	if err != nil {
		return importer.Job{}, err
	}
	base, err := readBase(source)
	if err != nil {
		return importer.Job{}, err
	}
	doc, err := leveldoc.ParseOver(source.Data, schema, base.forParsing())
	if faults, listed := errors.AsType[leveldoc.Errors](err); listed {
		problems := make(problem.List, len(faults))
		for i, fault := range faults {
			problems[i] = problem.Problem{Line: fault.Line, Message: fault.Message}
		}
		return importer.Job{}, problems
	} else if err != nil {
		return importer.Job{}, err
	}
	heightmap, err := openHeightmap(source, doc.Terrain)
	if err != nil {
		return importer.Job{}, err
	}
	b := newBaker(doc)
	if err := b.problems.Err(); err != nil {
		return importer.Job{}, err
	}
	cook := func(ctx context.Context) (importer.Result, error) {
		terrain, warnings, err := heightmap.shape(doc.Terrain, base)
		if err != nil {
			return importer.Result{}, problem.Problem{Line: doc.Terrain.Heightmap.Line, Message: err.Error()}
		}
		if err := ctx.Err(); err != nil {
			return importer.Result{}, err
		}
		b.finish(&terrain)
		result, err := b.result(base)
		result.Warnings = append(result.Warnings, warnings...)
		if len(bytes.TrimSpace(source.Data)) == 0 {
			result.Warnings = append(result.Warnings, problem.Problem{Code: codes.EmptyLevel, Message: "the file is empty", Fix: "if that is meant, write `version = 1` in it"})
		}
		return result, err
	}
	return importer.Job{Refs: b.refs, Memory: memory(source, doc.Terrain, heightmap), Cook: cook}, nil
}

// rooted marks a path as relative to assets/, as all in a level are.
func rooted(name string) string { return "/" + strings.TrimPrefix(name, "/") }

func readSchema(source *importer.Source) (leveldoc.Schema, error) {
	document, err := source.Config("components")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	schema, err := leveldoc.ParseSchema(document)
	faults, _ := errors.AsType[leveldoc.Errors](err)
	var problems problem.List
	for _, fault := range faults {
		problems = append(problems, problem.Problem{Message: "[components] in cook.toml: " + fault.Message})
	}
	return schema, problems.Err()
}

// memory counts the source, and the terrain's arrays beside their copy in the blob.
func memory(source *importer.Source, terrain *leveldoc.TerrainSpec, heightmap heightmap) int64 {
	const perSourceByte, perCell = 8, 64
	total, cells := perSourceByte*int64(len(source.Data)), int64(0)
	if terrain != nil {
		cells = int64(terrain.Width) * int64(terrain.Depth)
	}
	total += heightmap.memory + 2*heightmap.pixels
	if cells == 0 {
		cells = heightmap.pixels
	}
	return total + perCell*cells
}
