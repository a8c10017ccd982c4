package main

import "github.com/galley/galley/formats/vec"

// outfit is the paints of the body that all units share.
type outfit struct {
	sleeves, cuffs, trousers, boots paint
}

func (d *drawing) body(o outfit) {
	d.on(hips).in(team).loft(chamfered, ring{-.1, .5, .37}, ring{.12, .42, .3})
	d.on(hips).in(leather).at(0, .08, 0).loft(chamfered, ring{0, .45, .33}, ring{.08, .45, .33})
	d.on(hips).in(gold).at(0, .085, .165).box(.09, .07, .02)
	d.on(chest).in(team).loft(chamfered, ring{0, .41, .29}, ring{.3, .48, .33}, ring{.42, .32, .23})
	d.on(head).in(skin).pillow(.4, .39, .38)
	d.on(head).in(skin).at(0, .12, .195).box(.06, .07, .05)
	for _, side := range []float32{-1, 1} {
		d.on(head).in(shadow).at(side*.085, .17, .187).box(.045, .07, .015)
	}
	for _, arm := range []joint{leftArm, rightArm} {
		d.on(arm).in(o.sleeves).at(0, -.24, 0).pillow(.15, .31, .16)
		d.on(arm+1).in(o.cuffs).at(0, -.17, 0).cone(6, .15, .13, .19)
		d.on(arm+2).in(skin).at(0, -.065, 0).pillow(.13, .13, .13)
	}
	for _, thigh := range []joint{leftThigh, rightThigh} {
		d.on(thigh).in(o.trousers).at(0, -.29, 0).cone(6, .17, .21, .3)
		d.on(thigh+1).in(o.boots).at(0, -.24, 0).cone(6, .16, .2, .25)
		d.on(thigh+1).in(o.boots).at(0, -shinLength, .04).loft(chamfered, ring{0, .17, .27}, ring{.07, .17, .27}, ring{.11, .13, .19})
	}
}

// grip returns a pen whose y axis runs forward through the right fist.
func (d *drawing) grip() pen { return d.on(rightHand).turn(90, 0, 0) }

func worker() ([]byte, error) {
	var d drawing
	d.body(outfit{sleeves: linen, cuffs: skin, trousers: timber, boots: leather})
	d.on(head).in(hair).at(0, .1, -.07).pillow(.43, .25, .29)
	d.on(head).in(hair).at(0, -.03, .13).pillow(.28, .14, .16)
	hat := d.on(head).at(0, .31, 0).turn(-8, 0, 0)
	hat.in(straw).loft(polygon(10), ring{0, .72, .72}, ring{.06, .42, .42}, ring{.18, .34, .34}, ring{.21, .2, .2})
	hat.in(team).at(0, .05, 0).cone(10, .45, .41, .06)
	d.on(chest).in(wood).at(0, .04, -.23).pillow(.32, .32, .18)
	d.on(chest).in(linen).at(.19, .41, -.22).turn(0, 0, 90).cone(6, .13, .13, .38)

	axe := d.grip()
	axe.in(wood).at(0, -.14, 0).cone(5, .05, .05, .72)
	axe.in(steel).at(0, .48, -.06).turn(90, 0, 0).loft(square, ring{0, .07, .11}, ring{.13, .06, .11}, ring{.27, .01, .24})

	stance := standing.with(angles{rightForearm: {-42}})
	return d.unit("worker", moves(stance, chop(stance)))
}

func soldier() ([]byte, error) {
	var d drawing
	d.body(outfit{sleeves: iron, cuffs: steel, trousers: iron, boots: steel})
	helmet := d.on(head).in(steel)
	helmet.loft(chamfered, ring{.26, .46, .44}, ring{.36, .44, .42}, ring{.45, .28, .27}, ring{.48, .08, .08})
	helmet.at(0, .02, -.07).loft(chamfered, ring{0, .48, .33}, ring{.25, .45, .3})
	helmet.at(0, .13, .215).box(.05, .16, .03)
	helmet.in(team).at(0, .42, -.06).turn(-14, 0, 0).pillow(.08, .18, .38)
	d.on(chest).in(steel).at(0, .2, 0).loft(chamfered, ring{0, .48, .35}, ring{.11, .5, .35}, ring{.225, .34, .25})
	for _, arm := range []joint{leftArm, rightArm} {
		d.on(arm).in(steel).at(0, -.06, 0).ball(.26, .18)
	}

	sword := d.grip()
	sword.in(leather).at(0, -.11, 0).cone(5, .06, .05, .19)
	sword.in(gold).at(0, .07, 0).box(.06, .04, .22)
	sword.in(steel).loft(outline{{0, .5}, {.5, 0}, {0, -.5}, {-.5, 0}}, ring{.11, .04, .1}, ring{.6, .04, .12}, ring{.73, 0, 0})

	shield := d.on(leftHand).at(.07, .05, 0).turn(0, 0, -90)
	shield.in(steel).cone(10, .56, .56, .04)
	shield.in(team).at(0, .04, 0).cone(10, .48, .3, .035)
	shield.in(gold).at(0, .07, 0).cone(6, .16, .07, .05)

	stance := standing.with(angles{rightForearm: {-55}, leftArm: {-18, -38, 14}, leftForearm: {-68}})
	return d.unit("soldier", moves(stance, slash(stance)))
}

func archer() ([]byte, error) {
	var d drawing
	d.body(outfit{sleeves: moss, cuffs: leather, trousers: moss, boots: leather})
	hood := d.on(head).in(team)
	hood.at(0, -.02, -.07).pillow(.47, .38, .38)
	hood.at(0, .28, -.01).turn(-10, 0, 0).loft(chamfered, ring{0, .48, .47}, ring{.11, .4, .4}, ring{.24, .04, .04})
	hood.in(linen).at(.2, .33, 0).turn(-40, 0, -14).loft(square, ring{0, .02, .03}, ring{.15, .02, .09}, ring{.28, 0, 0})
	d.on(chest).in(moss).loft(chamfered, ring{.24, .56, .41}, ring{.43, .36, .28})

	quiver := d.on(chest).at(.1, -.04, -.24).turn(0, 0, 26)
	quiver.in(leather).cone(6, .13, .17, .46)
	for _, shaft := range quiver.around(3) {
		shaft.in(linen).at(0, .46, .04).cone(4, .03, .07, .16)
	}
	d.bow()

	stance := standing.with(angles{leftForearm: {-62}})
	return d.unit("archer", moves(stance, shoot(stance)))
}

// bow lies along the left hand's z axis, and shoots along its -y.
func (d *drawing) bow() {
	hand := d.on(leftHand)
	for _, limb := range hand.in(wood).around(2) {
		tip := vec.Vec3{0, bones[nock].offset[1], .5}
		limb.strut(vec.Vec3{0, -.02, -.01}, vec.Vec3{0, 0, .2}, .055)
		limb.strut(vec.Vec3{0, -.005, .18}, vec.Vec3{0, .07, .37}, .045)
		limb.strut(vec.Vec3{0, .06, .355}, tip, .035)

		// Half of the string: one end follows the hand, and the other the nock.
		middle, end := limb.in(linen), limb.in(linen)
		middle.joint = nock
		var levels [2][]vertex
		for _, corner := range square {
			across := vec.Vec3{corner[1], corner[0], 0}.Scale(.014)
			levels[0] = append(levels[0], middle.corner(bones[nock].offset.Add(across), 1))
			levels[1] = append(levels[1], end.corner(tip.Add(across), 1))
		}
		end.join(levels[:])
	}
	shaft := d.on(arrow).turn(180, 0, 0)
	shaft.in(cutWood).cone(4, .03, .03, .55)
	shaft.in(steel).at(0, .55, 0).cone(4, .08, 0, .11)
	shaft.in(linen).at(0, .02, 0).cone(3, .09, .03, .11)
}
