package mesh

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// Motion is every pose that a mesh can take on one node. Each bone may turn
// any way at all, so a bound holds for clips that the cooker never saw.
type Motion struct {
	// Bones are the joints and their ancestors. The first is the root of all the
	// others, and each follows its parent. A mesh with no skin has none.
	Bones []Bone
	// Joints has an element for each number in Mesh.Joints.
	Joints []Joint
	// Weights has the lowest and highest weight of each morph target.
	Weights []vec.Vec2
}

// Bone is a node of a skeleton.
type Bone struct {
	Parent int
	// Origin is where it is in its parent's space, give or take Play.
	Origin vec.Vec3
	Play   float32
	// Scale is the most that a length in its space can be in the mesh's units.
	Scale float32
}

// Joint is a bone that vertices follow.
type Joint struct {
	Bone        int
	InverseBind vec.Mat4
}

// rig is a mesh's vertices in the terms of a Motion.
type rig struct {
	bones []Bone
	// pulls has those of vertex v from starts[v] up to starts[v+1].
	starts []uint32
	pulls  []pull
	// swings has, for each vertex, the morph targets that move it, in the same way.
	swingStarts []uint32
	swings      []swing
	targets     int
	// sole has the one joint that moves each vertex, or none if anything else does too.
	sole []uint32
	// stretches has the square of the most that each joint enlarges the mesh, or else 1.
	stretches []float32
}

// pull is a vertex in one bone's space, times the bone's weight. Morph weights are
// at the middle of their ranges.
type pull struct {
	position point
	weight   float32
	bone     uint32
}

// swing is how far one morph target can move one pull either way.
type swing struct {
	move         point
	target, bone uint32
}

// newRig gives a mesh with no skin one joint.
func newRig(m *Mesh, motion Motion) *rig {
	count, joints, weights := len(m.Positions), m.Joints, m.Weights
	if len(motion.Bones) == 0 || len(weights) == 0 {
		motion.Bones, motion.Joints = []Bone{{Scale: 1}}, []Joint{{InverseBind: vec.IdentityMatrix()}}
		joints, weights = [][][4]uint16{make([][4]uint16, count)}, [][]vec.Vec4{filled(count, vec.Vec4{1})}
	}
	r := &rig{
		bones: motion.Bones, targets: len(m.Targets), sole: make([]uint32, count), pulls: make([]pull, 0, 2*count),
		starts: make([]uint32, 1, count+1), swingStarts: make([]uint32, 1, count+1),
	}
	for _, joint := range motion.Joints {
		stretch := max(Stretch(&joint.InverseBind)*motion.Bones[joint.Bone].Scale, 1)
		r.stretches = append(r.stretches, stretch*stretch)
	}
	for v := range count {
		for set := range weights {
			for lane, weight := range weights[set][v] {
				if weight > 0 {
					r.sole[v] = uint32(joints[set][v][lane])
					r.addPull(m, &motion, v, &motion.Joints[r.sole[v]], weight)
				}
			}
		}
		if r.starts[v]+1 != uint32(len(r.pulls)) || r.swingStarts[v] != uint32(len(r.swings)) {
			r.sole[v] = none
		}
		r.starts, r.swingStarts = append(r.starts, uint32(len(r.pulls))), append(r.swingStarts, uint32(len(r.swings)))
	}
	return r
}

func (r *rig) addPull(m *Mesh, motion *Motion, v int, joint *Joint, weight float32) {
	position := m.Positions[v]
	for t := range m.Targets {
		if deltas := m.Targets[t].Positions; len(deltas) > 0 && deltas[v] != (vec.Vec3{}) {
			low, high := motion.Weights[t][0], motion.Weights[t][1]
			position = position.Add(deltas[v].Scale((low + high) / 2))
			move := joint.InverseBind.Direction(deltas[v]).Scale(weight * (high - low) / 2)
			r.swings = append(r.swings, swing{pointOf(&move), uint32(t), uint32(joint.Bone)})
		}
	}
	position = joint.InverseBind.Point(position).Scale(weight)
	r.pulls = append(r.pulls, pull{pointOf(&position), weight, uint32(joint.Bone)})
}

// together reports whether one joint alone moves both a triangle and a face, and
// if so, by how much it can multiply a squared distance between them.
func (r *rig) together(triangle *[3]uint32, f *face) (stretch float32, rigid bool) {
	joint := r.sole[triangle[0]]
	for k := range f {
		if joint == none || r.sole[triangle[k]] != joint || r.sole[f[k].vertex] != joint {
			return 0, false
		}
	}
	return r.stretches[joint], true
}

// poser is one core's room to work on a rig.
type poser struct {
	*rig
	// sums is indexed by bone, and used lists those that are under way.
	sums []pullSum
	used []uint32
	// newest has, for each morph target, the place in moved of its last sum, plus one.
	newest []uint32
	moved  []swingSum
}

type pullSum struct {
	position point
	weight   float32
	used     bool
}

type swingSum struct {
	swing
	// earlier is the place of the same target's sum for another bone, plus one.
	earlier uint32
}

func (r *rig) newPoser() *poser {
	if r == nil {
		return nil
	}
	return &poser{rig: r, sums: make([]pullSum, len(r.bones)), newest: make([]uint32, r.targets)}
}

// apart bounds the length, in any pose, of a sum of vertices whose shares add up
// to zero: that is, the distance between a point of one triangle and a point of another.
//
// Posed, the sum has one term for each bone: the bone's matrix times the sum of
// its pulls. What weight is left over in a term stands at the bone's origin, which
// is a point of the parent's space, and so can be handed to the parent. That leaves
// for each bone a vector that the bone turns and scales but does not move. No pose
// can do worse than to line these up. At the lowest bone that is above all the
// others the weights cancel, so what carries the two points together costs nothing.
//
// The result is convex in the shares, as cover needs.
func (p *poser) apart(vertices *[6]uint32, shares *[6]float32) float32 {
	sums, used := p.sums, p.used[:0]
	for i, v := range vertices {
		share := shares[i]
		if share == 0 {
			continue
		}
		for _, from := range p.pulls[p.starts[v]:p.starts[v+1]] {
			sum := &sums[from.bone]
			if !sum.used {
				sum.used, used = true, insert(used, from.bone)
			}
			sum.position, sum.weight = sum.position.add(from.position.scale(share)), vec.MulAdd(from.weight, share, sum.weight)
		}
	}
	var length float32
	for len(used) > 0 {
		last := used[len(used)-1]
		sum, bone := sums[last], &p.bones[last]
		sums[last], used = pullSum{}, used[:len(used)-1]
		length = vec.MulAdd(vec.Sqrt(sum.position.square()), bone.Scale, length)
		if len(used) > 0 {
			parent := &sums[bone.Parent]
			if !parent.used {
				parent.used, used = true, insert(used, uint32(bone.Parent))
			}
			parent.position, parent.weight = parent.position.add(pointOf(&bone.Origin).scale(sum.weight)), parent.weight+sum.weight
			length = vec.MulAdd(abs(sum.weight)*bone.Play, p.bones[bone.Parent].Scale, length)
		}
	}
	p.used = used
	if len(p.swings) > 0 {
		length += p.swung(vertices, shares)
	}
	return math.Float32frombits(min(magnitude(length), magnitude(1e15)))
}

// insert keeps a short list in ascending order.
func insert(list []uint32, n uint32) []uint32 {
	list = append(list, n)
	for i := len(list) - 1; i > 0 && list[i-1] > n; i-- {
		list[i-1], list[i] = n, list[i-1]
	}
	return list
}

// swung returns what all the morph targets together can add to apart.
func (p *poser) swung(vertices *[6]uint32, shares *[6]float32) (length float32) {
	moved := p.moved[:0]
	for i, v := range vertices {
		for _, from := range p.swings[p.swingStarts[v]:p.swingStarts[v+1]] {
			at := p.newest[from.target]
			for at != 0 && moved[at-1].bone != from.bone {
				at = moved[at-1].earlier
			}
			if at == 0 {
				moved = append(moved, swingSum{swing{target: from.target, bone: from.bone}, p.newest[from.target]})
				at = uint32(len(moved))
				p.newest[from.target] = at
			}
			moved[at-1].move = moved[at-1].move.add(from.move.scale(shares[i]))
		}
	}
	for _, sum := range moved {
		length = vec.MulAdd(vec.Sqrt(sum.move.square()), p.bones[sum.bone].Scale, length)
		p.newest[sum.target] = 0
	}
	p.moved = moved
	return length
}

// Stretch bounds m's largest singular value by Gershgorin's theorem. It is
// exact for a matrix with no shear.
func Stretch(m *vec.Mat4) float32 {
	x, y, z := vec.Vec3(m[0:3]), vec.Vec3(m[4:7]), vec.Vec3(m[8:11])
	xy, yz, zx := abs(x.Dot(y)), abs(y.Dot(z)), abs(z.Dot(x))
	return vec.Sqrt(max(x.Dot(x)+xy+zx, y.Dot(y)+xy+yz, z.Dot(z)+yz+zx))
}
