package main

import "github.com/galley/galley/formats/vec"

// Parts that buildings share. Those that hang on a wall face the pen's +Z.

const (
	// footing is how far a foundation reaches below the ground, for slopes.
	footing = 0.4
	// floor is the top of a foundation.
	floor = 0.12
)

// steps returns count places, evenly spread from -span/2 to span/2.
func steps(count int, span float32) []float32 {
	places := make([]float32, count)
	for i := range places {
		places[i] = float32(float32(2*i-count+1) * span / float32(2*count-2))
	}
	return places
}

// foundation draws a slab, and returns a pen on top of it.
func (p pen) foundation(size float32) pen {
	p.loft(square, ring{-footing, size, size}, ring{floor - .06, size, size}, ring{floor, size - .12, size - .12})
	return p.at(0, floor, 0)
}

// framed draws plastered walls with posts and rails.
func (p pen) framed(width, height, depth float32) {
	p.in(plaster).box(width, height, depth)
	for side, wall := range p.in(timber).around(4) {
		length, out := width, depth/2
		if side%2 == 1 {
			length, out = depth, width/2
		}
		posts := steps(2+int(length/1.3), length)
		for _, x := range posts[1:] {
			wall.at(x, 0, out).box(.15, height, .15)
		}
		wall.at(0, 0, out).box(length, .13, .1)
		wall.at(0, height-.13, out).box(length, .13, .1)
	}
}

// gable draws a roof whose ridge runs along z, in courses that overlap.
func (p pen) gable(width, height, depth float32, covering, wall paint) {
	const courses, eaves = 4, .22
	p.in(wall).loft(square, ring{0, width, depth}, ring{height, 0, depth})
	slope := vec.Vec3{width / 2, -height, 0}
	down, length := slope.Normalize(), slope.Length()+eaves
	lie := vec.Mat4{down[0], down[1], 0, 0, -down[1], down[0], 0, 0, 0, 0, 1, 0, 0, height, 0, 1}
	for _, side := range p.around(2) {
		side = side.moved(lie.Decompose())
		for course := range courses {
			side.in(covering).at(float32(2*course+1)*length/(2*courses), .03, 0).turn(0, 0, 5).box(vec.MulAdd(length, 1.0/courses, .06), .09, depth+2*eaves)
		}
		for _, z := range steps(2, depth+2*eaves) {
			side.in(timber).at(length/2, -.04, z).box(length+.06, .2, .1)
		}
	}
	p.in(timber).at(0, height, 0).box(.2, .2, depth+2*eaves+.16)
}

func (p pen) door(width, height float32) {
	arch := func(colour paint, width, height, depth float32) {
		p.in(colour).loft(square, ring{0, width, depth}, ring{height * .75, width, depth}, ring{height * .92, width * .72, depth}, ring{height, width * .3, depth})
	}
	arch(darkStone, width+.26, height+.14, .2)
	arch(wood, width, height, .26)
	for _, share := range []float32{.2, .62} {
		p.in(iron).at(0, height*share, 0).box(width-.04, .06, .29)
	}
}

func (p pen) window() {
	p.in(timber).box(.5, .6, .12)
	p.in(glow).at(0, .07, 0).box(.36, .46, .15)
	p.in(timber).box(.05, .6, .18)
	p.in(timber).at(0, .28, 0).box(.5, .05, .17)
}

// banner hangs from the pen.
func (p pen) banner(width, length float32) {
	p.in(team).loft(square, ring{-length, 0, .05}, ring{.22 - length, width, .05}, ring{0, width, .05})
	p.in(timber).box(width+.14, .07, .1)
	p.in(gold).at(0, -length*.55, 0).turn(0, 0, 45).box(.15, .15, .07)
}

func (p pen) flag(height float32) {
	p.in(timber).cone(5, .08, .06, height)
	p.in(gold).at(0, height, 0).cone(4, .14, 0, .14)
	cloth := p.in(team).at(0, height-.25, 0).turn(0, 20, -90)
	cloth.loft(square, ring{0, .42, .03}, ring{.36, .32, .03})
	cloth.at(0, .35, 0).turn(28, 0, 0).loft(square, ring{0, .32, .03}, ring{.38, .04, .03})
}

// battlements rings the top of a square wall.
func (p pen) battlements(size float32, merlons int) {
	p.in(darkStone).loft(square, ring{-.25, size - .3, size - .3}, ring{0, size, size})
	p.in(stone).box(size, .22, size)
	for _, wall := range p.in(stone).around(4) {
		for _, x := range steps(merlons, size-.3)[1:] {
			wall.at(x, .22, vec.MulAdd(size, .5, -.15)).box(.3, .28, .3)
		}
	}
}

// masonry draws stone walls, with some blocks standing proud.
func (p pen) masonry(width, height, depth float32) {
	p.in(stone).box(width, height, depth)
	p.in(darkStone).loft(square, ring{0, width + .16, depth + .16}, ring{.25, width + .16, depth + .16}, ring{.35, width, depth})
	for side, wall := range p.in(darkStone).around(4) {
		length, out := width, depth/2
		if side%2 == 1 {
			length, out = depth, width/2
		}
		for row := range int(height/.4) - 1 {
			x := float32(noise(101, side, row, int(width*10))-50) * (length - .5) / 100
			wall.at(x, vec.MulAdd(float32(row), .4, .48), out).box(.34, .16, .05)
		}
	}
}

func (p pen) barrel() {
	p.in(wood).loft(polygon(8), ring{0, .38, .38}, ring{.18, .47, .47}, ring{.38, .47, .47}, ring{.56, .38, .38})
	p.in(iron).at(0, .24, 0).cone(8, .49, .49, .07)
}

// log lies along z, centred on the pen.
func (p pen) log(diameter, length float32) {
	p = p.turn(90, 0, 0).at(0, -length/2, 0)
	p.in(timber).cone(7, diameter, diameter, length)
	p.in(cutWood).at(0, -.015, 0).cone(7, diameter*.78, diameter*.78, length+.03)
}

// fence runs along x, centred on the pen.
func (p pen) fence(length float32) {
	for _, x := range steps(2+int(length/.8), length) {
		p.in(timber).at(x, 0, 0).box(.09, .52, .09)
	}
	for _, y := range []float32{.17, .36} {
		p.in(wood).at(0, y, 0).box(length, .07, .04)
	}
}

// nuggets scatters gold within a radius.
func (p pen) nuggets(count int, radius, size float32) {
	for i, spoke := range p.in(gold).around(count) {
		share := float32(55+noise(46, i, count)) / 100
		spoke.at(0, 0, radius*share).turn(float32(10+noise(30, i)), 0, 0).rough(size/12).
			loft(polygon(5), ring{0, size * .7, size * .7}, ring{size * share, size, size}, ring{size * share * 1.6, 0, 0})
	}
}
