package clip

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// Velocity is three signed 9-bit numbers and a 5-bit exponent that they share.
// Each is within 1/255 of the largest, however slow or fast the track is at
// that frame.
type Velocity uint32

// A lane of a Velocity is its mantissa times 2^(exponent - exponentBias). The
// first lane is in the lowest bits, and the exponent in the highest.
const (
	mantissaBits = 9
	exponentBias = 23
)

// Unpack returns the velocity.
func (v Velocity) Unpack() vec.Vec3 {
	const spare = 32 - mantissaBits
	return vec.Vec3{
		float32(int32(v<<spare) >> spare),
		float32(int32(v<<(spare-mantissaBits)) >> spare),
		float32(int32(v<<(spare-2*mantissaBits)) >> spare),
	}.Scale(powerOfTwo(int(v>>(3*mantissaBits)) - exponentBias))
}

func powerOfTwo(exponent int) float32 { return math.Float32frombits(uint32(127+exponent) << 23) }

// NodeMotion is how fast a node's transform changes, per second, in its
// parent's space.
type NodeMotion struct {
	// Linear is in the parent's units, and Angular is an axis times radians.
	Linear, Angular, Scale vec.Vec3
}

// Motion is how fast a Pose changes.
type Motion struct {
	Nodes   []NodeMotion
	Weights []float32
}

// ApplyMotion writes the velocity of each moving track at a time in seconds,
// and leaves the rest of motion as it is. Before its start and after its end
// a clip stands still. As for Apply, a clip with names must be bound first.
func (c *Clip) ApplyMotion(motion Motion, seconds float32) {
	if c.Named() {
		return
	}
	from, to, share := c.locate(seconds)
	playing := seconds >= 0 && seconds <= c.Duration
	moving := int(c.Moving)
	for i := range c.Tracks[:moving] {
		var velocity vec.Vec3
		if playing {
			velocity = c.Velocities[from*moving+i].Unpack().Lerp(c.Velocities[to*moving+i].Unpack(), share)
		}
		track := &c.Tracks[i]
		switch target := uint(track.Target); {
		case track.Property == Weight && target < uint(len(motion.Weights)):
			motion.Weights[target] = velocity[0]
		case target >= uint(len(motion.Nodes)):
		case track.Property == Rotation:
			motion.Nodes[target].Angular = velocity
		case track.Property == Translation:
			motion.Nodes[target].Linear = velocity
		case track.Property == Scale:
			motion.Nodes[target].Scale = velocity
		}
	}
}
