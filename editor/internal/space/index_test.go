package space

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

func TestTheIndexAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func(reach float64) vec.Vec3 {
		return vec.Vec3{float32(random.NormFloat64() * reach), float32(random.NormFloat64()), float32(random.NormFloat64() * reach)}
	}
	box := func() Box {
		corner := point([]float64{1, 100}[random.IntN(2)]) // Half are heaped in a few cells.
		return Around(corner).Union(Around(corner.Add(point(math.Exp(random.NormFloat64() * 2)))))
	}
	var index Index[int]
	boxes := map[int]Box{}
	for step := range 10_000 {
		value := random.IntN(4000)
		if old, present := boxes[value]; present {
			index.Remove(old, value)
		}
		boxes[value] = box()
		index.Add(boxes[value], value)
		if step%100 != 0 {
			continue
		}
		region, ray, length := box(), scene.Ray{Origin: point(50), Direction: point(20).Normalize()}, random.Float32()*200
		var overlapping, along []int
		for _, value := range slices.Sorted(maps.Keys(boxes)) {
			b := boxes[value]
			if b.Overlaps(&region) {
				overlapping = append(overlapping, value)
			}
			if enter, _, hit := ray.Box(b.Min, b.Max); hit && enter <= length {
				along = append(along, value)
			}
		}
		if got := slices.Sorted(index.Overlapping(region)); !slices.Equal(got, overlapping) {
			t.Fatalf("%v overlaps %v, want %v", region, got, overlapping)
		}
		if got := slices.Sorted(index.Along(ray, length)); !slices.Equal(got, along) {
			t.Fatalf("%v meets %v, want %v", ray, got, along)
		}
	}
}

func TestATreeFindsTheNearestOfAHeapInFewTries(t *testing.T) {
	random, boxes := rand.New(rand.NewPCG(1, 2)), make([]Box, 30_000)
	for i := range boxes {
		corner := vec.Vec3{4 * random.Float32(), float32(random.IntN(5)), 4 * random.Float32()}
		boxes[i] = Box{corner, corner.Add(vec.Vec3{1, 1, 1})}
	}
	tree := NewTree(boxes)
	for range 50 {
		ray := scene.Ray{Origin: vec.Vec3{5 * random.Float32(), 9, 5 * random.Float32()}, Direction: vec.Vec3{random.Float32() / 9, -1, 0}.Normalize()}
		meet := func(length *float32, b Box) {
			if enter, _, hit := ray.Box(b.Min, b.Max); hit {
				*length = min(*length, enter)
			}
		}
		got, want, tries := float32(99), float32(99), 0
		tree.Cast(ray, &got, func(item int) {
			tries++
			meet(&got, boxes[item])
		})
		for _, b := range boxes {
			meet(&want, b)
		}
		if got != want || tries > 20 {
			t.Errorf("%v meets a box at %v after %d tries, want %v", ray, got, tries, want)
		}
	}
}
