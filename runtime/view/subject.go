package view

import (
	"fmt"
	"strings"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/anim"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/vfs"
)

const clipPrefix = "clip/"

// subject is what a viewer has copied out of an asset.
type subject struct {
	id          asset.ID
	kind        asset.Kind
	path, facts string
	// bounds of a texture are in texels.
	bounds model.Box
	// home has the angles from which the subject is first seen.
	home      scene.Orbit
	sun       scene.Sun
	instances []scene.Instance
	clips     []clipFacts
	// borrowed has the paths of the last clips, which are those of other files.
	borrowed []string
	// levels counts LODs or mips.
	levels int
	doubt  error
}

type clipFacts struct {
	name    string
	seconds float32
	bounds  model.Box
}

func read(assets *vfs.Snapshot, id asset.ID) (subject, error) {
	entry, err := load.Entry(assets, id)
	if err != nil {
		return subject{}, err
	}
	s := subject{id: id, kind: entry.Kind(), path: strings.Clone(entry.Path()), sun: scene.DefaultSun}
	switch s.kind {
	case asset.Model:
		err = s.readModel(assets)
	case asset.Texture:
		err = s.readTexture(assets)
	case asset.Level:
		err = s.readLevel(assets, entry.Refs())
	default:
		err = fmt.Errorf("%s is of kind %s, and only a model, a clip, a texture or a level can be shown\n  `cook describe` reads any kind", s.path, s.kind)
	}
	return s, err
}

func (s *subject) readModel(assets *vfs.Snapshot) error {
	m, err := load.Model(assets, s.id)
	if err != nil {
		return err
	}
	s.bounds, s.levels, s.home = m.Bounds, m.Levels(), scene.Orbit{Yaw: 28, Pitch: 16, FieldOfView: 30}
	s.instances = []scene.Instance{{Model: s.id, Transform: vec.IdentityMatrix()}}
	for i := range int(m.Clips.Count) {
		name := strings.Clone(strings.TrimPrefix(m.ClipName(i), clipPrefix))
		if c, err := load.ClipOf(assets, s.id, name); err == nil {
			s.clips = append(s.clips, clipFacts{name, c.Duration, sweep(&m, &c)})
		}
	}
	size := m.Bounds.Max.Sub(m.Bounds.Min)
	s.facts = fmt.Sprintf("%.3g × %.3g × %.3g m, LODs: %d, clips: %d", size[0], size[1], size[2], s.levels, len(s.clips))
	return nil
}

// borrow adds a clip of another file to a model's own.
func (s *subject) borrow(assets *vfs.Snapshot, path string) error {
	m, err := load.Model(assets, s.id)
	if err != nil {
		return err
	}
	c, err := load.Clip(assets, path)
	if err != nil {
		return err
	}
	if err := anim.NewRig(&m).Check(&c); err != nil {
		return fmt.Errorf("%s on %s: %w", path, s.path, err)
	}
	s.clips = append(s.clips, clipFacts{path, c.Duration, sweep(&m, &c)})
	s.borrowed = append(s.borrowed, path)
	return nil
}

// sweep grows a model's bounds to hold its joints and its rigid meshes, at a few times in a clip.
func sweep(m *model.Model, c *clip.Clip) model.Box {
	const samples = 12
	rig, bounds, matrices := anim.NewRig(m), m.Bounds, make([]vec.Mat4, len(m.Nodes))
	pose := rig.NewPose()
	hold := func(p vec.Vec3) { bounds = model.Box{Min: bounds.Min.Min(p), Max: bounds.Max.Max(p)} }
	for i := 0; i <= samples && rig.Sample(pose, c, c.Duration*float32(i)/samples) == nil; i++ {
		rig.ModelSpace(matrices, pose)
		for _, joint := range m.Joints {
			hold(matrices[joint].Column(3))
		}
		for at, node := range m.Nodes {
			if node.Mesh == model.None || node.Skin != model.None {
				continue
			}
			for _, corner := range corners(m.Meshes[node.Mesh].Bounds) {
				hold(matrices[at].Point(corner))
			}
		}
	}
	return bounds
}

func (s *subject) readTexture(assets *vfs.Snapshot) error {
	t, err := load.Texture(assets, s.id)
	if err != nil {
		return err
	}
	s.bounds.Max, s.levels = vec.Vec3{float32(t.Width), float32(t.Height)}, t.Levels
	s.facts = fmt.Sprintf("%d × %d, %s, levels: %d", t.Width, t.Height, t.Format, t.Levels)
	if t.Cube {
		s.bounds.Max = vec.Vec3{3 * float32(t.Width), 2 * float32(t.Height)}
		s.facts += ", a cube: +X +Y +Z over -X -Y -Z"
	}
	return nil
}

func (s *subject) readLevel(assets *vfs.Snapshot, refs []asset.Ref) error {
	const margin, usualLODs = 4, 4
	l, err := load.Level(assets, s.id)
	if err != nil {
		return err
	}
	s.bounds = model.Box{Min: l.Min.Sub(vec.Vec3{margin, 0, margin}), Max: l.Max.Add(vec.Vec3{margin, margin, margin})}
	if len(l.Chunks) > 0 { // The level's own bounds reach up to its sun.
		s.bounds = model.Box{Max: vec.Vec3{float32(l.Width), l.Height, float32(l.Depth)}}
	}
	s.levels, s.sun, s.home = usualLODs, scene.SunOf(&l), scene.Orbit{Yaw: 45, Pitch: 38, FieldOfView: 35}
	models, err := game.Models(assets, &l, refs)
	if err != nil {
		s.doubt = fmt.Errorf("%s: %w", s.path, err)
	}
	for entity, id := range models {
		if id.IsZero() {
			continue
		}
		instance := scene.Instance{Model: id, Transform: l.Transforms[entity].Matrix()}
		if owner := l.Owners[entity]; owner > 0 {
			instance.Team = l.Players[owner-1].Color
		}
		s.instances = append(s.instances, instance)
	}
	s.facts = fmt.Sprintf("%d × %d m, entities: %d", l.Width, l.Depth, len(l.IDs))
	return nil
}

func corners(b model.Box) (points [8]vec.Vec3) {
	for i := range points {
		for axis := range 3 {
			points[i][axis] = [2]vec.Vec3{b.Min, b.Max}[i>>axis&1][axis]
		}
	}
	return points
}
