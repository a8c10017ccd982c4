package leveldoc

import (
	"errors"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/vec"
)

// Heightfield works out the surface, exactly as the cooker does. The caller
// decodes the heightmap, if t has one; its top row is z = 0. A nil t gives an
// empty Heightfield.
func (t *TerrainSpec) Heightfield(heightmap *image.Gray16) (level.Heightfield, error) {
	if t == nil {
		return level.Heightfield{}, nil
	}
	h := level.Heightfield{Width: t.Width, Depth: t.Depth, Height: t.Height}
	switch {
	case t.Heightmap.Name != "":
		if err := resample(&h, heightmap); err != nil {
			return level.Heightfield{}, err
		}
	case t.Noise != nil:
		fill(&h, func(x, z int32) float32 { return t.Noise.at(x, z, t.Width, t.Depth) })
	case t.Heights != nil:
		h.Values = slices.Clone(t.Heights)
	default:
		fill(&h, func(int32, int32) float32 { return 0 })
	}
	for _, flat := range t.Flats {
		flatten(&h, flat)
	}
	return h, nil
}

// fill sets each corner to a share of the full height.
func fill(h *level.Heightfield, share func(x, z int32) float32) {
	h.Values = make([]uint16, 0, (h.Width+1)*(h.Depth+1))
	for z := range h.Depth + 1 {
		for x := range h.Width + 1 {
			h.Values = append(h.Values, quantise(share(x, z)))
		}
	}
}

func quantise(share float32) uint16 {
	return uint16(vec.MulAdd(min(max(share, 0), 1), math.MaxUint16, 0.5))
}

func lerp(a, b, t float32) float32 { return vec.MulAdd(b-a, t, a) }

// resample stretches an image over the corners, so that their edges meet.
func resample(h *level.Heightfield, picture *image.Gray16) error {
	if picture == nil || picture.Rect.Empty() {
		return errors.New("the heightmap has no pixels")
	}
	last := picture.Rect.Size().Sub(image.Pt(1, 1))
	if h.Width == 0 {
		if min(last.X, last.Y) < 1 || max(last.X, last.Y) > grid.MaxSize {
			return fmt.Errorf("the heightmap is %dx%d pixels; give the terrain a size, of at most %d", last.X+1, last.Y+1, grid.MaxSize)
		}
		h.Width, h.Depth = int32(last.X), int32(last.Y)
	}
	pixel := func(x, y int) float32 {
		return float32(picture.Gray16At(picture.Rect.Min.X+min(x, last.X), picture.Rect.Min.Y+min(y, last.Y)).Y) / math.MaxUint16
	}
	width, depth := int(h.Width), int(h.Depth)
	fill(h, func(x, z int32) float32 {
		across, down := int(x)*last.X, int(z)*last.Y
		column, u := across/width, float32(across%width)/float32(width)
		row, v := down/depth, float32(down%depth)/float32(depth)
		return lerp(lerp(pixel(column, row), pixel(column+1, row), u), lerp(pixel(column, row+1), pixel(column+1, row+1), u), v)
	})
	return nil
}

func flatten(h *level.Heightfield, flat Flat) {
	from := vec.Vec3{flat.At[0], 0, flat.At[1]}
	to := vec.Vec3{flat.To[0], 0, flat.To[1]}
	reach, line := flat.Radius+flat.Blend, to.Sub(from)
	low, high := from.Min(to), from.Max(to)
	for z := max(int32(low[2]-reach), 0); z <= min(int32(high[2]+reach), h.Depth); z++ {
		for x := max(int32(low[0]-reach), 0); x <= min(int32(high[0]+reach), h.Width); x++ {
			offset := vec.Vec3{float32(x), 0, float32(z)}.Sub(from)
			along := min(max(offset.Dot(line)/max(line.Dot(line), 1e-12), 0), 1)
			weight := float32(1)
			if distance := offset.Sub(line.Scale(along)).Length(); distance > flat.Radius {
				weight = fade(max(reach-distance, 0) / max(flat.Blend, 1e-12))
			}
			value := &h.Values[z*(h.Width+1)+x]
			*value = quantise(lerp(float32(*value)/math.MaxUint16, flat.Height/h.Height, weight))
		}
	}
}

// at returns the share of the full height at a corner.
func (n *Noise) at(x, z, width, depth int32) float32 {
	const contrast = 1.1
	sum := n.fractal(x, z)
	if n.Symmetric {
		sum = float32((sum + n.fractal(width-x, depth-z)) * (1 / math.Sqrt2))
	}
	return vec.MulAdd(sum, contrast, 0.5)
}

// fractal sums octaves, each half as wide and half as high as the last.
func (n *Noise) fractal(x, z int32) float32 {
	sum, amplitude, scale := float32(0), float32(0.5), n.Scale
	for octave := range n.Octaves {
		// The shift keeps the octaves' lattices, where each is zero, apart.
		shift := float32(octave+1) / 7
		seed := uint64(n.Seed)<<4 + uint64(octave)
		sum = vec.MulAdd(gradientNoise(seed, float32(x)/scale+shift, float32(z)/scale+shift), amplitude, sum)
		amplitude, scale = amplitude/2, scale/2
	}
	return sum
}

const diagonal = 1 / math.Sqrt2

var gradients = [8]vec.Vec2{
	{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {diagonal, diagonal}, {-diagonal, diagonal}, {diagonal, -diagonal}, {-diagonal, -diagonal},
}

// gradientNoise is that of Perlin's "Improving Noise" (2002) in two dimensions,
// with a hash for the permutation. Coordinates must not be negative.
func gradientNoise(seed uint64, x, z float32) float32 {
	column, row := uint64(x), uint64(z)
	u, v := x-float32(column), z-float32(row)
	corner := func(right, down uint64) float32 {
		hash := seed*0x9e3779b97f4a7c15 + (column+right)<<32 + row + down
		hash = (hash ^ hash>>32) * 0xbf58476d1ce4e5b9
		hash = (hash ^ hash>>29) * 0x94d049bb133111eb
		gradient := gradients[hash>>61]
		return vec.MulAdd(gradient[0], u-float32(right), float32(gradient[1]*(v-float32(down))))
	}
	across := fade(u)
	return lerp(lerp(corner(0, 0), corner(1, 0), across), lerp(corner(0, 1), corner(1, 1), across), fade(v))
}

// fade is 6t⁵ - 15t⁴ + 10t³, which eases from 0 to 1.
func fade(t float32) float32 {
	return float32(float32(float32(t*t)*t) * vec.MulAdd(vec.MulAdd(t, 6, -15), t, 10))
}
