package mesh

import "math/bits"

// sieve finds which of 64 slabs may be a layer with another.
//
// Each axis of space is cut into steps, and each step has a set of the slabs that
// begin by it and a set of those that end from it on. The slabs whose boxes meet a
// given one are then what six sets have in common. Three more sets leave those
// with about the same slope. A set is one bit for each slab.
type sieve struct {
	begun, unended stepSets
	// sloped has the slabs that are in a step or next to it, by a lane of the
	// normal without its sign.
	sloped stepSets
	// users has the slabs' vertices, by their numbers' low bits. One that is pushed
	// out only leaves more pairs to test.
	users [128]vertexUsers
	// strangers has, for each slab, the earlier ones that share no vertex with it.
	// Most that its box meets do share one, and so leave no gap.
	strangers [sieveSlabs]uint64
}

const (
	sieveSlabs = 64
	spaceSteps = 64
	// slopesPerUnit makes a step wider than two normals of a layer can differ.
	slopesPerUnit = 1 / (2*tilt + 0.001)
	slopeSteps    = 12
)

// stepSets has room for any step that a byte can number, so no look-up checks its bounds.
type stepSets [3][256]uint64

type vertexUsers struct{ vertex, slabs uint64 }

// sieveKey has a slab's steps.
type sieveKey struct{ low, high, slope steps }

type steps struct{ x, y, z uint8 }

func stepsOf(p point) steps { return steps{uint8(int32(p.x)), uint8(int32(p.y)), uint8(int32(p.z))} }

func (s *stepSets) add(at *steps, slab uint64) {
	s[0][at.x] |= slab
	s[1][at.y] |= slab
	s[2][at.z] |= slab
}

func (s *stepSets) common(at *steps) uint64 { return s[0][at.x] & s[1][at.y] & s[2][at.z] }

// sift tests the pairs of a list that pass the sieve.
func (g *slabGroup) sift(list []uint32) {
	keys, s := g.keysOf(list), &g.sieve
	for len(list) > 0 && g.pairs >= 0 {
		count := min(len(list), sieveSlabs)
		s.load(g.slabs, list[:count], keys)
		g.pairs -= len(list) / 4
		for i, partners := s.next(keys, 0); partners != 0 && g.pairs >= 0; i, partners = s.next(keys, i+1) {
			for ; partners != 0; partners &= partners - 1 {
				g.pairs--
				g.test(&g.slabs[list[i]], &g.slabs[list[bits.TrailingZeros64(partners)]])
			}
		}
		list, keys = list[count:], keys[count:]
	}
}

// keysOf cuts the box around some slabs into steps.
func (g *slabGroup) keysOf(list []uint32) []sieveKey {
	slabs, keys := g.slabs, resize(&g.keys, len(list))
	low, high := emptyBox().low, emptyBox().high
	for _, number := range list {
		low, high = low.lowered(pointOf(&slabs[number].low)), high.raised(pointOf(&slabs[number].high))
	}
	const most, least = spaceSteps - 0.5, 1e-30
	size := high.sub(low)
	perUnit := point{most / (size.x + least), most / (size.y + least), most / (size.z + least)}
	for i, number := range list {
		s, key := &slabs[number], &keys[i]
		key.low = stepsOf(pointOf(&s.low).sub(low).times(perUnit))
		key.high = stepsOf(pointOf(&s.high).sub(low).times(perUnit))
		key.slope = stepsOf(s.normal.unsigned().scale(slopesPerUnit))
	}
	return keys
}

// load takes at most sieveSlabs.
func (s *sieve) load(slabs []slab, list []uint32, keys []sieveKey) {
	for axis := range s.begun {
		clear(s.begun[axis][:spaceSteps])
		clear(s.unended[axis][:spaceSteps])
		clear(s.sloped[axis][:slopeSteps])
	}
	clear(s.users[:])
	for i, number := range list {
		key, bit := &keys[i], uint64(1)<<(uint(i)%sieveSlabs)
		s.begun.add(&key.low, bit)
		s.unended.add(&key.high, bit)
		s.sloped.add(&key.slope, bit)
		piece, v := uint64(slabs[number].element.Piece)<<32, &slabs[number].vertices
		s.strangers[i] = (bit - 1) &^ (s.use(piece|uint64(v[0]), bit) | s.use(piece|uint64(v[1]), bit) | s.use(piece|uint64(v[2]), bit))
	}
	for axis := range s.begun {
		s.spread(axis)
	}
}

// use adds a slab to the users of a vertex, and returns the earlier ones.
func (s *sieve) use(vertex, slab uint64) uint64 {
	known := &s.users[vertex%uint64(len(s.users))]
	earlier := known.slabs
	if known.vertex != vertex {
		earlier = 0
	}
	known.vertex, known.slabs = vertex, earlier|slab
	return earlier
}

// spread adds each slab to the other steps whose sets it belongs in.
func (s *sieve) spread(axis int) {
	begun, unended, sloped := &s.begun[axis], &s.unended[axis], &s.sloped[axis]
	var earlier, later, before uint64
	for step := range spaceSteps {
		earlier |= begun[step]
		later |= unended[spaceSteps-1-step]
		begun[step], unended[spaceSteps-1-step] = earlier, later
	}
	for step := range slopeSteps {
		own := sloped[step]
		sloped[step] = before | own | sloped[step+1]
		before = own
	}
}

// next finds the first key from some place on that has partners in the sieve.
// The keys start with the sieve's own, whose partners are earlier ones.
func (s *sieve) next(keys []sieveKey, from int) (at int, partners uint64) {
	for at = from; at < len(keys); at++ {
		key := &keys[at]
		partners = s.begun.common(&key.high) & s.unended.common(&key.low) & s.sloped.common(&key.slope)
		if at < sieveSlabs {
			partners &= s.strangers[at]
		}
		if partners != 0 {
			break
		}
	}
	return at, partners
}
