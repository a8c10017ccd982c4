package gltf

import (
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// exactTranslation returns a node's with all the digits that the file gives it.
func (n *node) exactTranslation() (exact modelbuild.Exact) {
	copy(exact[:], n.Translation)
	if len(n.Matrix) == len(vec.Mat4{}) && vec.Mat4(narrowed(n.Matrix)) != vec.IdentityMatrix() {
		copy(exact[:], n.Matrix[12:])
	}
	return exact
}

func narrowed(numbers []float64) []float32 {
	values := make([]float32, len(numbers))
	for i, x := range numbers {
		values[i] = float32(x)
	}
	return values
}

// holdOffset gives a node a parent with no name, if its translation has digits
// that count and that a float32 would lose. The parent takes the bulk of it, and
// rest keeps what is left. It returns the node's parent either way, and
// how much of the translation is lost.
func (f *file) holdOffset(index int, parent int32, rest *vec.Transform) (newParent int32, lost float32) {
	exact := f.doc.Nodes[index].exactTranslation()
	translation, place := f.options.Offset(exact)
	var left vec.Vec3
	for axis := range left {
		left[axis] = float32(exact[axis] - place[axis])
	}
	metres := left.Length() * f.options.Scale
	if !(metres > f.options.MaxError/2) || metres*f.scaleOf(parent) <= f.options.MaxError/2 || f.clipsMove(index) {
		return parent, left.Length()
	}
	holder := modelbuild.NewNode("")
	holder.Parent, holder.Rest.Translation, rest.Translation = parent, translation, left
	f.raw.Nodes = append(f.raw.Nodes, holder)
	return int32(len(f.raw.Nodes) - 1), 0
}

// scaleOf returns the most that a cooked node and its nearer ancestors enlarge.
func (f *file) scaleOf(node int32) float32 {
	const mostAncestors = 64
	scale := float32(1)
	for i := 0; i < mostAncestors && node != model.None; i++ {
		own := f.raw.Nodes[node].Rest.Scale
		scale *= max(slices.Max(own[:]), -slices.Min(own[:]))
		node = f.raw.Nodes[node].Parent
	}
	return scale
}

// clipsMove reports whether an animation replaces a node's translation, which its keys give whole.
func (f *file) clipsMove(index int) bool {
	if f.translated == nil {
		f.translated = map[int]bool{}
		for _, animation := range f.doc.Animations {
			for _, channel := range animation.Channels {
				if target := channel.Target; target.Node != nil && target.Path == "translation" {
					f.translated[target.Node.int()] = true
				}
			}
		}
	}
	return f.translated[index]
}
