package texture

import (
	"image"
	"math"
	"slices"

	"github.com/galley/galley/formats/asset"
)

// census samples an image on a grid, to tell whether it can have the role that
// its name suggests: button_normal.png and robot_arm.png are pictures.
type census struct {
	size image.Point
	y    int

	// shown counts the samples that are not background, and chroma sums how
	// far each is from grey.
	shown, chroma int
	// Read as vectors, so many have a length of one, point into the surface, or
	// could be tangent-space normals. Tilt sums X and Y of the last kind.
	unit, backward, tangent int
	tilt                    image.Point
	// Steps counts the neighbours that differ. Change sums the difference of the
	// channel that moves most, and shared how much of it all three have.
	steps, change, shared int
}

// gridSide is about how many samples are taken along each side.
const gridSide = 64

// add takes the next whole rows.
func (c *census) add(pixels []byte) {
	// Odd steps do not lock on to a pattern that tiles.
	across, down := c.size.X/gridSide|1, c.size.Y/gridSide|1
	for row := range slices.Chunk(pixels, 4*c.size.X) {
		for x := 0; c.y%down == 0 && x < c.size.X; x += across {
			c.sample([4]byte(row[4*x:]))
			c.compare([4]byte(row[4*max(x-across, 0):]), [4]byte(row[4*x:]))
		}
		c.y++
	}
}

// isPadding reports the black that bakers leave between UV islands.
func isPadding(texel [4]byte) bool { return max(texel[0], texel[1], texel[2]) < 8 }

func (c *census) sample(texel [4]byte) {
	const one = 255 * 255
	x, y, z := 2*int(texel[0])-255, 2*int(texel[1])-255, 2*int(texel[2])-255
	flat, length := x*x+y*y, x*x+y*y+z*z
	// Filtering shortens normals, and a two-channel map leaves blue at zero.
	tangent := flat < one*11/10 && (texel[2] < unusedBlue || texel[2] >= forwardBlue && length > one/2)
	if isPadding(texel) || texel[3] == 0 && !tangent {
		return
	}
	c.shown++
	c.chroma += int(slices.Max(texel[:3]) - slices.Min(texel[:3]))
	if length > one*9/10 && length < one*11/10 {
		c.unit++
	}
	if isBackward(texel[2]) {
		c.backward++
	}
	if tangent {
		c.tangent, c.tilt = c.tangent+1, c.tilt.Add(image.Pt(x, y))
	}
}

// compare takes two neighbours. A transparent one counts as black, so that the
// outline of a cut-out in flat colours shows as shading.
func (c *census) compare(a, b [4]byte) {
	if a[3] != 0 && isPadding(a) || b[3] != 0 && isPadding(b) {
		return
	}
	step := func(i int) int { return int(a[i])*int(min(a[3], 1)) - int(b[i])*int(min(b[3], 1)) }
	low, high := min(step(0), step(1), step(2)), max(step(0), step(1), step(2))
	c.steps += min(max(high, -low), 1)
	c.change += max(high, -low)
	c.shared += max(low, -high, 0)
}

// shaded reports whether the channels rise and fall together, as light makes
// them do in a picture. Packed channels are independent.
func (c *census) shaded() bool { return c.shared > c.change/8 }

// tangentSpace reports whether most samples are normals that, taken together,
// point straight out of the surface. One sky blue alone is a valid normal.
func (c *census) tangentSpace() bool {
	const mostTilt = 255 / 4
	mean := c.tilt.Div(max(c.tangent, 1))
	return c.tangent > c.shown/2 && c.backward <= c.shown/10 && mean.X*mean.X+mean.Y*mean.Y <= mostTilt*mostTilt
}

// vectors reports whether the samples are varied directions, as in an object-space map.
func (c *census) vectors() bool {
	return c.unit > c.shown*9/10 && c.steps > c.shown/8 && !c.shaded()
}

// role returns the suggested role, unless the pixels plainly have another.
func (c *census) role(suggested asset.Role) asset.Role {
	const faintTint = 2
	tinted := c.chroma > faintTint*c.shown
	// One flat colour is a swatch, unless it has a channel full on and another off.
	swatch := c.steps == 0 && c.chroma < math.MaxUint8*c.shown
	switch {
	case suggested == asset.RoleNormal && c.tangentSpace():
		return suggested
	case suggested == asset.RoleMask && c.tangentSpace() && c.unit > c.shown*3/4:
		return asset.RoleNormal
	case suggested == asset.RoleNormal && c.vectors():
		return asset.RoleData
	case suggested == asset.RoleNormal,
		suggested == asset.RoleData && c.shaded(),
		suggested == asset.RoleMask && tinted && (c.shaded() || swatch):
		return asset.RoleColor
	}
	return suggested
}
