package play

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
)

// choice is an entry of the menu: a kind to build or to train, or another verb.
type choice struct {
	verb       sim.Verb
	kind       sim.Kind
	title, key string
}

// choices lists, from the tables, what the selection can do.
func (s *Session) choices() (list []choice) {
	offer := func(verb sim.Verb, kind sim.Kind) {
		list = append(list, choice{verb, kind, s.stage.Looks[kind].Title, s.stage.Looks[kind].Hotkey})
	}
	if len(s.workers()) > 0 {
		for kind, t := range s.world().Rules().Types {
			if t.Class == sim.Building {
				offer(sim.Build, sim.Kind(kind))
			}
		}
	}
	if len(s.selected(sim.Unit)) > 0 {
		list = append(list, choice{verb: sim.Stop, title: "Stop", key: "X"})
	}
	for _, building := range s.selected(sim.Building) {
		for _, kind := range s.typeOf(building.Kind).Trains {
			if !building.Unfinished {
				offer(sim.Train, kind)
			}
		}
		if building.Unfinished || building.Queued > 0 {
			list = append(list, choice{verb: sim.Cancel, title: "Cancel", key: "X"})
		}
	}
	// Mods cannot know each other's keys, so the first with one keeps it, and the others show none.
	taken := map[string]bool{}
	for i := range list {
		key := strings.ToUpper(list[i].key)
		if taken[key] {
			list[i].key = ""
		}
		taken[key] = true
	}
	return list
}

func (s *Session) affords(c choice) bool {
	stock := s.world().Player(Person).Stock
	return c.verb != sim.Build && c.verb != sim.Train || stock.Covers(&s.typeOf(c.kind).Cost)
}

func (s *Session) choose(c choice) {
	switch {
	case !s.affords(c):
		s.refuse(sim.TooCostly)
	case c.verb == sim.Build:
		s.placing = &c.kind
	default:
		s.placing = nil
		for _, subject := range s.selection {
			s.match.Issue(sim.Command{Verb: c.verb, Player: Person, Subject: subject, Kind: c.kind})
		}
	}
}

func pointAt(place vec.Vec2) sim.Point { return game.PointAt(vec.Vec3{place[0], 0, place[1]}) }

// order gives each of the selection the first thing that it can do to a target, or else sends it to a place.
func (s *Session) order(place vec.Vec2, target *sim.Entity, fighting bool) {
	w, color := s.world(), friendly
	bounds := w.Map().Bounds()
	for _, building := range s.selected(sim.Building) {
		s.match.Issue(sim.Command{Verb: sim.Rally, Player: Person, Subject: building.Handle, At: bounds.Nearest(pointAt(place))})
	}
	var walkers []*sim.Entity
	for _, unit := range s.selected(sim.Unit) {
		command, acts := s.actionOn(unit, target)
		if !acts {
			walkers = append(walkers, unit)
			continue
		}
		s.match.Issue(command)
		place = flat(target.Position)
		if command.Verb == sim.Attack {
			color = hostile
		}
	}
	verb := sim.Move
	if fighting {
		verb, color = sim.AttackMove, hostile
	}
	for i, unit := range walkers {
		s.match.Issue(sim.Command{Verb: verb, Player: Person, Subject: unit.Handle, At: bounds.Nearest(pointAt(place).Add(sim.Formation(i, len(walkers))))})
	}
	if len(s.selected(sim.Unit))+len(s.selected(sim.Building)) > 0 {
		s.ping = ping{place, color, s.elapsed + pingTime}
	}
}

func (s *Session) actionOn(unit, target *sim.Entity) (sim.Command, bool) {
	if target == nil {
		return sim.Command{}, false
	}
	for _, verb := range []sim.Verb{sim.Harvest, sim.Assist, sim.Attack} {
		if command := (sim.Command{Verb: verb, Player: Person, Subject: unit.Handle, Target: target.Handle}); s.world().Check(command) == sim.Accepted {
			return command, true
		}
	}
	return sim.Command{}, false
}

// found has the nearest selected worker that is not building start on the ghost's site.
func (s *Session) found(place vec.Vec2, more bool) {
	at := pointAt(place)
	busy := func(e *sim.Entity) int64 {
		if e.Order == sim.Constructing {
			return 1
		}
		return 0
	}
	worker := slices.MinFunc(s.workers(), func(a, b *sim.Entity) int {
		return cmp.Or(cmp.Compare(busy(a), busy(b)), cmp.Compare(a.Position.Sub(at).Square(), b.Position.Sub(at).Square()))
	})
	command := sim.Command{Verb: sim.Build, Player: Person, Subject: worker.Handle, Kind: *s.placing, At: at}
	if refusal := s.world().Check(command); refusal != sim.Accepted {
		s.refuse(refusal)
		return
	}
	s.match.Issue(command)
	if !more {
		s.placing = nil
	}
}

// ping marks where an order was given.
type ping struct {
	place vec.Vec2
	color scene.Color
	until time.Duration
}

// notice is a line that is shown for a while.
type notice struct {
	text  string
	color scene.Color
	until time.Duration
}

const pingTime, noticeTime = 500 * time.Millisecond, 4 * time.Second

func (s *Session) refuse(refusal sim.Refusal) {
	s.notice = notice{refusal.String(), scene.Alarm, s.elapsed + noticeTime}
}

func (s *Session) report(done string, err error) {
	s.notice = (notice{done, scene.White, s.elapsed + noticeTime})
	if err != nil {
		s.notice.text, s.notice.color = err.Error(), scene.Alarm
	}
}
