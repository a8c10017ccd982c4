package texture

import (
	"bytes"
	"context"
	"image"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/ktx2"
)

// probeUniversal passes a Basis Universal texture on as it is, whatever its settings.
func probeUniversal(data []byte) (importer.Job, error) {
	if _, err := ktx2.OpenUniversal(data); err != nil {
		return importer.Job{}, problem.Problem{Message: "the Basis Universal texture is damaged: " + err.Error(), Fix: "restore the file, or export it again"}
	}
	return importer.Job{
		Memory: 2 * int64(len(data)),
		Cook:   func(context.Context) (importer.Result, error) { return importer.Result{Data: bytes.Clone(data)}, nil },
	}, nil
}

// storedRole corrects a tentative role by what a GPU format says of its channels.
func storedRole(stored *decode.Stored, role asset.Role) asset.Role {
	switch format := stored.Format; {
	case format.SRGB():
		return asset.RoleColor
	case role != asset.RoleColor:
		return role
	case format.Channels() == 1:
		return asset.RoleMask
	case format == ktx2.BC5 || format == ktx2.BC5Signed:
		return asset.RoleNormal
	case format.Channels() == 2, stored.Declared && !format.HDR():
		return asset.RoleData
	}
	return role
}

// keptLevels returns the source's own levels that serve as they are, of which there may be none.
func (j job) keptLevels() (first, count int) {
	stored := j.stored.Stored
	if stored == nil || !j.canKeepFormat(stored) {
		return 0, 0
	}
	// A mip of just the size that max_size asks for is better than one made from blocks.
	for first < stored.Levels && image.Pt(stored.LevelSize(first)) != j.size() {
		first++
	}
	_, compressed := stored.Format.Blocks()
	count = stored.Levels - first
	// Blocks would lose again if they were decoded, so only a setting asks that of them.
	needsMips := stored.WantsMips || j.has(asset.InMaterial) && !compressed && stored.Format.Bits() == 8
	if j.setting("mips") != "" {
		needsMips = j.source.Settings.Bool("mips")
		if !needsMips {
			count = min(count, 1)
		}
	}
	switch {
	case needsMips && count == 1 && j.size() != image.Pt(1, 1):
		return 0, 0
	case j.has(asset.InMaterial) && wholeBlocks(j.size(), stored.Format, ktx2.MaxSide) != j.size():
		return 0, 0
	}
	return first, count
}

// canKeepFormat reports whether the settings and the role can do with the source's texels.
func (j job) canKeepFormat(stored *decode.Stored) bool {
	format := stored.Format
	_, compressed := format.Blocks()
	switch {
	case j.setting("format") == "rgba8" && format.WithSRGB(false) != ktx2.RGBA8:
		return false
	case j.setting("format") == "blocks" && !compressed:
		return false
	case j.flipsGreen():
		return false
	case j.role == asset.RoleColor && format.Channels() < 3:
		return false // It would be drawn red.
	}
	// A material's shader reads from 0 to 1.
	return !j.has(asset.InMaterial) || format != ktx2.BC4Signed && format != ktx2.BC5Signed
}

// keep copies levels. A role that a setting or a material gives says whether they
// are sRGB, and so does any role if the file does not.
func (j job) keep(first, count int) (importer.Result, error) {
	stored := j.stored.Stored
	format := stored.Format
	if !stored.Declared || j.has(asset.InMaterial) || j.setting("role") != "" {
		format = format.WithSRGB(j.role == asset.RoleColor)
	}
	output, err := stored.Copy(format, first, count)
	if err != nil {
		return importer.Result{}, err
	}
	output.SetOrigin(ktx2.Origin{
		Width:    stored.Width,
		Height:   stored.Height,
		Measured: output.Width * output.Height * output.Faces(),
		Reason:   ktx2.Kept,
		Bits:     uint8(format.Bits()),
	})
	return j.result(encoded{data: output.Bytes()}), nil
}
