package polygons

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

type influence struct {
	joint  uint16
	weight float32
}

// Skin gives the parts a joint for each cluster, in order. A point that no cluster
// holds gets the joint after those, and loose reports that there is one.
func (m *Mesh) Skin(parts []Part, clusters []*scene.Object) (loose bool, _ error) {
	// Each point starts with room for the usual four.
	const lanes = 4
	room := make([]influence, lanes*len(m.Points))
	byPoint := make([][]influence, len(m.Points))
	for point := range byPoint {
		byPoint[point] = room[lanes*point:][:0:lanes]
	}
	for joint, cluster := range clusters {
		points, weights := record.Array[int32](cluster.Child("Indexes")), record.Array[float32](cluster.Child("Weights"))
		if len(points) != len(weights) {
			return false, errors.New("a joint's points and weights differ in number")
		}
		for i, point := range points {
			if point >= 0 && int(point) < len(byPoint) && weights[i] > 0 {
				byPoint[point] = append(byPoint[point], influence{uint16(joint), weights[i]})
			}
		}
	}
	for point, held := range byPoint {
		slices.SortStableFunc(held, func(a, b influence) int { return cmp.Compare(b.weight, a.weight) })
		if len(held) > lanes*model.MaxSets {
			m.Warn(codes.DroppedAttribute, fmt.Sprintf("a vertex keeps only its %d strongest joints", lanes*model.MaxSets))
			byPoint[point] = held[:lanes*model.MaxSets]
		}
	}
	unheld := []influence{{uint16(len(clusters)), 1}}
	for i := range parts {
		p := &parts[i]
		for v, point := range p.Points {
			held := byPoint[point]
			if len(held) == 0 {
				held, loose = unheld, true
			}
			for k, one := range held {
				if k/lanes == len(p.Joints) {
					p.Joints = append(p.Joints, make([][lanes]uint16, len(p.Points)))
					p.Weights = append(p.Weights, make([]vec.Vec4, len(p.Points)))
				}
				p.Joints[k/lanes][v][k%lanes], p.Weights[k/lanes][v][k%lanes] = one.joint, one.weight
			}
		}
	}
	return loose, nil
}

// Morph gives the parts a morph target, from the record of a blend shape. If there
// is one of percents for each point that the shape lists, that is how far it goes.
func (m *Mesh) Morph(parts []Part, shape record.Record, percents []float32) error {
	const deltasSize = 24
	m.targets++
	if m.targets > modelbuild.MaxTargets {
		return fmt.Errorf("it has more than %d blend shapes", modelbuild.MaxTargets)
	}
	size := len(m.Points)
	for i := range parts {
		size += len(parts[i].Points)
	}
	if !m.Scene.Spend(deltasSize * int64(size)) {
		return m.Scene.Err()
	}
	points, moves := record.Array[int32](shape.Child("Indexes")), record.Array[float32](shape.Child("Vertices"))
	if len(moves) != 3*len(points) {
		return errors.New("a blend shape's points and offsets differ in number")
	}
	if len(percents) != len(points) {
		percents = nil
	}
	positions := m.spread(points, moves, percents, float32(m.Unit))
	normals := m.spread(points, record.Array[float32](shape.Child("Normals")), percents, 1)
	for i := range parts {
		p := &parts[i]
		p.Targets = append(p.Targets, mesh.Target{Positions: p.deltas(positions), Normals: p.deltas(normals)})
	}
	return nil
}

// spread returns an offset for every point, or nil if all are zero.
func (m *Mesh) spread(points []int32, numbers, percents []float32, scale float32) []vec.Vec3 {
	if len(numbers) != 3*len(points) || !slices.ContainsFunc(numbers, func(x float32) bool { return x != 0 }) {
		return nil
	}
	offsets := make([]vec.Vec3, len(m.Points))
	for i, point := range points {
		if point < 0 || int(point) >= len(offsets) {
			continue
		}
		offsets[point] = vec.Vec3(numbers[3*i:]).Scale(scale)
		if percents != nil {
			offsets[point] = offsets[point].Scale(percents[i] / 100)
		}
	}
	return offsets
}

// deltas returns nil for offsets that move none of the part's vertices.
func (p *Part) deltas(offsets []vec.Vec3) []vec.Vec3 {
	if offsets == nil || !slices.ContainsFunc(p.Points, func(point int32) bool { return offsets[point] != vec.Vec3{} }) {
		return nil
	}
	return gather(offsets, p.Points)
}
