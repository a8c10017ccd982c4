package modelbuild

import "github.com/galley/galley/cooker/internal/geometry/mesh"

// waitsForPoses reports whether a part's LODs are left until its clips are known.
func (b *builder) waitsForPoses(p *part) bool {
	return b.options.LODs > 0 && p.Topology == mesh.Triangles && p.deforms()
}

// finishLevels builds the LODs that depend on the rest of the model.
func (b *builder) finishLevels(p *part) {
	if len(p.Indices) > 0 && b.waitsForPoses(p) || len(p.LODs) > 0 && len(p.Anchors) > 0 {
		p.LODs = nil
		mesh.Optimize(&p.Mesh, mesh.Options{LODs: b.options.LODs, Motions: b.motions(p), KeepOrder: b.needsOf(&p.Primitive).keepOrder, Pool: b.options.Pool})
	}
}

// allowForRounding makes the errors of a part's LODs hold against the source and
// against the cooked full mesh, once its positions have moved by up to that far
// in its own units. Both a level and the full mesh have moved.
func (p *part) allowForRounding(moved float32) {
	for i := range p.LODs {
		p.LODs[i].Error += float32(2*moved) + p.weightError
	}
}
