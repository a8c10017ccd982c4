package gltf

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/galley/galley/cooker/internal/geometry/draco"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/blob"
)

const dracoExtension = "KHR_draco_mesh_compression"

type dracoPrimitive struct {
	BufferView whole `json:"bufferView"`
	// Attributes has the ids of the stream's attributes, not accessors.
	Attributes attributes `json:"attributes"`
}

// dracoStream is a buffer view that Draco compressed. Primitives may share one.
type dracoStream struct {
	view whole
	mesh *draco.Mesh
	err  error
	// indices and added are the accessors that have been made of it.
	indices *whole
	added   map[dracoUse]whole
}

// dracoUse is an attribute of a stream, as one of the file's accessors describes it.
type dracoUse struct {
	id, described whole
	isColor       bool
}

// unpackDraco decodes the compressed primitives and points them at new
// accessors, so that all that follows sees a plain glTF.
func (f *file) unpackDraco() error {
	var streams []*dracoStream
	byView := map[whole]*dracoStream{}
	for _, p := range f.dracoPrimitives {
		if view := p.Extensions.Draco.BufferView; byView[view] == nil {
			byView[view] = &dracoStream{view: view, added: map[dracoUse]whole{}}
			streams = append(streams, byView[view])
		}
	}
	f.pool.For(len(streams), func(i int) { streams[i].mesh, streams[i].err = f.decodeDraco(streams[i].view) })
	// The new accessors join the list last, so that no wrong number in the file is described by one.
	unpacker := dracoUnpacker{file: f}
	for index, p := range f.dracoPrimitives {
		if err := unpacker.unpack(p, byView[p.Extensions.Draco.BufferView]); err != nil {
			return fmt.Errorf("%s: %w", modelbuild.Place("mesh", f.doc.Meshes[index].Name, index), err)
		}
	}
	f.doc.Accessors = append(f.doc.Accessors, unpacker.added...)
	return nil
}

// dracoPrimitives yields each primitive that must be decoded, with its mesh's index.
func (f *file) dracoPrimitives(yield func(int, *primitive) bool) {
	required := slices.Contains(f.doc.ExtensionsRequired, dracoExtension)
	for _, index := range f.meshes.used {
		for i := range f.doc.Meshes[index].Primitives {
			p := &f.doc.Meshes[index].Primitives[i]
			if p.Extensions.Draco != nil && (required || !f.hasPlainCopy(p)) && !yield(index, p) {
				return
			}
		}
	}
}

// hasPlainCopy reports whether a primitive is also stored for readers that lack
// Draco. That copy has lost nothing, so it is the one to cook.
func (f *file) hasPlainCopy(p *primitive) bool {
	needed := slices.Collect(maps.Values(p.Attributes))
	if p.Indices != nil {
		needed = append(needed, *p.Indices)
	}
	return !slices.ContainsFunc(needed, func(index whole) bool {
		a, err := element(f.doc.Accessors, index, "accessor")
		return err == nil && a.BufferView == nil && a.Sparse == nil
	})
}

// dracoMemory is what memory cannot see from the sizes of the buffer views.
func (f *file) dracoMemory() (total int64) {
	const perValue = 128
	for _, p := range f.dracoPrimitives {
		for _, index := range p.Attributes {
			if a, err := element(f.doc.Accessors, index, "accessor"); err == nil {
				total += perValue * int64(max(a.Count.int(), 0))
			}
		}
	}
	return min(total, maxDecoded)
}

func (f *file) decodeDraco(view whole) (*draco.Mesh, error) {
	data, _, err := f.view(view)
	if err != nil {
		return nil, err
	}
	decoded, err := draco.Decode(data, f.spend)
	if err != nil {
		return nil, fmt.Errorf("buffer view %v: %w", view, err)
	}
	return decoded, nil
}

// dracoUnpacker gathers the accessors of decoded streams.
type dracoUnpacker struct {
	*file
	added []accessor
}

// unpack trusts the stream's counts over the accessors', which some exporters
// leave as they were before the encoder joined and split vertices.
func (u *dracoUnpacker) unpack(p *primitive, stream *dracoStream) error {
	if stream.err != nil {
		return stream.err
	}
	u.setIndices(p, stream)
	ids := p.Extensions.Draco.Attributes
	for _, name := range slices.Sorted(maps.Keys(ids)) {
		described, found := p.Attributes[name]
		if !found {
			continue
		}
		index, err := u.accessorOf(stream, dracoUse{id: ids[name], described: described, isColor: strings.HasPrefix(name, "COLOR_")})
		if err != nil {
			return fmt.Errorf("%.40s: %w", name, err)
		}
		p.Attributes[name] = index
	}
	return nil
}

func (u *dracoUnpacker) setIndices(p *primitive, stream *dracoStream) {
	indices := stream.mesh.Indices
	if stream.indices == nil && indices != nil {
		stream.indices = new(u.add("SCALAR", run{data: blob.Bytes(indices), component: unsignedInt, count: len(indices), lanes: 1}))
	}
	p.Indices = stream.indices
	switch {
	case indices == nil:
		// The extension allows no point clouds, but Rhino writes them.
		p.Mode = new(whole(modePoints))
	case or(p.Mode, modeTriangles) == modeTriangleStrip:
		// A stream holds a list of triangles, even if it was made from a strip.
		p.Mode = nil
	}
}

func (u *dracoUnpacker) accessorOf(stream *dracoStream, use dracoUse) (whole, error) {
	if index, known := stream.added[use]; known {
		return index, nil
	}
	described, err := element(u.doc.Accessors, use.described, "accessor")
	if err != nil {
		return 0, err
	}
	found := slices.IndexFunc(stream.mesh.Attributes, func(a draco.Attribute) bool { return whole(a.ID) == use.id })
	if found < 0 {
		return 0, fmt.Errorf("the Draco data has no attribute %v", use.id)
	}
	attribute := &stream.mesh.Attributes[found]
	if lanes := lanesOf(described.Type); lanes != 0 && lanes != attribute.Components {
		return 0, fmt.Errorf("accessor %v is a %.20q, and the Draco data has %d components", use.described, described.Type, attribute.Components)
	}
	values, err := u.scaled(attribute, described, use.isColor)
	if err != nil {
		return 0, err
	}
	index := u.add(described.Type, run{data: blob.Bytes(values), component: float, count: stream.mesh.Points, lanes: attribute.Components})
	stream.added[use] = index
	return index, nil
}

var dracoComponents = map[draco.Type]component{draco.Int8: signedByte, draco.Uint8: unsignedByte, draco.Int16: signedShort, draco.Uint16: unsignedShort}

// scaled returns an attribute's values as its accessor means them. The two need
// not agree on a type: some encoders are given every integer as a float.
func (u *dracoUnpacker) scaled(attribute *draco.Attribute, described *accessor, isColor bool) ([]float32, error) {
	stored := component(described.ComponentType.int())
	normalized := described.Normalized || isColor
	if stored == float || attribute.Normalized && normalized {
		stored = dracoComponents[attribute.Type]
		normalized = attribute.Normalized || isColor
	}
	if stored.largest() == 0 || !normalized && attribute.Type != draco.Float32 {
		return attribute.Values, nil
	}
	if err := u.spend(len(attribute.Values), 4); err != nil {
		return nil, err
	}
	values := make([]float32, len(attribute.Values))
	for i, value := range attribute.Values {
		values[i] = float32(math.Round(float64(value)))
	}
	if normalized {
		stored.normalize(values)
	}
	return values, nil
}

func (u *dracoUnpacker) add(accessorType string, elements run) whole {
	elements.stride = 4 * elements.lanes
	u.added = append(u.added, accessor{ComponentType: whole(elements.component), Count: whole(elements.count), Type: accessorType, unpacked: &elements})
	return whole(len(u.doc.Accessors) + len(u.added) - 1)
}
