// Package shard divides a build between machines that do not talk to each other.
package shard

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/galley/galley/formats/asset"
)

// Shard is one of several machines' parts of a build. The zero Shard is all of it.
type Shard struct {
	// Number counts from 1 to Count.
	Number, Count int
}

// JobWeight stands for the cost of any job beside that of its bytes.
const JobWeight = 16 << 10

// Lot is work that goes to one shard as a whole.
type Lot struct {
	// Key picks its shard. It should stay the same while the work does.
	Key    asset.Hash
	Weight int64
}

// Deal returns the number of each lot's shard. That is the one that its key picks, so
// that most stay put as the project changes, unless that shard has its share by weight
// already. All shards must list the same lots, and those with equal keys in one order.
func (s Shard) Deal(lots []Lot) []int {
	heaviestFirst := make([]int, len(lots))
	var total int64
	for i, lot := range lots {
		heaviestFirst[i] = i
		total += lot.Weight
	}
	slices.SortStableFunc(heaviestFirst, func(a, b int) int {
		return cmp.Or(cmp.Compare(lots[b].Weight, lots[a].Weight), bytes.Compare(lots[a].Key[:], lots[b].Key[:]))
	})
	share := (total + total/32) / int64(s.Count)
	loads := make([]int64, s.Count)
	numbers := make([]int, len(lots))
	for _, i := range heaviestFirst {
		chosen := int(binary.LittleEndian.Uint64(lots[i].Key[:]) % uint64(s.Count))
		if loads[chosen] > 0 && loads[chosen]+lots[i].Weight > share {
			chosen = slices.Index(loads, slices.Min(loads))
		}
		loads[chosen] += lots[i].Weight
		numbers[i] = chosen + 1
	}
	return numbers
}
