package draco

import "math"

// vector is a position or a direction on the positions' grid. Its sums may
// overflow, and then they wrap as the encoder's did.
type vector struct{ x, y, z int64 }

func (a vector) plus(b vector) vector  { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) times(n int64) vector  { return vector{a.x * n, a.y * n, a.z * n} }
func (a vector) over(n int64) vector   { return vector{a.x / n, a.y / n, a.z / n} }
func (a vector) dot(b vector) int64    { return a.x*b.x + a.y*b.y + a.z*b.z }

func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// gridPositions returns the positions, if they have been read and are integers.
func (d *decoder) gridPositions() (*channel, error) {
	if p := d.positions; p != nil && p.width == 3 && p.coder != plainCoder {
		return p, nil
	}
	return nil, damaged("it is predicted from positions, and there are none that suit")
}

func (c *channel) vectorAt(at corner) vector {
	numbers := c.numbers[3*int(c.walk.entryAt(at)):][:3]
	return vector{int64(numbers[0]), int64(numbers[1]), int64(numbers[2])}
}

// readSides reads, for each predicted UV from last to first, which side of its base it is on.
func (r *reader) readSides(entries int) ([]bool, error) {
	count := r.uint32()
	if count > uint32(entries) {
		return nil, damaged("it has more flags than UVs")
	}
	sides := make([]bool, count)
	same := r.flags()
	side := true
	for i := range sides {
		side = side == same.next()
		sides[i] = side
	}
	return sides, nil
}

// predictFromTriangleShape takes a triangle to have the same shape in the texture as in space.
func (d *decoder) predictFromTriangleShape(c *channel) error {
	positions, err := d.gridPositions()
	if err != nil {
		return err
	}
	sides, err := d.readSides(len(c.walk.corners))
	if err != nil {
		return err
	}
	limits, err := d.readWrap()
	uvAt := func(entry int32) *[2]int32 { return (*[2]int32)(c.numbers[2*int(entry):]) }
	for entry := int32(1); int(entry) < len(c.walk.corners); entry++ {
		tip := c.walk.corners[entry]
		from, to := c.walk.entryAt(tip.next()), c.walk.entryAt(tip.previous())
		prediction := *uvAt(min(from, entry-1))
		if max(from, to) < entry && *uvAt(to) != prediction {
			origin := positions.vectorAt(tip.next())
			base := positions.vectorAt(tip.previous()).minus(origin)
			if base.dot(base) != 0 {
				if len(sides) == 0 {
					return damaged("it has too few flags for its UVs")
				}
				prediction = similarTip(base, positions.vectorAt(tip).minus(origin), prediction, *uvAt(to), sides[len(sides)-1])
				sides = sides[:len(sides)-1]
			}
		}
		uv := uvAt(entry)
		uv[0] = limits.correct(prediction[0], uv[0])
		uv[1] = limits.correct(prediction[1], uv[1])
	}
	return err
}

// similarTip returns the third UV of a triangle, given its base and its tip in
// space and the ends of the base in the texture. How far the tip is along the
// base and off it are both kept times the base's squared length, to stay whole.
func similarTip(base, tip vector, from, to [2]int32, clockwise bool) [2]int32 {
	scale := base.dot(base)
	along := base.dot(tip)
	height := tip.minus(base.times(along).over(scale))
	off := squareRoot(uint64(height.dot(height)*scale)) * int64(2*oneIf(clockwise)-1)
	u, v := int64(to[0])-int64(from[0]), int64(to[1])-int64(from[1])
	return [2]int32{
		int32((int64(from[0])*scale + u*along + v*off) / scale),
		int32((int64(from[1])*scale + v*along - u*off) / scale),
	}
}

// squareRoot rounds down. The float's root is at most one off.
func squareRoot(n uint64) int64 {
	root := min(uint64(int64(math.Sqrt(float64(n)))), math.MaxUint32)
	if root*root > n {
		root--
	} else if n-root*root > 2*root {
		root++
	}
	return int64(root)
}
