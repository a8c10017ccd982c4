package describe

import (
	"encoding/json"
	"math"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/measure"
	"github.com/galley/galley/vfs"
)

// textureFacts describes one variant. A PSNR is left out where nothing was lost.
type textureFacts struct {
	Format    string  `json:"format"`
	Width     int     `json:"width"`
	Height    int     `json:"height"`
	Mips      int     `json:"mips"`
	Role      string  `json:"role,omitempty"`
	Reason    string  `json:"role_reason,omitempty"`
	Wrap      string  `json:"wrap"`
	Cutoff    uint8   `json:"alpha_cutoff,omitempty"`
	Lossless  bool    `json:"lossless,omitempty"`
	PSNR      float64 `json:"psnr,omitempty"`
	AlphaPSNR float64 `json:"alpha_psnr,omitempty"`
}

var roleReasons = map[pack.RoleReason]string{
	pack.BySetting:  "the role setting",
	pack.ByMaterial: "how a material uses it",
	pack.ByBase:     "the asset that it overrides",
	pack.ByName:     "the suffix of its name",
	pack.ByDefault:  "the default",
	pack.ByPixels:   "its pixels, which do not fit the suffix of its name",
}

var wrapNames = map[asset.Wrap]string{
	0:                             "clamp",
	asset.RepeatU:                 "repeat u, clamp v",
	asset.RepeatV:                 "clamp u, repeat v",
	asset.RepeatU | asset.RepeatV: "repeat",
}

func describeTexture(texture vfs.Entry) ([]byte, error) {
	var variants []textureFacts
	for _, entry := range texture.Variants() {
		facts, err := describeVariant(entry)
		if err != nil {
			return nil, err
		}
		variants = append(variants, facts)
	}
	return json.Marshal(struct {
		textureFacts
		Others []textureFacts `json:"other_variants,omitempty"`
	}{variants[0], variants[1:]})
}

func describeVariant(entry vfs.Entry) (textureFacts, error) {
	item, err := entry.Item()
	if err != nil {
		return textureFacts{}, err
	}
	data, err := entry.VerifiedBytes()
	if err != nil {
		return textureFacts{}, err
	}
	texture, err := ktx2.Open(data)
	if err != nil {
		return textureFacts{}, err
	}
	loss, texels := texture.Loss(), texture.Width*texture.Height
	return textureFacts{
		Format: texture.Format.String(), Width: texture.Width, Height: texture.Height, Mips: texture.Levels,
		Role: item.Variant.Role.String(), Reason: roleReasons[item.Reason], Wrap: wrapNames[item.Variant.Wrap], Cutoff: item.Variant.Cutoff,
		Lossless: loss == ktx2.Loss{}, PSNR: decibels(loss.Color, texels*texture.Format.Channels()), AlphaPSNR: decibels(loss.Alpha, texels),
	}, nil
}

// decibels returns a PSNR to two places, or zero for the infinite one, which JSON cannot hold.
func decibels(squaredError uint64, samples int) float64 {
	if squaredError == 0 {
		return 0
	}
	return math.Round(100*measure.PSNR(squaredError, samples)) / 100
}
