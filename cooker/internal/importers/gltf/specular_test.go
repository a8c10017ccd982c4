package gltf_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/formats/model"
)

// The texels of both maps are paint, gold, and half of each.
var (
	diffuseTexels  = []color.NRGBA{{200, 40, 40, 255}, {0, 0, 0, 128}, {150, 150, 150, 255}}
	specularTexels = []color.NRGBA{{56, 56, 56, 51}, {255, 226, 155, 230}, {160, 160, 160, 0}}
)

func strip(texels ...color.NRGBA) *fstest.MapFile {
	picture := image.NewNRGBA(image.Rect(0, 0, len(texels), 1))
	for x, texel := range texels {
		picture.SetNRGBA(x, 0, texel)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, picture)
	return &fstest.MapFile{Data: file.Bytes()}
}

// cookSpecular gives the sign a material in which texture 0 is diffuseTexels, 1 is
// specularTexels, 2 is missing, and 3 has a black texel and a white one.
func cookSpecular(t *testing.T, properties string, pairs ...string) (cooked, error) {
	t.Helper()
	text := changed(t, append([]string{
		`{"pbrM`, `{"name":"Brass","extensions":{"KHR_materials_pbrSpecularGlossiness":{` + properties + `}},"pbrM`,
		`{"source":0}`, `{"source":0},{"source":1},{"source":2},{"source":3}`,
		`{"uri":"old%20wood.png"}`, `{"uri":"d.png"},{"uri":"s.png"},{"uri":"gone.png"},{"uri":"two.png"}`,
	}, pairs...)...)
	return cookFile(fstest.MapFS{
		"a.gltf": {Data: []byte(text)}, "sign.bin": {Data: signData}, "d.png": strip(diffuseTexels...), "s.png": strip(specularTexels...),
		"two.png": strip(color.NRGBA{}, color.NRGBA{255, 255, 255, 255}),
	}, "a.gltf")
}

// texel returns what a shader reads at x from a map of the material.
func (c *cooked) texel(t *testing.T, which, x int) color.NRGBA {
	t.Helper()
	slot := c.Materials[0].Maps[which].Slot
	if slot == model.None {
		return color.NRGBA{255, 255, 255, 255}
	}
	if c.Refs[slot].Path == "d.png" {
		return diffuseTexels[x]
	}
	at := slices.IndexFunc(c.Images, func(i importer.Image) bool { return i.Part == c.Refs[slot].Part })
	picture, err := png.Decode(bytes.NewReader(c.Images[at].Data))
	if err != nil {
		t.Fatal(err)
	}
	return color.NRGBAModel.Convert(picture.At(x, 0)).(color.NRGBA)
}

func light(texel color.NRGBA) (linear [4]float32) {
	for c, code := range []uint8{texel.R, texel.G, texel.B} {
		linear[c] = float32(code) / 255 / 12.92
		if code > 10 {
			linear[c] = float32(math.Pow((float64(code)/255+0.055)/1.055, 2.4))
		}
	}
	linear[3] = float32(texel.A) / 255
	return linear
}

// Each specification says how its material becomes a diffuse colour, a
// reflectance and a roughness, and the two must agree.
func TestSpecularGlossinessKeepsItsLook(t *testing.T) {
	const diffuseMap, specularMap = `"diffuseTexture":{"index":0},`, `"specularGlossinessTexture":{"index":1},`
	for _, test := range []struct {
		properties string
		// diffuse and specular are the factors, whose last lanes are opacity and glossiness.
		diffuse, specular [4]float32
		// texels are those that metallic-roughness can match, and images how many are baked.
		texels []int
		images int
	}{
		{`"diffuseFactor":[0.5,0.2,0.1,1],"specularFactor":[0.04,0.04,0.04],"glossinessFactor":0.25`, [4]float32{0.5, 0.2, 0.1, 1}, [4]float32{0.04, 0.04, 0.04, 0.25}, []int{0}, 0},
		{`"diffuseFactor":[0,0,0,1],"specularFactor":[1,0.8,0.3]`, [4]float32{3: 1}, [4]float32{1, 0.8, 0.3, 1}, []int{0}, 0},
		{diffuseMap + specularMap + `"glossinessFactor":1`, [4]float32{1, 1, 1, 1}, [4]float32{1, 1, 1, 1}, []int{0, 1, 2}, 2},
		{diffuseMap + specularMap + `"diffuseFactor":[0.5,0.5,0.5,0.8],"glossinessFactor":0.5`, [4]float32{0.5, 0.5, 0.5, 0.8}, [4]float32{1, 1, 1, 0.5}, []int{0, 1, 2}, 2},
		{specularMap + `"diffuseFactor":[0,0,0,1]`, [4]float32{3: 1}, [4]float32{1, 1, 1, 1}, []int{0, 1, 2}, 2},
		{diffuseMap + `"specularFactor":[0.3,0.3,0.3]`, [4]float32{1, 1, 1, 1}, [4]float32{0.3, 0.3, 0.3, 1}, []int{1, 2}, 2},
		{diffuseMap + `"specularFactor":[0.04,0.04,0.04]`, [4]float32{1, 1, 1, 1}, [4]float32{0.04, 0.04, 0.04, 1}, []int{0, 1, 2}, 0},
		{diffuseMap + specularMap + `"specularFactor":[0.04,0.04,0.04]`, [4]float32{1, 1, 1, 1}, [4]float32{0.04, 0.04, 0.04, 1}, []int{1}, 1},
	} {
		c, err := cookSpecular(t, test.properties)
		if err != nil || len(c.Images) != test.images {
			t.Fatalf("%s: %d images; %v", test.properties, len(c.Images), err)
		}
		for _, x := range test.texels {
			diffuse, specular := test.diffuse, test.specular
			for i := range 4 {
				if strings.Contains(test.properties, diffuseMap) {
					diffuse[i] *= light(diffuseTexels[x])[i]
				}
				if strings.Contains(test.properties, specularMap) {
					specular[i] *= light(specularTexels[x])[i]
				}
			}
			m, base, packed := &c.Materials[0], light(c.texel(t, model.BaseColorMap, x)), c.texel(t, model.MetallicRoughnessMap, x)
			metallic := m.Metallic * float32(packed.B) / 255
			want, got := []float32{diffuse[3], 1 - specular[3]}, []float32{base[3] * m.BaseColor[3], m.Roughness * float32(packed.G) / 255}
			for i := range 3 {
				want = append(want, diffuse[i]*(1-slices.Max(specular[:3])), specular[i])
				got = append(got, base[i]*m.BaseColor[i]*0.96*(1-metallic), 0.04*(1-metallic)+base[i]*m.BaseColor[i]*metallic)
			}
			if tolerance := float32(0.01); !near(got, want, tolerance+0.02*float32(test.images%2)) {
				t.Errorf("%s, texel %d:\n got %.3f\nwant %.3f", test.properties, x, got, want)
			}
		}
	}
}

func TestTheSmallerSpecularMapIsStretched(t *testing.T) {
	const maps = `"diffuseTexture":{"index":0},"specularGlossinessTexture":{"index":3}`
	for sampler, want := range map[string][3]uint8{`{}`: {255, 128, 0}, `{"magFilter":9728}`: {255, 0, 0}} {
		c, err := cookSpecular(t, maps, `{"source":3}]`, `{"source":3,"sampler":0}],"samplers":[`+sampler+`]`)
		if err != nil {
			t.Fatal(err)
		}
		for x, roughness := range want {
			if got := c.texel(t, model.MetallicRoughnessMap, x).G; got != roughness {
				t.Errorf("with %s, texel %d has a roughness of %d, want %d", sampler, x, got, roughness)
			}
		}
	}
}

func TestEqualSpecularMaterialsShareTheirMaps(t *testing.T) {
	const maps = `"specularGlossinessTexture":{"index":1}`
	c, err := cookSpecular(t, maps, `"material":0}`, `"material":0},{"attributes":{"POSITION":0},"material":1}`,
		`{"index":0}}}`, `{"index":0}}},{"extensions":{"KHR_materials_pbrSpecularGlossiness":{`+maps+`}}}`)
	if err != nil || len(c.Images) != 2 || c.Images[0].Part != "texture/Brass_baseColor" || c.Materials[0].Maps != c.Materials[1].Maps {
		t.Errorf("%v, with the references %v", err, c.Refs)
	}
}

func TestSpecularMapsThatCannotBeBaked(t *testing.T) {
	for properties, want := range map[string]string{
		`"diffuseTexture":{"index":0},"specularGlossinessTexture":{"index":1,"texCoord":1}`: "different coordinates",
		`"specularGlossinessTexture":{"index":2}`:                                           `material "Brass": image 2: texture "gone.png" not found`,
	} {
		if _, err := cookSpecular(t, properties); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
