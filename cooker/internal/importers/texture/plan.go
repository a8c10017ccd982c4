package texture

import (
	"cmp"
	"slices"

	"github.com/galley/galley/cooker/internal/variant"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// Planner settles the variants of every texture, whichever importer cooks it.
type Planner struct{}

// Plan takes the role from the setting, else from how the image is used, else
// from its name. A mod's image has every variant that its base's had, so that
// the base's materials still find theirs.
func (Planner) Plan(image variant.Subject) []variant.Planned {
	named := readName(image.Name, image.Folder)
	p := plan{forced: asset.RoleNamed(image.Settings.String("role"))}
	// An exporter may have converted an image that it embeds, and kept its name.
	p.directX = named.directX && !image.Embedded && image.Settings.String("flip_green") == ""
	for _, replaced := range image.Replaced {
		p.add(replaced, pack.ByBase)
	}
	fromBase := len(p.variants)
	// Of the base's variants, its pixels may have shown that the name misleads.
	p.lookUp = named.lookUp
	for _, use := range image.Uses {
		if use.Role != asset.NoRole {
			use.Flags |= asset.InMaterial
			p.add(use, pack.ByMaterial)
		} else if image.Embedded && use.Flags&asset.InAtlas != 0 {
			p.add(asset.Variant{Role: asset.RoleColor, Flags: asset.InAtlas}, pack.ByDefault)
		}
	}
	slices.SortFunc(p.variants[fromBase:], func(a, b variant.Planned) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Flags&asset.NoCoverage, b.Flags&asset.NoCoverage), cmp.Compare(a.Cutoff, b.Cutoff))
	})
	if len(p.variants) > 0 {
		// A name alone was not enough to drop the base's channels, and so is not here.
		p.variants[0].Tentative = image.Widened && named.tentative && p.forced == asset.NoRole
		return p.variants
	}
	if named.role == asset.NoRole {
		p.add(asset.Variant{Role: asset.RoleColor}, pack.ByDefault)
	} else {
		p.add(asset.Variant{Role: named.role}, pack.ByName)
	}
	p.variants[0].Tentative = p.forced == asset.NoRole && (named.tentative || named.role == asset.NoRole)
	return p.variants
}

// plan gathers the variants of one image.
type plan struct {
	// forced is the role that the setting gives, if any.
	forced          asset.Role
	lookUp, directX bool
	variants        []variant.Planned
}

// add lets uses that differ only in their samplers share a variant. It repeats
// only along the axes where all of them do, and is exact if any needs that. A
// variant of the base keeps its wrap.
func (p *plan) add(wanted asset.Variant, reason pack.RoleReason) {
	if p.forced != asset.NoRole {
		reason = pack.BySetting
	}
	planned := variant.Planned{Variant: p.recipe(wanted), Reason: reason}
	i := slices.IndexFunc(p.variants, func(other variant.Planned) bool { return alike(other.Variant, planned.Variant) })
	if i < 0 || reason == pack.ByBase && !slices.Contains(p.variants, planned) {
		p.variants = append(p.variants, planned)
		return
	}
	p.variants[i].Flags |= planned.Flags
	if p.variants[i].Reason != pack.ByBase {
		p.variants[i].Wrap &= planned.Wrap
	}
}

// recipe applies the image's setting and name to a use of it.
func (p *plan) recipe(use asset.Variant) asset.Variant {
	if use.Role != asset.RoleColor && use.Flags&asset.InMaterial != 0 {
		use.Flags |= asset.NoCoverage
	}
	use.Role = cmp.Or(p.forced, use.Role)
	if use.Role != asset.RoleColor {
		use.Cutoff = 0
		use.Flags &^= asset.NoCoverage
	}
	use.Flags &^= asset.DirectX
	if p.directX && use.Role == asset.RoleNormal {
		use.Flags |= asset.DirectX
	}
	if p.lookUp {
		use.Flags |= asset.LookUp
	}
	return use
}

// alike reports whether one texture can serve both variants.
func alike(a, b asset.Variant) bool {
	return a.Role == b.Role && a.Cutoff == b.Cutoff && (a.Flags^b.Flags)&(asset.NoCoverage|asset.InMaterial) == 0
}

// Fit weighs, in this order: the role, what alpha means, the cut-off, that the
// variant was made for a material, and the wrapping.
func (Planner) Fit(planned variant.Planned, use asset.Variant) (score int) {
	if use.Role == asset.NoRole {
		return -1
	}
	for _, fits := range [...]bool{
		planned.Role == use.Role || planned.Reason == pack.BySetting,
		(planned.Flags^use.Flags)&asset.NoCoverage == 0,
		planned.Cutoff == use.Cutoff,
		planned.Flags&asset.InMaterial != 0,
		planned.Wrap == use.Wrap,
	} {
		score *= 2
		if fits {
			score++
		}
	}
	return score
}

// Shipped gives a texture the role that its pixels showed.
func (Planner) Shipped(planned variant.Planned, overruled asset.Role) variant.Planned {
	if overruled != asset.NoRole {
		planned.Role = overruled
		planned.Reason = pack.ByPixels
		planned.Flags &^= asset.DirectX | asset.LookUp
	}
	return planned
}
