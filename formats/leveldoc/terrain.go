package leveldoc

import (
	"math"
	"slices"

	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/tomldoc"
)

// TerrainSpec is the [terrain] of a source. At most one of Heightmap, Noise and
// Heights is set. With none, the ground is level at zero.
type TerrainSpec struct {
	Line int
	// Width and Depth are in cells. With a heightmap they may be zero, for one
	// corner of a cell to each pixel.
	Width, Depth int32
	// Height, Water and MaxSlope are as in level.Summary.
	Height, Water, MaxSlope float32

	// Heightmap is the path or uuid of an image, which is not kept as a reference.
	Heightmap Ref
	Noise     *Noise
	Heights   []uint16

	Flats   []Flat
	Grounds []GroundSpec
}

// Noise describes hills made from a seed.
type Noise struct {
	Seed int64
	// Scale is the width of the largest hills, in metres.
	Scale   float32
	Octaves int
	// Symmetric makes the map the same after half a turn.
	Symmetric bool
}

// Flat levels the ground within Radius of the line from At to To, and eases
// back into the terrain over Blend. All are in metres.
type Flat struct {
	At, To                vec.Vec2
	Radius, Blend, Height float32
}

// GroundSpec is a level.Ground in a source.
type GroundSpec struct {
	Name     string
	Below    float32
	Color    level.Color
	Texture  Ref
	Walkable bool
}

const maxFlats = 1024

var grass = GroundSpec{Name: "grass", Below: level.Topless, Color: level.Color{0x6a, 0x9a, 0x45, 255}, Walkable: true}

// terrain reads one whose absent keys are those of inherited, unless that is nil.
func (d *decoder) terrain(n *tomldoc.Node, inherited *TerrainSpec) *TerrainSpec {
	t := &TerrainSpec{Line: n.Line, Height: 10, MaxSlope: 35, Grounds: []GroundSpec{grass}}
	if inherited != nil {
		*t = *inherited
		t.Line = n.Line
	}
	sources := 0
	for key, value := range d.table(n) {
		switch key {
		case "size":
			t.Width, t.Depth = d.size(value)
		case "height":
			t.Height = d.number(value, 0.001, level.MaxCoordinate)
		case "water":
			t.Water = d.number(value, 0, level.MaxCoordinate)
		case "max_slope":
			t.MaxSlope = d.number(value, 0, 90)
		case "heightmap":
			t.Heightmap = d.ref(value)
			sources++
		case "noise":
			t.Noise = d.noise(value)
			sources++
		case "heights":
			sources++
		case "ground":
			t.Grounds = d.grounds(value)
		case "flat":
		default:
			d.unknown(value, "[terrain]", "size", "height", "water", "max_slope", "heightmap", "noise", "heights", "ground", "flat")
		}
	}
	if sources > 0 {
		t.Heights = nil
	}
	switch rows := n.Find("heights"); {
	case sources > 1:
		d.fail(n, "the terrain takes only one of heightmap, noise and heights")
	case inherited != nil && (t.Width != inherited.Width || t.Depth != inherited.Depth):
		d.fail(n, "a patch cannot change the terrain's size; give the whole level, with patch = false")
	case t.Width == 0 && t.Heightmap.Line == 0:
		d.fail(n, "the terrain needs a size, such as size = [128, 128]")
	case rows != nil:
		t.Heights = d.heights(rows, t)
	}
	if flats := n.Find("flat"); flats != nil {
		for _, flat := range d.list(flats, maxFlats) {
			t.Flats = append(t.Flats, d.flat(&flat, t.Height))
		}
	}
	return t
}

func (d *decoder) size(n *tomldoc.Node) (width, depth int32) {
	if len(n.Children) != 2 || d.list(n, 2) == nil {
		d.fail(n, `"size" must be [x, z], in cells`)
		return 1, 1
	}
	return int32(d.integer(&n.Children[0], 1, grid.MaxSize)), int32(d.integer(&n.Children[1], 1, grid.MaxSize))
}

func (d *decoder) heights(n *tomldoc.Node, t *TerrainSpec) []uint16 {
	var values []uint16
	rows := d.list(n, grid.MaxSize+1)
	if len(rows) != int(t.Depth+1) {
		d.fail(n, `"heights" must have %d rows, one more than the size`, t.Depth+1)
	}
	for i := range rows {
		row := d.list(&rows[i], grid.MaxSize+1)
		if len(row) != int(t.Width+1) {
			d.fail(n, `row %d of "heights" must have %d values, one more than the size`, i+1, t.Width+1)
		}
		for j := range row {
			values = append(values, uint16(d.integer(&row[j], 0, math.MaxUint16)))
		}
	}
	return values
}

func (d *decoder) noise(n *tomldoc.Node) *Noise {
	noise := &Noise{Scale: 48, Octaves: 4}
	for key, value := range d.table(n) {
		switch key {
		case "seed":
			noise.Seed = d.integer(value, math.MinInt64, math.MaxInt64)
		case "scale":
			noise.Scale = d.number(value, 1, level.MaxCoordinate)
		case "octaves":
			noise.Octaves = int(d.integer(value, 1, 10))
		case "symmetric":
			noise.Symmetric = d.flag(value)
		default:
			d.unknown(value, "noise", "seed", "scale", "octaves", "symmetric")
		}
	}
	return noise
}

func (d *decoder) flat(n *tomldoc.Node, highest float32) Flat {
	flat := Flat{Blend: 8}
	for key, value := range d.table(n, "at", "radius", "height") {
		switch key {
		case "at":
			flat.At = d.place(value)
		case "to":
			flat.To = d.place(value)
		case "radius":
			flat.Radius = d.number(value, 0, level.MaxCoordinate)
		case "blend":
			flat.Blend = d.number(value, 0, level.MaxCoordinate)
		case "height":
			flat.Height = d.number(value, 0, highest)
		default:
			d.unknown(value, "[[terrain.flat]]", "at", "to", "radius", "blend", "height")
		}
	}
	if n.Find("to") == nil {
		flat.To = flat.At
	}
	return flat
}

func (d *decoder) grounds(n *tomldoc.Node) []GroundSpec {
	var grounds []GroundSpec
	list := d.list(n, level.MaxGrounds)
	for i := range list {
		ground := d.ground(&list[i])
		switch last := i == len(list)-1; {
		case last != (ground.Below == level.Topless):
			d.fail(&list[i], `each ground but the last needs "below", the height at which the next begins`)
		case i > 0 && ground.Below <= grounds[i-1].Below:
			d.fail(&list[i], "grounds must be listed from lowest to highest")
		case slices.ContainsFunc(grounds, func(g GroundSpec) bool { return g.Name == ground.Name }):
			d.fail(&list[i], "there is already a ground named %q", ground.Name)
		}
		grounds = append(grounds, ground)
	}
	if grounds == nil {
		return []GroundSpec{grass}
	}
	return grounds
}

func (d *decoder) ground(n *tomldoc.Node) GroundSpec {
	ground := grass
	for key, value := range d.table(n, "name") {
		switch key {
		case "name":
			ground.Name = d.name(value)
		case "below":
			ground.Below = d.number(value, 0, level.MaxCoordinate)
		case "color":
			ground.Color = d.color(value)
		case "texture":
			ground.Texture = d.ref(value)
		case "walk":
			ground.Walkable = d.flag(value)
		default:
			d.unknown(value, "[[terrain.ground]]", "name", "below", "color", "texture", "walk")
		}
	}
	return ground
}
