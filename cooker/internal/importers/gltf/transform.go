package gltf

import (
	"fmt"
	"math"

	"github.com/galley/galley/formats/vec"
)

// rest returns a node's transform. A matrix with shear takes two, and outer is
// then the one for a parent.
func (n *node) rest() (rest vec.Transform, outer *vec.Transform, err error) {
	rest, matrix := vec.Identity(), vec.IdentityMatrix()
	for _, field := range [][2][]float32{
		{matrix[:], narrowed(n.Matrix)}, {rest.Translation[:], narrowed(n.Translation)}, {rest.Rotation[:], n.Rotation}, {rest.Scale[:], n.Scale},
	} {
		if to, from := field[0], field[1]; len(from) != 0 && len(from) != len(to) {
			return rest, nil, fmt.Errorf("its transform has %d numbers where %d belong", len(from), len(to))
		}
		copy(field[0], field[1])
	}
	if matrix == vec.IdentityMatrix() {
		rest.Rotation = unitRotation(rest.Rotation)
		return rest, nil, nil
	}
	rest = matrix.Decompose()
	rebuilt := rest.Matrix()
	for axis := range 3 {
		if rebuilt.Column(axis).Sub(matrix.Column(axis)).Length() > 1e-4*matrix.MaxScale() {
			stretch, turn := splitShear(matrix)
			return turn, &stretch, nil
		}
	}
	return rest, nil, nil
}

// splitShear writes a matrix as a transform of a rotation. It is the singular
// value decomposition by Hestenes's method, which turns pairs of columns until
// all are at right angles.
func splitShear(matrix vec.Mat4) (outer, inner vec.Transform) {
	const sweeps = 8
	turned := vec.IdentityMatrix()
	for step := range 3 * sweeps {
		i, j := step%3, (step+1)%3
		a, b := matrix.Column(i), matrix.Column(j)
		if a.Dot(b) == 0 {
			continue
		}
		cotangent := (b.Dot(b) - a.Dot(a)) / (2 * a.Dot(b)) // of twice the angle
		tangent := 1 / (max(cotangent, -cotangent) + vec.Sqrt(vec.MulAdd(cotangent, cotangent, 1)))
		if cotangent < 0 {
			tangent = -tangent
		}
		cosine, turn := 1/vec.Sqrt(vec.MulAdd(tangent, tangent, 1)), vec.IdentityMatrix()
		turn[4*i+i], turn[4*i+j], turn[4*j+i], turn[4*j+j] = cosine, -cosine*tangent, cosine*tangent, cosine
		matrix, turned = matrix.Mul(&turn), turned.Mul(&turn)
	}
	inner = vec.Identity()
	inner.Rotation = turned.Decompose().Rotation.Conjugate()
	return matrix.Decompose(), inner
}

// unitRotation leaves alone a rotation that was only rounded, as in 0.707. Other
// tools use it as it is, and over a few metres the difference is past the budget.
func unitRotation(q vec.Quat) vec.Quat {
	if math.Abs(float64(q.Dot(q)-1)) < 0.01 {
		return q
	}
	return q.Normalize()
}
