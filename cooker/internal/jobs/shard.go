package jobs

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"
)

// Shard is one of several machines' parts of a build. The zero Shard is all of it.
type Shard struct {
	// Number counts from 1 to Count.
	Number, Count int
}

// jobWeight stands for the cost of any job beside that of its bytes.
const jobWeight = 16 << 10

// mark sets apart the groups of tasks that other shards cook. Each goes to the
// shard that its content picks, so that most stay put as the project changes,
// unless that shard has its share by weight already.
func (s Shard) mark(groups [][]*task) {
	if s.Count == 0 {
		return
	}
	weight := func(group []*task) int64 {
		if group[0].staysInSource() {
			return jobWeight
		}
		return group[0].Size + jobWeight
	}
	groups = slices.SortedFunc(slices.Values(groups), func(a, b []*task) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), bytes.Compare(a[0].Content[:], b[0].Content[:]), bytes.Compare(a[0].SourceKey[:], b[0].SourceKey[:]))
	})
	var total int64
	for _, group := range groups {
		total += weight(group)
	}
	share, loads := (total+total/32)/int64(s.Count), make([]int64, s.Count)
	for _, group := range groups {
		chosen := int(binary.LittleEndian.Uint64(group[0].Content[:]) % uint64(s.Count))
		if loads[chosen] > 0 && loads[chosen]+weight(group) > share {
			chosen = slices.Index(loads, slices.Min(loads))
		}
		loads[chosen] += weight(group)
		for _, t := range group {
			t.foreign = chosen != s.Number-1
		}
	}
}
