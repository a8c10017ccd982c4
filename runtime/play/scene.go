package play

import (
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
)

var (
	friendly = scene.Color{150, 255, 140, 235}
	hostile  = scene.Color{255, 84, 70, 235}
	neutral  = scene.Color{255, 226, 120, 235}
)

// Scene describes a frame of a size in pixels. It is valid until the next call.
func (s *Session) Scene(width, height int, last scene.Stats) *scene.Scene {
	s.view = s.camera.place().View(width, height)
	s.canvas.Reset(width, height)
	s.canvas.Scale = s.layOut().scale
	s.scene = scene.Scene{
		Camera: s.view.Camera, Sun: scene.SunOf(&s.stage.Level), Terrain: s.stage.Setup.Level, KeepsTerrain: s.outdated, Seconds: float32(s.now() / float64(sim.Second)),
		Instances: s.scene.Instances[:0], Marks: scene.Marks{Terrain: s.stage.terrain, Vertices: s.scene.Marks.Vertices[:0]}, Canvas: &s.canvas,
	}
	if !s.revealed() {
		s.scene.Sight = s.sight.around(&s.view, s.world())
	}
	onScreen := s.addEntities()
	s.addSelection()
	s.addGhost()
	s.drawArrows()
	s.drawHealth(onScreen)
	s.drawOverlays(onScreen, last)
	s.drawDisplay()
	return &s.scene
}

// addEntities returns those that are alive and in the picture.
func (s *Session) addEntities() (onScreen []*sim.Entity) {
	w, entities := s.world(), s.world().Entities()
	for i := range entities {
		e := &entities[i]
		if !s.shown(e) {
			continue
		}
		in := s.instance(e)
		s.scene.Instances = append(s.scene.Instances, in)
		if e.Alive() && s.view.Sees(in.Transform.Column(3), s.stage.heights[e.Kind]+s.halfWidth(e)) {
			onScreen = append(onScreen, e)
		}
	}
	bounds, revealed := w.Map().Bounds(), s.revealed()
	for _, in := range s.stage.scenery {
		if foot := in.Transform.Column(3); revealed || w.Explored(Person, bounds.Nearest(pointAt(vec.Vec2{foot[0], foot[2]})).Cell()) {
			s.scene.Instances = append(s.scene.Instances, in)
		}
	}
	return onScreen
}

func area(r sim.Rect) scene.Rect {
	return scene.Rect{Min: flat(r.Min.Corner()), Max: flat(r.Max.Corner())}
}

func (s *Session) addSelection() {
	const width = 0.08
	marks := &s.scene.Marks
	for _, handle := range s.selection {
		e, color := s.world().Get(handle), hostile
		switch e.Owner {
		case Person:
			color = friendly
		case sim.Nobody:
			color = neutral
		}
		if e.Class == sim.Unit {
			marks.Ring(s.position(e), s.halfWidth(e)+0.25, width, color)
			continue
		}
		marks.Outline(area(s.world().Footprint(e)).Grow(0.2), width, color)
		if e.Owner == Person && e.Order == sim.Moving {
			marks.Arrow(flat(e.Position), flat(e.Goal), width, neutral)
		}
	}
	if left := s.ping.until - s.elapsed; left > 0 {
		marks.Ring(s.ping.place, 0.15+0.8*float32(left)/float32(pingTime), 1.5*width, s.ping.color)
	}
}

// addGhost shows the building that is being placed where it would stand, in red if it cannot.
func (s *Session) addGhost() {
	if l := s.layOut(); s.placing == nil || l.covers(s.pointer.at) {
		return
	}
	at := pointAt(s.groundAt(s.pointer.at))
	site, color, tint := sim.Footprint(at, s.typeOf(*s.placing).Size), friendly, scene.Color{215, 255, 215, 185}
	if s.world().CheckSite(Person, *s.placing, at) != sim.Accepted {
		color, tint = hostile, scene.Color{255, 96, 84, 185}
	}
	place := vec.Identity()
	place.Translation = s.stage.Place(site.Centre())
	s.scene.Instances = append(s.scene.Instances, scene.Instance{Model: s.stage.Looks[*s.placing].Model.ID, Transform: place.Matrix(), Team: s.stage.color(Person), Tint: tint})
	s.scene.Marks.Outline(area(site), 0.12, color)
}

func (s *Session) drawArrows() {
	for _, a := range s.arrows {
		at := func(share float32) vec.Vec2 {
			share = min(max(share, 0), 1)
			pixel, _ := s.view.Project(a.from.Lerp(a.to, share).Add(vec.Vec3{0, 2.4 * share * (1 - share), 0}))
			return pixel
		}
		share := float32(s.now()-float64(a.loosed)) / arrowTicks
		s.canvas.Line(at(share-0.06), at(share+0.06), 0.06*s.view.PixelsPerMetre(s.view.Distance), scene.Color{255, 244, 214, 255})
	}
}

// drawHealth puts a bar over what is hurt or selected, and in sight.
func (s *Session) drawHealth(onScreen []*sim.Entity) {
	selected := make(map[sim.Handle]bool, len(s.selection))
	for _, handle := range s.selection {
		selected[handle] = true
	}
	for _, e := range onScreen {
		full := s.typeOf(e.Kind).Health
		if e.Class == sim.Deposit || e.Health >= full && !selected[e.Handle] || !s.inSight(e) {
			continue
		}
		top := s.stage.onGround(s.position(e)).Add(vec.Vec3{0, s.height(e) + 0.35, 0})
		pixel, _ := s.view.Project(top)
		width, color := max(1.1*s.halfWidth(e), 0.9)*s.view.PixelsPerMetre(s.view.Depth(top)), hostile
		if e.Owner == Person {
			color = friendly
		}
		s.drawBar(scene.Box(float32(int(pixel[0]-width/2)), float32(int(pixel[1])), float32(int(width)), float32(int(3*s.canvas.Scale+0.5))), float32(e.Health)/float32(full), color)
	}
}

// inSight reports whether the person may know how an entity is now.
func (s *Session) inSight(e *sim.Entity) bool { return s.revealed() || s.world().Sees(Person, e) }

func (s *Session) drawBar(place scene.Rect, share float32, color scene.Color) {
	s.canvas.Fill(place.Grow(1), scene.Color{0, 0, 0, 170})
	place.Max[0] = place.Min[0] + place.Size()[0]*min(max(share, 0), 1)
	s.canvas.Fill(place, color)
}
