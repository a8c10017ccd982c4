package halfkernel

import "github.com/galley/galley/internal/lane"

type color [colors]lane.Float

func each(channel func(c int) lane.Float) color { return color{channel(0), channel(1), channel(2)} }

func (a color) add(b color) color { return each(func(c int) lane.Float { return a[c].Add(b[c]) }) }

func (a color) sub(b color) color { return each(func(c int) lane.Float { return a[c].Sub(b[c]) }) }

func (a color) scale(by lane.Float) color {
	return each(func(c int) lane.Float { return a[c].Mul(by) })
}

func (a color) dot(b color) lane.Float {
	return a[0].Mul(b[0]).Add(a[1].Mul(b[1])).Add(a[2].Mul(b[2]))
}

// tiny keeps a divisor from zero.
const tiny = 1e-6

func (a color) unit() color { return a.scale(lane.F(1).Div(a.dot(a).Sqrt().Add(lane.F(tiny)))) }

func pick(mask lane.Int, yes, no lane.Float) lane.Float {
	return mask.Select(yes.AsInt(), no.AsInt()).AsFloat()
}

func pickColor(mask lane.Int, yes, no color) color {
	return each(func(c int) lane.Float { return pick(mask, yes[c], no[c]) })
}

// exceeds compares two numbers, of which at most one is negative.
func exceeds(a, b lane.Float) lane.Int { return a.AsInt().Greater(b.AsInt()) }

func abs(f lane.Float) lane.Float { return f.AsInt().And(lane.I(1<<31 - 1)).AsFloat() }

// whole drops a fraction.
func whole(f lane.Float) lane.Float { return f.Int().Float() }

// scatter is the summed products of colours about their mean, of which only the
// upper triangle is kept.
type scatter [colors]color

func (s *scatter) include(offset color) {
	for a := range colors {
		for b := a; b < colors; b++ {
			s[a][b] = s[a][b].Add(offset[a].Mul(offset[b]))
		}
	}
}

func (s *scatter) row(a int) color {
	return each(func(b int) lane.Float { return s[min(a, b)][max(a, b)] })
}

func (s *scatter) times(v color) color {
	return each(func(c int) lane.Float { return s.row(c).dot(v) })
}

// axis returns the direction of most spread, by one step of power iteration from
// the row with the largest diagonal. It is zero where there is no spread.
func (s *scatter) axis() color {
	row := pickColor(exceeds(s[1][1], s[0][0]), s.row(1), s.row(0))
	row = pickColor(exceeds(s[2][2], s[0][0].Max(s[1][1])), s.row(2), row)
	return s.times(row.unit()).unit()
}
