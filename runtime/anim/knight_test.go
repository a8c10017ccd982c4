package anim_test

import (
	"math"
	"os"
	"path/filepath"
	"sort"
	"testing"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/corpus"
	"github.com/galley/galley/runtime/anim"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/vfs"
)

const knightPath = "Characters/gltf/Knight.glb"

// The whole way from an art kit to a game: cook, pack, mount, load and play.
func TestPackedKnightMovesAsItsSourceDoes(t *testing.T) {
	kit := corpus.Path(t, "kits/kaykit-adventurers")
	stack, id := packKnight(t, kit)
	knight, err := load.Model(stack, id)
	must(t, err)
	// The Rogue has other nodes, in another order.
	for _, name := range []string{knightPath, "Characters/gltf/Rogue.glb"} {
		doc, err := gltf.Open(filepath.Join(kit, name))
		must(t, err)
		playAll(t, stack, &knight, name, doc)
	}
	hashes := map[asset.Hash]bool{}
	for _, name := range []string{"Knight", "Mage", "Barbarian"} {
		owner, err := load.Entry(stack, "Characters/gltf/"+name+".glb")
		must(t, err)
		for _, part := range stack.Parts(owner.ID()) {
			if part.Kind() == asset.Clip {
				data, err := part.Bytes()
				must(t, err)
				hashes[asset.Sum(data)] = true
			}
		}
	}
	if len(hashes) != 76 {
		t.Errorf("three characters with the same 76 animations have %d distinct clips", len(hashes))
	}
}

// playAll plays each clip of a file on the Knight, beside that file's own nodes.
func playAll(t *testing.T, stack *vfs.Stack, knight *model.Model, name string, doc *gltf.Document) {
	const maxError, maxSize = 0.00025, 2_400_000
	rig := anim.NewRig(knight)
	pose, matrices := rig.NewPose(), make([]vec.Mat4, len(knight.Nodes))
	var worst float64
	var size int
	for _, animation := range doc.Animations {
		cooked, err := load.ClipOf(stack, name, animation.Name)
		must(t, err)
		size += len(cooked.Encode())
		source := readSource(t, doc, animation)
		if cooked.Duration != source.duration {
			t.Errorf("%s lasts %g s, want %g", animation.Name, cooked.Duration, source.duration)
		}
		for frame := range int(math.Ceil(float64(source.duration)*60)) + 1 {
			seconds := min(float64(frame)/60, float64(source.duration))
			must(t, rig.Sample(pose, &cooked, float32(seconds)))
			rig.ModelSpace(matrices, pose)
			source.seek(seconds)
			for _, joint := range doc.Skins[0].Joints {
				var offset [3]float64
				offset[frame%3] = 0.03
				got := matrices[knight.FindNode(doc.Nodes[joint].Name)].Point(vec.Vec3{float32(offset[0]), float32(offset[1]), float32(offset[2])})
				want := source.place(joint, offset)
				off := math.Hypot(math.Hypot(float64(got[0])-want[0], float64(got[1])-want[1]), float64(got[2])-want[2])
				worst = max(worst, off)
				if !(off <= min(maxError, float64(cooked.Error)+2e-6)) {
					t.Fatalf("%s, frame %d: %s is %g m off, and the clip claims %g", animation.Name, frame, doc.Nodes[joint].Name, off, cooked.Error)
				}
			}
		}
	}
	t.Logf("%d clips in %d bytes, within %.4f mm", len(doc.Animations), size, worst*1000)
	if len(doc.Animations) != 76 || size > maxSize {
		t.Errorf("want 76 clips in at most %d bytes", maxSize)
	}
}

// packKnight mounts a pack of the kit, and returns the Knight's uuid.
func packKnight(t *testing.T, kit string) (*vfs.Stack, asset.ID) {
	project := t.TempDir()
	must(t, os.CopyFS(filepath.Join(project, "assets"), os.DirFS(kit)))
	file := filepath.Join(project, "game.pak")
	_, err := cooker.Pack(t.Context(), cooker.Options{Dir: project}, cooker.PackOptions{File: file})
	must(t, err)
	stack, err := vfs.Open(file)
	must(t, err)
	t.Cleanup(func() { must(t, stack.Close()) })
	entry, err := load.Entry(stack, knightPath)
	must(t, err)
	return stack, entry.ID()
}

// sourceAnimation plays linear glTF channels in float64, with none of Galley's code.
type sourceAnimation struct {
	nodes    []gltf.Node
	parents  map[int]int
	channels []sourceChannel
	duration float32
}

type sourceChannel struct {
	times []float32
	keys  [][]float32
	// target is the node's own translation, rotation or scale.
	target []float64
}

func readSource(t *testing.T, doc *gltf.Document, animation *gltf.Animation) *sourceAnimation {
	s := &sourceAnimation{parents: map[int]int{}}
	for i, node := range doc.Nodes {
		s.nodes = append(s.nodes, *node)
		for _, child := range node.Children {
			s.parents[child] = i
		}
	}
	for _, channel := range animation.Channels {
		sampler, node := animation.Samplers[channel.Sampler], &s.nodes[*channel.Target.Node]
		times, err := modeler.ReadAccessor(doc, doc.Accessors[sampler.Input], nil)
		must(t, err)
		keys, err := modeler.ReadAccessor(doc, doc.Accessors[sampler.Output], nil)
		must(t, err)
		c := sourceChannel{times: times.([]float32), target: map[gltf.TRSProperty][]float64{
			gltf.TRSTranslation: node.Translation[:], gltf.TRSRotation: node.Rotation[:], gltf.TRSScale: node.Scale[:],
		}[channel.Target.Path]}
		for i := range c.times {
			if rotations, isRotation := keys.([][4]float32); isRotation {
				c.keys = append(c.keys, rotations[i][:])
			} else {
				c.keys = append(c.keys, keys.([][3]float32)[i][:])
			}
		}
		s.channels, s.duration = append(s.channels, c), max(s.duration, c.times[len(c.times)-1])
	}
	return s
}

func (s *sourceAnimation) seek(seconds float64) {
	for _, c := range s.channels {
		next := sort.Search(len(c.times), func(i int) bool { return float64(c.times[i]) > seconds })
		from, to, share := max(next-1, 0), min(next, len(c.times)-1), 0.0
		if from != to {
			share = (seconds - float64(c.times[from])) / float64(c.times[to]-c.times[from])
		}
		ofFrom, ofTo := 1-share, share
		if len(c.target) == 4 {
			var cosine float64
			for i := range 4 {
				cosine += float64(c.keys[from][i]) * float64(c.keys[to][i])
			}
			if math.Abs(cosine) < 1-1e-6 {
				angle := math.Acos(math.Abs(cosine))
				ofFrom, ofTo = math.Sin(ofFrom*angle)/math.Sin(angle), math.Sin(ofTo*angle)/math.Sin(angle)
			}
			ofTo = math.Copysign(ofTo, cosine)
		}
		for i := range c.target {
			c.target[i] = ofFrom*float64(c.keys[from][i]) + ofTo*float64(c.keys[to][i])
		}
	}
}

// place takes a point from a node's space to the model's.
func (s *sourceAnimation) place(index int, p [3]float64) [3]float64 {
	node := &s.nodes[index]
	x, y, z, w := node.Rotation[0], node.Rotation[1], node.Rotation[2], node.Rotation[3]
	a, b, c := p[0]*node.Scale[0], p[1]*node.Scale[1], p[2]*node.Scale[2]
	u, v, k := y*c-z*b+w*a, z*a-x*c+w*b, x*b-y*a+w*c
	twice := 2 / (x*x + y*y + z*z + w*w)
	p = [3]float64{node.Translation[0] + a + twice*(y*k-z*v), node.Translation[1] + b + twice*(z*u-x*k), node.Translation[2] + c + twice*(x*v-y*u)}
	if parent, found := s.parents[index]; found {
		return s.place(parent, p)
	}
	return p
}
