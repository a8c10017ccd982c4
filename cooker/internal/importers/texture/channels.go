package texture

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/ktx2"
)

var errNotGray = errors.New("the mask has more than one channel")

// checkedRows reads a source, and watches the channels that its format drops.
type checkedRows struct {
	rows      decode.Rows
	format    ktx2.Format
	flipGreen bool
	// census is nil unless the role is in doubt.
	census *census

	texels, translucent, backward int
}

func (c *checkedRows) read(pixels []byte) error {
	if err := c.rows.Read(pixels); err != nil {
		return err
	}
	switch {
	case c.format == ktx2.BC4 && !isOpaqueGray(pixels), c.format == ktx2.R16 && !isDeepGray(pixels):
		return errNotGray
	case c.format == ktx2.BC5:
		c.inspectNormals(pixels)
	}
	if c.census != nil {
		c.census.add(pixels)
	}
	if c.flipGreen {
		for i := 1; i < len(pixels); i += 4 {
			pixels[i] = ^pixels[i]
		}
	}
	return nil
}

func isOpaqueGray(pixels []byte) bool {
	const colors, alphas = 0x0000ffff_0000ffff, 0xff000000_ff000000
	// An odd last pixel is the only one that the pairs miss.
	last := uint64(binary.LittleEndian.Uint32(pixels[len(pixels)-4:])) * (1<<32 + 1)
	differs, common := last^last>>8, last
	for i := 0; i < len(pixels)-7; i += 8 {
		pair := binary.LittleEndian.Uint64(pixels[i : i+8])
		differs, common = differs|(pair^pair>>8), common&pair
	}
	return differs&colors == 0 && common&alphas == alphas
}

// isDeepGray takes the pixels of decode.File.AsDeepGray.
func isDeepGray(pixels []byte) bool {
	var differs uint32
	for ; len(pixels) >= 4; pixels = pixels[4:] {
		differs |= binary.LittleEndian.Uint32(pixels)
	}
	return differs>>16 == 0
}

// Blue under unusedBlue is what a two-channel map leaves, and no Z at all.
const unusedBlue, forwardBlue = 16, 96

// isBackward reports whether a normal's Z is clearly negative.
func isBackward(blue uint8) bool { return blue >= unusedBlue && blue < forwardBlue }

// inspectNormals counts the texels with alpha, and those that point backward.
func (c *checkedRows) inspectNormals(pixels []byte) {
	const opaqueAndForward = 0xff800000_ff800000
	c.texels += len(pixels) / 4
	for len(pixels) >= 4 {
		if len(pixels) >= 16 && binary.LittleEndian.Uint64(pixels)&binary.LittleEndian.Uint64(pixels[8:])&opaqueAndForward == opaqueAndForward {
			pixels = pixels[16:]
			continue
		}
		if pixels[3] != math.MaxUint8 {
			c.translucent++
		}
		if isBackward(pixels[2]) && !hasWholeRangeZ([4]byte(pixels)) {
			c.backward++
		}
		pixels = pixels[4:]
	}
}

func (c *checkedRows) warnings() (warnings problem.List) {
	const keepAll = `set role = "data" to keep every channel`
	if c.translucent > 0 {
		warnings = append(warnings, problem.Problem{Code: codes.NormalMapAlpha, Message: "a normal map keeps only X and Y, so this image's alpha is dropped", Fix: keepAll})
	}
	if c.backward > c.texels/20 {
		warnings = append(warnings, problem.Problem{Code: codes.NotTangentSpace, Message: "this is not a tangent-space normal map: much of its blue points into the surface, and is dropped", Fix: keepAll})
	}
	return warnings
}
