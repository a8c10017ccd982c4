package texture

import (
	"cmp"
	"slices"

	"github.com/galley/galley/cooker/internal/variant"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/pack"
)

// Planner settles the role, wrapping and alpha cut-off of every texture,
// whichever importer cooks it.
type Planner struct{}

// Plan takes the role from the setting, else from how the image is used, else
// from its name. A mod's image has every variant that its base's had, so that
// the base's materials still find theirs.
func (Planner) Plan(image variant.Subject) []variant.Planned {
	p := plan{forced: asset.RoleNamed(image.Settings.String("role"))}
	for _, replaced := range image.Replaced {
		p.add(replaced, pack.ByBase)
	}
	fromBase := len(p.variants)
	for _, use := range image.Uses {
		if use.Role != asset.NoRole {
			p.add(use, pack.ByMaterial)
		}
	}
	slices.SortFunc(p.variants[fromBase:], func(a, b variant.Planned) int {
		return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Cutoff, b.Cutoff))
	})
	if len(p.variants) > 0 {
		return p.variants
	}
	if role, tentative := roleByName(image.Name); role != asset.NoRole {
		p.add(asset.Variant{Role: role}, pack.ByName)
		p.variants[0].Tentative = tentative && p.forced == asset.NoRole
	} else {
		p.add(asset.Variant{Role: asset.RoleColor}, pack.ByDefault)
	}
	return p.variants
}

// plan gathers the variants of one image.
type plan struct {
	// forced is the role that the setting gives, if any.
	forced   asset.Role
	variants []variant.Planned
}

// add lets uses that differ only in wrapping share a variant, which repeats only
// along the axes where all of them do. A variant of the base stays as it is.
func (p *plan) add(wanted asset.Variant, reason pack.RoleReason) {
	if p.forced != asset.NoRole {
		wanted.Role, reason = p.forced, pack.BySetting
	}
	if wanted.Role != asset.RoleColor {
		wanted.Cutoff = 0
	}
	planned := variant.Planned{Variant: wanted, Reason: reason}
	i := slices.IndexFunc(p.variants, func(other variant.Planned) bool { return other.Role == wanted.Role && other.Cutoff == wanted.Cutoff })
	switch {
	case i < 0 || reason == pack.ByBase && !slices.Contains(p.variants, planned):
		p.variants = append(p.variants, planned)
	case p.variants[i].Reason != pack.ByBase:
		p.variants[i].Wrap &= wanted.Wrap
	}
}

// Fit weighs the role above the cut-off, and that above the wrapping.
func (Planner) Fit(planned variant.Planned, use asset.Variant) (score int) {
	if use.Role == asset.NoRole {
		return -1
	}
	if planned.Role == use.Role || planned.Reason == pack.BySetting {
		score += 4
	}
	if planned.Cutoff == use.Cutoff {
		score += 2
	}
	if planned.Wrap == use.Wrap {
		score++
	}
	return score
}

// Shipped gives a texture the role that its pixels showed.
func (Planner) Shipped(planned variant.Planned, overruled asset.Role) variant.Planned {
	if overruled != asset.NoRole {
		planned.Role, planned.Reason = overruled, pack.ByPixels
	}
	return planned
}
