// Package importers is the table of a build's importers: Galley's own, which are
// its subpackages, and a studio's.
package importers

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/importers/atlas"
	"github.com/galley/galley/cooker/internal/importers/fbx"
	"github.com/galley/galley/cooker/internal/importers/gltf"
	"github.com/galley/galley/cooker/internal/importers/level"
	"github.com/galley/galley/cooker/internal/importers/obj"
	"github.com/galley/galley/cooker/internal/importers/raw"
	"github.com/galley/galley/cooker/internal/importers/shader"
	"github.com/galley/galley/cooker/internal/importers/table"
	"github.com/galley/galley/cooker/internal/importers/texture"
	"github.com/galley/galley/cooker/internal/scan"
	"github.com/galley/galley/cooker/internal/shipping"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/internal/variant"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
	atlasformat "github.com/galley/galley/formats/atlas"
)

var builtIn = []importer.Importer{
	atlas.Importer{},
	atlas.SpriteImporter{},
	fbx.Importer{},
	gltf.Importer{},
	level.Importer{},
	obj.Importer{},
	raw.Importer{},
	shader.Importer{},
	table.Importer{},
	texture.Importer{},
}

// planners has each kind whose cooking depends on how its assets are used.
var planners = map[asset.Kind]variant.Planner{asset.Texture: texture.Planner{}}

// peekers has the importers' quick looks at a file, by extension.
var peekers = map[string]scan.Peeker{
	".ase":  texture.PeekASE,
	".gltf": gltf.Peek,
	".glb":  gltf.Peek,
	".obj":  obj.Peek,
	".csv":  table.Peek,
	".tsv":  table.Peek,
	".wgsl": shader.Peek,
	".ktx2": texture.Peek,
	".hdr":  texture.Peek,
	".exr":  texture.Peek,
	".dds":  texture.Peek,
}

// Foreign says why an importer passes a file on as raw, and how to overrule that.
type Foreign struct{ Reason, Fix string }

var foreign = map[importer.Importer]*Foreign{
	texture.Importer{}: {Reason: "it is a set of Adobe swatches or a 3ds Max scene, not an Aseprite file"},
	obj.Importer{}:     {Reason: "it is a compiler's object file, not a model"},
	shader.Importer{}:  {"it has the directives of another engine's preprocessor", `to cook it as a shader, use no directive but #include "file.wgsl"`},
	table.Importer{}:   {"it is a grid, with no row of column names", `to cook it as a table, add that row, or set columns.NAME = "integer" for one of its columns in assets.toml`},
}

// foreignTexture is for the importer of textures too, and for every extension but Aseprite's.
var foreignTexture = &Foreign{"it is an array or a volume, or in a form that Galley does not decode, such as ASTC, ETC or an EXR with layers", decode.ForeignFix}

// WhyForeign returns why a file that the scan finds foreign ships raw, or nil if it does not.
func (e *Entry) WhyForeign(name string) *Foreign {
	if e.Foreign == foreign[texture.Importer{}] && !strings.HasPrefix(strings.ToLower(path.Ext(name)), ".ase") {
		return foreignTexture
	}
	return e.Foreign
}

// Entry is one importer.
type Entry struct {
	importer.Spec
	Probe func(context.Context, *importer.Source) (importer.Job, error)
	// Planner is that of its kind, or nil if its sources are cooked once each.
	Planner variant.Planner
	// Foreign is set if a file that the scan finds foreign ships raw instead.
	Foreign *Foreign
}

// Table is the importers of one build.
type Table struct {
	// Types gives the scan each extension's type, and Raw that of a file which
	// ships as it is.
	Types   map[string]scan.Type
	Raw     scan.Type
	Peekers map[string]scan.Peeker
	// Codes has those of every warning.
	Codes []problem.Code
	// Schemas has the settings of each kind.
	Schemas map[asset.Kind]settings.Schema

	entries []Entry
	// ownTexture numbers Galley's importer of textures.
	ownTexture int
}

// New returns Galley's importers and a studio's, which win for an extension.
func New(studio []importer.Importer) *Table {
	all := slices.Concat(builtIn, studio)
	t := &Table{Peekers: peekers, Codes: codes.All(), Types: map[string]scan.Type{}, Schemas: map[asset.Kind]settings.Schema{}, entries: make([]Entry, len(all))}
	for i, one := range all {
		spec := one.Spec()
		t.entries[i] = Entry{Spec: spec, Probe: one.Probe, Planner: planners[spec.Kind]}
		if _, own := one.(texture.Importer); own {
			t.ownTexture = i
		}
		if i < len(builtIn) {
			t.entries[i].Foreign = foreign[one]
		}
		t.Codes = append(t.Codes, spec.Codes...)
		t.addTypes(&spec, i)
		t.addSettings(&spec)
	}
	return t
}

func (t *Table) addTypes(spec *importer.Spec, number int) {
	for _, extension := range spec.InputExtensions {
		if before, taken := t.Types[extension]; taken && before.Class != scan.Input {
			continue
		}
		input := scan.Type{Class: scan.Input, MaxSize: spec.MaxInputSize}
		// Nothing says which inputs a studio's importer reads, so none of them ships.
		if number < len(builtIn) {
			input.Kind = asset.Raw
		}
		t.Types[strings.ToLower(extension)] = input
	}
	source := scan.Type{Kind: spec.Kind, Class: scan.Source, Importer: uint16(number), MaxSize: spec.MaxSize}
	for _, extension := range spec.Extensions {
		source.OnDemand = number < len(builtIn) && shipping.ByName(extension) == shipping.Authoring
		t.Types[strings.ToLower(extension)] = source
	}
	if spec.Kind == asset.Raw && t.Raw.Class != scan.Source {
		t.Raw = source
	}
}

func (t *Table) addSettings(spec *importer.Spec) {
	schema := t.Schemas[spec.Kind]
	for _, field := range spec.Settings {
		if _, known := schema.Field(field.Name); !known {
			schema = append(schema, field)
		}
	}
	t.Schemas[spec.Kind] = slices.Clip(schema)
}

// ForFile returns the importer of a scanned source.
func (t *Table) ForFile(file *scan.File) *Entry { return &t.entries[file.Importer] }

// ForSprite returns the importer of an image that only atlases use.
func (t *Table) ForSprite() *Entry {
	return &t.entries[slices.Index(builtIn, importer.Importer(atlas.SpriteImporter{}))]
}

// AsSprite returns the type of a mod's file that replaces a sprite. A texture would
// keep only the first frame of an Aseprite file, so that becomes an atlas.
func (t *Table) AsSprite(file *scan.File) scan.Type {
	if !atlasformat.IsAsepriteName(file.Name) {
		return file.Type
	}
	alone := t.Types[atlas.Extension]
	alone.MaxSize = file.MaxSize
	return alone
}

// ImageFormat names the format of an embedded image by the extension that such
// a file has, or returns "". It goes by the bytes, since sources mislabel them.
func ImageFormat(data []byte) string { return decode.Extension(data) }

// otherSpellings has the second extension of each format that has two.
var otherSpellings = map[string]string{".jpg": ".jpeg", ".tif": ".tiff"}

// ForImage returns the importer of an embedded image: the one that makes textures
// of files in its format. Any other image goes to the importer of PNG files, which
// may know more formats, or else can say what the image is.
func (t *Table) ForImage(format string) *Entry {
	number := max(t.textureImporter(format), t.textureImporter(otherSpellings[format])) // The later wins.
	if number == none {
		number = max(t.textureImporter(".png"), t.ownTexture)
	}
	return &t.entries[number]
}

// none is below the number of every importer.
const none = -1

// textureImporter numbers the importer that makes textures of an extension, or returns none.
func (t *Table) textureImporter(extension string) int {
	if known := t.Types[extension]; known.Class == scan.Source && known.Kind == asset.Texture {
		return int(known.Importer)
	}
	return none
}

// ProfileSchema has every setting under its kind, as in "texture.max_size".
func (t *Table) ProfileSchema() settings.Schema {
	var schema settings.Schema
	for _, kind := range slices.Sorted(maps.Keys(t.Schemas)) {
		schema = append(schema, t.Schemas[kind].Under(kind.String())...)
	}
	return schema
}
