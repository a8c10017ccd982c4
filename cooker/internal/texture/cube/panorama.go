package cube

import (
	"math"

	"github.com/galley/galley/cooker/work"
)

// place is a point of a panorama, from 0 to 1 across and down. Its middle is +Z,
// and +X is to the right of that, as in a cross.
type place struct{ across, down float64 }

// project averages four bilinear samples for each texel, so that a sun of one pixel
// is neither missed nor counted twice. Get and set number the pixels row by row.
func (l Layout) project(pool *work.Pool, get func(i int) [4]float32, set func(i int, rgba [4]float32)) {
	const rowsAtOnce = 16
	pool.Ranges(l.Side, rowsAtOnce, func(first, end int) {
		for i := first * l.Side; i < end*l.Side; i++ {
			var sums [faces][4]float32
			for corner := range 4 {
				right := float64(4*(i%l.Side)+1+corner%2*2)/float64(2*l.Side) - 1
				down := float64(4*(i/l.Side)+1+corner/2*2)/float64(2*l.Side) - 1
				for face, at := range places(right, down) {
					l.sample(&sums[face], at, get)
				}
			}
			for face, sum := range sums {
				set(face*l.Side*l.Side+i, sum)
			}
		}
	})
}

// places returns where each face looks at one point of it, from -1 to 1 each way.
// The four sides differ only by quarter turns, and the bottom mirrors the top.
func places(right, down float64) [faces]place {
	side := 0.5 + turns(right, 1)
	horizon := 0.5 + float64(2*turns(down, math.Sqrt(float64(right*right)+1)))
	around := turns(right, down)
	pole := float64(2 * turns(math.Sqrt(float64(right*right)+float64(down*down)), 1))
	return [faces]place{{side + 0.25, horizon}, {side - 0.25, horizon}, {0.5 + around, pole}, {1 - around, 1 - pole}, {side, horizon}, {side + 0.5, horizon}}
}

// sample adds a quarter of the panorama's colour at a place. It wraps across, and clamps down.
func (l Layout) sample(sum *[4]float32, at place, get func(i int) [4]float32) {
	// Weights in whole steps of a pixel sum to exactly one, so an opaque image stays so.
	const steps = 256
	// Each has half a pixel added, so that it is positive and names the later of two pixels.
	x, y := int(float64(at.across*float64(l.size.X*steps))+(steps+1)/2.0), int(float64(at.down*float64(l.size.Y*steps))+(steps+1)/2.0)
	right, lower := x/steps, y/steps
	across, down := float32(x%steps)/steps, float32(y%steps)/steps
	columns := [2]int{(right + l.size.X - 1) % l.size.X, right % l.size.X}
	rows := [2]int{max(lower-1, 0), min(lower, l.size.Y-1)}
	for i, weight := range [4]float32{(1 - across) * (1 - down), across * (1 - down), (1 - across) * down, across * down} {
		for c, value := range get(rows[i/2]*l.size.X + columns[i%2]) {
			sum[c] += float32(weight / 4 * value)
		}
	}
}

// turns is math.Atan2 in whole turns, with the same bits on every processor. Halving
// the angle twice brings its tangent under 0.42, where the series is soon done.
func turns(y, x float64) float64 {
	if x < 0 {
		return math.Copysign(0.5, y) - turns(y, -x)
	}
	const halvings, terms = 2, 8
	for range halvings {
		x += math.Sqrt(float64(x*x) + float64(y*y))
	}
	tangent := y / x
	var series float64
	for term := terms - 1; term >= 0; term-- {
		series = 1/float64(2*term+1) - float64(series*tangent*tangent)
	}
	return float64(series * tangent * (1 << halvings / (2 * math.Pi)))
}
