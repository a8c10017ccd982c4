package aseprite

import (
	"cmp"
	"fmt"
	"image"
	"slices"
)

// top stands for the document, as the group of its outermost layers.
const top = -1

// layer is one of pixels or of tiles, or a group.
type layer struct {
	name  string
	group int
	// shown is false for a reference layer, and for all that is in a hidden group.
	shown, background bool
	isGroup           bool
	mode              mode
	opacity           uint8
	tileset           uint32
}

func (p *parser) readLayer(r *reader) error {
	const visible, background, reference = 1, 8, 64
	const groupLayer, tileLayer = 1, 2
	flags := r.word()
	kind := r.word()
	depth := min(int(r.word()), len(p.groups))
	r.skip(4)
	l := layer{group: top, shown: flags&(visible|reference) == visible, background: flags&background != 0}
	l.isGroup = kind == groupLayer
	l.mode = mode(r.word())
	l.opacity = r.byte()
	r.skip(3)
	l.name = r.text()
	if kind == tileLayer {
		l.tileset = r.long()
	}
	if p.flags&layersHaveOpacity == 0 || l.background {
		l.opacity = 255
	}
	if l.background || p.pixelSize == gray && l.mode.mixesChannels() {
		l.mode = normal
	}
	p.groups = p.groups[:depth]
	if depth > 0 {
		l.group = p.groups[depth-1]
		l.shown = l.shown && p.layers[l.group].shown
	}
	if l.isGroup {
		p.groups = append(p.groups, len(p.layers))
	}
	p.layers = append(p.layers, l)
	switch {
	case len(p.groups) > MaxDepth:
		return Refusal(fmt.Sprintf("groups that nest more than %d deep", MaxDepth))
	case l.shown && kind > tileLayer:
		return Refusal(fmt.Sprintf("a layer %q of the unknown type %d", l.name, kind))
	case l.shown && l.mode >= modeCount:
		return Refusal(fmt.Sprintf("a layer %q with the unknown blend mode %d", l.name, l.mode))
	}
	return nil
}

// cel is what one layer has in one frame.
type cel struct {
	at      image.Point
	opacity uint8
	// z moves it that many layers forward.
	z int
	// size counts pixels, or tiles if there is a layout.
	size       image.Point
	layout     *tileLayout
	compressed bool
	data       []byte
}

func (p *parser) readCel(r *reader) error {
	const rawCel, linkedCel, compressedCel, tileCel = 0, 1, 2, 3
	now := len(p.frames) - 1
	number := int(r.word())
	c := &cel{at: image.Pt(r.signed(), r.signed()), opacity: r.byte()}
	kind := r.word()
	c.z = r.signed()
	r.skip(5)
	if number >= len(p.layers) {
		return fmt.Errorf("frame %d has a cel in a layer that does not exist", now+1)
	}
	if !p.layers[number].shown || p.layers[number].isGroup {
		return nil
	}
	switch kind {
	case linkedCel:
		from := int(r.word())
		if from >= now || p.frames[from].cels[number] == nil {
			return fmt.Errorf("layer %q of frame %d is linked to a cel that does not exist", p.layers[number].name, now+1)
		}
		linked := p.frames[from].cels[number]
		c.size, c.layout = linked.size, linked.layout
		c.data, c.compressed = linked.data, linked.compressed
	case rawCel, compressedCel, tileCel:
		c.size = image.Pt(int(r.word()), int(r.word()))
		if kind == tileCel {
			layout, err := p.readTileLayout(r, &p.layers[number])
			if err != nil {
				return err
			}
			c.layout = layout
		}
		c.data, c.compressed = r.rest, kind != rawCel
	default:
		return Refusal(fmt.Sprintf("a cel of the unknown type %d", kind))
	}
	p.frames[now].cels[number] = c
	return nil
}

// step draws one layer: its cel, or if that is nil the group that it is.
type step struct {
	layer int
	cel   *cel
}

func (s step) z() int {
	if s.cel == nil {
		return 0
	}
	return s.cel.z
}

// steps returns what each group draws in a frame, from back to front. In most files
// a group only hides its layers, and then every cel is drawn straight on top.
func (f *File) steps(frame int) map[int][]step {
	groups := map[int][]step{}
	for number, c := range f.frames[frame].cels {
		next := step{number, c}
		for {
			group := top
			if f.flags&groupsBlend != 0 {
				group = f.layers[next.layer].group
			}
			groups[group] = append(groups[group], next)
			if group == top || len(groups[group]) > 1 {
				break
			}
			next = step{layer: group}
		}
	}
	for _, steps := range groups {
		slices.SortFunc(steps, func(a, b step) int {
			return cmp.Or(cmp.Compare(a.layer+a.z(), b.layer+b.z()), cmp.Compare(a.z(), b.z()))
		})
	}
	return groups
}

// cost counts the pixels that it takes to draw a cel, up to more than any limit.
func (c *cel) cost() int64 {
	count := int64(c.size.X) * int64(c.size.Y)
	if c.layout != nil {
		tile := c.layout.set.tile
		count = min(count, MaxFramePixels) * max(int64(tile.X)*int64(tile.Y), 1)
	}
	return min(count, MaxPixels)
}
