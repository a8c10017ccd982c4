// Package perfect builds perfect hash functions, which give each of a fixed
// set of keys a slot of its own, so that a look-up reads one slot and never
// probes. Keys are thrown into small buckets, and each bucket, largest first,
// gets the first "pilot" that moves all of its keys to free slots: the scheme
// of Pibiri and Trani's PTHash.
package perfect

import (
	"math"
	"math/bits"
)

// Slots returns how many slots a function of that many keys has.
func Slots(keys int) int { return keys + keys/8 + 1 }

// Slot returns where a hash belongs, from 0 to slots-1. There is at least one
// pilot. A hash that was not among the keys gets some other key's slot.
func Slot(hash uint64, pilots []uint16, slots int) int {
	return move(hash, pilots[scale(hash, len(pilots))], slots)
}

// move gives a hash another slot for each pilot. Its constants are part of the pack format.
func move(hash uint64, pilot uint16, slots int) int {
	return scale((hash^uint64(pilot)*0x2545f491)*stirrer, slots)
}

// scale maps a 64-bit value onto 0 to n-1. It takes the value for a fraction of
// 2^64, and returns the whole part of that times n, which needs no division.
func scale(value uint64, n int) int {
	high, _ := bits.Mul64(value, uint64(n))
	return int(high)
}

// Build returns the pilots for the keys' hashes, in time proportional to their
// number. It gives up on hashes that repeat or were chosen to crowd together,
// and the caller then hashes with another seed.
func Build(hashes []uint64) (pilots []uint16, ok bool) {
	const keysPerBucket, largestBucket, triesPerKey = 3, 32, 256
	pilots = make([]uint16, len(hashes)/keysPerBucket+1)
	grouped, starts := group(hashes, len(pilots))
	var bySize [largestBucket + 1][]uint32
	for bucket := range pilots {
		size := starts[bucket+1] - starts[bucket]
		if size > largestBucket {
			return nil, false
		}
		bySize[size] = append(bySize[size], uint32(bucket))
	}
	taken := make([]bool, Slots(len(hashes)))
	tries := int64(triesPerKey)*int64(len(hashes)) + math.MaxUint16
	for size := largestBucket; size > 0; size-- {
		for _, bucket := range bySize[size] {
			for !claim(taken, grouped[starts[bucket]:][:size], pilots[bucket]) {
				tries--
				if tries < 0 || pilots[bucket] == math.MaxUint16 {
					return nil, false
				}
				pilots[bucket]++
			}
		}
	}
	return pilots, true
}

// group sorts hashes by bucket, and returns where each bucket starts.
func group(hashes []uint64, buckets int) (grouped []uint64, starts []uint32) {
	starts = make([]uint32, buckets+2)
	for _, hash := range hashes {
		starts[scale(hash, buckets)+2]++
	}
	for i := range buckets {
		starts[i+2] += starts[i+1]
	}
	grouped = make([]uint64, len(hashes))
	for _, hash := range hashes {
		next := &starts[scale(hash, buckets)+1]
		grouped[*next] = hash
		*next++
	}
	return grouped, starts
}

// claim takes a bucket's slots under one pilot, if all are free.
func claim(taken []bool, hashes []uint64, pilot uint16) bool {
	for i, hash := range hashes {
		slot := move(hash, pilot, len(taken))
		if taken[slot] {
			for _, earlier := range hashes[:i] {
				taken[move(earlier, pilot, len(taken))] = false
			}
			return false
		}
		taken[slot] = true
	}
	return true
}
