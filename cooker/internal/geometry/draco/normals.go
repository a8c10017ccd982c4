package draco

import "math/bits"

// octahedron is the square that normals are coded on, as its half side. The
// diamond in its middle is the half of the sphere with x >= 0, and the other
// half is folded out to the corners. Methods take points from the middle.
type octahedron int32

func (r *reader) readOctahedron() (octahedron, error) {
	largest := r.uint32()
	r.uint32() // The half side again, which follows from the first.
	size := bits.Len32(largest)
	if largest%2 == 0 || size < 2 || size > 30 {
		return 1, errBits
	}
	return 1<<(size-1) - 1, nil
}

// fold swaps the diamond with the corners. A point on an axis takes the other axis's sign.
func (o octahedron) fold(s, t int32) (int32, int32) {
	sSign := 1 - 2*oneIf(2*s+t>>31 < 0)
	tSign := 1 - 2*oneIf(2*t+s>>31 < 0)
	return sSign * (int32(o) - abs(t)), tSign * (int32(o) - abs(s))
}

// wrap brings a coordinate that has left the square in at its other side.
func (o octahedron) wrap(v int32) int32 {
	half := int32(o)
	return v + (2*half+1)*(oneIf(v < -half)-oneIf(v > half))
}

// correct replaces a correction with the point that it leads to from a
// prediction. The encoder folded the prediction into the diamond and turned it
// into the lower left quarter. Turning the correction back comes to the same.
func (o octahedron) correct(s, t int32, numbers *[2]int32) {
	folded := abs(s)+abs(t) > int32(o)
	if folded {
		s, t = o.fold(s, t)
	}
	// The turn is none, a quarter or a half, and as good as random, so it is not branched on.
	cosine := oneIf(s <= 0)&oneIf(t <= 0)&(oneIf(s < 0)|oneIf(t == 0)) - oneIf(s > 0)&oneIf(t >= 0)
	sine := oneIf(s >= 0)&oneIf(t < 0) - oneIf(s <= 0)&oneIf(t > 0)
	s = o.wrap(s + cosine*numbers[0] - sine*numbers[1])
	t = o.wrap(t + sine*numbers[0] + cosine*numbers[1])
	if folded {
		s, t = o.fold(s, t)
	}
	numbers[0] = s + int32(o)
	numbers[1] = t + int32(o)
}

// project returns the point of a direction, or of its reverse.
func (o octahedron) project(direction vector, reversed bool) (s, t int32) {
	const largest = 1 << 29
	length := abs(direction.x) + abs(direction.y) + abs(direction.z)
	if length > largest {
		direction = direction.over(length / largest)
		length = abs(direction.x) + abs(direction.y) + abs(direction.z)
	}
	half := int32(o)
	x, y := half, int32(0)
	if length != 0 {
		x = int32(direction.x * int64(half) / length)
		y = int32(direction.y * int64(half) / length)
	}
	z := (half - abs(x) - abs(y)) * (1 - 2*oneIf(direction.z < 0))
	sign := 1 - 2*oneIf(reversed)
	s, t = sign*y, sign*z
	if sign*x < 0 {
		s, t = (half-abs(t))*(s>>31|1), (half-abs(s))*(t>>31|1)
	}
	return o.canonical(s, t)
}

// canonical picks one of the points on the square's edge that are the same direction.
func (o octahedron) canonical(s, t int32) (int32, int32) {
	half := int32(o)
	switch {
	case abs(s) == half && abs(t) == half:
		return half, half
	case s == -half && t > 0, s == half && t < 0:
		return s, -t
	case t == half && s < 0, t == -half && s > 0:
		return -s, t
	}
	return s, t
}

func (r *reader) predictNormalsFromLast(c *channel) error {
	square, err := r.readOctahedron()
	for at := 2; at < len(c.numbers); at += 2 {
		square.correct(c.numbers[at-2]-int32(square), c.numbers[at-1]-int32(square), (*[2]int32)(c.numbers[at:]))
	}
	return err
}

// predictFromFaceNormals predicts the sum of the triangles' normals about a
// vertex, each as long as its area. Sums of integers do not depend on their order,
// so one pass over the triangles does for a turn about every vertex.
func (d *decoder) predictFromFaceNormals(c *channel) error {
	positions, err := d.gridPositions()
	if err != nil {
		return err
	}
	square, err := d.readOctahedron()
	reversed := d.flags()
	sums := make([]vector, len(c.walk.corners))
	for first := firstCorner; first < c.walk.end(); first += 4 {
		origin := positions.vectorAt(first)
		normal := positions.vectorAt(first + 1).minus(origin).cross(positions.vectorAt(first + 2).minus(origin))
		for _, vertex := range c.walk.vertex[first : first+3] {
			sum := &sums[c.walk.entries[vertex]]
			*sum = sum.plus(normal)
		}
	}
	for entry := 1; entry < len(sums); entry++ {
		s, t := square.project(sums[entry], reversed.next())
		square.correct(s, t, (*[2]int32)(c.numbers[2*entry:]))
	}
	return err
}
