package specgloss

import (
	"image"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/srgb"
)

// Map is one of a material's textures: sRGB, with linear alpha. Its zero value
// is no texture, which reads as white.
type Map struct {
	Size image.Point
	// Pixels are RGBA8.
	Pixels []byte
	// Nearest says that it is magnified without blending, as pixel art is.
	Nearest bool
}

// Material is a surface's factors, and the maps that they multiply.
type Material struct {
	Factors           Surface
	Diffuse, Specular Map
}

// Size is that of the converted maps, which lose no detail of either source.
func (m *Material) Size() image.Point {
	return image.Pt(max(m.Diffuse.Size.X, m.Specular.Size.X), max(m.Diffuse.Size.Y, m.Specular.Size.Y))
}

// Bake returns a base colour map and a metallic-roughness map as RGBA8, for
// factors of one. Ranges shares out the rows, as work.Pool.Ranges does.
func (m *Material) Bake(ranges func(count, size int, body func(first, end int))) (baseColor, metallicRoughness []byte) {
	const rowsAtOnce = 32
	size, table := m.Size(), srgb.Bytes()
	baseColor, metallicRoughness = make([]byte, 4*size.X*size.Y), make([]byte, 4*size.X*size.Y)
	round := func(value, most float32) int32 { return int32(vec.MulAdd(value, most, 0.5)) }
	ranges(size.Y, rowsAtOnce, func(first, end int) {
		diffuse, specular := make([]vec.Vec4, size.X), make([]vec.Vec4, size.X)
		var surface Surface
		var base vec.Vec4
		for y := first; y < end; y++ {
			m.Diffuse.row(diffuse, y, size.Y, table)
			m.Specular.row(specular, y, size.Y, table)
			for x := range diffuse {
				surface.setProduct(&m.Factors, &diffuse[x], &specular[x])
				metallic := surface.Convert(&base)
				color, packed := (*[4]byte)(baseColor[4*(y*size.X+x):]), (*[4]byte)(metallicRoughness[4*(y*size.X+x):])
				for c := range 3 {
					color[c] = table.Encoded[round(base[c], srgb.Steps)]
				}
				color[3] = uint8(round(base[3], 255))
				packed[0], packed[1], packed[2], packed[3] = 255, uint8(round(surface.Roughness(), 255)), uint8(round(metallic, 255)), 255
			}
		}
	})
	return baseColor, metallicRoughness
}

func (s *Surface) setProduct(factors *Surface, diffuse, specular *vec.Vec4) {
	s.Glossiness = float32(factors.Glossiness * specular[3])
	for c := range s.Diffuse {
		s.Diffuse[c] = float32(factors.Diffuse[c] * diffuse[c])
	}
	for c := range s.Specular {
		s.Specular[c] = float32(factors.Specular[c] * specular[c])
	}
}

// row samples the map as a GPU would, if it were stretched to that many texels and rows.
func (m *Map) row(texels []vec.Vec4, y, rows int, table *srgb.Table) {
	at := func(x, y int) vec.Vec4 {
		p := (*[4]byte)(m.Pixels[4*(y*m.Size.X+x):])
		return vec.Vec4{table.Linear[p[0]], table.Linear[p[1]], table.Linear[p[2]], float32(p[3]) / 255}
	}
	for x := range texels {
		switch m.Size {
		case image.Point{}:
			texels[x] = vec.Vec4{1, 1, 1, 1}
		case image.Pt(len(texels), rows):
			texels[x] = at(x, y)
		default:
			left, right, across := m.between(x, len(texels), m.Size.X)
			top, bottom, down := m.between(y, rows, m.Size.Y)
			texels[x] = mix(mix(at(left, top), at(right, top), across), mix(at(left, bottom), at(right, bottom), across), down)
		}
	}
}

// between places the centre of texel i of count among the map's own along a side.
func (m *Map) between(i, count, side int) (before, after int, share float32) {
	centre := (2*i + 1) * side // in halves of a count-th of a texel
	if m.Nearest {
		return centre / (2 * count), centre / (2 * count), 0
	}
	centre = max(centre-count, 0)
	before = centre / (2 * count)
	return before, min(before+1, side-1), float32(centre%(2*count)) / float32(2*count)
}

func mix(a, b vec.Vec4, share float32) vec.Vec4 {
	for c := range a {
		a[c] = vec.MulAdd(b[c]-a[c], share, a[c])
	}
	return a
}
