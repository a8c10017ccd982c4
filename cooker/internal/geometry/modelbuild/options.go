package modelbuild

import (
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/cooker/work"
)

// Schema lists the settings of every model importer.
var Schema = settings.Schema{
	{Name: "lods", Type: settings.Int, Default: "3", Min: 0, Max: 8, Doc: "the most coarser levels to build; 0 turns them off"},
	{Name: "max_error", Type: settings.Number, Default: "0.00025", Min: 1e-6, Max: 1, Doc: "the farthest that cooking may move a vertex, in metres"},
	{Name: "scale", Type: settings.Number, Default: "1", Min: 1e-6, Max: 1e6, Doc: "metres in one unit of the source, such as 0.01 for centimetres"},
	{Name: "clips.*", Type: settings.String, Doc: "a new name for the clip of that name"},
	{Name: "keep_clips", Type: settings.List, Doc: "patterns of the clips to cook; by default, all"},
	{Name: "drop_nodes", Type: settings.List, Doc: "patterns of the nodes to leave out, with all that is below them"},
}

// Options steer Build.
type Options struct {
	// LODs is the most levels to build beside each full mesh.
	LODs int
	// Scale multiplies every length. No node's own scale changes.
	Scale float32
	// MaxError is in metres, after Scale.
	MaxError float32
	// Pool may be nil.
	Pool *work.Pool

	// exactScale is Scale as the setting states it.
	exactScale float64
}

// NewOptions reads settings that have passed Schema. Any that are missing take
// their defaults.
func NewOptions(values settings.Values, pool *work.Pool) Options {
	values = defaults.With(values...)
	return Options{LODs: values.Int("lods"), Scale: float32(values.Number("scale")), MaxError: float32(values.Number("max_error")), Pool: pool, exactScale: values.Number("scale")}
}

var defaults = Schema.Defaults()
