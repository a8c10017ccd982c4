package fbx

import (
	"errors"
	"fmt"

	"github.com/galley/galley/cooker/internal/importers/fbx/internal/motion"
	"github.com/galley/galley/formats/vec"
)

const centimetre = 0.01

// space is a file's units and axes.
type space struct {
	// unit is in metres.
	unit float64
	// axes has the file's axis that points right, up and to the front, and signs the way that each points.
	axes  [3]int64
	signs motion.Triple
	// turn, and then a scale by mirror along every axis, takes the file's axes to the model's.
	turn   vec.Quat
	mirror float32
}

func (f *file) readSpace() error {
	settings, s := &f.scene.Settings, &f.space
	factor := settings.Number("UnitScaleFactor", 1)
	if !(factor > 0) || !vec.Finite(float32(factor)) {
		return fmt.Errorf("its unit is %v centimetres", factor)
	}
	s.unit = factor * centimetre
	matrix := vec.Mat4{15: 1}
	for to, names := range [...][2]string{{"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}} {
		s.axes[to], s.signs[to] = settings.Int(names[0], int64(to)), 1
		if settings.Int(names[1], 1) < 0 {
			s.signs[to] = -1
		}
		if s.axes[to] >= 0 && s.axes[to] < 3 {
			matrix[4*s.axes[to]+int64(to)] = float32(s.signs[to])
		}
	}
	s.mirror = matrix.Determinant()
	if s.mirror == 0 {
		return errors.New("its settings do not name three different axes")
	}
	for i := range matrix[:12] {
		matrix[i] *= s.mirror
	}
	s.turn = matrix.Decompose().Rotation
	return nil
}

// unitBelow returns the metres in a unit of all that is on and below a root.
//
// Blender works in metres, writes centimetres, and makes up for it with a scale of
// 100 on each root. Taking that for a unit keeps it from whatever a game attaches,
// and puts modular pieces on the shared grid.
func (s *space) unitBelow(root *motion.Node) float64 {
	const nearerHundred = 10
	scale := root.Rest.Scale
	if s.unit == centimetre && min(max(scale[0], -scale[0]), max(scale[1], -scale[1]), max(scale[2], -scale[2])) > nearerHundred {
		return 1
	}
	return s.unit
}

// convert returns one of a node's places in metres, and a root's with +Y up.
func (s *space) convert(n *node, p motion.Place) motion.Place {
	if n.parent != nil {
		return inMetres(p, n.unit)
	}
	p = inMetres(p, s.unit)
	was := p.Translation
	for to, from := range s.axes {
		p.Translation[to] = was[from] * s.signs[to]
		p.Scale[to] = float32(float64(p.Scale[to]*s.mirror) * (s.unit / n.unit))
	}
	p.Rotation = s.turn.Mul(p.Rotation)
	return p
}

func inMetres(p motion.Place, unit float64) motion.Place {
	for axis := range p.Translation {
		p.Translation[axis] *= unit
	}
	return p
}
