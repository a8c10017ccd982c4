package obj

import (
	"strings"

	"github.com/galley/galley/cooker/internal/importers/paint"
)

// habits are what a whole library shows of the program that wrote it.
//
// Programs disagree on opacity, and their files seldom say who wrote them. Most
// mean "Tr 1" to be invisible, but MeshLab long wrote it for opaque, as do the
// scripts that copy its files. Blender 2.7 wrote "d 0" for a material whose
// transparency was switched off. So a library is read by whether it ever says
// "opaque" in the usual way: if it does not, its "invisible" must mean that.
type habits struct {
	// saysOpaque is set by a material that is opaque in the usual spelling.
	saysOpaque bool
	// saysTrOne is set by one with "Tr 1" and no "d".
	saysTrOne bool
	// These are set by the comment that starts the file.
	blender, max, zbrush bool
}

// noteComment takes a line from before the first material.
func (h *habits) noteComment(line string) {
	line = plainName(line)
	h.blender = h.blender || strings.Contains(line, "# Blender")
	h.max = h.max || strings.Contains(line, "# 3ds Max")
	h.zbrush = h.zbrush || strings.Contains(line, "ZBrush")
}

// note takes any material, used or not, and so passes over what it cannot read.
func (h *habits) note(d *definition) {
	p, mapped := newProperties(), false
	for _, s := range d.statements {
		switch s.keyword {
		case "d", "tr", "tf", "illum", "pr", "pc":
			p.numbers[s.keyword], _ = parseNumbers(s.argument)
		case "map_d":
			mapped = true
		}
	}
	opacity, keyword := p.statedOpacity()
	h.saysOpaque = h.saysOpaque || keyword != "" && opacity == 1 && !mapped
	h.saysTrOne = h.saysTrOne || keyword == "tr" && opacity == 0
}

// statedOpacity reads a material in the usual way, and names the statement that
// it went by.
func (p *properties) statedOpacity() (opacity float32, keyword string) {
	const mayaIllumination = 4
	switch {
	case p.has("d"):
		return paint.Clamp(p.number("d", 1)), "d"
	case p.has("tr"):
		return paint.Clamp(1 - p.number("tr", 0)), "tr"
	case p.has("tf") && !p.isPhysical() && p.number("illum", 0) == mayaIllumination:
		// Maya has no "d", and writes one minus its transparency here.
		filter := p.color("tf", 1)
		return paint.Clamp((filter[0] + filter[1] + filter[2]) / 3), "tf"
	}
	return 1, ""
}

// opacity returns what a material's author meant.
func (p *properties) opacity(h *habits) float32 {
	opacity, keyword := p.statedOpacity()
	if keyword == "tr" && h.saysTrOne && !h.saysOpaque {
		return paint.Clamp(p.number("tr", 1))
	}
	if opacity > 0 {
		return opacity
	}
	// Nobody paints a surface that cannot be seen. Max says it twice when it is meant.
	_, colored := p.textures["map_kd"]
	_, masked := p.textures["map_d"]
	saidTwice := keyword == "d" && p.number("tr", 0) == 1
	if !colored && !masked && (h.saysOpaque || saidTwice) {
		return 0
	}
	return 1
}
