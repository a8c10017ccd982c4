package mesh

import "math/bits"

// sieve finds the pairs of a thousand slabs that may be layers, 64 at a time.
//
// Each axis of the box around them is cut into steps, and each step has a set of
// the slabs that begin by it and a set of those that end from it on. The slabs
// whose boxes meet a given one are then what six sets have in common. Three more
// sets leave those with about the same slope. A set is one bit for each slab.
type sieve struct {
	begun, unended [3][spaceSteps]slabSet
	// sloped has the slabs that are in a step or next to it, by a lane of the
	// normal without its sign.
	sloped [3][slopeSteps]slabSet
	keys   [sievedSlabs]sieveKey
	// users has the vertices of the slabs in one word of a set, by their numbers' low
	// bits. One that is pushed out only leaves more pairs to test.
	users [128]vertexUsers
}

type vertexUsers struct {
	vertex, slabs uint64
}

type slabSet [setWords]uint64

const (
	sievedSlabs = 1024
	setWords    = sievedSlabs / 64
	spaceSteps  = 64
	// slopesPerUnit makes a step wider than two normals of a layer can differ.
	slopesPerUnit = 1 / (2*tilt + 0.001)
	slopeSteps    = 16
)

// sieveKey has a slab's steps along each axis.
type sieveKey struct{ low, high, slope steps }

type steps struct{ x, y, z uint32 }

func stepsOf(p point) steps { return steps{uint32(int32(p.x)), uint32(int32(p.y)), uint32(int32(p.z))} }

// load takes at most sievedSlabs.
func (s *sieve) load(slabs []slab, list []uint32) {
	origin, perUnit := stepsAround(slabs, list)
	clear(s.begun[:])
	clear(s.unended[:])
	clear(s.sloped[:])
	keys := s.keys[:len(list)]
	for i, number := range list {
		from, word, bit := &slabs[number], uint(i)/64%setWords, uint64(1)<<(uint(i)%64)
		low := stepsOf(pointOf(&from.low).sub(origin).times(perUnit))
		mark(&s.begun, low, word, bit)
		high := stepsOf(pointOf(&from.high).sub(origin).times(perUnit))
		mark(&s.unended, high, word, bit)
		slope := stepsOf(from.normal.unsigned().scale(slopesPerUnit))
		s.sloped[0][slope.x%slopeSteps][word] |= bit
		s.sloped[1][slope.y%slopeSteps][word] |= bit
		s.sloped[2][slope.z%slopeSteps][word] |= bit
		keys[i].low, keys[i].high, keys[i].slope = low, high, slope
	}
	for word := range uint(len(list)+63) / 64 {
		for axis := range s.begun {
			s.spread(axis, word%setWords)
		}
	}
}

func mark(sets *[3][spaceSteps]slabSet, at steps, word uint, bit uint64) {
	sets[0][at.x%spaceSteps][word] |= bit
	sets[1][at.y%spaceSteps][word] |= bit
	sets[2][at.z%spaceSteps][word] |= bit
}

// stepsAround returns the corner of the box around some slabs, and how many steps go to a unit.
func stepsAround(slabs []slab, list []uint32) (origin, perUnit point) {
	low, high := emptyBox().low, emptyBox().high
	for _, number := range list {
		low, high = low.lowered(pointOf(&slabs[number].low)), high.raised(pointOf(&slabs[number].high))
	}
	const most, least = spaceSteps - 0.5, 1e-30
	size := high.sub(low)
	return low, point{most / (size.x + least), most / (size.y + least), most / (size.z + least)}
}

// spread adds each slab to the other steps whose sets it belongs in.
func (s *sieve) spread(axis int, word uint) {
	begun, unended, sloped := &s.begun[axis], &s.unended[axis], &s.sloped[axis]
	var earlier, later, before uint64
	for step := range spaceSteps {
		earlier |= begun[step][word]
		later |= unended[spaceSteps-1-step][word]
		begun[step][word], unended[spaceSteps-1-step][word] = earlier, later
	}
	for step := range slopeSteps - 1 {
		own := sloped[step][word]
		sloped[step][word] = before | own | sloped[step+1][word]
		before = own
	}
}

// neighbours is called for each slab in turn. It returns those in the same word of a
// set that share a vertex with it, which is what most whose boxes meet do.
func (s *sieve) neighbours(of *slab, i int) uint64 {
	if i%64 == 0 {
		clear(s.users[:])
	}
	piece, bit := uint64(of.element.Piece)<<32, uint64(1)<<(uint(i)%64)
	return s.use(piece|uint64(of.vertices[0]), bit) | s.use(piece|uint64(of.vertices[1]), bit) | s.use(piece|uint64(of.vertices[2]), bit)
}

// use adds a slab to the users of a vertex, and returns the earlier ones.
func (s *sieve) use(vertex, bit uint64) uint64 {
	known := &s.users[vertex%uint64(len(s.users))]
	earlier := known.slabs
	if known.vertex != vertex {
		earlier = 0
	}
	known.vertex, known.slabs = vertex, earlier|bit
	return earlier
}

// partners finds the slabs before an end that may be a layer with slab i, but for
// some of the last word. It returns a bit for each word that has any.
func (s *sieve) partners(found *slabSet, i, end int, except uint64) (words uint) {
	key := &s.keys[i]
	begunX, begunY, begunZ := &s.begun[0][key.high.x%spaceSteps], &s.begun[1][key.high.y%spaceSteps], &s.begun[2][key.high.z%spaceSteps]
	endX, endY, endZ := &s.unended[0][key.low.x%spaceSteps], &s.unended[1][key.low.y%spaceSteps], &s.unended[2][key.low.z%spaceSteps]
	slopeX, slopeY, slopeZ := &s.sloped[0][key.slope.x%slopeSteps], &s.sloped[1][key.slope.y%slopeSteps], &s.sloped[2][key.slope.z%slopeSteps]
	wanted := (uint64(1)<<(uint(end)%64) - 1) &^ except
	for w := end / 64 & (setWords - 1); w >= 0; w-- {
		set := wanted & begunX[w] & begunY[w] & begunZ[w] & endX[w] & endY[w] & endZ[w] & slopeX[w] & slopeY[w] & slopeZ[w]
		found[w], wanted = set, ^uint64(0)
		words = words<<1 | uint((set|-set)>>63)
	}
	return words
}

// sift tests the pairs that pass the sieve. A list that is too long for it is
// loaded a stretch at a time, and each two stretches meet once.
func (g *slabGroup) sift(list []uint32) {
	if len(list) <= sievedSlabs {
		g.siftFrom(list, 0, len(list))
		return
	}
	const stretch = sievedSlabs / 2
	var room [sievedSlabs]uint32
	for later := 0; later < len(list); later += stretch {
		second := list[later:min(later+stretch, len(list))]
		g.siftFrom(second, 0, len(second))
		for earlier := 0; earlier < later && g.pairs >= 0; earlier += stretch {
			g.siftFrom(append(append(room[:0], list[earlier:earlier+stretch]...), second...), stretch, stretch)
		}
	}
}

// siftFrom tests each slab from the first on against those before it, up to an end.
func (g *slabGroup) siftFrom(list []uint32, first, end int) {
	g.sieve.load(g.slabs, list)
	g.pairs -= len(list)
	var found slabSet
	for i := first; i < len(list) && g.pairs >= 0; i++ {
		a := &g.slabs[list[i]]
		for words := g.sieve.partners(&found, i, min(i, end), g.sieve.neighbours(a, i)); words != 0; words &= words - 1 {
			word := bits.TrailingZeros(words)
			for set := found[word]; set != 0; set &= set - 1 {
				g.pairs--
				g.test(a, &g.slabs[list[64*word+bits.TrailingZeros64(set)]])
			}
		}
	}
}
