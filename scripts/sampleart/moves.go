package main

import "github.com/galley/galley/formats/vec"

// moves returns a unit's four clips. Each starts from its stance.
func moves(stance pose, attack animation) []animation {
	return []animation{idle(stance), walk(stance), attack, death(stance)}
}

// standing is the stance of a unit with empty hands.
var standing = pose{turns: angles{
	leftArm: {0, 0, 10}, leftForearm: {-15}, rightArm: {0, 0, -10}, rightForearm: {-15},
	leftThigh: {-4, 8, 3}, leftShin: {6}, rightThigh: {-4, -8, -3}, rightShin: {6},
}}

// lunging is the legs of a blow.
var lunging = angles{leftThigh: {-34, 0, 3}, leftShin: {32}, rightThigh: {16, 0, -3}, rightShin: {14}}

// sway adds some of each of turns to a pose.
func (p pose) sway(amount float32, turns angles) pose {
	for j := range turns {
		p.turns[j] = p.turns[j].Add(turns[j].Scale(amount))
	}
	return p
}

func idle(stance pose) animation {
	return cycle("Idle", 72, func(sin, cos float32) pose {
		breath := float32(sin * sin)
		return stance.sway(breath, angles{
			chest: {3}, head: {-2}, leftArm: {0, 0, 3}, rightArm: {0, 0, -3}, leftForearm: {-4}, rightForearm: {-4},
			leftThigh: {-8}, leftShin: {15}, rightThigh: {-8}, rightShin: {15},
		}).sway(sin, angles{head: {0, 14}}).sway(1-cos, angles{chest: {0, 2}})
	})
}

func walk(stance pose) animation {
	stance = stance.with(angles{chest: {7}, head: {-5}, leftThigh: {-6}, rightThigh: {-6}})
	return cycle("Walk", 22, func(sin, cos float32) pose {
		stride := angles{
			hips: {0, -6}, chest: {0, 13}, head: {0, -7},
			leftThigh: {-34}, rightThigh: {34}, leftArm: {20}, rightArm: {-20},
		}
		leftSwing, rightSwing := max(cos, 0), max(-cos, 0)
		return stance.sway(sin, stride).
			sway(leftSwing, angles{leftThigh: {-18}, leftShin: {62}}).
			sway(rightSwing, angles{rightThigh: {-18}, rightShin: {62}})
	})
}

func death(stance pose) animation {
	struck := stance.with(angles{chest: {-22, 12}, head: {-18}, leftArm: {-35, 0, 40}, rightArm: {-45, 0, -35}})
	sagging := struck.with(angles{
		hips: {-18}, chest: {14}, head: {16}, leftThigh: {-30, 0, 6}, leftShin: {70}, rightThigh: {-42, 0, -6}, rightShin: {60},
	}).shifted(0, 0, -.12)
	fallen := pose{turns: angles{
		hips: {-88}, head: {4, 28}, leftArm: {8, 0, 62}, leftForearm: {-6}, rightArm: {8, 0, -48}, rightForearm: {-6},
		leftHand: {0, 84}, rightHand: {0, -84}, leftThigh: {6, 0, 14}, leftShin: {4}, rightThigh: {-22, 0, -8}, rightShin: {52},
	}, shift: vec.Vec3{0, .08, -.3}}
	bounced := fallen.sway(1, angles{chest: {9}, head: {8}, leftThigh: {-24}, rightThigh: {-16}}).shifted(0, .12, -.32)
	return keyed("Death", key{0, stance}, key{4, struck}, key{12, sagging}, key{20, fallen}, key{24, bounced}, key{30, fallen}, key{36, fallen})
}

// chop is an overhead blow with a tool.
func chop(stance pose) animation {
	raised := stance.with(angles{chest: {-14, -16}, head: {8, 10}, rightArm: {-150, 0, -14}, rightForearm: {-45}, rightHand: {25}, leftArm: {-45, 0, 18}})
	landed := stance.with(lunging).with(angles{
		chest: {26, 18}, head: {-14, -12}, rightArm: {-62, 6, 0}, rightForearm: {-12}, rightHand: {48}, leftArm: {24, 0, 20},
	}).shifted(0, 0, .08)
	return keyed("Attack", key{0, stance}, key{11, raised}, key{15, landed}, key{20, landed}, key{30, stance})
}

// slash is a cut across the body, from behind a shield.
func slash(stance pose) animation {
	raised := stance.with(angles{chest: {-8, -38}, head: {4, 32}, rightArm: {-135, -30, -20}, rightForearm: {-55}, rightHand: {20}, leftArm: {-50, 10, 8}})
	landed := stance.with(lunging).with(angles{
		chest: {18, 34}, head: {-10, -28}, rightArm: {-66, 4, 0}, rightForearm: {-8}, rightHand: {66}, leftArm: {8, 20, 26},
	}).shifted(0, 0, .14)
	return keyed("Attack", key{0, stance}, key{10, raised}, key{14, landed}, key{18, landed}, key{30, stance})
}

// shoot raises a bow, draws it and lets go.
func shoot(stance pose) animation {
	aiming := stance.with(angles{
		chest: {0, -28}, head: {0, 26}, leftArm: {-90, 12}, leftForearm: {-2}, leftHand: {0, 0, 16},
		rightArm: {-88, 58}, rightForearm: {0, 0, 22}, leftThigh: {-16, 0, 5}, rightThigh: {12, -20, -5},
	})
	aiming.loaded = 1
	drawn := aiming.with(angles{chest: {-4, -34}, head: {0, 32}, leftArm: {-90, 18}, rightArm: {-92, 14}, rightForearm: {0, 0, 78}})
	drawn.draw = .24
	loosed := drawn.with(angles{rightArm: {-92, -12}, rightForearm: {0, 0, 70}})
	loosed.draw, loosed.loaded = 0, 0
	return keyed("Attack", key{0, stance}, key{7, aiming}, key{15, drawn}, key{18, drawn}, key{19, loosed}, key{23, loosed}, key{33, stance})
}
