package pipeline

import (
	"fmt"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/plan"
	"github.com/galley/galley/cooker/internal/source"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/internal/project"
)

// otherUnit is the least ratio of sizes that suggests another unit. Inches give 39.
const otherUnit = 30

// resized warns of each model of a mod whose size suggests that it has the wrong
// scale. Nothing in an OBJ gives its unit, so only the modder can say: the file may
// not have the unit of the game's, or the base may have kept no settings.
func (s *Session) resized(p *plan.Plan) problem.List {
	if s.base == nil {
		return nil
	}
	return source.Collect(p.Set(), func(warnings []problem.Problem, one *source.Source) []problem.Problem {
		if one.File.Kind != asset.Model || one.Inherited == nil || one.SetsScale() || !p.Jobs(one).Done() {
			return warnings
		}
		replaced, _ := s.base.Find(one.PublicID())
		before, _ := replaced.Bytes() // What cannot be read has no size.
		after, _ := s.Caches.Object(p.Jobs(one)[0].Main.Hash)
		was, is := extent(before), extent(after)
		if min(was, is) > 0 && max(was, is) >= otherUnit*min(was, is) {
			warnings = append(warnings, problem.Problem{
				Path:    project.Display(one.Path()),
				Code:    codes.Resized,
				Message: fmt.Sprintf("is %.4g m across at scale = %s, and the base's %s is %.4g m", is, one.Settings(asset.Model).String("scale"), replaced.Path(), was),
				Fix:     "set scale in its entry to the metres in one unit of the file, such as 1, or 0.01 for centimetres",
			})
		}
		return warnings
	})
}

// extent returns the longest side of a cooked model, or zero.
func extent(data []byte) float32 {
	cooked, err := model.Open(data)
	if err != nil {
		return 0
	}
	return cooked.Bounds.Extent()
}
