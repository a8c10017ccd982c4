package modelbuild

import (
	"encoding/json"

	"github.com/galley/galley/formats/model"
)

// addOptional fills the blob's optional sections, once the others are whole.
func (b *builder) addOptional(a *assembly) error {
	a.addScenes(&b.Model)
	for i := range b.Nodes {
		a.addNodeDetails(i, &b.Nodes[i], b.options.Scale)
	}
	for i, s := range b.shapeOf {
		a.addMeshDetails(i, &b.Meshes[i], s)
	}
	for i := range b.Materials {
		a.addProperties(i, &b.Materials[i], b.options.Scale)
	}
	for _, name := range b.Variants {
		a.Variants = append(a.Variants, a.text.Add(name))
	}
	for i, skin := range b.Skins {
		a.attach(model.OfSkin, i, skin.Extras)
	}
	for i, light := range b.Lights {
		a.attach(model.OfLight, i, light.Extras)
	}
	for i, extras := range b.ClipExtras {
		a.attach(model.OfClip, i, extras)
	}
	a.attach(model.OfFile, 0, b.Extras)
	a.attach(model.OfAsset, 0, b.AssetExtras)
	a.attach(model.OfMetadata, 0, b.Metadata)
	if b.Copyright != "" {
		quoted, err := json.Marshal(b.Copyright)
		if err != nil {
			return err
		}
		a.attach(model.OfCopyright, 0, quoted)
	}
	return a.addExtras()
}

func (a *assembly) addScenes(raw *Model) {
	for i, scene := range raw.Scenes {
		if len(raw.Scenes) > 1 || scene.Name != "" {
			a.Scenes = append(a.Scenes, a.text.Add(scene.Name))
		}
		a.attach(model.OfScene, i, scene.Extras)
	}
}

func (a *assembly) addNodeDetails(i int, raw *Node, scale float32) {
	a.attach(model.OfNode, i, raw.Extras)
	for _, scene := range raw.Scenes {
		a.Roots = append(a.Roots, model.Root{Scene: scene, Node: uint32(i)})
	}
	if raw.Camera != nil {
		camera := raw.Camera.Camera
		camera.Name, camera.Node = a.text.Add(raw.Camera.Name), uint32(i)
		for _, length := range []*float32{&camera.Near, &camera.Far, &camera.HalfSize[0], &camera.HalfSize[1]} {
			*length *= scale
		}
		a.attach(model.OfCamera, len(a.Cameras), raw.Camera.Extras)
		a.Cameras = append(a.Cameras, camera)
	}
	// What is hidden leaves the node, so that a reader that knows nothing of
	// hiding draws the right things.
	node := &a.Nodes[i]
	if raw.Invisible || raw.Hidden && (node.Mesh != model.None || node.Light != model.None) {
		hidden := model.Hidden{Node: uint32(i), Mesh: node.Mesh, Skin: node.Skin, Light: node.Light}
		if raw.Invisible {
			hidden.Flags = model.Invisible
		}
		a.Hidden = append(a.Hidden, hidden)
		node.Mesh, node.Skin, node.Light = model.None, model.None, model.None
	}
}

func (a *assembly) addMeshDetails(i int, raw *Mesh, s *shape) {
	a.attach(model.OfMesh, i, raw.Extras)
	for j, p := range s.parts {
		primitive, number := &raw.Primitives[p.index], a.Meshes[i].Primitives.First+uint32(j)
		a.attach(model.OfPrimitive, int(number), primitive.Extras)
		for _, swap := range primitive.Swaps {
			swap.Primitive = number
			a.Swaps = append(a.Swaps, swap)
		}
	}
}

func (a *assembly) addProperties(i int, raw *Material, scale float32) {
	a.attach(model.OfMaterial, i, raw.Extras)
	for _, property := range raw.Properties {
		property.Material = uint32(i)
		if property.Property == model.Thickness || property.Property == model.AttenuationDistance {
			property.Factor[0] *= scale
		}
		a.Slots = max(a.Slots, uint32(property.Map.Slot+1))
		a.Properties = append(a.Properties, property)
	}
}
