package modelbuild

import (
	"math"

	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// hull is a box that grows. It is inside out while it is empty.
type hull model.Box

func emptyHull() hull {
	far := float32(math.Inf(1))
	return hull{Min: vec.Vec3{far, far, far}, Max: vec.Vec3{-far, -far, -far}}
}

// BoxOf returns the box around finite points.
func BoxOf(points []vec.Vec3) model.Box { return hullOf(points).box() }

// hullOf takes finite points, and so need not pay for min's care over NaN.
func hullOf(points []vec.Vec3) hull {
	x, y, z := emptySpan(), emptySpan(), emptySpan()
	for i := range points {
		x, y, z = x.with(points[i][0]), y.with(points[i][1]), z.with(points[i][2])
	}
	return hull{vec.Vec3{x.low, y.low, z.low}, vec.Vec3{x.high, y.high, z.high}}
}

// flatHullOf is hullOf for points in a plane.
func flatHullOf(points []vec.Vec2) hull {
	x, y := emptySpan(), emptySpan()
	for i := range points {
		x, y = x.with(points[i][0]), y.with(points[i][1])
	}
	return hull{vec.Vec3{x.low, y.low}, vec.Vec3{x.high, y.high}}
}

// span is a hull along one axis.
type span struct{ low, high float32 }

func emptySpan() span { return span{float32(math.Inf(1)), float32(math.Inf(-1))} }

func (s span) with(x float32) span {
	if x < s.low {
		s.low = x
	}
	if x > s.high {
		s.high = x
	}
	return s
}

// placedHull returns the box around points that m has moved.
func placedHull(m *vec.Mat4, points []vec.Vec3) (h hull) {
	for axis := range 3 {
		x, y, z, along := m[axis], m[4+axis], m[8+axis], emptySpan()
		for i := range points {
			along = along.with(float32(x*points[i][0]) + float32(y*points[i][1]) + float32(z*points[i][2]))
		}
		h.Min[axis], h.Max[axis] = along.low+m[12+axis], along.high+m[12+axis]
	}
	return h
}

// placed returns the box around h's corners once m has moved them. It is NaN
// if they are not finite.
func (h *hull) placed(m *vec.Mat4) (moved hull) {
	for axis := range 3 {
		var low, high float32
		for from := range 3 {
			a, b := float32(m[4*from+axis]*h.Min[from]), float32(m[4*from+axis]*h.Max[from])
			low, high = low+min(a, b), high+max(a, b)
		}
		moved.Min[axis], moved.Max[axis] = low+m[12+axis], high+m[12+axis]
	}
	return moved
}

func (h *hull) contains(other *hull) bool {
	return h.Min[0] <= other.Min[0] && h.Min[1] <= other.Min[1] && h.Min[2] <= other.Min[2] &&
		h.Max[0] >= other.Max[0] && h.Max[1] >= other.Max[1] && h.Max[2] >= other.Max[2]
}

func (h *hull) merge(other hull) { h.Min, h.Max = h.Min.Min(other.Min), h.Max.Max(other.Max) }

func (h hull) box() model.Box {
	if h.Min[0] > h.Max[0] {
		return model.Box{}
	}
	return model.Box(h)
}
