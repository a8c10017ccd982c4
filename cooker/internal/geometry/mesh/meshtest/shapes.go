// Package meshtest makes meshes for tests and benchmarks, and measures how far
// two meshes lie apart with none of the code that it checks.
package meshtest

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"math/rand/v2"

	"github.com/galley/galley/cooker/internal/geometry/mesh"
	"github.com/galley/galley/formats/vec"
)

// Scan returns about that many triangles that resemble a scanned object: a
// closed, lumpy ring with uneven vertices and valences, smooth normals, and UVs
// with a seam each way round.
func Scan(triangles int) *mesh.Mesh {
	rows := max(int(math.Sqrt(float64(triangles)/4)), 3)
	columns := 2 * rows
	random := rand.New(rand.NewPCG(1, 2))
	m := Grid(columns, rows)
	for i, uv := range m.UVs[0] {
		column, row := i%(columns+1), i/(columns+1)
		if column == columns || row == rows {
			twin := row%rows*(columns+1) + column%columns
			m.Positions[i], m.Normals[i] = m.Positions[twin], m.Normals[twin]
			continue
		}
		if column > 0 && row > 0 {
			uv = vec.Vec2{uv[0] + (random.Float32()-0.5)/2/float32(columns), uv[1] + (random.Float32()-0.5)/2/float32(rows)}
		}
		u, v := float64(uv[0]), float64(uv[1])
		p := lumpyRing(u, v)
		normal := lumpyRing(u, v+1e-5).minus(p).cross(lumpyRing(u+1e-5, v).minus(p))
		m.Positions[i], m.Normals[i], m.UVs[0][i] = p.narrow(), normal.narrow().Normalize(), uv
	}
	for quad := m.Indices; len(quad) > 0; quad = quad[6:] {
		if random.IntN(2) == 0 {
			quad[2], quad[3] = quad[5], quad[1]
		}
	}
	return m
}

func lumpyRing(u, v float64) vector {
	around, through := 2*math.Pi*u, 2*math.Pi*v
	radius := 0.4 + 0.08*math.Sin(3*around)*math.Sin(2*through) + 0.02*math.Sin(17*around+5*math.Sin(3*through)) +
		0.004*math.Sin(61*around)*math.Sin(29*through)*max(math.Sin(2*around), 0)
	reach := 1 + radius*math.Cos(through)
	return vector{reach * math.Cos(around), radius * math.Sin(through), reach * math.Sin(around)}
}

// Grid returns the unit square of the XZ plane, facing up, cut into quads.
func Grid(columns, rows int) *mesh.Mesh {
	m := &mesh.Mesh{UVs: make([][]vec.Vec2, 1)}
	for row := range rows + 1 {
		for column := range columns + 1 {
			u, v := float32(column)/float32(columns), float32(row)/float32(rows)
			m.Positions, m.Normals, m.UVs[0] = append(m.Positions, vec.Vec3{u, 0, v}), append(m.Normals, vec.Vec3{0, 1, 0}), append(m.UVs[0], vec.Vec2{u, v})
			if row < rows && column < columns {
				near, far := uint32(row*(columns+1)+column), uint32((row+1)*(columns+1)+column)
				m.Indices = append(m.Indices, near, far, far+1, near, far+1, near+1)
			}
		}
	}
	return m
}

// WriteOBJ writes triangles with their normals and first UVs, or with neither.
func WriteOBJ(w io.Writer, m *mesh.Mesh) error {
	out := bufio.NewWriter(w)
	for _, p := range m.Positions {
		fmt.Fprintf(out, "v %f %f %f\n", p[0], p[1], p[2])
	}
	corner := " %d"
	if len(m.Normals) > 0 && len(m.UVs) > 0 {
		corner = " %[1]d/%[1]d/%[1]d"
		for _, uv := range m.UVs[0] {
			fmt.Fprintf(out, "vt %f %f\n", uv[0], 1-uv[1])
		}
		for _, n := range m.Normals {
			fmt.Fprintf(out, "vn %.4f %.4f %.4f\n", n[0], n[1], n[2])
		}
	}
	for i, v := range m.Indices {
		fmt.Fprintf(out, [3]string{"f" + corner, corner, corner + "\n"}[i%3], v+1)
	}
	return out.Flush()
}
