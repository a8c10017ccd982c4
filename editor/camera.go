package editor

import (
	"cmp"
	"errors"
	"math"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/space"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

type cameraItem struct {
	Eye      *param.Place    `json:"eye,omitempty" jsonschema:"with target; [x, z] is a person's eye on the ground"`
	Target   *param.Place    `json:"target,omitempty" jsonschema:"the place to look at"`
	Frame    *world.Selector `json:"frame,omitempty" jsonschema:"entities to fit in the picture, in place of target; by default, the whole level"`
	Yaw      *float32        `json:"yaw,omitempty" jsonschema:"without eye: 0, the default, looks from +Z and 90 from +X"`
	Pitch    *float32        `json:"pitch,omitempty" jsonschema:"without eye: degrees above the horizon; default 45, and 90 is a map with +X right and +Z down"`
	Distance param.Length    `json:"distance,omitempty" jsonschema:"without eye: from the target; by default, what fits"`
	FOV      float32         `json:"fov,omitempty" jsonschema:"degrees from the top of the picture to its bottom; default 45"`
}

type cameraState struct {
	Eye    vec.Vec3 `json:"eye"`
	Target vec.Vec3 `json:"target"`
	FOV    float32  `json:"fov"`
}

func stateOf(camera scene.Camera) cameraState {
	return cameraState{camera.Eye, camera.Target, camera.FieldOfView}
}

func (c *call) setCamera(item *cameraItem) (cameraState, error) {
	camera, err := c.aimCamera(item, usualWidth, usualHeight)
	if err == nil {
		c.camera = &camera
	}
	return stateOf(camera), err
}

func (c *call) aimCamera(item *cameraItem, width, height int) (camera scene.Camera, err error) {
	const eyeHeight = 1.7
	fov := cmp.Or(item.FOV, 45)
	switch {
	case fov < 1 || fov > 170:
		return camera, errors.New("fov is from 1 to 170 degrees")
	case item.Target != nil && item.Frame != nil:
		return camera, errors.New(`give either "target" or "frame"`)
	case item.Eye != nil && param.Given(item.Yaw != nil, item.Pitch != nil, item.Distance != 0) > 0:
		return camera, errors.New(`give either "eye", or "yaw", "pitch" and "distance"`)
	}
	subject, err := c.subject(item)
	if err != nil {
		return camera, err
	}
	orbit := scene.Orbit{Target: subject.Middle(), Yaw: float32(math.Remainder(float64(param.Or(item.Yaw, 0)), 360)), Pitch: min(max(param.Or(item.Pitch, 45), -90), 90), Distance: 1, FieldOfView: fov}
	orbit.Distance = cmp.Or(float32(item.Distance), fittingDistance(orbit.Camera().View(width, height), subject))
	camera = orbit.Camera()
	if item.Eye != nil {
		camera.Eye = c.Point(*item.Eye)
		if item.Eye.OnGround {
			camera.Eye[1] += eyeHeight
		}
	}
	camera.Eye, camera.Target = space.RoundedVector(camera.Eye), space.RoundedVector(camera.Target)
	if camera.Eye == camera.Target {
		return camera, errors.New("the eye is at the target")
	}
	if eye := space.Plan(camera.Eye); c.Doc.Terrain != nil && c.Land().Gap(eye) == 0 && camera.Eye[1] < c.HeightAt(eye) {
		c.warnings.add("the camera is under the ground")
	}
	return camera, nil
}

// subject returns the box that a camera is to show.
func (c *call) subject(item *cameraItem) (space.Box, error) {
	around := func(p vec.Vec3) space.Box {
		reach := vec.Vec3{10, 0, 10}
		return space.Box{Min: p.Sub(reach), Max: p.Add(reach)}
	}
	if item.Target != nil {
		return around(c.Point(*item.Target)), nil
	}
	if facts := c.terrainFacts(); item.Frame == nil && facts != nil {
		land := c.Land()
		land.Min[1], land.Max[1] = facts.Lowest, facts.Highest
		return land, nil
	}
	nodes, err := c.Find(new(param.Or(item.Frame, world.Selector{})))
	switch {
	case err != nil:
		return space.Box{}, err
	case len(nodes) == 0 && item.Frame != nil:
		return space.Box{}, errors.New("frame matches no entity")
	case len(nodes) == 0:
		return around(vec.Vec3{}), nil
	}
	box := world.BoundsOf(nodes)
	if box.Min == box.Max {
		return around(box.Min), nil
	}
	return box, nil
}

// fittingDistance returns how far from a box's middle a view shows every corner of it.
func fittingDistance(view scene.View, box space.Box) (distance float32) {
	const margin = 1.05
	half := box.Size().Scale(0.5)
	for corner := range 8 {
		offset := half
		for axis := range offset {
			if corner>>axis&1 != 0 {
				offset[axis] = -offset[axis]
			}
		}
		distance = max(distance, margin*max(offset.Dot(view.Right)/view.Spread[0], offset.Dot(view.Up)/view.Spread[1],
			-offset.Dot(view.Right)/view.Spread[0], -offset.Dot(view.Up)/view.Spread[1])-offset.Dot(view.Forward))
	}
	return distance
}
