// Package picture reads what a material leaves unsaid from its images' pixels,
// and makes the maps that a metallic-roughness material has in their place.
package picture

import (
	"sync"

	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/formats/asset"
)

// Look is what an image's pixels say of it.
type Look struct {
	// HasAlpha says that some texel is not opaque.
	HasAlpha bool
	// Cutout says that alpha draws a shape: nearly every texel is clear or solid,
	// and both occur. Alpha that holds gloss or heights does not.
	Cutout bool
	// Translucent says that alpha is partial over an area, and not only along edges.
	Translucent bool
	// Normals says that the colours are those of a tangent-space normal map.
	Normals bool
}

// looks remembers each image by its hash, since hundreds of a kit's models may
// share one, and decoding it takes longer than cooking any of them.
var looks struct {
	sync.Mutex
	byHash map[asset.Hash]func() (Look, error)
}

// LookAt surveys an image file.
func LookAt(data []byte) (Look, error) {
	hash := asset.Sum(data)
	looks.Lock()
	look := looks.byHash[hash]
	if look == nil {
		if looks.byHash == nil {
			looks.byHash = map[asset.Hash]func() (Look, error){}
		}
		look = sync.OnceValues(func() (Look, error) { return survey(data) })
		looks.byHash[hash] = look
	}
	looks.Unlock()
	return look()
}

func survey(data []byte) (Look, error) {
	file, err := decode.Open(data)
	if err != nil {
		return Look{}, err
	}
	rows, err := file.Rows()
	if err != nil {
		return Look{}, err
	}
	row := make([]byte, 4*file.Width)
	alpha := newAlphaCensus(file.Width, file.Height)
	var colors colorCensus
	for range file.Height {
		if err := rows.Read(row); err != nil {
			return Look{}, err
		}
		alpha.add(row)
		colors.add(row)
	}
	look := alpha.look()
	look.Normals = colors.areNormals()
	return look, nil
}

// Paint programs leave alpha a little short of either end.
const clearAlpha, solidAlpha = 8, 247

// alphaCensus counts texels by their alpha. An edge is partial for a few texels
// across it, and an area both along its row and down its column.
type alphaCensus struct {
	clear, solid, partial, inAreas int
	// edge is the widest run of partial texels that is still an edge, and down
	// has the run that ends at each texel of the last row.
	edge int
	down []int
}

func newAlphaCensus(width, height int) *alphaCensus {
	const widestEdge = 8
	return &alphaCensus{edge: min(min(width, height)/4, widestEdge), down: make([]int, width)}
}

func (c *alphaCensus) add(row []byte) {
	along := 0
	for x := range c.down {
		switch alpha := row[4*x+3]; {
		case alpha >= solidAlpha:
			c.solid++
		case alpha <= clearAlpha:
			c.clear++
		default:
			c.partial++
			along++
			c.down[x]++
			if min(along, c.down[x]) > c.edge {
				c.inAreas++
			}
			continue
		}
		along, c.down[x] = 0, 0
	}
}

func (c *alphaCensus) look() Look {
	texels := c.clear + c.solid + c.partial
	return Look{
		HasAlpha:    c.solid < texels,
		Cutout:      c.clear > 0 && c.solid > 0 && (c.partial <= texels/4 || c.inAreas == 0),
		Translucent: c.inAreas > texels/1000,
	}
}

// colorCensus sums colours, but for the black or clear padding around UV islands.
type colorCensus struct {
	texels, red, green, blue int64
}

func (c *colorCensus) add(row []byte) {
	for ; len(row) >= 4; row = row[4:] {
		if row[0]|row[1]|row[2] != 0 && row[3] != 0 {
			c.texels++
			c.red += int64(row[0])
			c.green += int64(row[1])
			c.blue += int64(row[2])
		}
	}
}

// areNormals goes by the mean. A surface's slopes cancel, which leaves red and
// green near the middle, and blue far above both, or empty in a two-channel map.
// Heights are grey, and so have no channel apart from the others.
func (c *colorCensus) areNormals() bool {
	if c.texels == 0 {
		return false
	}
	const middle, tilt, apart, empty = 128, 64, 32, 4
	red, green, blue := c.red/c.texels, c.green/c.texels, c.blue/c.texels
	level := min(red, green) >= middle-tilt && max(red, green) <= middle+tilt
	return level && (blue >= max(red, green, middle)+apart || blue < empty)
}
