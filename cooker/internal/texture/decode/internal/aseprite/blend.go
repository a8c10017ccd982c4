package aseprite

import "math"

// mode is a layer's blend mode. The first sixteen are those of the W3C's
// "Compositing and Blending Level 1", on sRGB values of eight bits.
type mode uint16

const (
	normal mode = iota
	multiply
	screen
	overlay
	darken
	lighten
	colorDodge
	colorBurn
	hardLight
	softLight
	difference
	exclusion
	hue
	saturation
	colorize
	luminosity
	addition
	subtract
	divide
	modeCount
)

func (m mode) mixesChannels() bool { return m >= hue && m <= luminosity }

// blend draws a pixel on another.
//
// A mode needs something below to act on. So the source is drawn both plainly and
// with its mode, and the result moves from the first to the second by the alpha
// below, and once more by the share that both cover. The W3C has only the first
// of those moves; Aseprite's exports show both.
func (m mode) blend(below, source color, opacity int) color {
	cover := times(int(source[alpha]), opacity)
	plain := over(below, source, cover)
	if m == normal || below[alpha] == 0 {
		return plain
	}
	mixed := over(below, m.mix(below, source), cover)
	return towards(towards(plain, mixed, int(below[alpha])), mixed, times(int(below[alpha]), cover))
}

// over lays a colour with the alpha cover on a pixel.
func over(below, source color, cover int) color {
	if cover == 0 {
		return below
	}
	total := cover + int(below[alpha]) - times(cover, int(below[alpha]))
	for i := range alpha {
		below[i] += uint8((int(source[i]) - int(below[i])) * cover / total)
	}
	below[alpha] = uint8(total)
	return below
}

// towards moves a colour by share/255 of the way to another of the same alpha.
func towards(from, to color, share int) color {
	for i := range alpha {
		from[i] += uint8(times(int(to[i])-int(from[i]), share))
	}
	return from
}

// times multiplies two fractions of 255, by Jim Blinn's rounding without a division.
func times(a, b int) int {
	product := a*b + 128
	return (product + product>>8) >> 8
}

// quotient divides two fractions of 255, and stops at one.
func quotient(a, b int) int {
	switch {
	case a == 0:
		return 0
	case a >= b:
		return 255
	}
	return (a*255 + b/2) / b
}

// mix returns the colour that a mode makes of two opaque ones.
func (m mode) mix(below, source color) (mixed color) {
	if m.mixesChannels() {
		return m.mixShades(shadeOf(below), shadeOf(source)).color()
	}
	for i := range alpha {
		mixed[i] = uint8(m.mixChannel(int(below[i]), int(source[i])))
	}
	return mixed
}

func (m mode) mixChannel(below, source int) int {
	switch m {
	case multiply:
		return times(below, source)
	case screen:
		return below + source - times(below, source)
	case overlay:
		return hardLight.mixChannel(source, below)
	case darken:
		return min(below, source)
	case lighten:
		return max(below, source)
	case colorDodge:
		return quotient(below, 255-source)
	case colorBurn:
		return 255 - quotient(255-below, source)
	case hardLight:
		if source < 128 {
			return multiply.mixChannel(below, 2*source)
		}
		return screen.mixChannel(below, 2*source-255)
	case softLight:
		return int(float64(soften(float64(below)/255, float64(source)/255)*255) + 0.5)
	case difference:
		return max(below-source, source-below)
	case exclusion:
		return below + source - 2*times(below, source)
	case addition:
		return min(below+source, 255)
	case subtract:
		return max(below-source, 0)
	case divide:
		return quotient(below, source)
	}
	return source
}

// soften is soft light. Here and below, each product is converted before it is
// added, so that no processor fuses the two.
func soften(below, source float64) float64 {
	strength := float64(2*source) - 1
	if strength <= 0 {
		return below + float64(strength*below*(1-below))
	}
	lit := math.Sqrt(below)
	if below <= 0.25 {
		lit = float64((float64((float64(16*below)-12)*below) + 4) * below)
	}
	return below + float64(strength*(lit-below))
}

// shade is red, green and blue, from 0 to 1.
type shade [3]float64

func shadeOf(c color) shade {
	return shade{float64(c[0]) / 255, float64(c[1]) / 255, float64(c[2]) / 255}
}

func (s shade) color() color { return color{uint8(255 * s[0]), uint8(255 * s[1]), uint8(255 * s[2])} }

func (m mode) mixShades(below, source shade) shade {
	switch m {
	case hue:
		return source.withSaturation(below.saturation()).withLuminosity(below.luminosity())
	case saturation:
		return below.withSaturation(source.saturation()).withLuminosity(below.luminosity())
	case colorize:
		return source.withLuminosity(below.luminosity())
	}
	return below.withLuminosity(source.luminosity())
}

func (s shade) least() float64      { return min(s[0], s[1], s[2]) }
func (s shade) most() float64       { return max(s[0], s[1], s[2]) }
func (s shade) saturation() float64 { return s.most() - s.least() }

func (s shade) luminosity() float64 {
	return float64(0.3*s[0]) + float64(0.59*s[1]) + float64(0.11*s[2])
}

func (s shade) withSaturation(wanted float64) (result shade) {
	if s.saturation() > 0 {
		for i := range s {
			result[i] = (s[i] - s.least()) * wanted / s.saturation()
		}
	}
	return result
}

// withLuminosity shifts a shade, and draws it towards grey until it is in range.
func (s shade) withLuminosity(wanted float64) shade {
	shift := wanted - s.luminosity()
	for i := range s {
		s[i] += shift
	}
	gray, least, most := s.luminosity(), s.least(), s.most()
	for i := range s {
		if least < 0 {
			s[i] = gray + (s[i]-gray)*gray/(gray-least)
		}
		if most > 1 {
			s[i] = gray + (s[i]-gray)*(1-gray)/(most-gray)
		}
	}
	return s
}
