//go:build ci

package render_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/internal/corpus"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

func TestBuiltInShadersPassSPIRVVal(t *testing.T) {
	stack, err := vfs.Open("builtin/shaders.pak")
	check(t, err)
	defer func() { check(t, stack.Close()) }()
	modules := 0
	for _, entry := range stack.Entries() {
		cooked, err := load.Shader(stack, entry.ID())
		check(t, err)
		check(t, cooked.Validate())
		for _, e := range cooked.Entries {
			command := exec.Command("spirv-val", "--target-env", "vulkan1.1", "-")
			command.Stdin = bytes.NewReader(blob.Bytes(cooked.SPIRV(&e)))
			if output, err := command.CombinedOutput(); err != nil {
				t.Errorf("%s, %s: %v\n%s", entry.Path(), cooked.String(e.Name), err, output)
			}
			modules++
		}
	}
	if modules == 0 {
		t.Error("there are no modules")
	}
}

// TestCorpusModelsShow gives the validation layer every layout of vertex and kind of material.
func TestCorpusModelsShow(t *testing.T) {
	s := newStudio(t)
	for _, name := range []string{
		"AnimatedMorphCube", "Fox", "GlassVaseFlowers", "MeshPrimitiveModes", "MorphStressTest", "MultiUVTest", "NegativeScaleTest",
		"NormalTangentMirrorTest", "RecursiveSkeletons", "SimpleInstancing", "SimpleSkin", "TextureSettingsTest", "ToyCar", "UnlitTest", "VertexColorTest",
	} {
		s.copy(corpus.Path(t, filepath.Join("gltf", "khronos-samples", name, "glTF")), name)
	}
	s.write("Knight.glb", string(corpus.Read(t, "kits/kaykit-adventurers/Characters/gltf/Knight.glb")))
	s.cook()
	for _, entry := range s.assets.Entries() {
		if entry.Kind() != asset.Model {
			continue
		}
		viewer := s.open(entry.Path())
		rest := s.show(viewer, 96, 96)
		if sky := s.draw(&scene.Scene{Camera: viewer.Scene(96, 96, scene.Stats{}).Camera}, 96, 96); bytes.Equal(rest.Pix, sky.Pix) {
			t.Errorf("%s cannot be seen", entry.Path())
		}
		for _, part := range s.assets.Parts(entry.ID()) {
			if part.Kind() != asset.Clip {
				continue
			}
			viewer = s.open(part.Path())
			start := s.show(viewer, 96, 96)
			viewer.Seconds = 0.4 * viewer.Duration()
			if bytes.Equal(start.Pix, s.show(viewer, 96, 96).Pix) {
				t.Errorf("%s does not move", part.Path())
			}
			break
		}
	}
}
