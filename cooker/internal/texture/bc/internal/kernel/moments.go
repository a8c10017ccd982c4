package kernel

import "github.com/galley/galley/internal/lane"

// moments are the sums over some texels of each channel and of each product of
// two (the upper triangle). They are whole numbers, and exact.
type moments struct {
	count    lane.Float
	sums     [4]lane.Float
	products matrix
}

// measure takes the moments of the texels under a mask, or of all when it is nil.
func (m *moments) measure(l lane.Lane, texels *[4][pairs]lane.Pairs, channels int, mask *texelMask) {
	m.count = lane.F(16)
	if mask != nil {
		var count lane.Pair
		for i := range mask {
			count = count.Sub(mask[i])
		}
		m.count = total(count)
	}
	for c := range channels {
		var own [pairs]lane.Pair
		var sum lane.Pair
		for i := range own {
			own[i] = l.Pair(&texels[c][i])
			if mask != nil {
				own[i] = own[i].And(mask[i])
			}
			sum = sum.Add(own[i])
		}
		m.sums[c] = total(sum)
		for d := c; d < channels; d++ {
			var product lane.Int
			for i := range own {
				product = product.Add(own[i].Dot(l.Pair(&texels[d][i])))
			}
			m.products[c][d] = product.Float()
		}
	}
}

// remove takes away the moments of some of the texels.
func (m *moments) remove(part *moments, channels int) {
	m.count = m.count.Sub(part.count)
	for c := range channels {
		m.sums[c] = m.sums[c].Sub(part.sums[c])
		for d := c; d < channels; d++ {
			m.products[c][d] = m.products[c][d].Sub(part.products[c][d])
		}
	}
}

// matrix is symmetric, with a row and a column for each channel.
type matrix [4][4]lane.Float

// scatter sets the matrix to the texels' scatter about their mean, times their count.
func (s *matrix) scatter(m *moments, channels int) {
	for c := range channels {
		for d := c; d < channels; d++ {
			s[c][d] = m.products[c][d].Mul(m.count).Sub(m.sums[c].Mul(m.sums[d]))
			s[d][c] = s[c][d]
		}
	}
}

func (s *matrix) store(l lane.Lane, to *[4][4]lane.Floats, channels int) {
	for c := range channels {
		for d := c; d < channels; d++ {
			l.SetFloat(&to[c][d], s[c][d])
		}
	}
}

func (s *matrix) load(l lane.Lane, from *[4][4]lane.Floats, channels int) {
	for c := range channels {
		for d := c; d < channels; d++ {
			s[c][d] = l.Float(&from[c][d])
			s[d][c] = s[c][d]
		}
	}
}

func (s *matrix) trace(channels int) lane.Float {
	sum := s[0][0]
	for c := 1; c < channels; c++ {
		sum = sum.Add(s[c][c])
	}
	return sum
}

// axis returns the row with the largest diagonal, which lies close to the
// principal axis.
func (s *matrix) axis(channels int) [4]lane.Float {
	row, largest := s[0], s[0][0]
	for c := 1; c < channels; c++ {
		larger := s[c][c].AsInt().Greater(largest.AsInt())
		largest = largest.Max(s[c][c])
		for d := range channels {
			row[d] = larger.Select(s[c][d].AsInt(), row[d].AsInt()).AsFloat()
		}
	}
	return row
}

// apply multiplies a vector by the matrix, which turns it toward the principal axis.
func (s *matrix) apply(v [4]lane.Float, channels int) (product [4]lane.Float) {
	for c := range channels {
		product[c] = dot(&s[c], &v, channels)
	}
	return product
}

func dot(a, b *[4]lane.Float, channels int) lane.Float {
	sum := a[0].Mul(b[0])
	for c := 1; c < channels; c++ {
		sum = sum.Add(a[c].Mul(b[c]))
	}
	return sum
}

// taxicab returns the sum of a vector's magnitudes.
func taxicab(v *[4]lane.Float, channels int) lane.Float {
	sum := abs(v[0])
	for c := 1; c < channels; c++ {
		sum = sum.Add(abs(v[c]))
	}
	return sum
}
