package mesh

import "github.com/galley/galley/formats/vec"

// cover proves that triangles lie within a distance of a surface, and raises
// that distance where they do not.
//
// The distance to one face is a convex function. So a polygon whose corners are
// all near enough to one face is near enough everywhere, and no point inside it
// need be looked at. A triangle is cut into such polygons. Where the cuts go and
// which faces are tried decides only how long that takes and how tight the
// result is: whatever they are, it is a bound.
type cover struct {
	onto *surface
	// square is the square of the distance.
	square float32
	// pose is nil for a mesh that keeps its shape.
	pose *poser
	// vertices are those of the triangle that is being covered.
	vertices [3]uint32
	// steps is how many more faces may be tried. With none left, a polygon takes
	// whatever distance it has, which keeps the time in proportion to the mesh.
	steps int
	// spots holds the corners of the polygons that are under way.
	spots []spot
	flood flood

	// These describe each corner of the last polygon that was tried.
	under   [2 * maxSpots]shares
	feet    [2 * maxSpots][2]float32
	squares [2 * maxSpots]float32
	sides   [2 * maxSpots]float32
}

// spot is a point of the triangle that is being covered.
type spot struct {
	position point
	// second and third are its shares in that triangle.
	second, third float32
	// near is a face to start from in a search for the nearest.
	near uint32
}

const (
	// maxSpots is the most corners that a polygon has before it is halved.
	maxSpots = 12
	// maxDepth is how often a piece is cut again before it takes the distance that it has.
	maxDepth = 48
	// freeDepth is how often it is cut before every other cut goes through its middle.
	freeDepth = 4
	// sliver is the share of a face within which a point is on its edge.
	sliver = 1.0 / 1024
	// headroom multiplies a squared distance that had to be raised. Without it the
	// pieces around the farthest point would shrink for ever.
	headroom = 1.02
	// stepsPerFace is many times what real meshes take.
	stepsPerFace = 128
)

// triangle covers one whose corners each have a face near them, and tries start
// first. A small one may be near enough to hub, which is a node of the surface.
func (c *cover) triangle(a, b, d point, near *[3]uint32, start, hub uint32) {
	c.steps += stepsPerFace
	if on := c.onto.nodes[hub].position; c.pose == nil && max(magnitude(a.sub(on).square()), magnitude(b.sub(on).square()), magnitude(d.sub(on).square())) <= magnitude(c.square) {
		return
	}
	// One that is many times as long as the distance seldom lies over a single face.
	const long = 8
	floodFirst := c.pose == nil && b.sub(a).square() > long*long*c.square
	if floodFirst && c.flood.covers(c.onto, a, b, d, c.square, start, &c.steps) {
		return
	}
	c.spots = append(c.spots[:0], spot{a, 0, 0, near[0]}, spot{b, 1, 0, near[1]}, spot{d, 0, 1, near[2]})
	if c.pose == nil && !floodFirst {
		if farthest, _ := c.try(c.spots, start); c.squares[farthest] <= c.square || c.flood.covers(c.onto, a, b, d, c.square, start, &c.steps) {
			return
		}
	}
	c.polygon(c.spots, start, 0)
}

// polygon walks from face to face, and leaves with each the part that lies over it.
func (c *cover) polygon(corners []spot, face uint32, depth int) {
	const mostIdleMoves = 3
	for idle := 0; ; {
		farthest, touching := c.try(corners, face)
		if !(c.squares[farthest] > c.square) {
			return
		}
		if c.steps < 0 || depth > maxDepth {
			c.accept(corners, face)
			return
		}
		if count := len(corners); count > maxSpots {
			c.spots = append(append(c.spots, corners[count/2:]...), corners[0])
			c.polygon(c.spots[len(c.spots)-(count-count/2+1):], face, depth)
			corners = corners[:count/2+1]
			continue
		}
		if depth >= freeDepth && depth%2 == 0 {
			c.bisect(corners, farthest, face, depth+1)
			return
		}
		edge, next := c.under[farthest].lowest(), none
		if touching && c.under[farthest][edge] < -sliver && idle < mostIdleMoves {
			next = c.onto.neighbour(face, edge)
		}
		if next == none {
			c.halve(corners, farthest, face, depth+1)
			return
		}
		idle++
		if c.straddles(len(corners), edge) {
			over, beyond := c.cut(corners, face)
			kept := len(c.spots)
			c.polygon(over, face, depth+1)
			c.spots, corners, idle = c.spots[:kept], beyond, 0
		}
		face = next
	}
}

// accept raises the distance to that of a polygon from a face.
func (c *cover) accept(corners []spot, face uint32) {
	for {
		farthest, _ := c.try(corners, face)
		if !(c.squares[farthest] > c.square) {
			return
		}
		c.square = c.squares[farthest]
	}
}

// try measures a polygon's corners against a face. It returns the farthest, and
// whether any is near enough. Only a polygon that is near enough at rest is posed.
func (c *cover) try(corners []spot, face uint32) (farthest int, touching bool) {
	var p plate
	p.set(c.onto, face)
	c.steps--
	for i := range corners {
		second, third, square := p.nearest(corners[i].position, &c.under[i])
		c.feet[i], c.squares[i] = [2]float32{second, third}, square
	}
	farthest, touching = c.rank(len(corners))
	if c.pose == nil || c.squares[farthest] > c.square {
		return farthest, touching
	}
	for i := range corners {
		c.squares[i] = c.posed(&corners[i], face, c.feet[i][0], c.feet[i][1], c.squares[i])
	}
	return c.rank(len(corners))
}

func (c *cover) rank(count int) (farthest int, touching bool) {
	most, least := uint32(0), ^uint32(0)
	for i, square := range c.squares[:count] {
		if magnitude(square) > most {
			farthest = i
		}
		most, least = max(most, magnitude(square)), min(least, magnitude(square))
	}
	return farthest, least <= magnitude(c.square)
}

// posed returns the squared distance from a spot to a point of a face in the
// pose that parts them most, given that at rest.
func (c *cover) posed(from *spot, face uint32, second, third, atRest float32) float32 {
	f := &c.onto.faces[face]
	if stretch, rigid := c.pose.together(&c.vertices, f); rigid {
		return atRest * stretch
	}
	if v, isVertex := c.vertexAt(from); isVertex && (v == f[0].vertex || v == f[1].vertex || v == f[2].vertex) {
		return atRest
	}
	distance := c.pose.apart(
		&[6]uint32{c.vertices[0], c.vertices[1], c.vertices[2], f[0].vertex, f[1].vertex, f[2].vertex},
		&[6]float32{1 - from.second - from.third, from.second, from.third, second + third - 1, -second, -third},
	) * c.onto.scale
	return max(atRest, distance*distance)
}

// vertexAt reports whether a spot is a corner of the triangle, and which vertex that is.
func (c *cover) vertexAt(s *spot) (vertex uint32, found bool) {
	switch {
	case s.second == 0 && s.third == 0:
		return c.vertices[0], true
	case s.second == 1 && s.third == 0:
		return c.vertices[1], true
	}
	return c.vertices[2], s.second == 0 && s.third == 1
}

// straddles takes an edge of the face last tried for the line to cut along, and
// reports whether more than a sliver of the polygon is on the face's side.
func (c *cover) straddles(count, edge int) (inside bool) {
	for i := range count {
		c.sides[i] = c.under[i][edge]
		inside = inside || c.sides[i] > sliver
	}
	return inside
}

// halve finds the nearest face to the corner that is farthest from the face last
// tried, and parts the polygon about where the two faces are equally near.
func (c *cover) halve(corners []spot, farthest int, face uint32, depth int) {
	other := c.search(&corners[farthest], face)
	for i := range corners {
		c.sides[i] = -vec.Sqrt(c.squares[i])
	}
	if worst, _ := c.try(corners, other); !(c.squares[worst] > c.square) {
		return
	}
	for i := range corners {
		c.sides[i] += vec.Sqrt(c.squares[i])
	}
	c.both(corners, face, other, depth)
}

// bisect parts a polygon across its length. The other cuts follow the faces, and
// can go round in circles where several meet; this one always leaves less.
func (c *cover) bisect(corners []spot, farthest int, face uint32, depth int) {
	other, from := c.search(&corners[farthest], face), corners[farthest].position
	var length point
	for i := range corners {
		if span := corners[i].position.sub(from); span.square() > length.square() {
			length = span
		}
	}
	for i := range corners {
		c.sides[i] = corners[i].position.sub(from).dot(length) - float32(length.square()/2)
	}
	c.both(corners, face, other, depth)
}

// both cuts a polygon, and covers each part starting from a face of its own.
func (c *cover) both(corners []spot, ofPositive, ofRest uint32, depth int) {
	positive, rest := c.cut(corners, ofPositive)
	kept := len(c.spots)
	if len(positive) > 0 {
		c.polygon(positive, ofPositive, depth)
	}
	c.spots = c.spots[:kept]
	if len(rest) > 0 {
		c.polygon(rest, ofRest, depth)
	}
}

// cut parts a polygon where c.sides, which has a number for each corner, passes zero.
func (c *cover) cut(corners []spot, near uint32) (positive, rest []spot) {
	room, start := 2*len(corners), len(c.spots)
	if start+2*room > cap(c.spots) {
		// The polygons under way stay where they are.
		c.spots = make([]spot, start, 2*start+2*room)
	}
	c.spots = c.spots[:start+2*room]
	positive, rest = c.spots[start:start], c.spots[start+room:start+room]
	from, fromSide := &corners[len(corners)-1], c.sides[len(corners)-1]
	for i := range corners {
		to, side := &corners[i], c.sides[i]
		if (fromSide > 0) != (side > 0) {
			share := fromSide / (fromSide - side)
			between := spot{
				from.position.add(to.position.sub(from.position).scale(share)),
				vec.MulAdd(to.second-from.second, share, from.second), vec.MulAdd(to.third-from.third, share, from.third), near,
			}
			positive, rest = append(positive, between), append(rest, between)
		}
		if side > 0 {
			positive = append(positive, *to)
		} else {
			rest = append(rest, *to)
		}
		from, fromSide = to, side
	}
	return positive, rest
}
