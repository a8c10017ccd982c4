package describe

import (
	"cmp"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/export/extras"
)

// modelDetails are the facts from a model's optional sections.
type modelDetails struct {
	Properties []propertyFacts `json:"material_properties"`
	Variants   []string        `json:"material_variants"`
	Scenes     []string        `json:"scenes"`
	Hidden     []string        `json:"hidden"`
	Cameras    []cameraFacts   `json:"cameras"`
	Extras     []extrasFacts   `json:"extras"`
	Copyright  string          `json:"copyright"`
}

// propertyFacts name a property as glTF does. An endless distance has no factor.
type propertyFacts struct {
	Material  string    `json:"material"`
	Extension string    `json:"extension"`
	Property  string    `json:"property"`
	Factor    []float32 `json:"factor,omitempty"`
	Texture   string    `json:"texture,omitempty"`
}

type cameraFacts struct {
	Name        string   `json:"name"`
	Node        string   `json:"node"`
	Projection  string   `json:"projection"`
	FieldOfView float32  `json:"field_of_view,omitzero"`
	Aspect      float32  `json:"aspect,omitzero"`
	HalfSize    vec.Vec2 `json:"half_size,omitzero"`
	Near        float32  `json:"near"`
	Far         float32  `json:"far,omitzero"`
}

type extrasFacts struct {
	Of    string      `json:"of"`
	Index uint32      `json:"index"`
	Name  string      `json:"name"`
	Value extras.JSON `json:"value"`
}

// describeDetails takes a valid model, and the path of each slot's texture.
func describeDetails(m *model.Model, textures []string) modelDetails {
	details := modelDetails{
		Properties: describeProperties(m, textures), Variants: names(m, m.Variants), Scenes: names(m, m.Scenes),
		Hidden: []string{}, Cameras: []cameraFacts{}, Extras: []extrasFacts{}, Copyright: m.Copyright(),
	}
	for _, hidden := range m.Hidden {
		details.Hidden = append(details.Hidden, m.Name(m.Nodes[hidden.Node].Name))
	}
	projections := [...]string{model.Perspective: "perspective", model.Orthographic: "orthographic"}
	for _, c := range m.Cameras {
		details.Cameras = append(details.Cameras, cameraFacts{
			m.Name(c.Name), m.Name(m.Nodes[c.Node].Name), projections[c.Projection], c.FieldOfView, c.Aspect, c.HalfSize, c.Near, c.Far,
		})
	}
	for _, attached := range m.Attachments {
		if kind, name := describeOwner(m, attached); kind != "" {
			value := extras.JSON{Extras: m.Extras(attached.Owner, int(attached.Index))}
			details.Extras = append(details.Extras, extrasFacts{kind, attached.Index, m.Name(name), value})
		}
	}
	return details
}

func names(m *model.Model, texts []blob.Text) []string {
	all := make([]string, len(texts))
	for i, text := range texts {
		all[i] = m.Name(text)
	}
	return all
}

func describeProperties(m *model.Model, textures []string) []propertyFacts {
	all := []propertyFacts{}
	for _, p := range m.Properties {
		spec := p.Property.Spec()
		if spec.Extension == "" {
			continue
		}
		facts := propertyFacts{Material: m.Name(m.Materials[p.Material].Name), Extension: spec.Extension, Property: cmp.Or(spec.Factor, spec.Texture)}
		if vec.Finite(p.Factor[:]...) {
			facts.Factor = p.Factor[:spec.Lanes]
		}
		if p.Map.Slot != model.None && int(p.Map.Slot) < len(textures) {
			facts.Texture = textures[p.Map.Slot]
		}
		all = append(all, facts)
	}
	return all
}

// describeOwner returns no kind for the copyright, which has a field of its
// own, or for an owner of a later release.
func describeOwner(m *model.Model, attached model.Attachment) (kind string, name blob.Text) {
	switch i := attached.Index; attached.Owner {
	case model.OfFile:
		return "file", name
	case model.OfAsset:
		return "asset", name
	case model.OfMetadata:
		return "metadata", name
	case model.OfScene:
		if len(m.Scenes) > 0 {
			name = m.Scenes[i]
		}
		return "scene", name
	case model.OfNode:
		return "node", m.Nodes[i].Name
	case model.OfMesh:
		return "mesh", m.Meshes[i].Name
	case model.OfPrimitive:
		return "primitive", name
	case model.OfMaterial:
		return "material", m.Materials[i].Name
	case model.OfSkin:
		return "skin", m.Skins[i].Name
	case model.OfLight:
		return "light", m.Lights[i].Name
	case model.OfCamera:
		return "camera", m.Cameras[i].Name
	case model.OfClip:
		return "clip", model.Slice(m.Names, m.Clips)[i]
	}
	return "", name
}
