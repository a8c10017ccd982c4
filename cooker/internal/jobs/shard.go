package jobs

import "github.com/galley/galley/cooker/internal/shard"

// Shard is one of several machines' parts of a build. The zero Shard is all of it.
type Shard = shard.Shard

// markForeign sets apart the groups of tasks that other shards cook.
func (r *Runner) markForeign(groups [][]*task) {
	if r.Shard.Count == 0 || r.Dealt {
		return
	}
	lots := make([]shard.Lot, len(groups))
	for i, group := range groups {
		lots[i] = shard.Lot{Key: group[0].Content, Weight: shard.JobWeight}
		if !group[0].staysInSource() {
			lots[i].Weight += group[0].Size
		}
	}
	for i, number := range r.Shard.Deal(lots) {
		for _, t := range groups[i] {
			t.foreign = number != r.Shard.Number
		}
	}
}
