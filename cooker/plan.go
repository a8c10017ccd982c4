package cooker

import (
	"cmp"
	"path"
	"slices"

	"github.com/galley/galley/cooker/internal/cache"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// planSources gives each source other than a texture its job, and returns the
// tasks that those need.
func (p *pass) planSources() []*task {
	return p.collect(func(n *node, add func(*task)) {
		if n.file.Kind != asset.Texture {
			p.addJob(n, job{Recipe: cache.Recipe{Content: n.file.Hash}}, n.file.Size, add)
		}
	})
}

// plan resolves every reference, settles the variants of every image, and
// returns the tasks that those need.
func (p *pass) plan() []*task {
	defer p.Trace.Span("phase", "plan")()
	linked := make([][]*node, len(p.folders))
	p.pool.For(len(p.folders), func(i int) {
		for n := range p.folders[i].sources {
			if p.resolveAll(n); n.links != nil {
				linked[i] = append(linked[i], n)
			}
		}
	})
	for _, n := range slices.Concat(linked...) {
		for i, target := range n.targets {
			if variant := n.refs[i].Use; target.isImage() && variant.Role != asset.NoRole {
				used := target.node.linked()
				used.uses = append(used.uses, use{target.part, variant})
			}
		}
	}
	return p.collect(func(n *node, add func(*task)) {
		if n.file.Kind == asset.Texture {
			p.planImage(n, cache.Blob{Hash: n.file.Hash, Size: n.file.Size}, add)
		} else if n.links != nil {
			for _, image := range n.images {
				p.planImage(n, image, add)
			}
		}
	})
}

// planImage adds a job for each variant of a texture or an embedded image.
func (p *pass) planImage(n *node, image cache.Blob, add func(*task)) {
	for _, planned := range p.variants(n, image.Part) {
		recipe := cache.Recipe{Content: image.Hash, Variant: planned.Variant, Tentative: planned.tentative}
		p.addJob(n, job{part: image.Part, reason: planned.reason, Recipe: recipe}, image.Size, add)
	}
}

type variant struct {
	asset.Variant
	reason    pack.RoleReason
	tentative bool
}

// variants returns the ways in which an image is cooked, the primary one first.
// The role comes from the setting, else from how the image is used, else from
// its name. Uses that differ only in wrapping share a variant, which repeats
// only along the axes where all of them do.
func (p *pass) variants(n *node, part string) []variant {
	forced := asset.RoleNamed(p.settingsFor(n, asset.Texture).values.String("role"))
	var variants []variant
	add := func(v asset.Variant, reason pack.RoleReason) {
		if forced != asset.NoRole {
			v.Role, reason = forced, pack.BySetting
		}
		if v.Role != asset.RoleColor {
			v.Cutoff = 0
		}
		i := slices.IndexFunc(variants, func(other variant) bool { return other.Role == v.Role && other.Cutoff == v.Cutoff })
		switch {
		case i < 0 || reason == pack.ByBase && !slices.Contains(variants, variant{Variant: v, reason: reason}):
			variants = append(variants, variant{Variant: v, reason: reason})
		case variants[i].reason != pack.ByBase:
			variants[i].Wrap &= v.Wrap
		}
	}
	if n.links != nil {
		for _, v := range p.base.variants(n, part) {
			add(v, pack.ByBase)
		}
		fromBase := len(variants)
		for _, used := range n.uses {
			if used.part == part || asset.FoldPath(used.part) == asset.FoldPath(part) {
				add(used.variant, pack.ByMaterial)
			}
		}
		slices.SortFunc(variants[fromBase:], func(a, b variant) int { return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Cutoff, b.Cutoff)) })
	}
	if len(variants) > 0 {
		return variants
	}
	name := n.file.Name
	if part != "" {
		name = path.Base(part) + ".png"
	}
	if role, tentative := roleByName(name); role != asset.NoRole {
		add(asset.Variant{Role: role}, pack.ByName)
		variants[0].tentative = tentative && forced == asset.NoRole
	} else {
		add(asset.Variant{Role: asset.RoleColor}, pack.ByDefault)
	}
	return variants
}
