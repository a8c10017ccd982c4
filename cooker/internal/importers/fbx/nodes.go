package fbx

import (
	"math"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// addNodes cooks each node, with unnamed ones about it for what one transform cannot say.
func (f *file) addNodes() error {
	f.raw.Nodes = make([]modelbuild.Node, 0, len(f.nodes))
	for _, n := range f.nodes {
		f.addNode(n)
		if n.dropped {
			continue
		}
		f.raw.Nodes[n.inner].Extras = extrasOf(n.Object)
		if n.draws() {
			f.addMesh(n)
		}
		if camera := n.Object.First("NodeAttribute", "Camera"); camera != nil {
			f.addCamera(n, camera)
		} else if light := n.Object.First("NodeAttribute", "Light"); light != nil {
			f.addLight(n, light)
		}
	}
	return nil
}

func (f *file) addNode(n *node) {
	parent := int32(model.None)
	if n.parent != nil {
		parent = n.parent.inner
	}
	rest := f.space.convert(n, n.Rest)
	if !n.travels {
		parent = f.holdOffset(parent, &rest.Translation)
	}
	n.shears = n.shears || rest.Shears()
	inner := rest.Joined()
	if n.shears {
		var outer vec.Transform
		outer, inner = rest.Split()
		parent = f.add("", parent, outer)
	}
	n.inner = f.add(n.name, parent, inner)
	n.outer = n.inner
	if n.shears {
		n.outer = parent
	}
	f.raw.Nodes[n.inner].Hidden, f.raw.Nodes[n.inner].Invisible = n.hidden, n.invisible
}

func (f *file) add(name string, parent int32, rest vec.Transform) int32 {
	cooked := modelbuild.NewNode(name)
	cooked.Parent, cooked.Rest = parent, rest
	cooked.Hidden = parent != model.None && f.raw.Nodes[parent].Hidden
	f.raw.Nodes = append(f.raw.Nodes, cooked)
	return int32(len(f.raw.Nodes) - 1)
}

// hang returns the cooked node for something that has a transform from another.
func (f *file) hang(parent int32, t vec.Transform) int32 {
	if t == vec.Identity() {
		return parent
	}
	return f.add("", parent, t)
}

// holdOffset moves the bulk of a translation to a new parent, if it has digits that
// count and that a float32 would lose. It returns the node's parent either way.
func (f *file) holdOffset(parent int32, exact *[3]float64) int32 {
	holder := vec.Identity()
	var left modelbuild.Exact
	holder.Translation, left = f.options.Offset(*exact)
	var lost float64
	for axis := range left {
		left[axis] = exact[axis] - left[axis]
		lost = max(lost, math.Abs(left[axis]))
	}
	if !(float32(lost)*f.options.Scale > f.options.MaxError/2) {
		return parent
	}
	*exact = left
	return f.add("", parent, holder)
}
