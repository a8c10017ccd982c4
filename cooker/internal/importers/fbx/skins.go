package fbx

import (
	"errors"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/motion"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/polygons"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/record"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/vec"
)

// clustersOf returns those of a geometry's skins that have a joint.
func (f *file) clustersOf(geometry *scene.Object) (clusters []*scene.Object) {
	const linkSize = 16
	for skin := range geometry.Linked("Deformer", "Skin") {
		if !f.scene.Spend(linkSize * int64(len(skin.Sources))) {
			return nil
		}
		for cluster := range skin.Linked("Deformer", "Cluster") {
			if cluster.First("Model", "") != nil {
				clusters = append(clusters, cluster)
			}
		}
	}
	return clusters
}

func (s *shape) readSkin(m *polygons.Mesh, clusters []*scene.Object) (err error) {
	if len(clusters) >= modelbuild.MaxJoints {
		return fmt.Errorf("it has %d joints, and the limit is %d", len(clusters), modelbuild.MaxJoints-1)
	}
	skin := s.geometry.First("Deformer", "Skin")
	method := skin.Child("SkinningType").Values().Text()
	blended := slices.ContainsFunc(record.Array[float32](skin.Child("BlendWeights")), func(share float32) bool { return share > 0 })
	if method == "DualQuaternion" || method == "Blend" && blended {
		m.Warn(codes.SkinningMethod, "a skin of dual quaternions is blended linearly")
	}
	s.loose, err = m.Skin(s.parts, clusters)
	return err
}

// matrixOf reads one of a cluster's. Transform takes the mesh's node to the joint
// as they were bound, and TransformLink takes the joint to the file's space.
func matrixOf(cluster *scene.Object, name string) (m vec.Mat4, found bool) {
	numbers := record.Array[float32](cluster.Child(name))
	copy(m[:], numbers)
	m[3], m[7], m[11], m[15] = 0, 0, 0, 1
	return m, len(numbers) == len(m)
}

func (f *file) addSkins() error {
	for _, n := range f.nodes {
		if n.draws() && len(n.joints) > 0 {
			f.raw.Nodes[n.drawn].Skin = int32(len(f.raw.Skins))
			f.raw.Skins = append(f.raw.Skins, f.skinOf(n))
		}
	}
	return nil
}

func (f *file) skinOf(n *node) modelbuild.Skin {
	skin := modelbuild.Skin{Name: n.name}
	transform := n.geometric()
	geometric := transform.Matrix()
	for i, cluster := range f.clustersOf(n.geometry) {
		joint := n.joints[i]
		bind, found := matrixOf(cluster, "Transform")
		if !found {
			// It was bound as it stands.
			meshWorld, jointWorld := n.World(), joint.World()
			bind, _ = jointWorld.Inverse()
			bind = bind.Mul(&meshWorld)
		}
		for k := range bind[:12] {
			bind[k] = float32(float64(bind[k]) * (joint.unit / n.unit))
		}
		for k := range bind[12:15] {
			bind[12+k] = float32(float64(bind[12+k]) * joint.unit)
		}
		skin.Joints = append(skin.Joints, uint32(joint.inner))
		skin.InverseBinds = append(skin.InverseBinds, bind.Mul(&geometric))
	}
	if n.shape.loose {
		skin.Joints = append(skin.Joints, uint32(n.inner))
		skin.InverseBinds = append(skin.InverseBinds, geometric)
	}
	return skin
}

// carrySkeletons moves a skinned mesh with its own node, as Maya does, where that
// has left the place at which it was bound. That is also how instances of one get
// apart. Only joints place a cooked skin, so the node gets a copy of its joints.
//
// Other programs go by the joints alone. So does a mesh with the same root as its
// joints: what moves both would move it twice, which riggers turn off by a switch
// that FBX does not have.
func (f *file) carrySkeletons() error {
	if !f.scene.Maya {
		return nil
	}
	for _, n := range slices.Clone(f.nodes) {
		if len(n.joints) == 0 || slices.ContainsFunc(n.joints, func(joint *node) bool { return joint.root() == n.root() }) {
			continue
		}
		unbind, moved := f.leftBinding(n)
		if !moved {
			continue
		}
		copies := map[*node]*node{nil: f.addCopy(motion.Fixed(unbind, n.Node), n)}
		for i, joint := range n.joints {
			n.joints[i] = f.copyOf(joint, copies)
		}
		if len(f.nodes) > modelbuild.MaxNodes {
			return errors.New("instances of its skinned meshes need too many copies of their joints")
		}
	}
	return nil
}

func (n *node) root() *node {
	for n.parent != nil {
		n = n.parent
	}
	return n
}

// leftBinding reports whether a skinned node is ever away from where it was bound,
// and returns the transform that undoes that place.
func (f *file) leftBinding(n *node) (unbind vec.Transform, moved bool) {
	clusters := f.clustersOf(n.geometry)
	if len(clusters) == 0 {
		return unbind, false
	}
	toJoint, hasMesh := matrixOf(clusters[0], "Transform")
	toFile, hasJoint := matrixOf(clusters[0], "TransformLink")
	bound := toFile.Mul(&toJoint)
	inverse, invertible := bound.Inverse()
	if !hasMesh || !hasJoint || !invertible {
		return unbind, false
	}
	const noise = 1e-3
	world := n.World()
	for axis := range 4 {
		moved = moved || world.Column(axis).Sub(bound.Column(axis)).Length() > noise*max(bound.Column(axis).Length(), bound.MaxScale())
	}
	for above := n; above != nil; above = above.parent {
		moved = moved || slices.ContainsFunc(f.clips, func(c sampledTake) bool { return c.Moves(above.Node) })
	}
	return inverse.Decompose(), moved
}

// copyOf copies a node and those above it, once. Copies has the new parent of roots under nil.
func (f *file) copyOf(n *node, copies map[*node]*node) *node {
	if copies[n] == nil {
		parent := f.copyOf(n.parent, copies)
		copies[n] = f.addCopy(n.Node, parent)
	}
	return copies[n]
}

func (f *file) addCopy(placed *motion.Node, parent *node) *node {
	n := &node{Node: placed, parent: parent, unit: parent.unit, dropped: true}
	f.nodes = append(f.nodes, n)
	return n
}
