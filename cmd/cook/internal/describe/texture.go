package describe

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/measure"
	"github.com/galley/galley/vfs"
)

// textureFacts describes one variant. A PSNR is left out where blocks lost nothing.
type textureFacts struct {
	Format       string `json:"format"`
	FormatReason string `json:"format_reason,omitempty"`
	Width        int    `json:"width"`
	Height       int    `json:"height"`
	Mips         int    `json:"mips"`
	Role         string `json:"role,omitempty"`
	Reason       string `json:"role_reason,omitempty"`
	Wrap         string `json:"wrap"`
	Cutoff       uint8  `json:"alpha_cutoff,omitempty"`
	Flags        string `json:"flags,omitempty"`
	Lossless     bool   `json:"lossless,omitempty"`
	// Lost lists the losses that the PSNRs do not count.
	Lost      []string `json:"lost,omitempty"`
	PSNR      float64  `json:"psnr,omitempty"`
	AlphaPSNR float64  `json:"alpha_psnr,omitempty"`
}

var formatReasons = map[ktx2.Reason]string{
	ktx2.BySetting:    "the format setting",
	ktx2.Small:        "no side is over 128",
	ktx2.Nearest:      "a material samples it with NEAREST",
	ktx2.LookUp:       "it is a look-up table or a distance field",
	ktx2.AtlasPage:    "it is a page of an atlas",
	ktx2.FewColors:    "it has few colours, and no material uses it",
	ktx2.OddSize:      "a side is not a multiple of four, and no material uses it",
	ktx2.DeepGray:     "it is grey of 16 bits",
	ktx2.TooLossy:     "blocks fell under 35 dB",
	ktx2.Compressible: "blocks reach 35 dB",
	ktx2.Searched:     "blocks reach 35 dB after a longer search",
}

var roleReasons = map[pack.RoleReason]string{
	pack.BySetting:  "the role setting",
	pack.ByMaterial: "how a material uses it",
	pack.ByBase:     "the asset that it overrides",
	pack.ByName:     "the suffix of its name",
	pack.ByDefault:  "the default",
	pack.ByPixels:   "its pixels",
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
	loss, origin := texture.Loss(), texture.Origin()
	facts := textureFacts{
		Format:       texture.Format.String(),
		FormatReason: formatReasons[origin.Reason],
		Width:        texture.Width,
		Height:       texture.Height,
		Mips:         texture.Levels,
		Role:         item.Variant.Role.String(),
		Reason:       roleReasons[item.Reason],
		Wrap:         wrapNames[item.Variant.Wrap],
		Cutoff:       item.Variant.Cutoff,
		Flags:        strings.Join(item.Variant.Flags.Names(), ", "),
		Lost:         otherLosses(texture),
		PSNR:         decibels(loss.Color, origin.Measured*texture.Format.Channels()),
		AlphaPSNR:    decibels(loss.Alpha, origin.Measured),
	}
	// A texture with no reason does not say what its source was.
	facts.Lossless = origin.Reason != ktx2.NoReason && loss == ktx2.Loss{} && facts.Lost == nil
	return facts, nil
}

func otherLosses(texture ktx2.Texture) (lost []string) {
	origin := texture.Origin()
	if origin.Reason != ktx2.NoReason && (origin.Width != texture.Width || origin.Height != texture.Height) {
		lost = append(lost, fmt.Sprintf("resampled from %dx%d", origin.Width, origin.Height))
	}
	if origin.Bits > 8 && texture.Format != ktx2.R16 {
		lost = append(lost, fmt.Sprintf("rounded from %d bits to 8", origin.Bits))
	}
	if origin.Dropped {
		lost = append(lost, "blue and alpha are dropped")
	}
	return lost
}

// decibels returns a PSNR to two places, or zero for the infinite one, which JSON cannot hold.
func decibels(squaredError uint64, samples int) float64 {
	if squaredError == 0 || samples <= 0 {
		return 0
	}
	return math.Round(100*measure.PSNR(squaredError, samples)) / 100
}
