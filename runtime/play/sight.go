package play

import (
	"image"

	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
)

// How bright a cell is, out of 255.
const unexplored, explored, visible = 64, 180, 255

func brightness(w *sim.World, cell sim.Cell) uint8 {
	switch {
	case !w.Map().Bounds().Contains(cell) || !w.Explored(Person, cell):
		return unexplored
	case w.Visible(Person, cell):
		return visible
	}
	return explored
}

// sight is the fog of war near the camera, so that its cost does not grow with the map.
type sight struct {
	picture *image.Gray
	tick    sim.Ticks
}

func (s *sight) around(view *scene.View, w *sim.World) *image.Gray {
	const step, widest = 16, 256
	reach := min(int(view.Distance*(view.Spread[0]+2*view.Spread[1]))/step+2, widest/step) * step
	middle := image.Pt(int(view.Target[0])/step*step, int(view.Target[2])/step*step)
	bounds := image.Rectangle{middle, middle}.Inset(-reach)
	if s.picture != nil && s.picture.Rect == bounds && s.tick == w.Tick() {
		return s.picture
	}
	s.tick = w.Tick()
	if s.picture == nil || s.picture.Rect != bounds {
		s.picture = image.NewGray(bounds)
	}
	pixels, side := s.picture.Pix, s.picture.Stride
	for i := range pixels {
		pixels[i] = brightness(w, sim.Cell{X: int32(bounds.Min.X + i%side), Z: int32(bounds.Min.Y + i/side)})
	}
	for range 2 {
		soften(pixels, 1)
		soften(pixels, side)
	}
	return s.picture
}

// soften blurs along one axis, whose neighbours are a stride apart. It runs
// forward and then back, so that nothing shifts.
func soften(pixels []uint8, stride int) {
	for i := range len(pixels) - stride {
		pixels[i] = uint8((uint(pixels[i]) + uint(pixels[i+stride]) + 1) / 2)
	}
	for i := len(pixels) - 1; i >= stride; i-- {
		pixels[i] = uint8((uint(pixels[i]) + uint(pixels[i-stride])) / 2)
	}
}
