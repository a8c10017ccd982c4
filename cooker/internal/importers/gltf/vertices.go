package gltf

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// vertexReader reads the attributes of one primitive. After its first error it
// returns nothing more.
type vertexReader struct {
	*file
	// decoded has the accessors that earlier primitives read.
	decoded [][]float32
	place   string
	// needed is one more than the highest index.
	needed int
	// picked, if it is set, lists the vertices to read.
	picked []uint32
	err    error
}

func (r *vertexReader) readVertices(m *mesh.Mesh, source *primitive) {
	// Each attribute is taken from its list, so that those left over are known.
	named := source.Attributes
	m.Positions = as[vec.Vec3](r.take(named, "POSITION", 3))
	m.Normals = as[vec.Vec3](r.take(named, "NORMAL", 3))
	m.Tangents = as[vec.Vec4](r.take(named, "TANGENT", 4))
	for set, name := range uvNames {
		if uvs := as[vec.Vec2](r.take(named, name, 2)); uvs != nil {
			// Materials name sets by number, so a gap is filled.
			for len(m.UVs) < set {
				m.UVs = append(m.UVs, make([]vec.Vec2, len(uvs)))
			}
			m.UVs = append(m.UVs, uvs)
		}
	}
	for set := 0; set < model.MaxSets && has(named, colorNames[set]); set++ {
		m.Colors = append(m.Colors, r.takeColors(named, colorNames[set]))
	}
	for set := 0; set < model.MaxSets && has(named, jointNames[set]) && has(named, weightNames[set]); set++ {
		m.Joints = append(m.Joints, r.takeJoints(named, jointNames[set]))
		m.Weights = append(m.Weights, as[vec.Vec4](r.take(named, weightNames[set], 4)))
	}
	r.warnOfRest(named, "vertex attribute %.40q is dropped")
	for _, target := range source.Targets {
		m.Targets = append(m.Targets, mesh.Target{
			Positions: as[vec.Vec3](r.take(target, "POSITION", 3)),
			Normals:   as[vec.Vec3](r.take(target, "NORMAL", 3)),
			Tangents:  as[vec.Vec3](r.take(target, "TANGENT", 3)),
		})
		r.warnOfRest(target, "morphing of %.40q is dropped")
	}
}

var uvNames, colorNames, jointNames, weightNames = setNames("TEXCOORD_"), setNames("COLOR_"), setNames("JOINTS_"), setNames("WEIGHTS_")

func setNames(prefix string) (names [model.MaxSets]string) {
	for set := range names {
		names[set] = prefix + strconv.Itoa(set)
	}
	return names
}

func has(named attributes, name string) bool {
	_, found := named[name]
	return found
}

func (r *vertexReader) warnOfRest(named attributes, format string) {
	for name := range named {
		r.warn(codes.DroppedAttribute, fmt.Sprintf(format, name), r.place)
	}
}

// cached is floats, with each accessor decoded once.
func (r *vertexReader) cached(index whole, lanes int) ([]float32, error) {
	if i := index.int(); i >= 0 && i < len(r.decoded) && r.decoded[i] != nil && lanesOf(r.doc.Accessors[i].Type) == lanes {
		return r.decoded[i], nil
	}
	values, err := r.floats(index, lanes)
	if err == nil {
		r.decoded[index.int()] = values
	}
	return values, err
}

// take removes an attribute from its list, and returns its lanes if it was there.
func (r *vertexReader) take(named attributes, name string, lanes int) []float32 {
	index, found := named[name]
	if !found || r.err != nil {
		return nil
	}
	delete(named, name)
	count := r.needed
	if r.picked != nil {
		count = len(r.picked)
	}
	values, err := r.cached(index, lanes)
	if err == nil && len(values)/lanes < r.needed {
		err = fmt.Errorf("accessor %v has %d elements, and vertex %d is used", index, len(values)/lanes, r.needed-1)
	}
	if err == nil {
		err = r.spend(count, 4*lanes)
	}
	if err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
		return nil
	}
	if r.picked == nil {
		return values[:count*lanes]
	}
	picked := make([]float32, 0, count*lanes)
	for _, vertex := range r.picked {
		picked = append(picked, values[int(vertex)*lanes:][:lanes]...)
	}
	return picked
}

func (r *vertexReader) takeColors(named attributes, name string) []vec.Vec4 {
	a, err := element(r.doc.Accessors, named[name], "accessor")
	if err == nil {
		// Integer colours mean nothing else, whether or not the file says so.
		a.Normalized = true
	}
	if err != nil || a.Type != "VEC3" {
		return as[vec.Vec4](r.take(named, name, 4))
	}
	opaque := as[vec.Vec3](r.take(named, name, 3))
	colors := make([]vec.Vec4, len(opaque))
	for i, color := range opaque {
		colors[i] = vec.Vec4{color[0], color[1], color[2], 1}
	}
	return colors
}

// takeJoints turns a number that names no joint into the highest one, which is
// an error later unless its weight is zero.
func (r *vertexReader) takeJoints(named attributes, name string) [][4]uint16 {
	numbers := r.take(named, name, 4)
	joints := slices.Repeat([][4]uint16{{math.MaxUint16, math.MaxUint16, math.MaxUint16, math.MaxUint16}}, len(numbers)/4)
	for i, number := range numbers {
		if number >= 0 && number < math.MaxUint16 {
			joints[i/4][i%4] = uint16(number)
		}
	}
	return joints
}
