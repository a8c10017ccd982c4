package main

import (
	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/vec"
)

// joint is a bone of the skeleton that all units share. At rest none is
// turned, the limbs hang down, and the left side is toward +X.
type joint uint8

const (
	root joint = iota
	hips
	chest
	head
	leftArm
	leftForearm
	leftHand
	rightArm
	rightForearm
	rightHand
	leftThigh
	leftShin
	rightThigh
	rightShin
	nock  // the middle of a bow's string
	arrow // shrinks to nothing once it is shot
	joints
)

// bone places a joint relative to its parent.
type bone struct {
	name   string
	parent joint
	offset vec.Vec3
}

const thighLength, shinLength = 0.26, 0.3

var bones = [joints]bone{
	root:         {name: "root"},
	hips:         {"hips", root, vec.Vec3{0, thighLength + shinLength, 0}},
	chest:        {"chest", hips, vec.Vec3{0, .12, 0}},
	head:         {"head", chest, vec.Vec3{0, .41, 0}},
	leftArm:      {"arm.l", chest, vec.Vec3{.29, .33, 0}},
	leftForearm:  {"forearm.l", leftArm, vec.Vec3{0, -.21, 0}},
	leftHand:     {"hand.l", leftForearm, vec.Vec3{0, -.22, 0}},
	rightArm:     {"arm.r", chest, vec.Vec3{-.29, .33, 0}},
	rightForearm: {"forearm.r", rightArm, vec.Vec3{0, -.21, 0}},
	rightHand:    {"hand.r", rightForearm, vec.Vec3{0, -.22, 0}},
	leftThigh:    {"thigh.l", hips, vec.Vec3{.115, 0, 0}},
	leftShin:     {"shin.l", leftThigh, vec.Vec3{0, -thighLength, 0}},
	rightThigh:   {"thigh.r", hips, vec.Vec3{-.115, 0, 0}},
	rightShin:    {"shin.r", rightThigh, vec.Vec3{0, -thighLength, 0}},
	nock:         {"nock", leftHand, vec.Vec3{0, .17, 0}},
	arrow:        {"arrow", nock, vec.Vec3{}},
}

// position returns where a joint rests in the model.
func (j joint) position() vec.Vec3 {
	if j == root {
		return vec.Vec3{}
	}
	return bones[j].parent.position().Add(bones[j].offset)
}

// node returns a joint's index in a document, where the mesh comes first.
func (j joint) node() int { return 1 + int(j) }

// on returns a pen at a joint, whose solids follow that joint.
func (d *drawing) on(j joint) pen {
	at := j.position()
	p := d.pen().at(at[0], at[1], at[2])
	p.joint = j
	return p
}

// unit encodes a drawing with the skeleton and its clips.
func (d *drawing) unit(name string, clips []animation) ([]byte, error) {
	doc := d.document(name, "palette", "../palette.png", true)
	skin := &gltf.Skin{Name: name, Skeleton: new(root.node())}
	binds := make([]vec.Mat4, joints)
	for j := range joints {
		b := bones[j]
		doc.Nodes = append(doc.Nodes, &gltf.Node{Name: b.name, Translation: [3]float64{float64(b.offset[0]), float64(b.offset[1]), float64(b.offset[2])}})
		if parent := doc.Nodes[b.parent.node()]; j != root {
			parent.Children = append(parent.Children, j.node())
		}
		bind := vec.Identity()
		bind.Translation = vec.Vec3{}.Sub(j.position())
		skin.Joints, binds[j] = append(skin.Joints, j.node()), bind.Matrix()
	}
	skin.InverseBindMatrices = new(addFloats(doc, binds, gltf.AccessorMat4))
	doc.Skins, doc.Nodes[0].Skin = []*gltf.Skin{skin}, new(0)
	doc.Scenes[0].Nodes = append(doc.Scenes[0].Nodes, root.node())
	for _, clip := range clips {
		doc.Animations = append(doc.Animations, clip.bake(doc))
	}
	return encodeGLB(doc)
}

func addFloats[T blob.Plain](doc *gltf.Document, values []T, shape gltf.AccessorType) int {
	view := modeler.WriteBufferView(doc, gltf.TargetNone, blob.Bytes(values))
	doc.Accessors = append(doc.Accessors, &gltf.Accessor{BufferView: &view, ComponentType: gltf.ComponentFloat, Type: shape, Count: len(values)})
	return len(doc.Accessors) - 1
}
