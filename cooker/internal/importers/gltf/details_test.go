package gltf_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

func cookQuietly(t *testing.T, pairs ...string) cooked {
	t.Helper()
	c, err := cookSign(changed(t, pairs...))
	if err != nil || c.Warnings != nil {
		t.Fatal(err, c.Warnings)
	}
	return c
}

func withExtensions(extensions string) []string {
	return []string{`{"pbrM`, `{"extensions":{` + extensions + `},"pbrM`}
}

// The roles are those of each extension's specification.
func TestExtensionTexturesTakeTheirRoles(t *testing.T) {
	color, data, normal := asset.Variant{Role: asset.RoleColor, Flags: asset.NoCoverage}, asset.Variant{Role: asset.RoleData}, asset.Variant{Role: asset.RoleNormal}
	for _, want := range []struct {
		extension, key string
		property       model.Property
		use            asset.Variant
	}{
		{"clearcoat", "clearcoatTexture", model.Clearcoat, data},
		{"clearcoat", "clearcoatRoughnessTexture", model.ClearcoatRoughness, data},
		{"clearcoat", "clearcoatNormalTexture", model.ClearcoatNormal, normal},
		{"sheen", "sheenColorTexture", model.SheenColor, color},
		{"sheen", "sheenRoughnessTexture", model.SheenRoughness, data},
		{"specular", "specularTexture", model.Specular, data},
		{"specular", "specularColorTexture", model.SpecularColor, color},
		{"transmission", "transmissionTexture", model.Transmission, data},
		{"volume", "thicknessTexture", model.Thickness, data},
		{"iridescence", "iridescenceTexture", model.Iridescence, data},
		{"iridescence", "iridescenceThicknessTexture", model.IridescenceThickest, data},
		{"anisotropy", "anisotropyTexture", model.Anisotropy, data},
		{"diffuse_transmission", "diffuseTransmissionTexture", model.DiffuseTransmission, data},
		{"diffuse_transmission", "diffuseTransmissionColorTexture", model.DiffuseTransmissionColor, color},
	} {
		c := cookQuietly(t, withExtensions(`"KHR_materials_`+want.extension+`":{"`+want.key+`":{"index":0,"texCoord":1}}`)...)
		got := c.Property(0, want.property).Map
		want.use.Wrap = asset.RepeatU | asset.RepeatV
		if got.Slot == model.None || got.UVSet != 1 || c.Refs[got.Slot].Use != want.use {
			t.Errorf("%s: %+v in %+v", want.key, got, c.Refs)
		}
	}
}

func TestFactorsAndTheirDefaults(t *testing.T) {
	c := cookQuietly(t, withExtensions(`"KHR_materials_ior":{"ior":0},"KHR_materials_sheen":{"sheenColorFactor":[1,0.5,0],"sheenRoughnessFactor":null},
		"KHR_materials_volume":{"attenuationDistance":0},"KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0,"scale":0.25}}`)...)
	for property, want := range map[model.Property]vec.Vec3{
		model.IOR: {}, model.SheenColor: {1, 0.5, 0}, model.SheenRoughness: {}, model.AttenuationDistance: {float32(math.Inf(1))},
		model.ClearcoatNormal: {0.25}, model.SpecularColor: {1, 1, 1}, model.IridescenceThickest: {400},
	} {
		if got := c.Property(0, property).Factor; got != want {
			t.Errorf("%+v is %v, want %v", property.Spec(), got, want)
		}
	}
	_, err := cookSign(changed(t, withExtensions(`"KHR_materials_ior":{"ior":"glass"}`)...))
	if want := `material 0: KHR_materials_ior: "ior" is not a number`; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestWhatIsReadInTangentSpaceGetsTangents(t *testing.T) {
	mapped := []string{`"POSITION":0`, `"POSITION":0,"TEXCOORD_0":2`, `"SCALAR"}`, `"SCALAR"},{"bufferView":0,"componentType":5126,"count":3,"type":"VEC2"}`}
	for extension, want := range map[string]bool{
		`"KHR_materials_anisotropy":{"anisotropyStrength":1}`:              true,
		`"KHR_materials_clearcoat":{"clearcoatNormalTexture":{"index":0}}`: true,
		`"KHR_materials_clearcoat":{"clearcoatTexture":{"index":0}}`:       false,
	} {
		c := cookQuietly(t, append(withExtensions(extension), mapped...)...)
		if vertices := c.Vertices(&c.Primitives[0]); vertices.HasTangents() != want {
			t.Errorf("%s: tangents are not %v", extension, want)
		}
	}
	c := cookQuietly(t, append(mapped, `"scenes"`, `"extensions":{"KHR_materials_variants":{"variants":[{"name":"New"},{"name":"Dented"}]}},"scenes"`,
		`"material":0`, `"material":0,"extensions":{"KHR_materials_variants":{"mappings":[{"material":1,"variants":[1]},{"material":0,"variants":[1,0]}]}}`,
		`{"index":0}}}`, `{"index":0}}},{"name":"Dents","normalTexture":{"index":0}}`)...)
	dented := c.Materials[c.MaterialIn(c.FindVariant("Dented"), 0)]
	if vertices := c.Vertices(&c.Primitives[0]); c.Name(dented.Name) != "Dents" || !vertices.HasTangents() || c.MaterialIn(0, 0) != 0 {
		t.Errorf("the variant has %+v", dented)
	}
}

func TestExtrasAreTyped(t *testing.T) {
	c := cookQuietly(t, `"2.0"`, `"2.0","copyright":"\u00a9 <Guild>"`, `"nodes":[0]`, `"nodes":[0],"extras":{"wind":-2e1}`,
		`"mesh":0`, `"mesh":0,"extras":{"loot":[{"id":9007199254740993},"key"],"locked":true}`, `{"primitives"`, `{"extras":"convex","primitives"`,
		`{"pbrM`, `{"extras":{},"pbrM`)
	node := c.Extras(model.OfNode, 0)
	if c.Copyright() != "© <Guild>" || c.Extras(model.OfScene, 0).Get("wind").Number() != -20 || c.Extras(model.OfMesh, 0).Text() != "convex" ||
		node.Get("loot").At(0).Get("id").Text() != "9007199254740993" || node.Get("loot").At(1).Text() != "key" || !node.Get("locked").Bool() ||
		c.Extras(model.OfMaterial, 0).Type() != model.Null {
		t.Errorf("%+v in %s", c.Values, c.Text)
	}
	nested := func(depth int) error {
		_, err := cookSign(changed(t, `"mesh":0`, `"mesh":0,"extras":`+strings.Repeat("[", depth)+strings.Repeat("]", depth)))
		return err
	}
	if fits, over := nested(model.MaxExtrasDepth), nested(model.MaxExtrasDepth+1); fits != nil || over == nil {
		t.Errorf("at the limit: %v; past it: %v", fits, over)
	}
}

func TestHiddenNodesKeepWhatTheyHold(t *testing.T) {
	c := cookQuietly(t, `[{"nodes":[0]}]`, `[{"name":"Other","nodes":[0]},{"name":"Main","nodes":[1]}],"scene":1`,
		`"nodes":[{"name":"Sign","mesh":0}]`, `"nodes":[{"name":"Far","mesh":0,"translation":[9,0,0]},{"name":"Sign","mesh":0,"children":[2]},
		{"children":[3],"extensions":{"KHR_node_visibility":{"visible":false}}},{"name":"Collider","mesh":0,"scale":[5,5,5]}]`)
	far, collider := c.FindNode("Far"), c.FindNode("Collider")
	if triangles, _ := c.Drawn(0); triangles != 1 || c.Bounds.Max != (vec.Vec3{1, 2, 0}) || c.Reveal(far).Mesh != 0 || c.Reveal(collider).Mesh != 0 {
		t.Errorf("%d triangles in %v, and %+v hidden", triangles, c.Bounds, c.Hidden)
	}
	if c.Name(c.Scenes[0]) != "Main" || !slices.Equal(c.Roots, []model.Root{{Scene: 0, Node: 0}, {Scene: 1, Node: 3}}) || c.Hidden[0].Flags != model.Invisible {
		t.Errorf("roots %+v, hidden %+v", c.Roots, c.Hidden)
	}
}
