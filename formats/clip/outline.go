package clip

import (
	"strings"
	"sync"

	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// Member is a node of a model, or one of its morph weights.
type Member struct {
	Name string
	// Parent is an earlier node, or model.None. That of a weight is the node that
	// has it, and a node's weights are next to each other.
	Parent int32
}

// Outline is a model as its clips know it: a tree of names. Goroutines may share one.
type Outline struct {
	nodes, weights []Member
	skeleton       Skeleton
	// exact finds nodes by their whole names, and bare by those without a namespace.
	exact, bare func() *directory
	// offsets has, for a node far from the origin, the part of its translation that its parent holds.
	offsets map[int32]vec.Vec3
}

// NewOutline returns the outline of a model with those nodes and morph weights.
func NewOutline(nodes, weights []Member) *Outline {
	parents := make([]int32, len(nodes))
	for i, node := range nodes {
		parents[i] = node.Parent
	}
	o := &Outline{nodes: nodes, weights: weights, skeleton: SkeletonOf(parents, len(weights))}
	o.exact = sync.OnceValue(func() *directory { return o.newDirectory(shortened) })
	o.bare = sync.OnceValue(func() *directory { return o.newDirectory(withoutNamespace) })
	return o
}

// OutlineOf returns the outline of a model that is trusted or has passed
// Validate. It is valid for as long as the model's bytes are.
func OutlineOf(m *model.Model) *Outline {
	nodes, weights := make([]Member, len(m.Parents)), make([]Member, len(m.Weights))
	for i, parent := range m.Parents {
		nodes[i].Parent = parent
	}
	for i := range m.Nodes {
		node := m.Reveal(i)
		nodes[i].Name = m.Name(node.Name)
		if node.Mesh == model.None {
			continue
		}
		owned := model.Slice(weights, node.Weights)
		for j, target := range model.Slice(m.Names, m.Meshes[node.Mesh].Targets) {
			owned[j] = Member{Name: m.Name(target), Parent: int32(i)}
		}
	}
	o := NewOutline(nodes, weights)
	o.findOffsets(m.Rest)
	return o
}

// findOffsets knows a parent that holds an offset by its having no name and only
// a translation, beside which the node's own is too small for a float to hold.
func (o *Outline) findOffsets(rest []vec.Transform) {
	for i, node := range o.nodes {
		if node.Parent == model.None || o.nodes[node.Parent].Name != "" {
			continue
		}
		holder, plain := rest[node.Parent], vec.Identity()
		plain.Translation = holder.Translation
		if left := rest[i].Translation.Length(); holder != plain || left == 0 || left > holder.Translation.Length()*0x1p-22 {
			continue
		}
		if o.offsets == nil {
			o.offsets = map[int32]vec.Vec3{}
		}
		o.offsets[int32(i)] = holder.Translation
	}
}

// Skeleton returns what a clip without names must have to fit the model.
func (o *Outline) Skeleton() Skeleton { return o.skeleton }

// Owner returns the node that has one of the model's weights.
func (o *Outline) Owner(weight int32) int32 { return o.weights[weight].Parent }

// NodeName returns the name of one of the model's nodes.
func (o *Outline) NodeName(node int32) string { return o.nodes[node].Name }

// Names returns the Names of a clip whose tracks number those nodes and weights
// of the model. Nodes must have the parent of each, before it. If none of them
// has a name, there are no Names.
func (o *Outline) Names(nodes, weights []int32) Names {
	var text blob.Texts
	d, places := o.exact(), make(map[int32]int32, len(nodes))
	places[model.None] = model.None
	names := Names{Nodes: make([]Name, len(nodes)), Weights: make([]Name, len(weights))}
	for i, node := range nodes {
		member := o.nodes[node]
		places[node] = int32(i)
		names.Nodes[i] = Name{Text: text.Add(member.Name), Parent: places[member.Parent]}
		if d.only(member.Name) == model.None {
			names.Nodes[i].Ordinal = d.ordinals[node]
		}
	}
	if len(text) == 0 {
		return Names{}
	}
	for i, weight := range weights {
		member := o.weights[weight]
		ordinal := uint32(weight-d.firstWeights[member.Parent]) + 1
		names.Weights[i] = Name{Text: text.Add(member.Name), Parent: places[member.Parent], Ordinal: ordinal}
	}
	names.Text = text
	return names
}

// directory finds a model's nodes and weights by one spelling of their names.
type directory struct {
	spell func(string) string
	// named has the node of each name, or model.None if there are several.
	named    map[string]int32
	children map[child]int32
	// ordinals counts each node from 1, among its siblings of the same name.
	ordinals []uint32
	// weights has a node's first weight of each name, and firstWeights its first of all.
	weights      map[child]int32
	firstWeights map[int32]int32
}

// child is a place in the tree.
type child struct {
	parent  int32
	ordinal uint32
	name    string
}

func (o *Outline) newDirectory(spell func(string) string) *directory {
	d := &directory{
		spell: spell, named: make(map[string]int32, len(o.nodes)), children: make(map[child]int32, len(o.nodes)),
		ordinals: make([]uint32, len(o.nodes)), weights: map[child]int32{}, firstWeights: map[int32]int32{},
	}
	siblings := map[child]uint32{}
	for i, node := range o.nodes {
		place := child{parent: node.Parent, name: spell(node.Name)}
		if _, taken := d.named[place.name]; taken {
			d.named[place.name] = model.None
		} else {
			d.named[place.name] = int32(i)
		}
		siblings[place]++
		place.ordinal = siblings[place]
		d.ordinals[i] = place.ordinal
		d.children[place] = int32(i)
	}
	for i := len(o.weights) - 1; i >= 0; i-- {
		weight := o.weights[i]
		d.weights[child{parent: weight.Parent, name: shortened(weight.Name)}] = int32(i)
		d.firstWeights[weight.Parent] = int32(i)
	}
	return d
}

// only returns the one node that has a name, or model.None.
func (d *directory) only(name string) int32 {
	name = d.spell(name)
	if node, found := d.named[name]; found && name != "" {
		return node
	}
	return model.None
}

// shortened bounds the time that a name takes, since all of a blob's may lie on one long text.
func shortened(name string) string {
	const longest = 256
	return name[:min(len(name), longest)]
}

// withoutNamespace turns "mixamorig1:Hips" into "Hips".
func withoutNamespace(name string) string {
	name = shortened(name)
	return name[strings.LastIndexByte(name, ':')+1:]
}
