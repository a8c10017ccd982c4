// Package play is the game as a person plays it: the camera, the selection, the
// orders and the display. It reads a match, changes it only through commands, and
// turns it into scenes, so all of it runs without a GPU. docs/playing.md lists the controls.
package play

import (
	"errors"
	"slices"
	"time"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/runtime/sim/match"
	"github.com/galley/galley/vfs"
)

// Person is the side that is played from the window, and Computers are the others.
const (
	Person    = sim.Player(0)
	Computers = match.Everyone &^ (1 << Person)
)

// Options say how to play.
type Options struct {
	// Until, if set, is the tick at which the session ends.
	Until *sim.Ticks
	// Record keeps a replay.
	Record   bool
	Overlays Overlay
	// Save and Load keep the quick save.
	Save func(data []byte) error
	Load func() (*match.Save, error)
}

// Session is one person's view of a match. It keeps no view of any asset's bytes.
type Session struct {
	options Options
	stage   *stage
	// next is the level as it now is, if that differs too much for the match to go on in it.
	next *stage
	// outdated is whether the mounted level is not the stage's, even if it cannot be played.
	outdated bool
	match    *match.Match
	replay   *match.Replay

	clock  clock
	paused bool
	// elapsed is the time on the wall, for what moves even in a pause.
	elapsed time.Duration

	camera    camera
	view      scene.View
	pointer   pointer
	selection []sim.Handle
	groups    [10][]sim.Handle
	// placing is the kind of building whose ghost follows the pointer, if any.
	placing *sim.Kind

	actors  []actor
	arrows  []arrow
	ping    ping
	notice  notice
	timings timings

	sight   sight
	minimap minimap
	scene   scene.Scene
	canvas  scene.Canvas
}

// New starts a session in a match of a game.
func New(assets *vfs.Snapshot, g *game.Game, m *match.Match, options Options) *Session {
	s := &Session{options: options, stage: newStage(assets, g)}
	s.camera = camera{distance: usualDistance, held: map[string]bool{}}
	s.goHome()
	s.begin(m)
	return s
}

// begin forgets all that was known of another match.
func (s *Session) begin(m *match.Match) {
	s.match, s.replay = m, nil
	s.selection, s.groups, s.placing, s.actors, s.arrows, s.sight, s.minimap = nil, [10][]sim.Handle{}, nil, nil, nil, sight{}, minimap{}
	if s.options.Record {
		s.replay = m.Record()
	}
	s.followActors()
}

// Match returns the match as it stands, and its replay if one is kept. A quick load starts both afresh.
func (s *Session) Match() (*match.Match, *match.Replay) { return s.match, s.replay }

// Game returns the level that is being played.
func (s *Session) Game() *game.Game { return &s.stage.Game }

func (s *Session) world() *sim.World { return s.match.World() }

func (s *Session) typeOf(kind sim.Kind) *sim.Type { return &s.world().Rules().Types[kind] }

// Advance plays the whole ticks that fit in some time. It returns false once the session has ended.
func (s *Session) Advance(elapsed time.Duration) bool {
	s.elapsed += elapsed
	s.camera.glide(elapsed, &s.stage.terrain)
	if !s.paused && !s.over() {
		for range s.clock.advance(elapsed) {
			s.Step()
		}
	}
	return !s.ended()
}

// Still is false, since even a paused game has notices that come and go.
func (s *Session) Still() bool { return false }

func (s *Session) over() bool {
	_, over := s.world().Outcome()
	return over
}

func (s *Session) ended() bool { return s.options.Until != nil && s.world().Tick() >= *s.options.Until }

// Step plays one tick, unless the match or the session is over.
func (s *Session) Step() {
	if s.over() || s.ended() {
		return
	}
	s.match.Observer = nil
	if s.options.Overlays&Timings != 0 {
		s.match.Observer = s.timings.start()
	}
	s.match.Step()
	s.followActors()
	s.followEvents()
	s.dropLost()
}

// Reload takes up changed models, scenery and colours. A match cannot change its
// rules or its map, so new ones wait for a restart.
func (s *Session) Reload(assets *vfs.Snapshot) error {
	setup := s.stage.Setup
	s.outdated = true
	g, err := game.Open(assets, setup.Level.String())
	if err != nil {
		return err
	}
	origin := match.Origin{Assets: setup.Assets, Fingerprint: sim.Fingerprint(setup.Rules, setup.Map)}
	if origin.Check(g.Setup) != nil {
		// A loaded match may have its mods in another order than the stack.
		same, err := game.Reopen(assets, origin)
		if err != nil || !slices.Equal(same.Setup.Tables, g.Setup.Tables) {
			s.next = newStage(assets, g)
			return nil //nolint:nilerr // Other rules are no fault, and wait for a restart.
		}
		g = same
	}
	s.stage, s.next, s.outdated, s.minimap = newStage(assets, g), nil, false, minimap{}
	return nil
}

func (s *Session) restart() error {
	fresh := s.stage
	if s.next != nil {
		fresh = s.next
	}
	m, err := fresh.Start(s.world().Seed(), Computers)
	if err == nil {
		s.stage, s.next, s.outdated = fresh, nil, s.outdated && s.next == nil
		s.begin(m)
		s.goHome()
	}
	return err
}

var errNoSaves = errors.New("there is nowhere to keep a quick save")

func (s *Session) quickSave() error {
	if s.options.Save == nil {
		return errNoSaves
	}
	return s.options.Save(s.match.Save())
}

func (s *Session) quickLoad() error {
	if s.options.Load == nil {
		return errNoSaves
	}
	save, err := s.options.Load()
	if err != nil {
		return err
	}
	m, err := save.Resume(s.stage.Setup, Computers)
	if err == nil {
		s.begin(m)
	}
	return err
}

func flat(p sim.Point) vec.Vec2 { return vec.Vec2{metres(p.X), metres(p.Z)} }

func metres(length sim.Length) float32 { return float32(length) / float32(sim.Metre) }
