package mesh

// quadric is a weighted sum of squared distances to planes (Garland and
// Heckbert, "Surface Simplification Using Quadric Error Metrics", 1997).
//
// Its argument is an offset from the vertex that owns it, not a position.
// Offsets are small, so float32 loses nothing to cancellation however fine the
// mesh is.
type quadric struct {
	// The coefficients of each term of the polynomial.
	squares  point // xx, yy, zz
	products point // yz, zx, xy
	linear   point
	constant float32
	weight   float32
}

// addPlane adds weight times the square of normal·offset. It leaves q.weight alone.
func (q *quadric) addPlane(normal point, weight float32) {
	weighted := normal.scale(weight)
	q.squares = q.squares.add(weighted.times(normal))
	q.products = q.products.add(weighted.add(weighted).rolled().times(normal.rolled().rolled()))
}

// slope returns that whose dot product with an offset, plus q.constant, is q's
// value there. Whole, that sum is too long for the compiler to inline.
func (q *quadric) slope(d point) point {
	return point{
		float32(q.squares.x*d.x) + float32(q.products.z*d.y) + q.linear.x,
		float32(q.squares.y*d.y) + float32(q.products.x*d.z) + q.linear.y,
		float32(q.squares.z*d.z) + float32(q.products.y*d.x) + q.linear.z,
	}
}

// absorb adds the quadric of a vertex that has moved by d to join q's.
func (q *quadric) absorb(from *quadric, d point) {
	slope := from.slope(d)
	q.constant += slope.dot(d) + from.constant
	q.linear = q.linear.add(slope.add(point{
		float32(from.squares.x*d.x) + float32(from.products.y*d.z),
		float32(from.squares.y*d.y) + float32(from.products.z*d.x),
		float32(from.squares.z*d.z) + float32(from.products.x*d.y),
	}))
	q.squares, q.products = q.squares.add(from.squares), q.products.add(from.products)
	q.weight += from.weight
}
