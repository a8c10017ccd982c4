// Package level cooks a .level.toml. The source is parsed by formats/level, so
// that an editor reads it exactly as the cooker does.
package level

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
)

// Importer cooks levels.
type Importer struct{}

// Spec describes the importer.
func (Importer) Spec() importer.Spec {
	return importer.Spec{Name: "level", Kind: asset.Level, Extensions: []string{".level.toml"}, Version: level.Layout.Version, Text: true, MaxSize: leveldoc.MaxSourceSize}
}

// Probe parses the level and lays out its entities. The terrain waits for Cook.
func (Importer) Probe(_ context.Context, source *importer.Source) (importer.Job, error) {
	schema, err := readSchema(source)
	if err != nil {
		return importer.Job{}, err
	}
	doc, err := leveldoc.Parse(source.Data, schema)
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
		terrain, err := shape(doc.Terrain, heightmap)
		if err != nil {
			return importer.Result{}, problem.Problem{Line: doc.Terrain.Heightmap.Line, Message: err.Error()}
		}
		if err := ctx.Err(); err != nil {
			return importer.Result{}, err
		}
		b.finish(&terrain)
		result := importer.Result{Data: b.Encode()}
		if len(bytes.TrimSpace(source.Data)) == 0 {
			result.Warnings = problem.List{{Code: codes.EmptyLevel, Message: "the file is empty", Fix: "if that is meant, write `version = 1` in it"}}
		}
		return result, nil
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

func openHeightmap(source *importer.Source, terrain *leveldoc.TerrainSpec) (*decode.File, error) {
	if terrain == nil || terrain.Heightmap.Name == "" {
		return nil, nil
	}
	name := terrain.Heightmap.Name
	failure := problem.Problem{Line: terrain.Heightmap.Line}
	data, err := read(source, name)
	if errors.Is(err, fs.ErrNotExist) {
		failure.Message, failure.Fix = fmt.Sprintf("heightmap %q not found", name), "name an image of this project, by its path under assets/ or its uuid; a mod needs its own copy of the source, since its base holds only the cooked texture"
		return nil, failure
	}
	var file *decode.File
	if err == nil {
		file, err = decode.Open(data)
	}
	if err != nil {
		failure.Message = fmt.Sprintf("heightmap %q: %v", name, err)
		return nil, failure
	}
	return file, nil
}

func read(source *importer.Source, name string) ([]byte, error) {
	if id, err := asset.ParseID(name); err == nil && !id.IsZero() {
		return source.ReadID(id)
	}
	return source.Read(rooted(name))
}

func shape(terrain *leveldoc.TerrainSpec, heightmap *decode.File) (level.Heightfield, error) {
	var picture *image.Gray16
	if heightmap != nil {
		var err error
		if picture, err = heightmap.Gray16(); err != nil {
			return level.Heightfield{}, fmt.Errorf("heightmap %q: %w", terrain.Heightmap.Name, err)
		}
	}
	return terrain.Heightfield(picture)
}

// memory counts the source, and the terrain's arrays beside their copy in the blob.
func memory(source *importer.Source, terrain *leveldoc.TerrainSpec, heightmap *decode.File) int64 {
	const perSourceByte, perCell = 8, 64
	total, cells := perSourceByte*int64(len(source.Data)), int64(0)
	if terrain != nil {
		cells = int64(terrain.Width) * int64(terrain.Depth)
	}
	if heightmap != nil {
		pixels := int64(heightmap.Width) * int64(heightmap.Height)
		total += heightmap.Memory + 2*pixels
		if cells == 0 {
			cells = pixels
		}
	}
	return total + perCell*cells
}
