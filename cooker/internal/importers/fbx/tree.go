package fbx

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/choose"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/motion"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
)

// maxDepth bounds the nesting of nodes, since one may follow the scale of all above it.
const maxDepth = 1024

// node is a Model of the file.
type node struct {
	*motion.Node
	name   string
	parent *node
	// unit is the metres in one of its own.
	unit float64
	// dropped says that it holds nothing, and stays only if it is needed to place a joint.
	dropped, needed bool
	// hidden is set for one that is invisible, and all below it.
	invisible, hidden bool

	// geometry is nil unless it draws a mesh. Materials numbers the raw model's.
	geometry  *scene.Object
	materials []int32
	// joints has a node for each of the geometry's clusters.
	joints []*node
	shape  *shape

	// shears and travels say what it does, at rest or in any clip.
	shears, travels bool
	// These are cooked nodes. Outer takes the translation and inner the rest, and they
	// differ if it shears. Drawn has the mesh.
	outer, inner, drawn int32
	// facing has its camera or light, and is zero if there is none.
	facing int32
}

func (n *node) place() string { return fmt.Sprintf("node %.80q", n.name) }

// selectNodes lists the nodes to cook, parents first.
func (f *file) selectNodes() error {
	models := slices.Collect(f.scene.All("Model"))
	if len(models) > modelbuild.MaxNodes {
		return fmt.Errorf("the file has %d nodes, and the limit is %d", len(models), modelbuild.MaxNodes)
	}
	parents := f.findParents(models)
	f.byObject = make(map[*scene.Object]*node, len(models))
	for _, o := range models {
		if parents[o] == nil {
			if err := f.addTree(o, nil, parents, 1); err != nil {
				return err
			}
		}
	}
	for _, o := range models {
		if f.byObject[o] == nil {
			return fmt.Errorf("the nodes above node %.80q form a cycle", o.Label())
		}
	}
	if err := f.dropNodes(); err != nil {
		return err
	}
	for _, n := range f.nodes {
		if !n.dropped {
			n.need()
			f.findGeometry(n)
		}
	}
	f.nodes = slices.DeleteFunc(f.nodes, func(n *node) bool { return !n.needed })
	return nil
}

func (f *file) findParents(models []*scene.Object) map[*scene.Object]*scene.Object {
	parents := map[*scene.Object]*scene.Object{}
	for _, o := range models {
		for child := range o.Linked("Model", "") {
			if parents[child] == nil {
				parents[child] = o
			} else if parents[child] != o {
				f.warnings.Add(codes.SeveralParents, "a node with several parents is kept under the first alone", fmt.Sprintf("node %.80q", child.Label()))
			}
		}
	}
	return parents
}

// collider matches the names by which Unreal knows a shape for collisions.
var collider = regexp.MustCompile(`^U(CX|BX|SP|CP)_`)

func (f *file) addTree(o *scene.Object, parent *node, parents map[*scene.Object]*scene.Object, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("its nodes are nested more than %d deep", maxDepth)
	}
	n := &node{name: o.Label(), parent: parent}
	if parent == nil {
		n.Node = motion.NewNode(o, nil)
		n.unit = f.space.unitBelow(n.Node)
	} else {
		n.Node = motion.NewNode(o, parent.Node)
		n.unit = parent.unit
		// The children of a LodGroup are one thing, ever coarser. The first follows its parent.
		n.invisible = f.nodes[len(f.nodes)-1] != parent && parent.Object.Kind() == "LodGroup"
	}
	n.invisible = n.invisible || o.Number("Visibility", 1) == 0 || collider.MatchString(n.name)
	n.hidden = n.invisible || parent != nil && parent.hidden && o.Int("Visibility Inheritance", 1) != 0
	f.nodes, f.byObject[o] = append(f.nodes, n), n
	for child := range o.Linked("Model", "") {
		if parents[child] == o && f.byObject[child] == nil {
			if err := f.addTree(child, n, parents, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropNodes marks those that the setting drop_nodes names, and all below them.
func (f *file) dropNodes() error {
	names := make([]string, len(f.nodes))
	for i, n := range f.nodes {
		names[i] = n.name
	}
	named, err := choose.DroppedNodes(f.source.Settings, names, &f.warnings)
	for i := range named {
		n := f.nodes[i]
		n.dropped = named[i] || n.parent != nil && n.parent.dropped
	}
	if len(named) > 0 && !slices.ContainsFunc(f.nodes, func(n *node) bool { return !n.dropped }) {
		return choose.ErrNothingLeft
	}
	return err
}

func (n *node) need() {
	for ; n != nil && !n.needed; n = n.parent {
		n.needed = true
	}
}

func (f *file) findGeometry(n *node) {
	n.geometry = n.Object.First("Geometry", "Mesh")
	if n.geometry == nil {
		if n.Object.First("Geometry", "") != nil {
			f.warnings.Add(codes.FreeForm, "curves and free-form surfaces are dropped; export them as polygons", n.place())
		}
		return
	}
	for _, cluster := range f.clustersOf(n.geometry) {
		joint := f.byObject[cluster.First("Model", "")]
		joint.need()
		n.joints = append(n.joints, joint)
	}
}
