package main

import "github.com/galley/galley/formats/vec"

// hall covers 6 x 6 m.
func hall(p pen) {
	p = p.in(darkStone).foundation(5.9)
	house := p.at(-.45, 0, -.1)
	house.masonry(3.4, 1.9, 4.2)
	house.at(0, 1.9, 0).framed(3.7, 1.3, 4.5)
	house.at(0, 3.2, 0).gable(3.7, 1.9, 4.5, team, plaster)
	house.at(0, 0, 2.1).door(1.1, 1.6)
	house.in(stone).at(0, 0, 2.5).box(1.7, .1, .7)
	house.at(0, 3.5, 2.25).window()
	for _, x := range steps(3, 2.46) {
		house.at(x, 2.25, 2.25).window()
	}
	for _, x := range steps(2, 2.4) {
		house.at(x, 1.75, 2.17).banner(.5, 1.2)
	}
	for _, side := range house.turn(0, 90, 0).around(2) {
		for _, x := range steps(4, 3.36) {
			side.at(x, 2.25, 1.85).window()
		}
	}
	house.in(stone).at(-1, 3.6, -1.2).box(.55, 1.6, .55)
	house.in(darkStone).at(-1, 5.2, -1.2).box(.68, .16, .68)

	keep := p.at(1.85, 0, -1.2)
	keep.masonry(1.6, 4.6, 1.6)
	keep.at(0, 4.6, 0).battlements(1.95, 4)
	keep.in(team).at(0, 4.8, 0).loft(square, ring{0, 1.4, 1.4}, ring{.5, 1.2, 1.2}, ring{1.8, 0, 0})
	keep.at(0, 6.4, 0).flag(.9)
	for _, wall := range keep.around(4) {
		wall.at(0, 3.5, .8).window()
	}
	p.at(2.3, 0, 2.2).barrel()
	p.at(1.8, 0, 1.9).barrel()
	p.in(wood).at(2.2, 0, .7).turn(0, 20, 0).pillow(.65, .65, .65)
}

// barracks covers 5 x 5 m.
func barracks(p pen) {
	p = p.in(soil).foundation(4.9)
	house := p.at(0, 0, -1.05)
	house.masonry(3.9, 2, 2.1)
	house.at(0, 2, 0).turn(0, 90, 0).gable(2.1, 1.2, 3.9, team, wood)
	house.at(0, 0, 1.05).door(1, 1.55)
	for _, x := range steps(2, 3.5) {
		turret := p.at(x, 0, -.1)
		turret.masonry(1, 2.9, 1)
		turret.at(0, 2.9, 0).battlements(1.3, 3)
		turret.at(0, 2.4, .55).banner(.5, 1.3)
		p.at(x*1.28, 0, 1.45).turn(0, 90, 0).fence(1.6)
	}
	p.at(1.75, 3.1, -.1).flag(1.3)

	target := p.at(-1.4, 0, 1.6).turn(-14, 20, 0)
	target.in(timber).box(.1, .8, .1)
	for i, colour := range []paint{straw, tile, linen, tile} {
		size := float32(4-i) * .2
		target.in(colour).at(0, .85, 0).turn(90, 0, 0).cone(10, size, size, float32(6+i)*.02)
	}
	rack := p.at(1.4, 0, 1.5).turn(0, -25, 0)
	rack.fence(.9)
	for _, x := range steps(3, .56) {
		spear := rack.at(x, 0, .16).turn(-14, 0, 0)
		spear.in(wood).cone(4, .06, .06, 1.2)
		spear.in(steel).loft(square, ring{1.2, .03, .03}, ring{1.28, .12, .04}, ring{1.5, 0, 0})
	}
}

// farm covers 3 x 3 m.
func farm(p pen) {
	p = p.in(soil).foundation(2.9)
	house := p.at(-.46, 0, -.48)
	house.framed(1.4, 1.25, 1.4)
	house.at(0, 1.25, 0).gable(1.4, .85, 1.4, straw, wood)
	house.at(0, 0, .7).door(.5, .95)
	house.at(0, 1.3, .72).in(team).loft(square, ring{0, .95, .04}, ring{.56, 0, .04})
	house.turn(0, 90, 0).at(.34, .45, .7).window()
	house.at(0, 2.2, -.5).flag(.75)
	for row, x := range steps(3, .64) {
		for i, z := range steps(8, 2.3) {
			height := float32(42+noise(20, row, i)) / 100
			p.in(wheat).at(x+.88, 0, z).rough(.02).loft(polygon(5), ring{0, .1, .1}, ring{height, .27, .27}, ring{height + .14, 0, 0})
		}
	}
	for i, x := range steps(3, .95) {
		plant := p.at(x-.6, 0, vec.MulAdd(float32(i%2), .2, .78))
		plant.in(pumpkin).ball(.34, .26)
		plant.in(moss).at(0, .24, 0).box(.05, .08, .05)
	}
	p.at(-.55, 0, 1.32).fence(1.5)
}

// tower covers 2 x 2 m.
func tower(p pen) {
	p = p.in(darkStone).foundation(1.95)
	p.masonry(1.4, 3.3, 1.4)
	p.at(0, 0, .7).door(.6, 1.2)
	top := p.at(0, 3.3, 0)
	top.battlements(1.85, 4)
	for _, wall := range p.around(4) {
		wall.at(0, 2.9, .75).banner(.5, 1.1)
		wall.in(timber).at(.52, 3.5, .52).box(.12, 1.1, .12)
	}
	top.in(team).loft(square, ring{1.2, 1.75, 1.75}, ring{1.28, 1.75, 1.75}, ring{1.6, .95, .95}, ring{2.3, 0, 0})
	top.in(gold).at(0, 2.2, 0).cone(4, .16, 0, .35)
}

// mine covers 3 x 3 m.
func mine(p pen) {
	p = p.in(soil).foundation(2.9)
	hill := p.rough(.09)
	hill.in(darkStone).at(0, -.15, -.4).ball(2.1, 2.1)
	hill.in(stone).at(-.85, -.1, -.1).ball(1.1, 1.3)
	hill.in(stone).at(.8, -.1, -.55).ball(1.2, 1.5)
	p.at(.1, 1.55, -.45).nuggets(4, .55, .3)

	mouth := p.at(0, 0, .42)
	mouth.in(shadow).box(.9, 1.15, .6)
	for _, x := range steps(2, 1.02) {
		mouth.in(wood).at(x, 0, .05).box(.17, 1.15, .64)
	}
	mouth.in(timber).at(0, 1.12, .08).box(1.4, .18, .66)
	mouth.in(team).at(0, 1.36, .05).turn(14, 0, 0).box(1.5, .07, .9)
	p.at(-.85, 1.1, -.1).flag(1.3)

	for _, x := range steps(2, .4) {
		p.in(iron).at(x, .03, 1).box(.05, .05, .8)
	}
	for _, z := range steps(3, .5) {
		p.in(wood).at(0, 0, z+1.05).box(.66, .04, .11)
	}
	cart := p.at(.95, .12, .85).turn(0, 25, 0)
	cart.in(iron).loft(square, ring{0, .4, .55}, ring{.36, .54, .72})
	cart.at(0, .3, 0).nuggets(5, .17, .18)
	for _, z := range steps(2, .36) {
		cart.at(0, 0, z).turn(0, 90, 0).log(.24, .54)
	}
	p.at(-1, 0, 1).nuggets(3, .2, .2)
}

// lumbermill covers 4 x 4 m.
func lumbermill(p pen) {
	p = p.in(soil).foundation(3.9)
	house := p.at(-.7, 0, -.5)
	house.masonry(1.9, .6, 2.3)
	house.at(0, .6, 0).framed(1.9, 1.3, 2.3)
	house.at(0, 1.9, 0).gable(1.9, 1.15, 2.3, team, wood)
	house.at(0, 0, 1.15).door(.7, 1.35)
	house.at(0, 2, 1.15).window()

	shed := p.at(1.05, 0, -.5)
	for _, z := range steps(2, 2) {
		shed.in(timber).at(.6, 0, z).box(.13, 1.42, .13)
	}
	for _, z := range steps(6, 1.95) {
		shed.in(wood).at(0, 1.55, z).turn(0, 0, -13).box(1.6, .06, .36)
	}
	bench := shed.at(0, 0, .9)
	bench.in(wood).at(0, .42, 0).box(.7, .1, 2.4)
	for _, z := range steps(2, 1.9) {
		bench.in(timber).at(0, 0, z).box(.56, .42, .12)
	}
	bench.at(0, .7, -.4).log(.4, 1.4)
	blade := bench.in(steel).at(.015, .6, .62).turn(0, 0, 90)
	for _, teeth := range blade.around(3) {
		teeth.box(.58, .03, .58)
	}

	for layer := range 3 {
		for i := range 3 - layer {
			p.at(-.9, vec.MulAdd(float32(layer), .26, .15), vec.MulAdd(float32(2*i+layer), .15, 1.08)).turn(0, 90, 0).log(.32, 1.5)
		}
	}
}
