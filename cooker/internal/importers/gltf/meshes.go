package gltf

import (
	"fmt"
	"slices"

	json "github.com/goccy/go-json"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
)

func (f *file) readMeshes() error {
	decoded, known := make([][]float32, len(f.doc.Accessors)), map[string]modelbuild.Primitive{}
	readers := f.positionReaders()
	f.raw.Meshes = make([]modelbuild.Mesh, 0, len(f.meshes.used))
	for _, index := range f.meshes.used {
		source := &f.doc.Meshes[index]
		place := modelbuild.Place("mesh", source.Name, index)
		cooked := modelbuild.Mesh{Name: source.Name, Targets: source.targetNames(), Extras: source.keptExtras()}
		for i := range source.Primitives {
			positions, found := source.Primitives[i].Attributes["POSITION"]
			if !found {
				f.warn(codes.EmptyPrimitive, "a primitive with no positions is dropped", place)
				continue
			}
			var key string
			if readers[positions] > 1 {
				key = source.Primitives[i].geometryKey()
			}
			primitive, shared := known[key]
			if !shared {
				reader := vertexReader{file: f, decoded: decoded, place: place}
				if err := reader.read(&primitive.Mesh, &source.Primitives[i]); err != nil {
					return fmt.Errorf("%s: %w", place, err)
				}
				primitive.Key = key
				if key != "" {
					known[key] = primitive
				}
			}
			primitive.Material = f.materials.number(source.Primitives[i].Material)
			primitive.Swaps = source.Primitives[i].swaps
			primitive.Extras = source.Primitives[i].Extras
			cooked.Primitives = append(cooked.Primitives, primitive)
		}
		f.raw.Meshes = append(f.raw.Meshes, cooked)
	}
	return nil
}

// positionReaders counts the primitives that take their positions from each accessor.
func (f *file) positionReaders() map[whole]int {
	readers := map[whole]int{}
	for _, index := range f.meshes.used {
		for _, p := range f.doc.Meshes[index].Primitives {
			readers[p.Attributes["POSITION"]]++
		}
	}
	return readers
}

// geometryKey is the same for primitives that read the same accessors, as
// copies of a mesh in other materials do.
func (p *primitive) geometryKey() string {
	return fmt.Sprintf("%v %v %#v %#v", or(p.Mode, modeTriangles), or(p.Indices, -1), p.Attributes, p.Targets)
}

// targetNames has an element for each morph target. Exporters agree on keeping
// the names in "extras", which may also hold anything else.
func (m *meshObject) targetNames() []string {
	count := 0
	for _, primitive := range m.Primitives {
		count = max(count, len(primitive.Targets))
	}
	names := make([]string, count)
	var extras struct {
		TargetNames []string `json:"targetNames"`
	}
	if count > 0 && json.Unmarshal(m.Extras, &extras) == nil {
		copy(names, extras.TargetNames)
	}
	return names
}

// The modes of a primitive.
const (
	modePoints = iota
	modeLines
	modeLineLoop
	modeLineStrip
	modeTriangles
	modeTriangleStrip
	modeTriangleFan
)

// asList turns the indices of any mode into a list of whole elements. It
// reports whether some at the end were left over.
func asList(mode int, indices []uint32) (topology mesh.Topology, list []uint32, ragged bool) {
	count := len(indices)
	switch mode {
	case modePoints:
		return mesh.Points, indices, false
	case modeLines:
		return mesh.Lines, indices[:count-count%2], count%2 != 0
	case modeLineLoop, modeLineStrip:
		for i := 1; i < count; i++ {
			list = append(list, indices[i-1], indices[i])
		}
		if mode == modeLineLoop && count > 1 {
			list = append(list, indices[count-1], indices[0])
		}
		return mesh.Lines, list, false
	case modeTriangleStrip:
		for i := range count - 2 {
			list = append(list, indices[i], indices[i+1+i%2], indices[i+2-i%2])
		}
		return mesh.Triangles, list, false
	case modeTriangleFan:
		for i := range count - 2 {
			list = append(list, indices[i+1], indices[i+2], indices[0])
		}
		return mesh.Triangles, list, false
	}
	return mesh.Triangles, indices[:count-count%3], count%3 != 0
}

func (r *vertexReader) read(m *mesh.Mesh, source *primitive) error {
	mode := or(source.Mode, modeTriangles)
	if mode.int() < 0 || mode > modeTriangleFan {
		return fmt.Errorf("primitive mode %v does not exist", mode)
	}
	indices, err := r.readIndices(source)
	if err != nil {
		return err
	}
	var ragged bool
	m.Topology, m.Indices, ragged = asList(mode.int(), indices)
	if ragged {
		r.warn(codes.IncompleteFace, "indices that make no whole triangle or line are dropped", r.place)
	}
	if len(m.Indices) > 0 {
		r.readVertices(m, source)
	}
	return r.err
}

// readIndices also settles which vertices are read.
func (r *vertexReader) readIndices(source *primitive) ([]uint32, error) {
	if source.Indices == nil {
		positions, err := r.cached(source.Attributes["POSITION"], 3)
		r.needed = len(positions) / 3
		if err != nil {
			return nil, fmt.Errorf("POSITION: %w", err)
		}
		return mesh.Sequence(r.needed), r.spend(r.needed, 4)
	}
	indices, err := r.indices(*source.Indices)
	if err != nil || len(indices) == 0 {
		return nil, err
	}
	last := slices.Max(indices)
	if whole(last+1).int() <= 0 {
		return nil, fmt.Errorf("index %d is past any vertex", last)
	}
	r.needed = int(last) + 1
	if r.needed <= len(indices) {
		return indices, nil
	}
	// Many primitives may each use a little of one large array. Welding joins
	// these copies again.
	r.picked = indices
	return mesh.Sequence(len(indices)), nil
}
