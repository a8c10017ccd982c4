package glb

import (
	"encoding/json"
	"math"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/lightspunctual"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

func (w *writer) addNodes(meshes []*int) {
	for i, rest := range w.model.Rest {
		cooked := w.model.Reveal(i)
		node := &gltf.Node{
			Name:        w.model.Name(cooked.Name),
			Translation: [3]float64(lengths(rest.Translation[:])),
			Rotation:    [4]float64(decimals(rest.Rotation[:])),
			Scale:       [3]float64(decimals(rest.Scale[:])),
			Extras:      w.extras(model.OfNode, i),
		}
		if rest.Scale == (vec.Vec3{}) {
			// The library leaves out a scale of zero. This is zero as a float32.
			node.Scale[0] = math.SmallestNonzeroFloat64
		}
		if cooked.Mesh != model.None && meshes[cooked.Mesh] != nil {
			node.Mesh = meshes[cooked.Mesh]
			w.describeDraw(node, cooked)
		}
		if cooked.Light != model.None {
			extend(w, &node.Extensions, lightspunctual.ExtensionName, map[string]int32{"light": cooked.Light})
		}
		if parent := w.model.Parents[i]; parent != model.None {
			w.doc.Nodes[parent].Children = append(w.doc.Nodes[parent].Children, i)
		}
		w.doc.Nodes = append(w.doc.Nodes, node)
	}
}

// describeDraw adds what a node may have only with a mesh.
func (w *writer) describeDraw(node *gltf.Node, cooked model.Node) {
	node.Weights = decimals(model.Slice(w.model.Weights, cooked.Weights))
	// Some loaders read only a mesh's weights, so its first node's are there too.
	if mesh := w.doc.Meshes[*node.Mesh]; mesh.Weights == nil {
		mesh.Weights = node.Weights
	}
	if cooked.Skin != model.None {
		node.Skin = new(int(cooked.Skin))
	}
	if cooked.Instances.Count == 0 {
		return
	}
	var translations, rotations, scales []float32
	for _, instance := range model.Slice(w.model.Instances, cooked.Instances) {
		translations = append(translations, instance.Translation[:]...)
		rotations = append(rotations, instance.Rotation[:]...)
		scales = append(scales, instance.Scale[:]...)
	}
	extend(w, &node.Extensions, "EXT_mesh_gpu_instancing", map[string]gltf.PrimitiveAttributes{"attributes": {
		"TRANSLATION": w.floats(translations, gltf.AccessorVec3),
		"ROTATION":    w.floats(rotations, gltf.AccessorVec4),
		"SCALE":       w.floats(scales, gltf.AccessorVec3),
	}})
}

func (w *writer) addSkins() {
	for i, cooked := range w.model.Skins {
		binds := blob.Cast[float32](blob.Bytes(model.Slice(w.model.InverseBinds, cooked.Joints)))
		skin := &gltf.Skin{Name: w.model.Name(cooked.Name), InverseBindMatrices: new(w.floats(binds, gltf.AccessorMat4)), Extras: w.extras(model.OfSkin, i)}
		for _, joint := range model.Slice(w.model.Joints, cooked.Joints) {
			skin.Joints = append(skin.Joints, int(joint))
		}
		w.doc.Skins = append(w.doc.Skins, skin)
	}
}

var lightTypes = [...]string{model.Directional: lightspunctual.TypeDirectional, model.Point: lightspunctual.TypePoint, model.Spot: lightspunctual.TypeSpot}

// extraLight is the library's light, which has no extras, with them.
type extraLight struct {
	*lightspunctual.Light
	Extras json.Marshaler `json:"extras,omitempty"`
}

func (w *writer) addLights() {
	var lights []extraLight
	for i, cooked := range w.model.Lights {
		light := &lightspunctual.Light{
			Name: w.model.Name(cooked.Name), Type: lightTypes[cooked.Type],
			Color: (*[3]float64)(decimals(cooked.Color[:])), Intensity: new(decimal(cooked.Intensity)), Range: ifPositive(cooked.Range),
		}
		if cooked.Type == model.Spot {
			// As a float32, a right angle is a little more than glTF allows.
			light.Spot = &lightspunctual.Spot{InnerConeAngle: decimal(cooked.InnerCone), OuterConeAngle: new(min(decimal(cooked.OuterCone), math.Pi/2))}
		}
		lights = append(lights, extraLight{light, w.extras(model.OfLight, i)})
	}
	if lights != nil {
		extend(w, &w.doc.Extensions, lightspunctual.ExtensionName, map[string][]extraLight{"lights": lights})
	}
}
