package play

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/input"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

// sample is the folder of a copy of the sample game, and assets its build.
var (
	sample string
	assets *vfs.Snapshot
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func build() *vfs.Snapshot {
	must(cooker.Build(context.Background(), cooker.Options{Dir: sample}))
	stack := must(vfs.Open(filepath.Join(sample, "build", "desktop")))
	defer func() { _ = stack.Close() }()
	return stack.Snapshot()
}

func TestMain(m *testing.M) {
	sample = must(os.MkdirTemp("", "play"))
	defer func() { _ = os.RemoveAll(sample) }()
	must(0, os.CopyFS(filepath.Join(sample, "assets"), os.DirFS("../../assets")))
	assets = build()
	m.Run()
}

// table is a session in which nobody plays the other side.
type table struct {
	*Session
	t *testing.T
}

func sit(t *testing.T, options Options) table {
	g := must(game.Open(assets, ""))
	s := table{New(assets, g, must(g.Start(1, 0)), options), t}
	s.frame()
	return s
}

func (s table) frame() *scene.Scene { return s.Scene(1280, 720, scene.Stats{}) }

func (s table) key(name string) { s.Handle(input.Event{Kind: input.KeyDown, Key: name}) }

func (s table) drag(e input.Event, from, to vec.Vec2) {
	for i, kind := range []input.Kind{input.ButtonDown, input.Motion, input.ButtonUp} {
		e.Kind, e.At = kind, []vec.Vec2{from, to, to}[i]
		s.Handle(e)
	}
}

func (s table) tap(button input.Button, at vec.Vec2) { s.drag(input.Event{Button: button}, at, at) }

func (s table) pixel(place vec.Vec2, above float32) vec.Vec2 {
	pixel, _ := s.view.Project(s.stage.onGround(place).Add(vec.Vec3{0, above, 0}))
	return pixel
}

func (s table) body(e *sim.Entity) vec.Vec2 { return s.pixel(flat(e.Position), 0.7) }

func (s table) all(owner sim.Player, name string) (found []*sim.Entity) {
	for _, e := range s.world().Entities() {
		if e.Alive() && e.Owner == owner && s.typeOf(e.Kind).Name == name && (owner == Person || s.shown(&e)) {
			found = append(found, s.world().Get(e.Handle))
		}
	}
	return found
}

func (s table) selectAll() {
	s.drag(input.Event{Button: input.Left}, vec.Vec2{1270, 40}, vec.Vec2{10, 710})
}

func (s table) expectSelected(what string, count int) {
	s.t.Helper()
	if len(s.selection) != count {
		s.t.Errorf("%s selects %d, not %d", what, len(s.selection), count)
	}
}

func near(a, b vec.Vec2, distance float32) bool {
	return scene.Rect{Min: a, Max: a}.Grow(distance).Contains(b)
}

func TestTheClockGivesWholeTicksAndAtMostEight(t *testing.T) {
	var c clock
	ticks := 0
	for range 1000 {
		ticks += c.advance(7 * time.Millisecond)
	}
	if ticks != 210 || c.between() != 0 {
		t.Errorf("seven seconds are %d ticks and %v", ticks, c.between())
	}
	if due := c.advance(50 * time.Millisecond); due != 1 || c.between() != 0.5 {
		t.Errorf("50 ms are %d ticks and %v", due, c.between())
	}
	if after, next := c.advance(time.Hour), c.advance(0); after != 8 || next != 0 {
		t.Errorf("a stall gives %d ticks, and then %d", after, next)
	}
}

func TestPauseStepAndUntil(t *testing.T) {
	s := sit(t, Options{Until: new(sim.Ticks(6))})
	s.Advance(100 * time.Millisecond)
	s.key("Space")
	s.Advance(time.Second)
	s.key(".")
	if s.world().Tick() != 4 {
		t.Errorf("three ticks, a pause and a step reach tick %d", s.world().Tick())
	}
	s.key("Space")
	if s.Advance(time.Second) || s.world().Tick() != 6 {
		t.Errorf("the session goes on at tick %d", s.world().Tick())
	}
}

func TestSelecting(t *testing.T) {
	s := sit(t, Options{})
	workers, shift := s.all(Person, "worker"), input.Event{Button: input.Left, Shift: true}
	s.selectAll()
	s.expectSelected("a box, which leaves out the hall,", len(workers))
	s.Handle(input.Event{Kind: input.KeyDown, Key: "3", Control: true})
	s.tap(input.Left, s.body(workers[1]))
	if !slices.Equal(s.selection, []sim.Handle{workers[1].Handle}) {
		t.Errorf("a click selects %v", s.selection)
	}
	s.drag(shift, s.body(workers[3]), s.body(workers[3]))
	s.expectSelected("Shift", 2)
	s.drag(shift, s.body(workers[3]), s.body(workers[3]))
	s.expectSelected("Shift again", 1)
	s.tap(input.Left, s.layOut().detail.Centre())
	s.expectSelected("a click on the display", 1)
	s.drag(input.Event{Button: input.Left, Repeat: true}, s.body(workers[0]), s.body(workers[0]))
	s.expectSelected("a double click", len(workers))
	s.tap(input.Left, s.pixel(vec.Vec2{48, 50}, 0))
	s.expectSelected("open ground", 0)
	s.match.Issue(sim.Command{Verb: sim.Destroy, Target: workers[0].Handle})
	s.Step()
	s.key("3")
	s.expectSelected("a group with one dead", len(workers)-1)
}

func TestARightClickOrdersWhatSuitsItsTarget(t *testing.T) {
	s := sit(t, Options{Record: true})
	s.match.Issue(sim.Command{Verb: sim.Spawn, Player: 1, At: pointAt(vec.Vec2{47, 50})})
	s.Step()
	s.selectAll()
	place := vec.Vec2{48, 44}
	for _, c := range []struct {
		e    input.Event
		at   vec.Vec2
		want sim.Order
	}{
		{input.Event{}, s.pixel(place, 0), sim.Moving},
		{input.Event{}, s.body(s.all(sim.Nobody, "gold")[0]), sim.Harvesting},
		{input.Event{Control: true}, s.pixel(place, 0), sim.Advancing},
		{input.Event{}, s.body(s.all(1, "worker")[0]), sim.Attacking},
		{input.Event{}, s.layOut().chart.pixel(place), sim.Moving},
	} {
		c.e.Button = input.Right
		s.drag(c.e, c.at, c.at)
		s.Step()
		for _, e := range s.all(Person, "worker") {
			if e.Order != c.want || c.want == sim.Moving && !near(flat(e.Goal), place, 2) {
				t.Fatalf("a worker has order %d to %v, not %d", e.Order, flat(e.Goal), c.want)
			}
		}
	}
	_, replay := s.Match()
	if replayed, err := replay.Play(t.Context(), s.stage.Setup); err != nil || replayed.Hash() != s.world().Hash() {
		t.Errorf("the replay differs: %v", err)
	}
}

func TestUnitsAreDrawnBetweenTicks(t *testing.T) {
	s := sit(t, Options{})
	s.selectAll()
	s.tap(input.Right, s.pixel(vec.Vec2{50, 54}, 0))
	s.Advance(250 * time.Millisecond) // Seven ticks and a half.
	e := s.all(Person, "worker")[0]
	in, from, to := s.instance(e), flat(e.Previous), flat(e.Position)
	if foot := in.Transform.Column(3); from == to || in.Pose.Clip != "Walk" || !near(vec.Vec2{foot[0], foot[2]}, scene.Between(from, to).Centre(), 0.001) {
		t.Errorf("from %v to %v, it is drawn at %v in %q", from, to, foot, in.Pose.Clip)
	}
}

func TestBuildingAndTrainingFromTheMenu(t *testing.T) {
	s := sit(t, Options{})
	s.selectAll()
	s.key("H")
	if s.placing != nil || s.notice.text != sim.TooCostly.String() {
		t.Errorf("a hall that costs too much gives %q", s.notice.text)
	}
	s.key("F")
	ghost := func(place vec.Vec2) scene.Color {
		s.Handle(input.Event{Kind: input.Motion, At: s.pixel(place, 0)})
		instances := s.frame().Instances
		return instances[len(instances)-1].Tint
	}
	onHall, site := vec.Vec2{40, 44}, vec.Vec2{47.5, 44.5}
	if bad, good := ghost(onHall), ghost(site); bad[0] <= bad[1] || good[0] >= good[1] || good[3] == 255 {
		t.Errorf("the ghost is %v on the hall and %v on grass", bad, good)
	}
	s.tap(input.Left, s.pixel(onHall, 0))
	s.tap(input.Left, s.pixel(site, 0))
	s.Step()
	if farms := s.all(Person, "farm"); len(farms) != 1 || flat(farms[0].Position) != site || s.placing != nil {
		t.Fatalf("the farms are %v", farms)
	}
	s.tap(input.Left, s.body(s.all(Person, "hall")[0]))
	s.tap(input.Left, s.layOut().buttons[0].place.Centre())
	s.key("W")
	s.Step()
	s.key("X")
	s.Step()
	if s.all(Person, "hall")[0].Queued != 1 {
		t.Errorf("two orders, less one, queue %d", s.all(Person, "hall")[0].Queued)
	}
}

func TestTheCamera(t *testing.T) {
	s := sit(t, Options{})
	pointer, middle := vec.Vec2{900, 300}, vec.Vec2{640, 360}
	under := s.groundAt(pointer)
	s.Handle(input.Event{Kind: input.Wheel, Notches: 3, At: pointer})
	if !near(s.groundAt(pointer), under, 0.05) || s.camera.distance >= usualDistance {
		t.Errorf("zooming moves %v to %v", under, s.groundAt(pointer))
	}
	s.drag(input.Event{Button: input.Middle}, pointer, middle)
	if !near(s.groundAt(middle), under, 0.05) {
		t.Errorf("dragging brings %v, not %v", s.groundAt(middle), under)
	}
	s.key("Right")
	s.Advance(100 * time.Millisecond)
	s.frame()
	if pixel := s.pixel(under, 0); pixel[0] > 600 || !near(vec.Vec2{0, pixel[1]}, vec.Vec2{0, 360}, 3) {
		t.Errorf("the right arrow moves the middle to %v", pixel)
	}
	s.tap(input.Left, s.layOut().chart.pixel(vec.Vec2{150, 30}))
	if !near(s.camera.target, vec.Vec2{150, 30}, 0.01) {
		t.Errorf("the minimap leads to %v", s.camera.target)
	}
}

func TestTheFogHidesTheEnemyUntilTheEnd(t *testing.T) {
	s := sit(t, Options{})
	enemies := func() (count int) {
		for _, in := range s.frame().Instances {
			if in.Team == s.stage.color(1) {
				count++
			}
		}
		return count
	}
	if sight := s.frame().Sight; enemies() != 0 || sight.GrayAt(40, 44).Y != visible || sight.GrayAt(70, 70).Y != unexplored || s.outcome() != "" {
		t.Errorf("%d enemies show, and sight is %v at home", enemies(), sight.GrayAt(40, 44))
	}
	s.match.Issue(sim.Command{Verb: sim.Resign, Player: Person})
	s.Advance(time.Second)
	if s.outcome() != "Defeat" || enemies() == 0 {
		t.Errorf("resigning gives %q, with %d enemies", s.outcome(), enemies())
	}
	s.key("F12")
	if s.outcome() != "" || s.world().Tick() != 0 {
		t.Errorf("starting again gives %q at tick %d", s.outcome(), s.world().Tick())
	}
}

func TestQuickSaveAndLoad(t *testing.T) {
	var file []byte
	s := sit(t, Options{
		Save: func(data []byte) error { file = data; return nil },
		Load: func() (*match.Save, error) { return match.ReadSave(file) },
	})
	s.Advance(200 * time.Millisecond)
	saved := s.world().Hash()
	s.key("F9")
	if s.notice.color != scene.Alarm || s.world().Hash() != saved {
		t.Errorf("loading nothing gives %q", s.notice.text)
	}
	s.key("F5")
	s.selectAll()
	s.Advance(200 * time.Millisecond)
	s.key("F9")
	if s.world().Hash() != saved || len(s.frame().Instances) == 0 {
		t.Errorf("loading gives %q at tick %d", s.notice.text, s.world().Tick())
	}
}

func TestNewFiguresWaitForARestart(t *testing.T) {
	s, file := sit(t, Options{}), filepath.Join(sample, "assets", "tables", "resources.csv")
	must(0, os.WriteFile(file, []byte(strings.Replace(string(must(os.ReadFile(file))), ",250,", ",777,", 1)), 0o666))
	fresh := build()
	must(0, s.Reload(fresh))
	fresh.Release()
	s.key("F12")
	before := s.world().Player(Person).Stock[0]
	s.key("F12")
	s.frame()
	if before != 250 || s.world().Player(Person).Stock[0] != 777 {
		t.Errorf("gold is %d, and then %d", before, s.world().Player(Person).Stock[0])
	}
}

func TestEveryOverlayShowsAndNoneChangesTheMatch(t *testing.T) {
	s, unwatched := sit(t, Options{}), sit(t, Options{})
	for _, each := range []table{s, unwatched} {
		each.selectAll()
		each.tap(input.Right, each.layOut().chart.pixel(vec.Vec2{150, 100}))
	}
	size := func() [4]int {
		f := s.frame()
		return [4]int{len(f.Marks.Vertices), len(f.Canvas.Vertices), len(f.Instances), int(f.Mode)}
	}
	for _, o := range overlays {
		s.key(o.key)
		s.Step()
		unwatched.Step()
		with := size()
		s.key(o.key)
		if with == size() {
			t.Errorf("%s shows nothing", o.name)
		}
	}
	if s.world().Hash() != unwatched.world().Hash() {
		t.Error("watching changed the match")
	}
}

func TestTheDisplayFitsEveryWindow(t *testing.T) {
	s := sit(t, Options{})
	s.selectAll()
	sides := []int{16, 100, 200, 280, 360, 480, 500, 720, 1000, 1600, 3840}
	for _, extra := range []int{0, 60} { // Mods add buildings.
		rules := s.world().Rules()
		farm, _ := rules.Find(sim.Building, "farm")
		for range extra {
			rules.Types, s.stage.Looks = append(rules.Types, rules.Types[farm]), append(s.stage.Looks, s.stage.Looks[farm])
		}
		for _, width := range sides {
			for _, height := range sides {
				s.view.Size = vec.Vec2{float32(width), float32(height)}
				s.expectApart(s.layOut())
			}
		}
	}
	keyed := slices.DeleteFunc(s.choices(), func(c choice) bool { return c.key != "F" })
	s.Scene(16, 16, scene.Stats{})
	if len(keyed) != 1 {
		t.Errorf("%d buttons show the farm's key", len(keyed))
	}
}

func (s table) expectApart(l layout) {
	s.t.Helper()
	parts := []scene.Rect{l.bar, l.minimap, l.detail}
	for _, b := range l.buttons {
		parts = append(parts, b.place)
	}
	for i, a := range parts {
		a = a.Grow(-l.scale / 2)
		overlaps := func(b scene.Rect) bool {
			return a.Min[0] < b.Max[0] && b.Min[0] < a.Max[0] && a.Min[1] < b.Max[1] && b.Min[1] < a.Max[1]
		}
		if screen := (scene.Rect{Max: s.view.Size}); !screen.Contains(a.Min) || !screen.Contains(a.Max) || slices.ContainsFunc(parts[:i], overlaps) {
			s.t.Errorf("at %v, part %d of %d lies at %v", s.view.Size, i, len(parts), a)
			return
		}
	}
}
