package modelbuild

import "github.com/galley/galley/cooker/internal/geometry/mesh"

// finishLevels builds a part's LODs, which depend on its poses and on its anchors.
func (b *builder) finishLevels(p *part) {
	if p.awaitsLevels && len(p.Indices) > 0 {
		mesh.Optimize(&p.Mesh, mesh.Options{
			Welded: true, LODs: b.options.LODs, Motions: b.motions(p), KeepOrder: b.needsOf(&p.Primitive).keepOrder, Pool: b.options.Pool,
		})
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
