package main

import (
	"image/color"

	"github.com/galley/galley/formats/vec"
)

func pine(p pen) {
	p.in(timber).loft(polygon(6), ring{-footing, .42, .42}, ring{.15, .28, .28}, ring{.9, .22, .22})
	for tier, width := range []float32{1.6, 1.3, .98, .62} {
		p.in(needles).rough(.04).at(0, vec.MulAdd(float32(tier), .58, .55), 0).turn(0, float32(25*tier), 0).
			loft(polygon(7), ring{0, width * .6, width * .6}, ring{.1, width, width}, ring{1.1, 0, 0})
	}
}

func oak(p pen) {
	p.in(timber).rough(.02).loft(polygon(6), ring{-footing, .6, .6}, ring{.2, .36, .36}, ring{1.4, .26, .26})
	p.in(leaves).rough(.07).at(0, 1.35, 0).ball(1.55, 1.45)
	for i, bough := range p.turn(0, 20, 0).around(3) {
		height := vec.MulAdd(float32(i), .2, 1.05)
		bough.in(timber).strut(vec.Vec3{0, .7, 0}, vec.Vec3{0, height + .2, .5}, .13)
		bough.in([]paint{youngLeaves, leaves, youngLeaves}[i]).rough(.06).at(0, height, .55).ball(.95, .85)
	}
}

func rock(p pen) {
	p = p.rough(.05)
	p.in(stone).at(-.06, -.2, -.05).ball(.85, .9)
	p.in(darkStone).at(.28, -.12, .2).ball(.46, .48)
	p.rough(.02).in(stone).at(-.25, -.08, .36).ball(.26, .24)
}

// deposit is an outcrop of gold.
func deposit(p pen) {
	p.rough(.05).in(darkStone).at(0, -.25, 0).ball(1, .65)
	p.at(0, .2, 0).nuggets(3, .15, .34)
	p.at(0, .02, 0).nuggets(6, .42, .2)
}

// crate has a texture of its own, which covers each face once.
func crate() ([]byte, error) {
	const size = .8
	var d drawing
	centre := d.pen().at(0, size/2, 0)
	for _, face := range append(centre.around(4), centre.turn(90, 0, 0), centre.turn(-90, 0, 0)) {
		var corners [4]vertex
		for i, uv := range []vec.Vec2{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
			corners[i] = vertex{position: face.place.Point(vec.Vec3{uv[0] - .5, .5 - uv[1], .5}.Scale(size)), uv: uv}
		}
		d.painted.triangle(corners[0], corners[1], corners[2])
		d.painted.triangle(corners[0], corners[2], corners[3])
	}
	return encodeGLB(d.document("crate", "crate", "crate.png", false))
}

const crateSize, crateFrame, cratePlank = 128, 16, 24

func cratePNG() ([]byte, error) { return encodePNG(crateSize, cratePixel) }

// cratePixel draws planks behind a nailed frame and a brace.
func cratePixel(x, y int) color.NRGBA {
	fromSide, fromEnd := min(x, crateSize-1-x), min(y, crateSize-1-y)
	fromEdge, fromBrace := min(fromSide, fromEnd), max(x-y, y-x)
	grain := func(along, across int) int { return noise(7, across, (along+noise(32, across))/24) }
	nailX, nailY := fromSide-crateFrame/2, fromEnd-crateFrame/2
	switch {
	case nailX*nailX+nailY*nailY < 7:
		return shade(iron, 0)
	case fromEdge < 2 || fromEdge == crateFrame-1:
		return shade(wood, 22)
	case fromEnd < crateFrame:
		return shade(cutWood, 10+grain(x, y))
	case fromSide < crateFrame:
		return shade(cutWood, 14+grain(y, x))
	case fromBrace < 11:
		return shade(cutWood, 17+grain(x, x-y))
	case (x-crateFrame)%cratePlank == 0:
		return shade(timber, 20)
	}
	shadow := 6 * max(0, 4-min(fromEdge-crateFrame, fromBrace-11))
	return shade(wood, shadow+noise(10, (x-crateFrame)/cratePlank)+grain(y, x))
}
