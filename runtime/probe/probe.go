// Package probe times each system of the simulation in a real battle.
package probe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/match"
)

// The limits of the size of a battle.
const (
	MinUnits = 20
	MaxUnits = 200_000
)

// Ticks is how many are timed.
const Ticks = 20 * sim.Second

// Report is what a probe measured. Times are for one tick.
type Report struct {
	Mean, Worst time.Duration
	// P99 is the time that 99 ticks in 100 stayed within.
	P99     time.Duration
	Systems []System
	// Units is the mean number of the armies' living, and Fighting of those that
	// had an enemy as their target.
	Units, Fighting int
	Deaths          int
}

// System is one system's share.
type System struct {
	Name string
	// Slow is the mean over the ticks that took P99 or longer.
	Mean, Slow time.Duration
	// Work is the number of things that it did, in all ticks together.
	Work int
}

// Run has the computer play a new match while the first two players' armies, of
// that many units together, fight and are reinforced. It fails if a system had
// nothing to do, since the figures would then flatter it.
func Run(ctx context.Context, m *match.Match, units int) (Report, error) {
	if units < MinUnits || units > MaxUnits {
		return Report{}, fmt.Errorf("a probe takes from %d to %d units", MinUnits, MaxUnits)
	}
	b, err := newBattle(m, units)
	if err != nil {
		return Report{}, err
	}
	b.prepare()
	var report Report
	var last time.Time
	// spent holds each system's time, tick after tick.
	var spent []time.Duration
	next := 0
	m.Observer = func(system string, work int) {
		now := time.Now()
		if next == len(report.Systems) {
			report.Systems = append(report.Systems, System{Name: system})
		}
		report.Systems[next].Work += work
		spent, next, last = append(spent, now.Sub(last)), next+1, now
	}
	for range Ticks {
		if err := ctx.Err(); err != nil {
			return Report{}, err
		}
		living, fighting := b.direct()
		next, last = 0, time.Now()
		m.Step()
		report.Units, report.Fighting, report.Deaths = report.Units+living, report.Fighting+fighting, report.Deaths+b.deaths()
	}
	report.summarise(slices.Collect(slices.Chunk(spent, len(report.Systems))))
	return report, report.check()
}

func (r *Report) summarise(ticks [][]time.Duration) {
	slices.SortFunc(ticks, func(a, b []time.Duration) int { return cmp.Compare(sum(a), sum(b)) })
	slow := ticks[len(ticks)*99/100:]
	r.P99, r.Worst = sum(slow[0]), sum(slow[len(slow)-1])
	r.Units, r.Fighting = r.Units/len(ticks), r.Fighting/len(ticks)
	for i := range r.Systems {
		r.Systems[i].Mean, r.Systems[i].Slow = meanOf(ticks, i), meanOf(slow, i)
		r.Mean += r.Systems[i].Mean
	}
}

func sum(times []time.Duration) (total time.Duration) {
	for _, spent := range times {
		total += spent
	}
	return total
}

func meanOf(ticks [][]time.Duration, system int) (total time.Duration) {
	for _, tick := range ticks {
		total += tick[system]
	}
	return total / time.Duration(len(ticks))
}

// ErrIdle is wrapped by the error for a system that had nothing to do.
var ErrIdle = errors.New("the battle left a system with nothing to do")

func (r *Report) check() error {
	var idle []string
	for _, system := range r.Systems {
		if system.Work == 0 {
			idle = append(idle, system.Name)
		}
	}
	if idle != nil {
		return fmt.Errorf("%w: %s", ErrIdle, strings.Join(idle, ", "))
	}
	return nil
}
