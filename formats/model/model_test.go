package model_test

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/packtest"
)

// flagBlob is a cooked model with something in every section: a skinned triangle
// with a morph target and a normal map, a second instance of it, a light and a clip.
//
//go:embed testdata/flag.model
var flagBlob []byte

// sample returns a copy that may be damaged.
func sample() []byte { return blob.Clone(flagBlob) }

func ExampleOpen() {
	flag, err := model.Open(sample())
	if err != nil {
		panic(err)
	}
	primitive := &flag.Primitives[0]
	vertices := flag.Vertices(primitive)
	for _, index := range flag.AppendIndices(nil, primitive, flag.LOD(primitive, 0)) {
		fmt.Println(vertices.Position(int(index)), vertices.Normal(int(index)))
	}
	fmt.Println(primitive.Vertices.Stride, "bytes a vertex;", flag.ClipName(0), "; node", flag.FindNode("Copy"))
	// Output:
	// [0 0 0] [0 0 1]
	// [1 0 0] [0 0 1]
	// [0 2 0] [0 0 1]
	// 24 bytes a vertex; clip/Wave ; node 1
}

func TestOpenViewsWithoutAllocating(t *testing.T) {
	data := sample()
	var m model.Model
	if count := testing.AllocsPerRun(10, func() { m, _ = model.Open(data) }); count != 0 {
		t.Errorf("Open allocates %v times", count)
	}
	if err := m.Validate(); err != nil || !bytes.Equal(m.Encode(), data) {
		t.Errorf("the blob does not encode to itself: %v", err)
	}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	data := sample()
	for size := range data {
		if _, err := model.Open(data[:size]); !errors.Is(err, blob.ErrMalformed) {
			t.Fatalf("%d bytes: %v", size, err)
		}
	}
}

func TestValidateRefuses(t *testing.T) {
	joints := func(m *model.Model) model.Column {
		column, _ := m.Column(m.Primitives[0].Vertices, model.Joints, 0)
		return column
	}
	for name, damage := range map[string]func(*model.Model){
		"index past the vertices": func(m *model.Model) { m.IndexData[0] = 3 },
		"joint past the skin":     func(m *model.Model) { m.VertexData[joints(m).Offset+3] = 2 },
		"scaled joints":           func(m *model.Model) { joints(m).Scale[0] = -1 },
		"own parent":              func(m *model.Model) { m.Parents[1] = 1 },
		"slot past the count":     func(m *model.Model) { m.Materials[0].Maps[0].Slot = 1 },
		"too few morph weights":   func(m *model.Model) { m.Nodes[0].Weights.Count = 0 },
		"more targets than data":  func(m *model.Model) { m.Meshes[1].Targets, m.Nodes[1].Mesh = model.Range{Count: 3}, 0 },
		"half-shared geometry":    func(m *model.Model) { m.Primitives[1].Topology = model.Points },
	} {
		m, _ := model.Open(sample())
		damage(&m)
		if !errors.Is(m.Validate(), blob.ErrMalformed) {
			t.Errorf("%s passes", name)
		}
	}
}

// draw reads all that a renderer would from any blob that passes.
func draw(data []byte) bool {
	m, err := model.Open(blob.Clone(data))
	if err != nil || m.Validate() != nil {
		return false
	}
	for i := range int(m.Clips.Count) {
		m.ClipName(i)
	}
	readOptional(&m)
	for i := range m.Nodes {
		node := m.Reveal(i)
		_ = model.Slice(m.Instances, node.Instances)
		if node.Mesh != model.None {
			for _, p := range model.Slice(m.Primitives, m.Meshes[node.Mesh].Primitives) {
				drawPrimitive(&m, node, &p)
			}
		}
	}
	return true
}

func drawPrimitive(m *model.Model, node model.Node, p *model.Primitive) {
	_ = m.Materials[p.Material]
	vertices := m.Vertices(p)
	for _, index := range m.AppendIndices(nil, p, m.LOD(p, 8)) {
		vertices.Position(int(index))
		if vertices.HasTangents() {
			vertices.Tangent(int(index))
		}
		if joints, found := m.Column(p.Vertices, model.Joints, 0); found && node.Skin != model.None {
			_ = m.Rest[model.Slice(m.Joints, m.Skins[node.Skin].Joints)[int(joints.At(int(index))[3])]]
		}
		if deltas, found := m.Column(p.Deltas, model.Position, 0); found {
			for target := range model.Slice(m.Weights, node.Weights) {
				deltas.At(target*int(p.VertexCount) + int(index))
			}
		}
	}
}

func TestNoDamagedByteCausesAPanic(t *testing.T) {
	data, refused := detailed(), 0
	for i, original := range data {
		for _, data[i] = range []byte{0, original + 1, original ^ 0x10, 0x80, 0xff} {
			if !draw(data) {
				refused++
			}
		}
		data[i] = original
	}
	if !draw(data) || refused < len(data) {
		t.Errorf("%d changes to %d bytes were refused", refused, len(data))
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(sample())
	f.Add(detailed())
	f.Add(packtest.Grow(sample()))
	f.Fuzz(func(_ *testing.T, data []byte) { draw(data) })
}

func TestDirectionsSurvivePacking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// A third of the components are zero, which is where the packing folds.
	direction := func() (v vec.Vec3) {
		for i := range v {
			v[i] = float32(random.NormFloat64()) * float32(random.IntN(3)-1)
		}
		return v.Normalize()
	}
	for range 50000 {
		normal := direction()
		across := normal.Cross(direction())
		if across.Length() < 0.01 {
			continue
		}
		across = across.Normalize()
		tangent := vec.Vec4{across[0], across[1], across[2], float32(2*random.IntN(2) - 1)}
		packed := model.PackNormal(normal)
		lanes := vec.Vec2{float32(packed[0]) / 32767, float32(packed[1]) / 32767}
		if got := model.UnpackNormal(lanes); !(got.Sub(normal).Length() < 7e-5) {
			t.Fatalf("normal %v became %v", normal, got)
		}
		// A GPU may convert the lanes a little differently.
		lanes[0] += float32(random.IntN(3)-1) * 2e-7
		got := model.UnpackTangent(lanes, model.PackTangent(packed, tangent))
		if !(vec.Vec3(got[:3]).Sub(across).Length() < 2e-4) || got[3] != tangent[3] {
			t.Fatalf("tangent %v about %v became %v", tangent, normal, got)
		}
	}
}

// These are the sizes in docs/formats/model.md. A change to one is a new version.
func TestRecordSizes(t *testing.T) {
	got := []int{
		sizeOf[model.Summary](), sizeOf[model.Node](), sizeOf[model.Mesh](), sizeOf[model.Primitive](), sizeOf[model.Attribute](),
		sizeOf[model.LOD](), sizeOf[model.Material](), sizeOf[model.Skin](), sizeOf[model.Light](), sizeOf[model.Attachment](), sizeOf[model.Value](),
		sizeOf[model.MaterialProperty](), sizeOf[model.Camera](), sizeOf[model.Swap](), sizeOf[model.Hidden](), sizeOf[model.Root](),
	}
	if want := []int{44, 36, 48, 52, 40, 12, 204, 16, 40, 12, 32, 48, 40, 12, 20, 8}; !slices.Equal(got, want) {
		t.Errorf("sizes are %v, want %v", got, want)
	}
}

// sizeOf is -1 for a record with implicit padding.
func sizeOf[T blob.Plain]() int {
	records := make([]T, 1)
	if binary.Size(records) != len(blob.Bytes(records)) {
		return -1
	}
	return binary.Size(records)
}
