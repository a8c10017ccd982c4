package play

import (
	"slices"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/render/scene"
)

// Sizes are in pixels of a 720-line screen.
const (
	gap                       = 8
	barHeight                 = 30
	minimapWidth, mapHeight   = 232, 164
	detailWidth, detailHeight = 300, 92
	buttonWidth, buttonHeight = 132, 44
	menuColumns, menuRows     = 3, 8
	// narrowest leaves room for the detail, and for two stocks and the supply in the bar.
	narrowest = 360
)

// layout is where each part of the display lies, in pixels. What is not shown is empty.
type layout struct {
	scale                float32
	bar, minimap, detail scene.Rect
	chart                chart
	buttons              []button
}

type button struct {
	choice
	place scene.Rect
}

// layOut takes the screen's usual scale, or the largest below it at which all fits.
func (s *Session) layOut() layout {
	const smallest, step = 1.0 / 64, 7.0 / 8
	size, choices := s.view.Size, s.choices()
	for scale := scene.ScaleFor(int(size[0]), int(size[1])); ; scale *= step {
		if l, fits := arrange(size, scale, len(s.selection) > 0, choices); fits || scale < smallest {
			l.chart = newChart(l.minimap.Grow(-gap*scale/2), &s.stage.terrain)
			return l
		}
	}
}

// arrange puts the minimap, the detail and the menu along the bottom, and above
// each other where the screen is too narrow for that.
func arrange(size vec.Vec2, scale float32, detailed bool, choices []choice) (l layout, fits bool) {
	const across, up = buttonWidth + gap/2, buttonHeight + gap/2
	width, height := size[0]/scale, size[1]/scale-barHeight
	// fromBottom places a box by its bottom left corner, in from the screen's.
	fromBottom := func(x, y, boxWidth, boxHeight float32) scene.Rect {
		return scene.Box(x*scale, size[1]-(y+boxHeight)*scale, boxWidth*scale, boxHeight*scale)
	}
	l = layout{scale: scale, bar: scene.Box(0, 0, size[0], barHeight*scale), minimap: fromBottom(gap, gap, minimapWidth, mapHeight)}
	// The minimap and the detail take up all to the left of right, and below top.
	detail, right, top := fromBottom(minimapWidth+2*gap, gap, detailWidth, detailHeight), float32(minimapWidth+detailWidth+3*gap), float32(mapHeight+2*gap)
	if right > width {
		detail, right, top = fromBottom(gap, top, detailWidth, detailHeight), detailWidth+2*gap, top+detailHeight+gap
	}
	if detailed {
		l.detail = detail
	}
	columns, floor := max(min(len(choices), menuColumns), (len(choices)+menuRows-1)/menuRows, 1), float32(gap)
	if right+float32(columns)*across > width {
		columns, floor = max(min(columns, int((width-gap)/across)), 1), top
	}
	rows := (len(choices) + columns - 1) / columns
	for i, c := range choices {
		fromRight, below := float32(columns-i%columns), float32(rows-1-i/columns)
		l.buttons = append(l.buttons, button{c, fromBottom(width-gap/2-fromRight*across, floor+below*up, buttonWidth, buttonHeight)})
	}
	return l, width >= narrowest && max(top, floor+float32(rows)*up) <= height
}

// covers reports whether the display takes a click at a pixel from the world.
func (l *layout) covers(pixel vec.Vec2) bool {
	return l.bar.Contains(pixel) || l.minimap.Contains(pixel) || l.detail.Contains(pixel) ||
		slices.ContainsFunc(l.buttons, func(b button) bool { return b.place.Grow(gap * l.scale / 2).Contains(pixel) })
}

// in returns a pixel that is some way in from a rectangle's top left corner.
func (l *layout) in(r scene.Rect, x, y float32) vec.Vec2 {
	return vec.Vec2{r.Min[0] + x*l.scale, r.Min[1] + y*l.scale}
}
