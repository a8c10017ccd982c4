package modelbuild

import (
	"math"
	"sync/atomic"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// blockVertices is how many vertices are worked on at a time. Their records stay
// in the cache from one attribute to the next.
const blockVertices = 4096

// write packs every part into the room that assemble left in the blob.
func (b *builder) write(data []byte) error {
	cooked, err := model.Open(data)
	if err != nil {
		return err
	}
	var uvError greatest
	b.each(len(b.parts), func(i int) {
		if p := b.parts[i]; len(p.Indices) > 0 {
			p.writeIndices(&cooked)
			b.options.Pool.Ranges(len(p.Positions), blockVertices, func(first, end int) { uvError.note(p.writeVertices(&cooked, first, end)) })
		}
	})
	cooked.UVError = uvError.value()
	return nil
}

// greatest is the largest of the distances that several goroutines have noted.
type greatest struct{ bits atomic.Uint32 }

func (g *greatest) note(distance float32) {
	// The bits of floats that are not negative sort as the floats do.
	for bits := math.Float32bits(distance); ; {
		if old := g.bits.Load(); bits <= old || g.bits.CompareAndSwap(old, bits) {
			return
		}
	}
}

func (g *greatest) value() float32 { return math.Float32frombits(g.bits.Load()) }

func (p *part) writeIndices(cooked *model.Model) {
	for i, level := range p.levels() {
		room := cooked.IndexData[cooked.LOD(&p.cooked, i).Offset:]
		if p.cooked.IndexSize == 4 {
			copy(room, blob.Bytes(level.Indices))
			continue
		}
		narrow := blob.Cast[uint16](room)[:len(level.Indices)]
		for j, index := range level.Indices {
			narrow[j] = uint16(index)
		}
	}
}

// writeVertices returns the most that it changed a texture coordinate.
func (p *part) writeVertices(cooked *model.Model, first, end int) (uvError float32) {
	for _, attribute := range model.Slice(cooked.Attributes, p.cooked.Vertices.Attributes) {
		if f := newField(cooked, p.cooked.Vertices, attribute, first); f.Semantic == model.UV {
			uvError = max(uvError, f.write(lanes(p.UVs[f.Set][first:end])))
		} else {
			p.writeAttribute(f, first, end)
		}
	}
	for _, attribute := range model.Slice(cooked.Attributes, p.cooked.Deltas.Attributes) {
		for i, target := range p.Targets {
			if values := deltas(target, attribute.Semantic); len(values) > 0 {
				newField(cooked, p.cooked.Deltas, attribute, i*len(p.Positions)+first).write(lanes(values[first:end]))
			}
		}
	}
	return uvError
}

func (p *part) writeAttribute(f field, first, end int) {
	switch f.Semantic {
	case model.Position:
		f.write(lanes(p.Positions[first:end]))
	case model.Normal:
		packed, stride := blob.Cast[[2]int16](f.data), f.stride/4
		for i := range end - first {
			packed[i*stride] = model.PackNormal(p.Normals[first+i])
		}
	case model.Tangent:
		codes := make([]float32, end-first)
		for i, tangent := range p.Tangents[first:end] {
			codes[i] = float32(model.PackTangent(model.PackNormal(p.Normals[first+i]), tangent))
		}
		f.write(codes)
	case model.Color:
		f.write(lanes(p.Colors[f.Set][first:end]))
	case model.Joints:
		// A weight may have been rounded to nothing, which frees its joint.
		joints := make([]vec.Vec4, end-first)
		for i, weights := range p.Weights[f.Set][first:end] {
			for lane, weight := range weights {
				if weight > 0 {
					joints[i][lane] = float32(p.Joints[f.Set][first+i][lane])
				}
			}
		}
		f.write(lanes(joints))
	case model.Weights:
		f.write(lanes(p.Weights[f.Set][first:end]))
	}
}

// field is the room for one attribute in a run of records.
type field struct {
	model.Attribute
	data   []byte
	stride int
}

func newField(cooked *model.Model, stream model.Stream, attribute model.Attribute, firstRecord int) field {
	start := int(stream.Offset) + firstRecord*int(stream.Stride) + int(attribute.Offset)
	return field{attribute, cooked.VertexData[start:], int(stream.Stride)}
}

// write stores the nearest value to each of numbers, which lie within the
// field's range, and returns the most that one changed.
func (f field) write(numbers []float32) float32 {
	switch f.Format {
	case model.Uint8:
		return writeRounded[uint8](f, numbers, 1)
	case model.Unorm8:
		return writeRounded[uint8](f, numbers, math.MaxUint8)
	case model.Uint16:
		return writeRounded[uint16](f, numbers, 1)
	case model.Unorm16:
		return writeRounded[uint16](f, numbers, math.MaxUint16)
	case model.Snorm16:
		return writeRounded[int16](f, numbers, math.MaxInt16)
	}
	room, count := blob.Cast[float32](f.data), int(f.Lanes)
	for i := range len(numbers) / count {
		copy(room[i*f.stride/4:], numbers[i*count:][:count])
	}
	return 0
}

// writeRounded stores integers, of which a GPU reads one as 1/levels.
func writeRounded[T uint8 | uint16 | int16](f field, numbers []float32, levels float64) float32 {
	room, stride, count := blob.Cast[T](f.data), f.stride/f.Format.Size(), int(f.Lanes)
	var worst float64
	for lane := range count {
		bias, step := float64(f.Bias[lane]), float64(f.Scale[lane])/levels
		if step == 0 {
			continue
		}
		perStep, moved := 1/step, 0.0
		for from, to := lane, lane; from < len(numbers); from, to = from+count, to+stride {
			exact := float64((float64(numbers[from]) - bias) * perStep)
			rounded := exact + wholeRounder
			room[to] = T(math.Float64bits(rounded))
			if change := rounded - wholeRounder - exact; change*change > moved {
				moved = change * change
			}
		}
		worst = max(worst, math.Sqrt(moved)*step)
	}
	return float32(worst)
}
