package main

import (
	"bytes"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
)

// still returns the generator of a model that has no skeleton.
func still(name string, draw func(pen)) func() ([]byte, error) {
	return func() ([]byte, error) {
		var d drawing
		draw(d.pen())
		return encodeGLB(d.document(name, "palette", "../palette.png", false))
	}
}

// document holds the drawing as node 0. Its first material is named material,
// and its second, if it has one, is "team".
func (d *drawing) document(name, material, texture string, skinned bool) *gltf.Document {
	doc := gltf.NewDocument()
	doc.Asset.Generator = "Galley sampleart"
	doc.Images = []*gltf.Image{{URI: texture}}
	doc.Samplers = []*gltf.Sampler{{WrapS: gltf.WrapClampToEdge, WrapT: gltf.WrapClampToEdge}}
	doc.Textures = []*gltf.Texture{{Source: new(0), Sampler: new(0)}}
	mesh := &gltf.Mesh{Name: name}
	mesh.Primitives = append(mesh.Primitives, d.painted.primitive(doc, material, [4]float64{1, 1, 1, 1}, skinned))
	if len(d.tinted.indices) > 0 {
		mesh.Primitives = append(mesh.Primitives, d.tinted.primitive(doc, "team", [4]float64{0.07, 0.22, 0.72, 1}, skinned))
	}
	doc.Meshes = []*gltf.Mesh{mesh}
	doc.Nodes = []*gltf.Node{{Name: name, Mesh: new(0)}}
	doc.Scenes[0].Name, doc.Scenes[0].Nodes = name, []int{0}
	return doc
}

func (s *surface) primitive(doc *gltf.Document, material string, tint [4]float64, skinned bool) *gltf.Primitive {
	doc.Materials = append(doc.Materials, &gltf.Material{Name: material, PBRMetallicRoughness: &gltf.PBRMetallicRoughness{
		BaseColorFactor: &tint, BaseColorTexture: &gltf.TextureInfo{}, MetallicFactor: new(0.0), RoughnessFactor: new(0.85),
	}})
	count := len(s.vertices)
	positions, normals, uvs := make([][3]float32, count), make([][3]float32, count), make([][2]float32, count)
	joints, weights := make([][4]uint8, count), make([][4]uint8, count)
	for i, v := range s.vertices {
		positions[i], normals[i], uvs[i] = v.position, v.normal, v.uv
		joints[i][0], weights[i][0] = uint8(v.joint), 0xff
	}
	attributes := gltf.PrimitiveAttributes{
		gltf.POSITION:   modeler.WritePosition(doc, positions),
		gltf.NORMAL:     modeler.WriteNormal(doc, normals),
		gltf.TEXCOORD_0: modeler.WriteTextureCoord(doc, uvs),
	}
	if skinned {
		attributes[gltf.JOINTS_0] = modeler.WriteJoints(doc, joints)
		attributes[gltf.WEIGHTS_0] = modeler.WriteWeights(doc, weights)
	}
	return &gltf.Primitive{Attributes: attributes, Indices: new(modeler.WriteIndices(doc, s.indices)), Material: new(len(doc.Materials) - 1)}
}

func encodeGLB(doc *gltf.Document) ([]byte, error) {
	var file bytes.Buffer
	err := gltf.NewEncoder(&file).Encode(doc)
	return file.Bytes(), err
}
