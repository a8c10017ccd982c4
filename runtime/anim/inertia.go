package anim

import (
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/vec"
)

// inertia is an inertialised transition, after Bollo, "Inertialization:
// High-Performance Animation Transitions in Gears of War" (GDC 2018). At the
// switch it notes how far the old pose is from the new clip, and how fast that
// gap is changing. It then closes the gap along a cubic, so only the new clip
// is sampled, and neither position nor velocity jumps.
type inertia struct {
	// gap holds each rotation as an axis times an angle, and drift is gap's rate.
	gap, drift        clip.Motion
	elapsed, duration float32
}

// state is a pose and how fast it changes.
type state struct {
	pose   clip.Pose
	motion clip.Motion
}

func (n *inertia) start(from, to state, duration float32) {
	n.elapsed, n.duration = 0, duration
	for i := range n.gap.Nodes {
		a, b := &from.pose.Nodes[i], &to.pose.Nodes[i]
		speedA, speedB := &from.motion.Nodes[i], &to.motion.Nodes[i]
		turn := a.Rotation.Mul(b.Rotation.Conjugate())
		gap := clip.NodeMotion{Linear: a.Translation.Sub(b.Translation), Angular: turn.Log(), Scale: a.Scale.Sub(b.Scale)}
		n.gap.Nodes[i], n.drift.Nodes[i] = gap, clip.NodeMotion{
			Linear:  speedA.Linear.Sub(speedB.Linear),
			Angular: driftFor(gap.Angular, speedA.Angular.Sub(turn.Rotate(speedB.Angular))),
			Scale:   speedA.Scale.Sub(speedB.Scale),
		}
	}
	for i := range n.gap.Weights {
		n.gap.Weights[i] = from.pose.Weights[i] - to.pose.Weights[i]
		n.drift.Weights[i] = from.motion.Weights[i] - to.motion.Weights[i]
	}
}

func (n *inertia) active() bool { return n.elapsed < n.duration }

// mix is how much of the first gap, and of its first drift, goes into a sum.
type mix struct {
	gap, drift float32
}

// remaining gives the gap now, and rate its derivative.
func (n *inertia) remaining() (value, rate mix) {
	done := n.elapsed / n.duration
	left := 1 - done
	return mix{gap: left * left * vec.MulAdd(2, done, 1), drift: n.elapsed * left * left},
		mix{gap: -6 * done * left / n.duration, drift: left * vec.MulAdd(-3, done, 1)}
}

func (m mix) add(sums, gaps, drifts []float32) {
	for i := range sums {
		sums[i] += float32(gaps[i]*m.gap) + float32(drifts[i]*m.drift)
	}
}

// addToPose moves a pose of the new clip by what is left of the gap.
func (n *inertia) addToPose(pose clip.Pose) {
	value, _ := n.remaining()
	for i := range pose.Nodes {
		node, gap, drift := &pose.Nodes[i], &n.gap.Nodes[i], &n.drift.Nodes[i]
		value.add(node.Translation[:], gap.Linear[:], drift.Linear[:])
		value.add(node.Scale[:], gap.Scale[:], drift.Scale[:])
		var turn vec.Vec3
		value.add(turn[:], gap.Angular[:], drift.Angular[:])
		if turn != (vec.Vec3{}) {
			node.Rotation = vec.Exp(turn).Mul(node.Rotation)
		}
	}
	value.add(pose.Weights, n.gap.Weights, n.drift.Weights)
}

// addToMotion is the derivative of addToPose.
func (n *inertia) addToMotion(motion clip.Motion) {
	value, rate := n.remaining()
	for i := range motion.Nodes {
		node, gap, drift := &motion.Nodes[i], &n.gap.Nodes[i], &n.drift.Nodes[i]
		rate.add(node.Linear[:], gap.Linear[:], drift.Linear[:])
		rate.add(node.Scale[:], gap.Scale[:], drift.Scale[:])
		var turn, turning vec.Vec3
		value.add(turn[:], gap.Angular[:], drift.Angular[:])
		rate.add(turning[:], gap.Angular[:], drift.Angular[:])
		node.Angular = spinOf(turn, turning).Add(vec.Exp(turn).Rotate(node.Angular))
	}
	rate.add(motion.Weights, n.gap.Weights, n.drift.Weights)
}

// smallTurn is the angle in radians below which the Jacobians use their limits.
const smallTurn = 0.1

// spinOf returns the angular velocity of Exp(turn) while turn changes at drift.
// It applies the left Jacobian of the group of rotations.
func spinOf(turn, drift vec.Vec3) vec.Vec3 {
	angle := turn.Length()
	if angle < smallTurn {
		return addCrosses(turn, drift, 1.0/2, 1.0/6)
	}
	sin, cos := vec.SinCos(angle)
	return addCrosses(turn, drift, (1-cos)/(angle*angle), (angle-sin)/(angle*angle*angle))
}

// driftFor undoes spinOf.
func driftFor(turn, spin vec.Vec3) vec.Vec3 {
	angle := turn.Length()
	if angle < smallTurn {
		return addCrosses(turn, spin, -1.0/2, 1.0/12)
	}
	sin, cos := vec.SinCos(angle / 2)
	return addCrosses(turn, spin, -1.0/2, 1/(angle*angle)-cos/(2*angle*sin))
}

func addCrosses(turn, v vec.Vec3, once, twice float32) vec.Vec3 {
	cross := turn.Cross(v)
	return v.Add(cross.Scale(once)).Add(turn.Cross(cross).Scale(twice))
}
