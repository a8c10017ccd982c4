package motion

import (
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/curve"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/vec"
)

// track is what each layer that keys a property adds to it, from the lowest.
type track []contribution

type contribution struct {
	layer  *layer
	curves [3]*curve.Curve
	// still has the value of each lane with no curve that moves, where stated is set.
	still  Triple
	stated [3]bool
}

type layer struct {
	object *scene.Object
	// lowest marks the layer that stands in place of the nodes' own values.
	lowest bool
	// share is its weight from 0 to 1, unless keyedShare is set.
	share                             float64
	keyedShare                        *curve.Curve
	adds, addsAngles, multipliesScale bool
}

// appendCurves appends those that make the track move.
func (tr track) appendCurves(curves []*curve.Curve) []*curve.Curve {
	for i := range tr {
		c := &tr[i]
		for _, keys := range [...]*curve.Curve{c.curves[0], c.curves[1], c.curves[2], c.layer.keyedShare} {
			if keys != nil {
				curves = append(curves, keys)
			}
		}
	}
	return curves
}

func (l *layer) shareAt(tick int64) float64 {
	share := l.share
	if l.keyedShare != nil {
		share = l.keyedShare.At(tick) / 100
	}
	return min(max(share, 0), 1)
}

// at returns the layer's own value. A lane that it says nothing of is otherwise.
func (c *contribution) at(tick int64, otherwise Triple) Triple {
	for lane, keys := range c.curves {
		if keys != nil {
			otherwise[lane] = keys.At(tick)
		} else if c.stated[lane] {
			otherwise[lane] = c.still[lane]
		}
	}
	return otherwise
}

// over blends the layer with the value of those below it.
func (c *contribution) over(below Triple, tick int64, multiplies bool) Triple {
	share := c.layer.shareAt(tick)
	switch {
	case !c.layer.adds && share == 1:
		return c.at(tick, below)
	case c.layer.adds && multiplies:
		for lane, x := range c.at(tick, ones) {
			below[lane] *= power(x, share)
		}
	case c.layer.adds:
		for lane, x := range c.at(tick, Triple{}) {
			below[lane] += float64(x * share)
		}
	case multiplies:
		for lane, x := range c.at(tick, below) {
			below[lane] = power(below[lane], 1-share) * power(x, share)
		}
	default:
		for lane, x := range c.at(tick, below) {
			below[lane] = curve.Lerp(below[lane], x, share)
		}
	}
	return below
}

// isPlain reports whether only the lowest layer keys it, as in nearly every file.
func (tr track) isPlain() bool { return len(tr) == 1 && tr[0].layer.lowest }

// at returns the value of a property, given the one that it has at rest.
func (tr track) at(tick int64, value Triple, isScale bool) Triple {
	if tr.isPlain() {
		return tr[0].at(tick, value)
	}
	for i := range tr {
		value = tr[i].over(value, tick, isScale && tr[i].layer.multipliesScale)
	}
	return value
}

// turnAt blends each layer's angles with those below, or its rotation with theirs.
func (tr track) turnAt(tick int64, angles Triple, order [3]int) vec.Quat {
	if tr.isPlain() {
		return euler(tr[0].at(tick, angles), order)
	}
	for i := range tr {
		c, share := &tr[i], float32(tr[i].layer.shareAt(tick))
		if c.layer.addsAngles || !c.layer.adds && share == 1 {
			angles = c.over(angles, tick, false)
			continue
		}
		turn := euler(angles, order)
		if c.layer.adds {
			turn = turn.Mul(noTurn.Slerp(euler(c.at(tick, Triple{}), order), share))
		} else {
			turn = turn.Slerp(euler(c.at(tick, angles), order), share)
		}
		if i == len(tr)-1 {
			return turn
		}
		angles = anglesOf(turn, order)
	}
	return euler(angles, order)
}
