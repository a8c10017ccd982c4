package jpeg

import (
	"bytes"
	"io"
	"slices"
)

const errBadCode = FormatError("its pixel data is invalid")

// scan is one pass over some coefficients of some components.
type scan struct {
	parts []part
	// across and down count its units.
	across, down int
	// first and last bound the coefficients, in zigzag order, and shift is the
	// lowest bit that the scan gives of each.
	first, last int
	shift       uint8
	refining    bool

	// coded is one restart interval without its stuffed bytes, and then padding.
	coded    []byte
	reader   reader
	restarts int
	// left counts the units until a restart, and idle the blocks that add no coefficient.
	left, idle int
}

// padding is more than one block can read.
const padding = 512

// part is a component's share of each unit.
type part struct {
	component    *component
	across, down int
	dc, ac       *huffman
	predicted    int16
}

func (d *Decoder) readScanHeader(body []byte) error {
	const invalid = FormatError("a scan header is invalid")
	if len(body) < 6 || len(body) != 4+2*int(body[0]) || int(body[0]) > len(d.components) {
		return invalid
	}
	s := scan{across: d.unitsAcross, down: d.unitsDown, last: 63, coded: d.scan.coded}
	if tail := body[len(body)-3:]; d.progressive {
		s.first, s.last, s.shift, s.refining = int(tail[0]), int(tail[1]), tail[2]&15, tail[2]>>4 != 0
		if s.first > s.last || s.last > 63 || s.shift > 13 || (s.first == 0) != (s.last == 0) || s.first > 0 && body[0] > 1 {
			return invalid
		}
	}
	for fields := range slices.Chunk(body[1:len(body)-3], 2) {
		c := d.unscanned(fields[0], s.parts)
		if c == nil {
			return invalid
		}
		p := part{component: c, across: c.across, down: c.down, dc: d.tables[0][fields[1]>>4&3], ac: d.tables[1][fields[1]&3]}
		if p.dc == nil && s.first == 0 && !s.refining || p.ac == nil && s.last > 0 || d.quantizers[c.quantizer] == nil {
			return FormatError("a table that it uses is missing")
		}
		if c.transform == nil {
			c.transform = newTransform(d.quantizers[c.quantizer])
		}
		if body[0] == 1 {
			p.across, p.down, s.across, s.down = 1, 1, divideUp(c.width, 8), divideUp(c.height, 8)
		}
		s.parts = append(s.parts, p)
	}
	d.scan = s
	return nil
}

// unscanned returns the first component with that id that is not among parts.
// Some encoders give all components one id.
func (d *Decoder) unscanned(id uint8, parts []part) *component {
	for i := range d.components {
		if c := &d.components[i]; c.id == id && !slices.ContainsFunc(parts, func(p part) bool { return p.component == c }) {
			return c
		}
	}
	return nil
}

// restart loads the next interval.
func (d *Decoder) restart() error {
	s := &d.scan
	if s.restarts > 0 {
		marker, err := d.nextMarker()
		if err != nil {
			return err
		}
		if marker != restartFirst+byte(s.restarts-1)%8 {
			return FormatError("a restart marker is missing")
		}
	}
	s.coded = s.coded[:0]
	if s.coded == nil {
		s.coded = make([]byte, 0, len(d.data)+padding)
	}
	for {
		at := bytes.IndexByte(d.data, 0xff)
		if at < 0 || at+1 == len(d.data) {
			return io.ErrUnexpectedEOF
		}
		if d.data[at+1] != 0 {
			s.coded, d.data = append(s.coded, d.data[:at]...), d.data[at:]
			break
		}
		s.coded, d.data = append(s.coded, d.data[:at+1]...), d.data[at+2:]
	}
	s.coded = append(s.coded, make([]byte, padding)...)
	s.reader, s.restarts, s.left, s.idle = reader{}, s.restarts+1, d.interval, 0
	if d.interval == 0 {
		s.left = s.across * s.down
	}
	for i := range s.parts {
		s.parts[i].predicted = 0
	}
	return nil
}

// decodeUnits reads row y of the scan's units.
func (d *Decoder) decodeUnits(y int) error {
	s := &d.scan
	if d.streaming {
		y = 0
	}
	for x := range s.across {
		if s.left == 0 {
			if err := d.restart(); err != nil {
				return err
			}
		}
		s.left--
		for i := range s.parts {
			p := &s.parts[i]
			for down := range p.down {
				for across := range p.across {
					if err := s.decodeBlock(p, p.component.block(x*p.across+across, y*p.down+down)); err != nil {
						return err
					}
				}
			}
		}
	}
	return nil
}

func (s *scan) decodeBlock(p *part, b block) error {
	valid := s.first > 0 || s.decodeDC(p, b)
	switch {
	case !valid || s.last == 0:
	case s.refining:
		valid = s.refineAC(p.ac, b)
	case s.idle > 0:
		s.idle--
	default:
		valid = s.decodeAC(p.ac, b)
	}
	if 8*s.reader.at-int(s.reader.count) > 8*(len(s.coded)-padding) {
		return io.ErrUnexpectedEOF
	}
	if !valid {
		return errBadCode
	}
	return nil
}

func (s *scan) decodeDC(p *part, b block) bool {
	r := s.reader.fill(s.coded)
	if s.refining {
		*b.at(0) |= int16(r.bits>>63) << s.shift
		s.reader = r.skip(1)
		return true
	}
	next := r.peek(p.dc)
	if next.size != 0 {
		p.predicted += r.value(next)
	}
	*b.at(0), s.reader = p.predicted<<s.shift, r.skip(next.bits)
	return next.bits != 0
}

// longRun is the run of the symbol that stands for sixteen zeros.
const longRun = 15

func (s *scan) decodeAC(h *huffman, b block) bool {
	r, coded, scale := s.reader, s.coded, int16(1)<<s.shift
	for k := max(s.first, 1); k <= s.last; k++ {
		r = r.fill(coded)
		next := h.quick[r.bits>>(64-quickBits)] // peek, which is too large to be inlined
		if next.bits == 0 {
			next = h.long(r.bits)
		}
		k += int(next.run)
		if next.size != 0 {
			*b.at(k) = r.value(next) * scale
		} else if next.run != longRun {
			s.reader = s.startIdle(r, next)
			s.idle--
			return next.bits != 0
		}
		r = r.skip(next.bits)
	}
	s.reader = r
	return true
}

// startIdle takes a symbol that ends this block, and perhaps the next ones too.
func (s *scan) startIdle(r reader, end symbol) reader {
	extra, r := r.skip(end.bits).unsigned(end.run)
	s.idle = 1<<end.run + extra
	return r
}

// refineAC reads one more bit of each coefficient. Runs count only those that
// are still zero, and each of the others takes a bit as it is passed.
func (s *scan) refineAC(h *huffman, b block) bool {
	r, coded, one := s.reader, s.coded, int16(1)<<s.shift
	for k := s.first; k <= s.last; k++ {
		zeros, fresh := 64, int16(0)
		if s.idle == 0 {
			r = r.fill(coded)
			switch next := r.peek(h); {
			case next.bits == 0 || next.size > 1:
				return false
			case next.size == 1:
				zeros, fresh, r = int(next.run), r.value(next)*one, r.skip(next.bits)
			case next.run == longRun:
				zeros, r = longRun, r.skip(next.bits)
			default:
				r = s.startIdle(r, next)
			}
		}
		for ; k <= s.last; k++ {
			if value := b.at(k); *value != 0 {
				if r.count == 0 {
					r = r.fill(coded)
				}
				*value += int16(r.bits>>63) * one * (*value>>15 | 1)
				r = r.skip(1)
			} else if zeros--; zeros < 0 {
				*value = fresh
				break
			}
		}
	}
	s.reader, s.idle = r, max(s.idle-1, 0)
	return true
}
