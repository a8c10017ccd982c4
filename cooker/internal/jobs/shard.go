package jobs

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// mostShards is far above any CI's matrix.
const mostShards = 1 << 16

// Shard is one of several machines' parts of a build. The zero Shard is all of it.
type Shard struct {
	// Number counts from 1 to Count.
	Number, Count int
}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	number, count, _ := strings.Cut(text, "/")
	var shard Shard
	shard.Number, _ = strconv.Atoi(number)
	shard.Count, _ = strconv.Atoi(count)
	if shard.Number < 1 || shard.Number > shard.Count || shard.Count > mostShards {
		return Shard{}, fmt.Errorf("%q is not a shard: write I/N with I from 1 to N, such as 2/4", text)
	}
	return shard, nil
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
