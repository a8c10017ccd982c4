package motion

import (
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/curve"
	"github.com/galley/galley/cooker/internal/importers/fbx/internal/scene"
	"github.com/galley/galley/formats/vec"
)

// Motion is where a take puts a node. It goes straight from each place to the next.
type Motion struct {
	// Times are in seconds from the start of the take.
	Times  []float32
	Places []Place
	// Keyed says which of Translation, Rotation and Scaling the take states.
	Keyed [len(propertyNames)]bool
}

// scaleChange is how a take changes a node's Place.WholeScale.
type scaleChange struct {
	track track
	// curves are those that make it move. With none, it is that of still.
	curves []*curve.Curve
	still  Place
}

// Move samples a node, whose parent has been moved before it. The motion has no
// times if the take leaves the node at rest, or the file is past its limit.
func (t *Take) Move(n *Node) (m Motion) {
	var tracks [len(propertyNames)]track
	for property := range tracks {
		tracks[property] = t.tracks[target{object: n.Object, property: property}]
		m.Keyed[property] = tracks[property] != nil
	}
	above, follows := t.rescaled[n.Parent]
	follows = follows && n.followsScale()
	if !follows && m.Keyed == [len(propertyNames)]bool{} {
		return m
	}
	if !follows {
		above = scaleChange{}
	}
	scaling := tracks[Scaling].appendCurves(slices.Clip(above.curves))
	var room [9]*curve.Curve
	curves := tracks[Rotation].appendCurves(tracks[Translation].appendCurves(append(room[:0], scaling...)))
	ticks := t.ticks(curves)
	const placeSize = 80
	if !t.scene.Spend(int64(len(ticks)) * int64(placeSize+len(curves))) {
		return Motion{}
	}
	m.Times, m.Places = t.seconds(ticks), make([]Place, len(ticks))
	for i, tick := range ticks {
		m.Places[i] = n.place(
			tracks[Translation].at(tick, n.values[Translation], false),
			tracks[Rotation].turnAt(tick, n.values[Rotation], n.order),
			tracks[Scaling].at(tick, n.values[Scaling], true))
		if len(above.curves) == 0 && i > 0 {
			m.Places[i].Undone, m.Places[i].Inherited = m.Places[0].Undone, m.Places[0].Inherited
		} else if n.followsScale() {
			parent := t.scaleAt(n.Parent, tick)
			n.inherit(&m.Places[i], &parent)
		}
	}
	if first := m.Places[0]; len(scaling) > 0 || first.Scale != n.Rest.Scale || first.Inherited != n.Rest.Inherited {
		t.rescaled[n] = scaleChange{tracks[Scaling], scaling, first}
	}
	return m
}

// scaleAt returns a place of which only the scales are right.
func (t *Take) scaleAt(n *Node, tick int64) Place {
	change, changes := t.rescaled[n]
	if !changes {
		return n.Rest
	}
	if len(change.curves) == 0 {
		return change.still
	}
	p := n.place(Triple{}, noTurn, change.track.at(tick, n.values[Scaling], true))
	if n.followsScale() {
		parent := t.scaleAt(n.Parent, tick)
		n.inherit(&p, &parent)
	}
	return p
}

// Moves reports whether a take has a curve that moves a node.
func (t *Take) Moves(n *Node) bool {
	for property := range propertyNames {
		if len(t.tracks[target{object: n.Object, property: property}].appendCurves(nil)) > 0 {
			return true
		}
	}
	return false
}

// Percents samples a slider of that many blend shapes. It is a channel, or a named
// property of their mesh. There are no samples if the take does not key it.
func (t *Take) Percents(channel, mesh *scene.Object, name string, shapes int) (times, percents []float32) {
	keys := t.tracks[target{object: channel, property: percent}]
	if keys == nil {
		keys = t.tracks[target{mesh, percent, name}]
	}
	if keys == nil {
		return nil, nil
	}
	ticks := t.ticks(keys.appendCurves(nil))
	if !t.scene.Spend(int64(len(ticks)) * int64(8*shapes+len(keys))) {
		return nil, nil
	}
	percents = make([]float32, len(ticks))
	for i, tick := range ticks {
		percents[i] = float32(keys.at(tick, Triple{}, false)[0])
	}
	return t.seconds(ticks), percents
}

// bakedRate is the fewest keys a second that are taken for baked animation.
const bakedRate = 19

// ticks returns the times at which to sample curves: their keys, the far sides of
// their steps, and evenly through the long spans between those.
//
// A short span is left whole. Its keys are samples of some other motion, and Euler
// angles that flip from one frame to the next mean nothing in between.
func (t *Take) ticks(curves []*curve.Curve) []int64 {
	if len(curves) == 0 {
		return []int64{t.start}
	}
	keys := append(t.keys[:0], t.start)
	for i, c := range curves {
		if i == 0 || !slices.Equal(c.Times, curves[i-1].Times) {
			keys = append(keys, c.Times...)
		}
		keys = c.AppendSteps(keys)
	}
	keys = slices.DeleteFunc(append(keys, t.stop), func(tick int64) bool { return tick < t.start || tick > t.stop })
	t.keys = keys
	slices.Sort(keys)
	keys = slices.Compact(keys)

	step := float64(t.ticksPerSecond) / t.rate
	ticks := append(make([]int64, 0, len(keys)), t.start)
	for i, key := range keys[1:] {
		if key-keys[i] > t.ticksPerSecond/bakedRate {
			// A sample beside a key would add nothing, and might pass for a jump.
			const apart = 0.25
			from, to := float64(keys[i]-t.start)/step, float64(key-t.start)/step
			for sample := math.Ceil(from + apart); sample < to-apart; sample++ {
				ticks = append(ticks, t.start+int64(math.Round(sample*step)))
			}
		}
		ticks = append(ticks, key)
	}
	return ticks
}

func (t *Take) seconds(ticks []int64) []float32 {
	if !slices.Equal(ticks, t.lastTicks) {
		t.lastTicks, t.lastTimes = ticks, make([]float32, len(ticks))
		for i, tick := range ticks {
			t.lastTimes[i] = float32(float64(tick-t.start) / float64(t.ticksPerSecond))
		}
	}
	return t.lastTimes
}

// Geometric returns the transform of what hangs on a node, which its children do not share.
func Geometric(o *scene.Object) Place {
	return Place{
		Translation: o.Triple("GeometricTranslation", 0),
		Rotation:    Euler(o.Triple("GeometricRotation", 0)),
		Scale:       Narrow(o.Triple("GeometricScaling", 1)),
		Undone:      vec.Vec3{1, 1, 1},
		Inherited:   vec.Vec3{1, 1, 1},
	}
}
