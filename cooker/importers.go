package cooker

import (
	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/cooker/internal/importers/level"
	"github.com/galley/galley/cooker/internal/importers/obj"
	"github.com/galley/galley/cooker/internal/importers/raw"
	"github.com/galley/galley/cooker/internal/importers/shader"
	"github.com/galley/galley/cooker/internal/importers/table"
	"github.com/galley/galley/cooker/internal/importers/texture"
)

// builtIn lists Galley's own importers.
func builtIn() []importer.Importer {
	return []importer.Importer{
		gltf.Importer{},
		level.Importer{},
		obj.Importer{},
		raw.Importer{},
		shader.Importer{},
		table.Importer{},
		texture.Importer{},
	}
}
