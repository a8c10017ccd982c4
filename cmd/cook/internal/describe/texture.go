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
	Cube         bool   `json:"cube,omitempty"`
	// NeedsTranscoder marks Basis Universal, which ships as it came.
	NeedsTranscoder bool   `json:"needs_transcoder,omitempty"`
	Role            string `json:"role,omitempty"`
	Reason          string `json:"role_reason,omitempty"`
	Wrap            string `json:"wrap"`
	Cutoff          uint8  `json:"alpha_cutoff,omitempty"`
	Flags           string `json:"flags,omitempty"`
	Lossless        bool   `json:"lossless,omitempty"`
	// Lost lists the losses that the PSNRs do not count.
	Lost      []string `json:"lost,omitempty"`
	PSNR      float64  `json:"psnr,omitempty"`
	AlphaPSNR float64  `json:"alpha_psnr,omitempty"`
}

var formatReasons = map[ktx2.Reason]string{
	ktx2.BySetting:     "the format setting",
	ktx2.Small:         "no side is over 128",
	ktx2.Nearest:       "a material samples it with NEAREST",
	ktx2.LookUp:        "it is a look-up table or a distance field",
	ktx2.AtlasPage:     "it is a page of an atlas",
	ktx2.FewColors:     "it has few colours, and no material uses it",
	ktx2.OddSize:       "a side is not a multiple of four, and no material uses it",
	ktx2.DeepGray:      "it is grey of 16 bits",
	ktx2.TooLossy:      "blocks fell under 35 dB",
	ktx2.Compressible:  "blocks reach 35 dB",
	ktx2.Searched:      "blocks reach 35 dB after a longer search",
	ktx2.Kept:          "its source is in that format",
	ktx2.NotLight:      "its floats are data, or have alpha or negative values",
	ktx2.Light:         "blocks reach 40 dB on the bits of half floats",
	ktx2.LightTooLossy: "blocks fell under 40 dB on the bits of half floats",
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
	facts := textureFacts{
		Role:   item.Variant.Role.String(),
		Reason: roleReasons[item.Reason],
		Wrap:   wrapNames[item.Variant.Wrap],
		Cutoff: item.Variant.Cutoff,
		Flags:  strings.Join(item.Variant.Flags.Names(), ", "),
	}
	if ktx2.IsUniversal(data) {
		err = facts.addUniversal(data)
	} else {
		err = facts.addCooked(data)
	}
	return facts, err
}

func (f *textureFacts) addUniversal(data []byte) error {
	universal, err := ktx2.OpenUniversal(data)
	f.Format = universal.String()
	f.FormatReason = "it ships unchanged, and needs the engine's transcoder"
	f.NeedsTranscoder = true
	f.Width, f.Height = universal.Width, universal.Height
	f.Mips = universal.Levels
	f.Cube = universal.Cube
	return err
}

func (f *textureFacts) addCooked(data []byte) error {
	texture, err := ktx2.Open(data)
	if err != nil {
		return err
	}
	loss, origin := texture.Loss(), texture.Origin()
	f.Format = texture.Format.String()
	f.FormatReason = formatReasons[origin.Reason]
	f.Width, f.Height = texture.Width, texture.Height
	f.Mips = texture.Levels
	f.Cube = texture.Cube
	f.Lost = otherLosses(texture)
	f.PSNR = decibels(texture.Format, loss.Color, origin.Measured*texture.Format.Channels())
	f.AlphaPSNR = decibels(texture.Format, loss.Alpha, origin.Measured)
	// A texture with no reason does not say what its source was.
	f.Lossless = origin.Reason != ktx2.NoReason && loss == ktx2.Loss{} && f.Lost == nil
	return nil
}

func otherLosses(texture ktx2.Texture) (lost []string) {
	origin := texture.Origin()
	if origin.Reason != ktx2.NoReason && (origin.Width != texture.Width || origin.Height != texture.Height) {
		lost = append(lost, fmt.Sprintf("resampled from %dx%d", origin.Width, origin.Height))
	}
	if bits := texture.Format.Bits(); int(origin.Bits) > bits {
		lost = append(lost, fmt.Sprintf("rounded from %d bits to %d", origin.Bits, bits))
	}
	if origin.Clamped {
		lost = append(lost, "values that the format cannot hold are clamped")
	}
	if origin.Dropped && texture.Format.HDR() {
		lost = append(lost, "alpha is dropped")
	} else if origin.Dropped {
		lost = append(lost, "blue and alpha are dropped")
	}
	return lost
}

// decibels returns a PSNR to two places, or zero for the infinite one, which JSON cannot hold.
func decibels(format ktx2.Format, squaredError uint64, samples int) float64 {
	if squaredError == 0 || samples <= 0 {
		return 0
	}
	return math.Round(100*measure.PSNRUpTo(format.Peak(), squaredError, samples)) / 100
}
