package aseprite

// color is red, green, blue and straight alpha.
type color = [4]uint8

const alpha = 3

// palette has the entries that a pixel can name. A file may list more.
type palette [256]color

func (p *parser) setColor(index uint32, c color) {
	if index >= uint32(len(p.palette)) {
		return
	}
	if !p.freshPalette {
		p.palette = new(*p.palette)
		p.freshPalette = true
	}
	p.palette[index] = c
}

func (p *parser) readPalette(r *reader) {
	const hasName = 1
	p.hasNewPalette = true
	r.skip(4)
	first := r.long()
	last := r.long()
	r.skip(8)
	for index := first; index <= last && !r.short; index++ {
		flags := r.word()
		p.setColor(index, color{r.byte(), r.byte(), r.byte(), r.byte()})
		if flags&hasName != 0 {
			r.text()
		}
	}
}

func (p *parser) readOldPalette(r *reader, widen func(uint8) uint8) {
	if p.hasNewPalette {
		return
	}
	var index uint32
	for packets := r.word(); packets > 0 && !r.short; packets-- {
		index += uint32(r.byte())
		for range int(r.byte()-1) + 1 { // Zero stands for 256.
			p.setColor(index, color{widen(r.byte()), widen(r.byte()), widen(r.byte()), 255})
			index++
		}
	}
}

// colors turns stored pixels into RGBA. It returns those that are already.
func (f *File) colors(stored []byte, colors *palette) []byte {
	if f.pixelSize == rgba {
		return stored
	}
	pixels := make([]byte, len(stored)/f.pixelSize*rgba)
	for i := range len(pixels) / rgba {
		if f.pixelSize == indexed {
			*(*color)(pixels[rgba*i:]) = colors[stored[i]]
		} else {
			value := stored[gray*i]
			*(*color)(pixels[rgba*i:]) = color{value, value, value, stored[gray*i+1]}
		}
	}
	return pixels
}

// paletteFor returns a frame's palette as a layer sees it.
func (f *File) paletteFor(frame int, l *layer) *palette {
	colors := f.frames[frame].palette
	if f.pixelSize == indexed && !l.background {
		colors = new(*colors)
		colors[f.clearIndex] = color{}
	}
	return colors
}
