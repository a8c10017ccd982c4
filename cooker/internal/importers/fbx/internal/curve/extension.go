package curve

import "github.com/galley/galley/cooker/internal/importers/fbx/internal/record"

// The ways in which a curve goes on past its keys. In any other, it holds.
const (
	repeats     = 'R'
	accumulates = 'A'
	mirrors     = 'M'
	keepsSlope  = 'K'
)

// extension is what a curve does on one side of its keys.
type extension struct {
	way int64
	// cycles is how often it repeats, or negative for ever.
	cycles int64
}

func readExtension(r record.Record) extension {
	e := extension{way: r.Child("Type").Values().Int(), cycles: -1}
	if cycles := r.Child("Repetition"); cycles.Exists() {
		e.cycles = cycles.Values().Int()
	}
	return e
}

// beyond returns the value at a time that lies past one end, which is that key.
func (c *Curve) beyond(time int64, e extension, end int) float64 {
	last := len(c.Times) - 1
	length := c.Times[last] - c.Times[0]
	switch {
	case length == 0:
	case e.way == keepsSlope:
		return float64(c.values[end]) + float64(c.slopeAtEnd(end)*(float64(time-c.Times[end])/c.ticksPerSecond))
	case e.cycles != 0 && (e.way == repeats || e.way == accumulates || e.way == mirrors):
		direction := int64(1)
		if end == 0 {
			direction = -1
		}
		distance := direction * (time - c.Times[end])
		cycle := (distance-1)/length + 1
		within := distance - (cycle-1)*length
		if e.cycles > 0 && cycle > e.cycles {
			cycle, within = e.cycles, length
		}
		if e.way == mirrors && cycle%2 == 1 {
			within = length - within
		}
		value := c.At(c.Times[last-end] + direction*within)
		if e.way == accumulates {
			value += float64(float64(cycle) * float64(c.values[end]-c.values[last-end]))
		}
		return value
	}
	return float64(c.values[end])
}

func (c *Curve) slopeAtEnd(end int) float64 {
	span := max(end-1, 0)
	switch flags, _ := c.attributes(span); {
	case flags&stepped != 0:
		return 0
	case flags&cubic != 0:
		return c.slope(end, end == 0)
	}
	return c.secant(span, span+1)
}
