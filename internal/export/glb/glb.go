// Package glb rebuilds a binary glTF file from a cooked model, its clips and
// its textures. It reads nothing but cooked bytes, so it shows what a game gets.
package glb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/qmuntal/gltf"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
)

// Options say what goes into the file beside the model.
type Options struct {
	// LOD is the level to write. A primitive with fewer gives its coarsest.
	LOD   int
	Clips []Clip
	// Texture returns the PNG for a reference slot. Where it is nil, materials
	// are written without their textures.
	Texture func(slot int) (Image, error)
}

// Clip is a cooked clip of the model.
type Clip struct {
	// Name is the animation's, such as "Walk".
	Name string
	Data []byte
}

// Image is a texture to embed.
type Image struct {
	Name string
	PNG  []byte
	// Universal is a Basis Universal KTX2 file, in place of the PNG.
	Universal []byte
}

// Encode returns a cooked model as a GLB file. It validates the model first.
func Encode(data []byte, options Options) ([]byte, error) {
	cooked, err := model.Open(data)
	if err == nil {
		err = cooked.Validate()
	}
	if err != nil {
		return nil, err
	}
	if levels := cooked.Levels(); options.LOD < 0 || options.LOD >= levels {
		return nil, fmt.Errorf("the model has no LOD %d: its levels are 0 to %d", options.LOD, levels-1)
	}
	w := &writer{model: &cooked, pool: work.NewPool(runtime.GOMAXPROCS(0)), doc: &gltf.Document{Asset: gltf.Asset{Version: "2.0", Generator: "Galley"}}}
	if err := w.addMaterials(options.Texture); err != nil {
		return nil, err
	}
	w.addNodes(w.addMeshes(options.LOD))
	w.addVariants()
	w.addScenes()
	w.addCameras()
	w.addAbout()
	w.addSkins()
	w.addLights()
	if err := w.addClips(options.Clips); err != nil {
		return nil, err
	}
	return w.file()
}

// writer builds a document whose node i is the model's node i.
type writer struct {
	model *model.Model
	doc   *gltf.Document
	pool  *work.Pool
	// pieces are the binary chunk, of size bytes in all.
	pieces [][]byte
	size   int
}

// file joins the document and the pieces, which are thus copied only once.
func (w *writer) file() ([]byte, error) {
	const version, headerSize, chunkHeaderSize = 2, 12, 8
	words := func(values ...uint32) []byte { return blob.Bytes(values) }
	if w.size > 0 {
		w.doc.Buffers = []*gltf.Buffer{{ByteLength: w.size}}
		w.pieces = slices.Insert(w.pieces, 0, words(uint32(w.size)), []byte("BIN\x00"))
		w.size += chunkHeaderSize
	}
	text, err := json.Marshal(w.doc)
	if err != nil {
		return nil, fmt.Errorf("writing glTF: %w", err)
	}
	text = append(text, "   "[:-len(text)&3]...)
	total := int64(headerSize + chunkHeaderSize + len(text) + w.size)
	if total > math.MaxUint32 {
		return nil, errors.New("the model and its textures take over 4 GiB, which a GLB file cannot hold")
	}
	head := [][]byte{[]byte("glTF"), words(version, uint32(total), uint32(len(text))), []byte("JSON"), text}
	return bytes.Join(append(head, w.pieces...), nil), nil
}

// extend adds an extension's object to a list of them, which may be nil.
func extend[T any](w *writer, list *gltf.Extensions, name string, object T) {
	if *list == nil {
		*list = gltf.Extensions{}
	}
	(*list)[name] = object
	if !slices.Contains(w.doc.ExtensionsUsed, name) {
		w.doc.ExtensionsUsed = append(w.doc.ExtensionsUsed, name)
	}
}

// view adds a buffer view, and keeps data.
func (w *writer) view(data []byte, target gltf.Target) int {
	w.doc.BufferViews = append(w.doc.BufferViews, &gltf.BufferView{ByteOffset: w.size, ByteLength: len(data), Target: target})
	padding := make([]byte, -len(data)&3)
	w.pieces, w.size = append(w.pieces, data, padding), w.size+len(data)+len(padding)
	return len(w.doc.BufferViews) - 1
}

func (w *writer) accessor(data []byte, component gltf.ComponentType, kind gltf.AccessorType, target gltf.Target) int {
	w.doc.Accessors = append(w.doc.Accessors, &gltf.Accessor{
		BufferView: new(w.view(data, target)), ComponentType: component, Type: kind, Count: len(data) / (component.ByteSize() * kind.Components()),
	})
	return len(w.doc.Accessors) - 1
}

// floats adds an accessor that is not a vertex attribute. Values is not empty.
func (w *writer) floats(values []float32, kind gltf.AccessorType) int {
	return w.boundedFloats(values, kind, gltf.TargetNone)
}

func (w *writer) boundedFloats(values []float32, kind gltf.AccessorType, target gltf.Target) int {
	index := w.accessor(blob.Bytes(values), gltf.ComponentFloat, kind, target)
	// Only times and positions need bounds.
	if kind != gltf.AccessorScalar && (kind != gltf.AccessorVec3 || target == gltf.TargetNone) {
		return index
	}
	a, lanes := w.doc.Accessors[index], kind.Components()
	for lane, first := range values[:lanes] {
		low, high := first, first
		for i := lane; i < len(values); i += lanes {
			low, high = min(low, values[i]), max(high, values[i])
		}
		a.Min, a.Max = append(a.Min, float64(low)), append(a.Max, float64(high))
	}
	return index
}

// decimal returns the shortest number that reads back as x, so that 0.1 is not
// written as 0.10000000149011612.
func decimal(x float32) float64 {
	wide, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', -1, 32), 64)
	return wide
}

func decimals(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = decimal(value)
	}
	return wide
}

// lengths is decimals, but spells out a number so large that its shortest form is
// a visible distance from it. Many readers keep a translation in doubles.
func lengths(metres []float32) []float64 {
	wide := decimals(metres)
	for i, value := range metres {
		if math.Abs(wide[i]-float64(value)) > 1e-6 {
			wide[i] = float64(value)
		}
	}
	return wide
}
