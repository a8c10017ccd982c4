package jpeg

import "github.com/galley/galley/internal/lane"

//go:generate go -C ../../../../../../tools run -tags lanetrace ./lanegen

// zigzag gives each coefficient's place in a block, row by row. It runs along
// each diagonal in turn, up and then down.
var zigzag = func() (places [64]uint8) {
	k := 0
	for diagonal := range 15 {
		for step := max(diagonal-7, 0); step <= min(diagonal, 7); step++ {
			x, y := step, diagonal-step
			if diagonal%2 == 1 {
				x, y = y, x
			}
			places[k] = uint8(8*y + x)
			k++
		}
	}
	return places
}()

// group holds the coefficients of eight blocks that lie side by side, in zigzag order.
type group struct{ pairs [32]lane.Pairs }

// block is one lane of a group.
type block struct {
	group *group
	lane  uint
}

// at returns coefficient k. A damaged run that passes the last wraps round.
func (b block) at(k int) *int16 { return &b.group.pairs[k>>1&31][b.lane%lane.Count][k&1] }

// transform is the inverse DCT for one component.
type transform struct {
	steps [64]lane.Floats
	// samples is the result: the left and right four bytes of each row.
	samples [8][2]lane.Ints
}

func newTransform(quantizer *[64]uint16) *transform {
	t := new(transform)
	for place, step := range quantizer {
		t.steps[place].Fill(float32(step))
	}
	return t
}

var inverse = lane.Define("inverse", func(l lane.Lane, g *group, t *transform) {
	var columns, rows [8][8]lane.Float
	for x := range 8 {
		for y := range 8 {
			k := order[8*y+x]
			coefficient := l.Pair(&g.pairs[k/2]).Dot(lane.Halves(1-k%2, k%2))
			columns[x][y] = coefficient.Float().Mul(l.Float(&t.steps[8*y+x]))
		}
		for y, value := range synthesize(&columns[x]) {
			rows[y][x] = value
		}
	}
	for y := range 8 {
		words := [2]lane.Int{lane.I(0), lane.I(0)}
		for x, value := range synthesize(&rows[y]) {
			sample := value.Add(lane.F(128.5)).Max(lane.F(0)).Min(lane.F(255)).Int()
			words[x/4] = words[x/4].Or(sample.Shl(8 * (x % 4)))
		}
		l.SetInt(&t.samples[y][0], words[0])
		l.SetInt(&t.samples[y][1], words[1])
	}
})

// order is the inverse of zigzag.
var order = func() (order [64]int) {
	for k, place := range zigzag {
		order[place] = k
	}
	return order
}()

// Half the cosine of each multiple of π/16.
const c1, c2, c3, c4, c5, c6, c7 = 0.490392640, 0.461939766, 0.415734806, 0.353553391, 0.277785117, 0.191341716, 0.097545161

var oddBasis = [4][4]float32{{c1, c3, c5, c7}, {c3, -c7, -c1, -c5}, {c5, -c1, c7, c3}, {c7, -c5, c3, -c1}}

// synthesize is the inverse DCT of eight values. Even frequencies are the same
// in both halves of the result, and odd ones opposite.
func synthesize(f *[8]lane.Float) (samples [8]lane.Float) {
	outer, inner := f[0].Add(f[4]).Mul(lane.F(c4)), f[0].Sub(f[4]).Mul(lane.F(c4))
	outerWave, innerWave := f[2].Mul(lane.F(c2)).Add(f[6].Mul(lane.F(c6))), f[2].Mul(lane.F(c6)).Sub(f[6].Mul(lane.F(c2)))
	for x, even := range [4]lane.Float{outer.Add(outerWave), inner.Add(innerWave), inner.Sub(innerWave), outer.Sub(outerWave)} {
		basis := &oddBasis[x]
		odd := f[1].Mul(lane.F(basis[0])).Add(f[3].Mul(lane.F(basis[1]))).Add(f[5].Mul(lane.F(basis[2])).Add(f[7].Mul(lane.F(basis[3]))))
		samples[x], samples[7-x] = even.Add(odd), even.Sub(odd)
	}
	return samples
}
