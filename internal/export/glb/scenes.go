package glb

import (
	"encoding/json"

	"github.com/qmuntal/gltf"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/export/extras"
)

// extras returns those of one thing, for a field that is left out if it is nil.
func (w *writer) extras(owner model.Owner, index int) json.Marshaler {
	if value := w.model.Extras(owner, index); value.Type() != model.Null {
		return extras.JSON{Extras: value}
	}
	return nil
}

// addAbout adds what the file says of itself.
func (w *writer) addAbout() {
	const metadata = "KHR_xmp_json_ld"
	w.doc.Extras = w.extras(model.OfFile, 0)
	w.doc.Asset.Extras = w.extras(model.OfAsset, 0)
	w.doc.Asset.Copyright = w.model.Copyright()
	if packet := w.model.Extras(model.OfMetadata, 0); packet.Type() != model.Null {
		extend(w, &w.doc.Extensions, metadata, map[string][]extras.JSON{"packets": {{Extras: packet}}})
		extend(w, &w.doc.Asset.Extensions, metadata, map[string]int{"packet": 0})
	}
}

func (w *writer) addScenes() {
	w.doc.Scene = new(0)
	for i := range max(len(w.model.Scenes), 1) {
		w.doc.Scenes = append(w.doc.Scenes, &gltf.Scene{Extras: w.extras(model.OfScene, i)})
	}
	for i, name := range w.model.Scenes {
		w.doc.Scenes[i].Name = w.model.Name(name)
	}
	add := func(scene *gltf.Scene, node int) { scene.Nodes = append(scene.Nodes, node) }
	for _, root := range w.model.Roots {
		add(w.doc.Scenes[root.Scene], int(root.Node))
	}
	for i, parent := range w.model.Parents {
		if parent == model.None && len(w.model.Roots) == 0 {
			add(w.doc.Scenes[0], i)
		}
	}
	for _, hidden := range w.model.Hidden {
		if hidden.Flags&model.Invisible != 0 {
			extend(w, &w.doc.Nodes[hidden.Node].Extensions, "KHR_node_visibility", map[string]bool{"visible": false})
		}
	}
}

func (w *writer) addCameras() {
	for i, cooked := range w.model.Cameras {
		camera := &gltf.Camera{Name: w.model.Name(cooked.Name), Extras: w.extras(model.OfCamera, i)}
		if cooked.Projection == model.Orthographic {
			camera.Orthographic = &gltf.Orthographic{
				Xmag: decimal(cooked.HalfSize[0]), Ymag: decimal(cooked.HalfSize[1]), Znear: decimal(cooked.Near), Zfar: decimal(cooked.Far),
			}
		} else {
			camera.Perspective = &gltf.Perspective{
				Yfov: decimal(cooked.FieldOfView), AspectRatio: ifPositive(cooked.Aspect), Znear: decimal(cooked.Near), Zfar: ifPositive(cooked.Far),
			}
		}
		w.doc.Nodes[cooked.Node].Camera = new(i)
		w.doc.Cameras = append(w.doc.Cameras, camera)
	}
}

// ifPositive returns nil for the zero that stands for an absent number.
func ifPositive(x float32) *float64 {
	if x > 0 {
		return new(decimal(x))
	}
	return nil
}
