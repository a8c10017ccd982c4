package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// readNodes fills in the nodes that selectScene listed.
func (f *file) readNodes() error {
	instances := 0
	for _, index := range f.nodes {
		cooked := &f.raw.Nodes[f.cookedNode[index]]
		if err := f.readNode(cooked, index); err != nil {
			return fmt.Errorf("%s: %w", f.nodePlace(index), err)
		}
		instances += len(cooked.Instances)
		if instances > modelbuild.MaxInstances {
			return errTooManyInstances
		}
	}
	return nil
}

var errTooManyInstances = fmt.Errorf("the model has more than %d instances", modelbuild.MaxInstances)

func (f *file) readNode(cooked *modelbuild.Node, index int) (err error) {
	source := &f.doc.Nodes[index]
	cooked.Extras = source.Extras
	if source.Camera != nil {
		if cooked.Camera, err = f.readCamera(*source.Camera); err != nil {
			return err
		}
	}
	if cooked.Mesh == model.None {
		return nil
	}
	cooked.Weights = source.Weights
	if len(source.Weights) == 0 {
		cooked.Weights = f.doc.Meshes[source.Mesh.int()].Weights
	}
	if instancing := source.Extensions.Instancing.Attributes; len(instancing) > 0 && cooked.Skin != model.None {
		err = errors.New("it has both a skin and GPU instances, but joints alone place a skinned mesh; export the copies as nodes with their own joints")
	} else if len(instancing) > 0 {
		cooked.Instances, err = f.readInstances(instancing, index)
	}
	return err
}

func (f *file) readInstances(named attributes, node int) ([]vec.Transform, error) {
	fields := []struct {
		name  string
		lanes int
		set   func(*vec.Transform, []float32)
	}{
		{"TRANSLATION", 3, func(t *vec.Transform, v []float32) { t.Translation = vec.Vec3(v) }},
		{"ROTATION", 4, func(t *vec.Transform, v []float32) { t.Rotation = unitRotation(vec.Quat(v)) }},
		{"SCALE", 3, func(t *vec.Transform, v []float32) { t.Scale = vec.Vec3(v) }},
	}
	var instances []vec.Transform
	unread := len(named)
	for _, field := range fields {
		index, found := named[field.name]
		if !found {
			continue
		}
		unread--
		values, err := f.floats(index, field.lanes)
		if err != nil {
			return nil, fmt.Errorf("its instances: %w", err)
		}
		count := len(values) / field.lanes
		if count > modelbuild.MaxInstances {
			return nil, errTooManyInstances
		}
		if instances == nil {
			instances = slices.Repeat([]vec.Transform{vec.Identity()}, count)
		}
		if count != len(instances) {
			return nil, errors.New("the attributes of its instances differ in length")
		}
		for i := range instances {
			field.set(&instances[i], values[i*field.lanes:])
		}
	}
	if unread > 0 {
		f.warn(codes.DroppedAttribute, "custom attributes of instances are dropped", f.nodePlace(node))
	}
	return instances, nil
}

func (f *file) readSkins() error {
	for _, index := range f.skins.used {
		source := &f.doc.Skins[index]
		cooked := modelbuild.Skin{Name: source.Name, InverseBinds: slices.Repeat([]vec.Mat4{vec.IdentityMatrix()}, len(source.Joints))}
		cooked.Extras = source.Extras
		for _, joint := range source.Joints {
			cooked.Joints = append(cooked.Joints, uint32(f.cookedNode[joint.int()]))
		}
		if source.InverseBindMatrices != nil {
			values, err := f.floats(*source.InverseBindMatrices, 16)
			if err != nil {
				return fmt.Errorf("%s: %w", modelbuild.Place("skin", source.Name, index), err)
			}
			cooked.InverseBinds = cooked.InverseBinds[:copy(cooked.InverseBinds, as[vec.Mat4](values))]
		}
		// Exporters leave rounding noise in the last row, which is always this.
		for i := range cooked.InverseBinds {
			m := &cooked.InverseBinds[i]
			m[3], m[7], m[11], m[15] = 0, 0, 0, 1
		}
		f.raw.Skins = append(f.raw.Skins, cooked)
	}
	return nil
}

func (f *file) readLights() error {
	for _, index := range f.lights.used {
		source := &f.doc.Extensions.Lights.Lights[index]
		cooked := model.Light{Color: factor[vec.Vec3](source.Color), Intensity: or(source.Intensity, 1), Range: max(source.Range, 0)}
		switch source.Type {
		case "directional":
			cooked.Type, cooked.Range = model.Directional, 0
		case "spot":
			cooked.Type, cooked.InnerCone, cooked.OuterCone = model.Spot, source.Spot.InnerConeAngle, or(source.Spot.OuterConeAngle, math.Pi/4)
		default:
			cooked.Type = model.Point
			if cmp.Or(source.Type, "point") != "point" {
				f.warn(codes.UnknownValue, "a light of an unknown type becomes a point light", modelbuild.Place("light", source.Name, index))
			}
		}
		f.raw.Lights = append(f.raw.Lights, modelbuild.Light{Name: source.Name, Light: cooked, Extras: source.Extras})
	}
	return nil
}
