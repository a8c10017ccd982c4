package play

import (
	"fmt"
	"strings"
	"time"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/suggest"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
)

// Overlay is a set of things that are drawn for a developer.
type Overlay uint16

// The overlays.
const (
	Keys Overlay = 1 << iota
	Flow
	Radii
	Ranges
	Stances
	LODs
	Overdraw
	Timings
	Reveal
)

type overlayKey struct {
	overlay          Overlay
	name, key, shows string
}

var overlays = []overlayKey{
	{Keys, "keys", "F1", "these keys"},
	{Flow, "flow", "F2", "flow fields"},
	{Radii, "radii", "F3", "collision radii"},
	{Ranges, "ranges", "F4", "ranges"},
	{Stances, "stances", "F6", "the computer's stance"},
	{LODs, "lods", "F7", "LODs"},
	{Overdraw, "overdraw", "F8", "overdraw"},
	{Timings, "timings", "F10", "time for each system, and draws"},
	{Reveal, "reveal", "F11", "the whole map"},
}

var controls = [][2]string{
	{"Click, drag", "select; Shift adds, and a double click takes all alike"},
	{"Right click", "move, attack, gather, help to build, or rally"},
	{"Ctrl + right click", "move, and fight on the way"},
	{"Arrows, middle drag", "pan; the wheel zooms"},
	{"Home, Tab", "go to the base, to the battle"},
	{"Ctrl + digit, digit", "keep a group, select it"},
	{"Space,  .", "pause, step one tick"},
	{"F5, F9, F12", "quick save, quick load, start again"},
}

// OverlayNames lists what ParseOverlay takes.
func OverlayNames() (names []string) {
	for _, o := range overlays {
		names = append(names, o.name)
	}
	return names
}

// ParseOverlay returns the overlay of a name.
func ParseOverlay(name string) (Overlay, error) {
	for _, o := range overlays {
		if strings.EqualFold(o.name, name) {
			return o.overlay, nil
		}
	}
	return 0, fmt.Errorf("there is no overlay %q%s", name, suggest.Among(name, OverlayNames()))
}

func (s *Session) drawOverlays(onScreen []*sim.Entity, last scene.Stats) {
	on := func(o Overlay) bool { return s.options.Overlays&o != 0 }
	for _, e := range onScreen {
		s.markEntity(e, on(Radii), on(Ranges))
	}
	if on(Flow) {
		s.markFlow(onScreen)
	}
	var rows [][2]string
	if on(Keys) {
		rows = append(rows, controls...)
		for _, o := range overlays {
			rows = append(rows, [2]string{o.key, "show " + o.shows})
		}
	}
	if on(Stances) {
		rows = append(rows, s.stances()...)
	}
	if on(LODs) {
		s.scene.Mode, rows = scene.LODs, append(rows, [2]string{"LODs", "white, then blue, yellow, red, violet"})
	}
	if on(Overdraw) {
		s.scene.Mode, rows = scene.Overdraw, append(rows, [2]string{"Overdraw", "full red at 4, yellow at 9"})
	}
	if on(Timings) {
		rows = append(append(rows, s.timings.rows()...), [2]string{"draws", fmt.Sprintf("%d, of %d models and %d triangles", last.Draws, last.Models, last.Triangles)})
	}
	s.drawTable(rows)
}

func (s *Session) markEntity(e *sim.Entity, radii, ranges bool) {
	const width = 0.05
	marks, t := &s.scene.Marks, s.typeOf(e.Kind)
	if radii && e.Class == sim.Unit {
		marks.Ring(s.position(e), s.halfWidth(e), width, scene.White)
	} else if radii {
		marks.Outline(area(s.world().Footprint(e)), width, scene.White)
	}
	if ranges && t.Damage > 0 {
		marks.Ring(s.position(e), s.halfWidth(e)+metres(t.Range), width, scaled(s.stage.color(e.Owner), 1.3))
	}
}

// markFlow shows the field of the first selected unit that is walking, or else of any on the screen.
func (s *Session) markFlow(onScreen []*sim.Entity) {
	arrows := 0
	for _, e := range append(s.selected(sim.Unit), onScreen...) {
		if e.Activity != sim.Walking {
			continue
		}
		s.scene.Marks.Line(s.position(e), flat(e.Waypoint), 0.05, neutral)
		if arrows > 0 {
			continue
		}
		s.world().Flow(e.Handle, func(from, to sim.Point) {
			arrows++
			if s.view.Sees(s.stage.Place(from), 8) {
				s.scene.Marks.Arrow(flat(from), flat(from.Add(to.Sub(from).Scaled(4*sim.Metre))), 0.16, scene.Color{90, 240, 255, 235})
			}
		})
	}
}

func (s *Session) stances() (rows [][2]string) {
	for p, player := range s.stage.Level.Players {
		doing := "played by hand"
		if stance, computer := s.match.Stance(sim.Player(p)); computer {
			doing = stance.String()
		}
		rows = append(rows, [2]string{s.stage.Level.String(player.Name), doing})
	}
	return rows
}

func (s *Session) drawTable(rows [][2]string) {
	if len(rows) == 0 {
		return
	}
	var columns [2][]string
	for _, row := range rows {
		columns[0], columns[1] = append(columns[0], row[0]), append(columns[1], row[1])
	}
	c := &s.canvas
	left := c.Note(vec.Vec2{gap * c.Scale, (barHeight + gap) * c.Scale}, vec.Vec2{}, scene.Faint, columns[0]...)
	c.Note(vec.Vec2{left.Max[0], left.Min[1]}, vec.Vec2{}, scene.White, columns[1]...)
}

// timings are the recent times of the simulation's systems, in the order that they run.
type timings struct {
	names []string
	means map[string]time.Duration
}

// start returns the observer of a tick that is about to run.
func (t *timings) start() sim.Observer {
	const memory = 16
	last := time.Now()
	return func(system string, _ int) {
		took := time.Since(last)
		mean, known := t.means[system]
		if !known {
			mean, t.names = took, append(t.names, system)
			if t.means == nil {
				t.means = map[string]time.Duration{}
			}
		}
		t.means[system], last = mean+(took-mean)/memory, time.Now()
	}
}

func (t *timings) rows() (rows [][2]string) {
	var total time.Duration
	for _, name := range t.names {
		total += t.means[name]
		rows = append(rows, [2]string{name, fmt.Sprintf("%.3f ms", 1000*t.means[name].Seconds())})
	}
	return append(rows, [2]string{"tick", fmt.Sprintf("%.3f ms", 1000*total.Seconds())})
}
