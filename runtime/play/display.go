package play

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
)

const smallText, largeText, hugeText = 12, 16, 44

func (s *Session) drawDisplay() {
	l, c := s.layOut(), &s.canvas
	if box, dragging := s.pointer.box(); dragging {
		c.Fill(box, scene.Color{150, 255, 140, 36})
		c.Outline(box.Corners(), l.scale, friendly)
	}
	s.drawStocks(&l)
	s.drawMinimap(&l)
	s.drawDetail(&l)
	for _, b := range l.buttons {
		s.drawButton(&l, b)
	}
	s.drawNotices(&l)
	s.drawOutcome(&l)
}

// resourceTitle is that of the resource's deposit.
func (s *Session) resourceTitle(r int) string {
	kind, _ := s.world().Rules().Find(sim.Deposit, s.world().Rules().Resources[r])
	return s.stage.Looks[kind].Title
}

// drawAmount draws a resource's colour and some text, and returns where the next can start.
func (s *Session) drawAmount(at vec.Vec2, r int, text string, size float32, color scene.Color) vec.Vec2 {
	side := size * s.canvas.Scale
	s.canvas.Fill(scene.Box(at[0], at[1]+0.2*side, 0.7*side, 0.7*side), resourceColor(sim.Resource(r)))
	return vec.Vec2{at[0] + 2.3*side + s.canvas.Text(vec.Vec2{at[0] + 1.1*side, at[1]}, text, size, color), at[1]}
}

func (s *Session) drawStocks(l *layout) {
	c, w := &s.canvas, s.world()
	c.Fill(l.bar, scene.Panel)
	state, at, color := w.Player(Person), l.in(l.bar, 1.5*gap, gap), scene.White
	for r := range w.Rules().Resources {
		at = s.drawAmount(at, r, fmt.Sprintf("%s %d", s.resourceTitle(r), state.Stock[r]), scene.TextSize, scene.White)
	}
	if state.Supply >= state.SupplyLimit {
		color = scene.Alarm
	}
	at[0] += c.Text(at, fmt.Sprintf("Supply %d / %d", state.Supply, state.SupplyLimit), scene.TextSize, color)
	seconds := w.Tick() / sim.Second
	clock := fmt.Sprintf("F1: keys      %d:%02d", seconds/60, seconds%60)
	if left := l.bar.Max[0] - c.Width(clock, scene.TextSize) - 1.5*gap*l.scale; left > at[0]+gap*l.scale {
		c.Text(vec.Vec2{left, at[1]}, clock, scene.TextSize, scene.Faint)
	}
}

func (s *Session) drawDetail(l *layout) {
	if len(s.selection) == 0 {
		return
	}
	c, e := &s.canvas, s.world().Get(s.selection[0])
	title, lines := s.stage.Looks[e.Kind].Title, s.describe(e)
	if len(s.selection) > 1 {
		title, lines = fmt.Sprintf("%d units", len(s.selection)), s.census()
	}
	c.Fill(l.detail, scene.Panel)
	c.Fill(scene.Box(l.detail.Min[0], l.detail.Min[1], 3*l.scale, detailHeight*l.scale), s.stage.color(e.Owner))
	c.Text(l.in(l.detail, 1.5*gap, gap), title, largeText, scene.White)
	for i, line := range lines[:min(len(lines), 3)] {
		c.Text(l.in(l.detail, 1.5*gap, 32+16*float32(i)), line, smallText, scene.Faint)
	}
	if e.Owner == Person && (e.Unfinished || e.Queued > 0) {
		at := l.in(l.detail, 1.5*gap, detailHeight-gap-2)
		s.drawBar(scene.Box(at[0], at[1], (detailWidth-3*gap)*l.scale, 4*l.scale), s.progress(e), neutral)
	}
}

// describe tells only what the person can know.
func (s *Session) describe(e *sim.Entity) []string {
	t := s.typeOf(e.Kind)
	switch {
	case !s.inSight(e):
		return []string{"Out of sight"}
	case e.Class == sim.Deposit:
		return []string{fmt.Sprintf("%d left", e.Health)}
	}
	lines := []string{fmt.Sprintf("Health %d / %d", e.Health, t.Health), fmt.Sprintf("Armour %d", t.Armor)}
	if t.Damage > 0 {
		lines[1] += fmt.Sprintf("     Damage %d     Range %.1f m", t.Damage, metres(t.Range))
	}
	switch {
	case e.Owner != Person:
	case e.Unfinished:
		lines = append(lines, "Being built")
	case e.Queued > 0:
		lines = append(lines, fmt.Sprintf("Training: %s, with %d waiting", s.stage.Looks[e.Queue[0]].Title, e.Queued-1))
	case e.Load > 0:
		lines = append(lines, fmt.Sprintf("Carrying %d %s", e.Load, s.resourceTitle(int(e.Cargo))))
	}
	return lines
}

func (s *Session) census() (lines []string) {
	counts := make([]int, len(s.stage.Looks))
	for _, e := range s.selected(sim.Unit) {
		counts[e.Kind]++
	}
	for kind, count := range counts {
		if count > 0 {
			lines = append(lines, fmt.Sprintf("%d × %s", count, s.stage.Looks[kind].Title))
		}
	}
	return lines
}

func (s *Session) drawButton(l *layout, b button) {
	c, color := &s.canvas, scene.White
	c.Fill(b.place, scene.Panel)
	if b.place.Contains(s.pointer.at) || b.verb == sim.Build && s.placing != nil && *s.placing == b.kind {
		c.Outline(b.place.Grow(-l.scale/2).Corners(), l.scale, neutral)
	}
	if !s.affords(b.choice) {
		color = scene.Color{130, 136, 146, 255}
	}
	c.Text(l.in(b.place, gap, 6), b.title, scene.TextSize, color)
	c.Text(l.in(b.place, buttonWidth-gap-c.Width(b.key, scene.TextSize)/l.scale, 6), b.key, scene.TextSize, neutral)
	if b.verb != sim.Build && b.verb != sim.Train {
		return
	}
	at, stock := l.in(b.place, gap, 25), s.world().Player(Person).Stock
	for r, cost := range s.typeOf(b.kind).Cost {
		if cost > stock[r] {
			at = s.drawAmount(at, r, strconv.Itoa(int(cost)), smallText, scene.Alarm)
		} else if cost > 0 {
			at = s.drawAmount(at, r, strconv.Itoa(int(cost)), smallText, scene.Faint)
		}
	}
}

func (s *Session) drawNotices(l *layout) {
	at := vec.Vec2{s.view.Size[0] / 2, l.bar.Max[1] + gap*l.scale}
	note := func(color scene.Color, text string) {
		at[1] = s.canvas.Note(at, vec.Vec2{0.5, 0}, color, strings.Split(text, "\n")...).Max[1] + gap*l.scale/2
	}
	if s.paused {
		note(scene.White, fmt.Sprintf("Paused at tick %d", s.world().Tick()))
	}
	if s.next != nil {
		note(neutral, "The level or its tables have changed. F12 starts again with them.")
	}
	if s.notice.until > s.elapsed {
		note(s.notice.color, s.notice.text)
	}
}

// outcome is empty while the person is still playing.
func (s *Session) outcome() string {
	switch winner, over := s.world().Outcome(); {
	case winner == Person:
		return "Victory"
	case over && winner == sim.Nobody && len(s.stage.Level.Players) > 1:
		return "Draw"
	case over || s.world().Player(Person).Defeated:
		return "Defeat"
	}
	return ""
}

func (s *Session) drawOutcome(l *layout) {
	const advice = "F12: play again      F9: load the quick save"
	c, outcome := &s.canvas, s.outcome()
	if outcome == "" {
		return
	}
	banner := scene.Box(0, s.view.Size[1]/5, s.view.Size[0], 100*l.scale)
	c.Fill(banner, scene.Panel)
	c.Text(vec.Vec2{(s.view.Size[0] - c.Width(outcome, hugeText)) / 2, banner.Min[1] + 14*l.scale}, outcome, hugeText, scene.White)
	c.Text(vec.Vec2{(s.view.Size[0] - c.Width(advice, scene.TextSize)) / 2, banner.Min[1] + 72*l.scale}, advice, scene.TextSize, scene.Faint)
}
