package mesh

import (
	"math"

	"github.com/galley/galley/formats/vec"
)

// box is inside out while it is empty.
type box struct{ low, high point }

func emptyBox() box {
	const far = math.MaxFloat32
	return box{point{far, far, far}, point{-far, -far, -far}}
}

func (b box) merged(other box) box { return box{b.low.lowered(other.low), b.high.raised(other.high)} }

func (b box) around(points []vec.Vec3) box {
	low, high := b.low, b.high
	for i := range points {
		low, high = low.lowered(pointOf(&points[i])), high.raised(pointOf(&points[i]))
	}
	return box{low, high}
}

// lowered and raised are quicker than min and max where a seldom changes.

func (a point) lowered(to point) point {
	if to.x < a.x {
		a.x = to.x
	}
	if to.y < a.y {
		a.y = to.y
	}
	if to.z < a.z {
		a.z = to.z
	}
	return a
}

func (a point) raised(to point) point {
	if to.x > a.x {
		a.x = to.x
	}
	if to.y > a.y {
		a.y = to.y
	}
	if to.z > a.z {
		a.z = to.z
	}
	return a
}
