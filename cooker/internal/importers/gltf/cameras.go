package gltf

import (
	"fmt"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

func (f *file) readCamera(index whole) (*modelbuild.Camera, error) {
	source, err := element(f.doc.Cameras, index, "camera")
	if err != nil {
		return nil, err
	}
	cooked := &modelbuild.Camera{Name: source.Name, Extras: source.Extras}
	switch flat, deep := source.Orthographic, source.Perspective; {
	case flat != nil && (deep == nil || source.Type == "orthographic"):
		cooked.Camera = model.Camera{Projection: model.Orthographic, HalfSize: vec.Vec2{flat.XMag, flat.YMag}, Near: flat.ZNear, Far: flat.ZFar}
	case deep != nil:
		cooked.Camera = model.Camera{FieldOfView: deep.YFov, Aspect: deep.AspectRatio, Near: deep.ZNear, Far: deep.ZFar}
	default:
		return nil, fmt.Errorf(`%s has neither "perspective" nor "orthographic"`, modelbuild.Place("camera", source.Name, index.int()))
	}
	if !vec.Finite(cooked.Far) {
		cooked.Far = 0
	}
	return cooked, nil
}
