package mesh

import "math"

// This file orders costs by their bits.

// magnitude returns the bits of x without its sign.
//
// A float has its exponent above its fraction, so those that are not negative
// sort as their bits do, with infinity and then NaN last. The least or greatest
// of such integers takes no branch, and needs no case for the NaN that a broken
// mesh gives: it is simply the dearest. Comparing floats instead makes a whole
// simplification up to a sixth slower.
func magnitude(x float32) uint32 { return math.Float32bits(x) &^ (1 << 31) }

func abs(x float32) float32 { return math.Float32frombits(magnitude(x)) }

// capped returns the size of a cost, or blocked if that is less or it is not a number.
func capped(cost float32) float32 {
	return math.Float32frombits(min(magnitude(cost), magnitude(blocked)))
}

// rank is the least that a collapse along a spoke can cost, and which spoke that is.
//
// It is the cost's magnitude, with the spoke's place in its ring in the last
// six of the fraction's 23 bits. The lowest rank of a ring thus gives both the
// cheapest cost and its spoke, and a tie goes to the first. The place moves the
// cost by under one part in 100,000, which is nothing to an estimate that may be
// off by nearEnough. It does decide between near ties, and so is in the output.
type rank uint32

const (
	// places is how many spokes a rank can tell apart.
	places = 64
	_      = uint(places - 1 - maxValence) // A ring must fit.

	// unranked is above all others, and its cost is NaN. A spoke has it once it is
	// tried, or if it may not be.
	unranked = ^rank(0)
)

func rankOf(cost float32, place int) rank { return rank(magnitude(cost)/places*places) + rank(place) }

func (r rank) cost() float32 { return math.Float32frombits(uint32(r)) }

func (r rank) place() int { return int(r % places) }

// A bucket is a magnitude's exponent and the first two bits of its fraction.
// That is a logarithm for the price of a shift: each power of two has four
// buckets, so one histogram serves costs of any scale.
const (
	bucketShift = 21
	buckets     = 1 << (31 - bucketShift)
)

func bucketOf(cost float32) uint32 { return magnitude(cost) >> bucketShift }

// topOf returns the highest cost in a bucket.
func topOf(bucket uint32) float32 { return math.Float32frombits((bucket+1)<<bucketShift - 1) }

// sign is 1 for a number below zero, and for -0. Tests on such bits take one
// branch in place of several, each of which would be a coin toss.
func sign(x float32) uint32 { return math.Float32bits(x) >> 31 }

func sameSign(a, b, c float32) bool { return (sign(a)^sign(b))|(sign(a)^sign(c)) == 0 }
