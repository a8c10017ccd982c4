package glb

import (
	"math"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/ext/lightspunctual"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

func (w *writer) addNodes(meshes []*int) {
	scene := &gltf.Scene{}
	for i, cooked := range w.model.Nodes {
		rest := w.model.Rest[i]
		node := &gltf.Node{
			Name:        w.model.Name(cooked.Name),
			Translation: [3]float64(decimals(rest.Translation[:])),
			Rotation:    [4]float64(decimals(rest.Rotation[:])),
			Scale:       [3]float64(decimals(rest.Scale[:])),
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
		if parent := w.model.Parents[i]; parent == model.None {
			scene.Nodes = append(scene.Nodes, i)
		} else {
			w.doc.Nodes[parent].Children = append(w.doc.Nodes[parent].Children, i)
		}
		w.doc.Nodes = append(w.doc.Nodes, node)
	}
	w.doc.Scene, w.doc.Scenes = new(0), []*gltf.Scene{scene}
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
	for _, cooked := range w.model.Skins {
		binds := blob.Cast[float32](blob.Bytes(model.Slice(w.model.InverseBinds, cooked.Joints)))
		skin := &gltf.Skin{Name: w.model.Name(cooked.Name), InverseBindMatrices: new(w.floats(binds, gltf.AccessorMat4))}
		for _, joint := range model.Slice(w.model.Joints, cooked.Joints) {
			skin.Joints = append(skin.Joints, int(joint))
		}
		w.doc.Skins = append(w.doc.Skins, skin)
	}
}

var lightTypes = [...]string{model.Directional: lightspunctual.TypeDirectional, model.Point: lightspunctual.TypePoint, model.Spot: lightspunctual.TypeSpot}

func (w *writer) addLights() {
	var lights lightspunctual.Lights
	for _, cooked := range w.model.Lights {
		light := &lightspunctual.Light{
			Name: w.model.Name(cooked.Name), Type: lightTypes[cooked.Type],
			Color: (*[3]float64)(decimals(cooked.Color[:])), Intensity: new(decimal(cooked.Intensity)),
		}
		if cooked.Range > 0 {
			light.Range = new(decimal(cooked.Range))
		}
		if cooked.Type == model.Spot {
			// As a float32, a right angle is a little more than glTF allows.
			light.Spot = &lightspunctual.Spot{InnerConeAngle: decimal(cooked.InnerCone), OuterConeAngle: new(min(decimal(cooked.OuterCone), math.Pi/2))}
		}
		lights = append(lights, light)
	}
	if lights != nil {
		extend(w, &w.doc.Extensions, lightspunctual.ExtensionName, map[string]lightspunctual.Lights{"lights": lights})
	}
}
