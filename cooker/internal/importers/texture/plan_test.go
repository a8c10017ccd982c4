package texture

import (
	"slices"
	"testing"

	"github.com/galley/galley/cooker/internal/variant"
	"github.com/galley/galley/cooker/settings"
	"github.com/galley/galley/formats/asset"
)

func TestVariants(t *testing.T) {
	const used = asset.InMaterial
	picture := func(flags asset.Flags) asset.Variant { return asset.Variant{Role: asset.RoleColor, Flags: flags} }
	normal := func(flags asset.Flags) asset.Variant { return asset.Variant{Role: asset.RoleNormal, Flags: flags} }
	list := func(variants ...asset.Variant) []asset.Variant { return variants }
	unflipped := settings.Values{}.With(settings.Value{Name: "flip_green", Text: "false"})
	for name, c := range map[string]struct {
		image variant.Subject
		want  []asset.Variant
	}{
		"one sampler needs it exact": {variant.Subject{Uses: list(picture(0), picture(asset.Nearest))}, list(picture(used | asset.Nearest))},
		"opaque and blended":         {variant.Subject{Uses: list(picture(asset.NoCoverage), picture(0))}, list(picture(used), picture(used|asset.NoCoverage))},
		"a mod uses a sprite":        {variant.Subject{Replaced: list(picture(0)), Uses: list(picture(0))}, list(picture(0), picture(used))},
		"no table in the base":       {variant.Subject{Name: "font_sdf", Replaced: list(picture(0))}, list(picture(0))},
		"DirectX":                    {variant.Subject{Name: "a_normal_dx", Uses: list(normal(0))}, list(normal(used | asset.DirectX))},
		"DirectX, but set":           {variant.Subject{Name: "a_normal_dx", Settings: unflipped}, list(normal(0))},
		"DirectX, but embedded":      {variant.Subject{Name: "a_normal_dx", Embedded: true}, list(normal(0))},
		"DirectX only in the base":   {variant.Subject{Name: "b", Replaced: list(normal(asset.DirectX))}, list(normal(0))},
	} {
		planned := Planner{}.Plan(c.image)
		var got []asset.Variant
		for _, one := range planned {
			got = append(got, one.Variant)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
		for _, use := range c.image.Uses {
			best := slices.MaxFunc(planned, func(a, b variant.Planned) int { return Planner{}.Fit(a, use) - Planner{}.Fit(b, use) })
			if best.Flags&used == 0 || (best.Flags^use.Flags)&asset.NoCoverage != 0 {
				t.Errorf("%s: %v is served by %v", name, use, best.Variant)
			}
		}
	}
}
