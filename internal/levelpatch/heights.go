package levelpatch

import (
	"fmt"
	"math"
	"slices"

	"github.com/galley/galley/formats/table"
)

// applyHeights sets the corners that a patch changes.
func (m *merger) applyHeights(mod *Mod) {
	if len(mod.runs) == 0 {
		return
	}
	e := edit{patch: m.patch, action: set, subject: theTerrain, key: key{component: "heights of " + mod.ID}}
	if m.base.Width == 0 || mod.Width != m.base.Width || mod.Depth != m.base.Depth {
		e.missed = "the terrain now has another size"
		m.tell(e)
		return
	}
	e.after = new(text(fmt.Sprintf("%d changed, the first at %s", len(mod.heights), m.corner(mod.runs[0].First))))
	m.tell(e)
	if m.heights == nil {
		m.heights = slices.Clone(m.base.Heights)
		m.shapers = make([]int32, len(m.heights))
	}
	heights := mod.heights
	// One corner is enough to show each clash.
	clashed := make([]bool, m.patch+1)
	for _, r := range mod.runs {
		for i, height := range heights[:r.Count] {
			corner := r.First + uint32(i)
			if other := m.shapers[corner]; other > 0 && !clashed[other] && m.heights[corner] != height {
				clashed[other] = true
				m.tellHeight(int(other-1), corner, m.heights[corner])
				m.tellHeight(m.patch, corner, height)
			}
			m.heights[corner] = height
			m.shapers[corner] = int32(m.patch + 1)
		}
		heights = heights[r.Count:]
	}
}

func (m *merger) corner(i uint32) string {
	across := uint32(m.base.Width + 1)
	return fmt.Sprintf("[%d, %d]", i%across, i/across)
}

func (m *merger) tellHeight(patch int, corner uint32, height uint16) {
	if m.observe != nil {
		metres := floats(float32(height) * m.base.Height / math.MaxUint16)
		m.observe(table.Edit{Patch: patch, Action: table.Change, Key: theTerrain.String(), Column: "height at " + m.corner(corner), New: metres.cell(heightKey)})
	}
}
