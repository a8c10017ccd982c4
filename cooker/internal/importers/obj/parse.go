package obj

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/vec"
)

// pools are the file's lists of attributes. Each starts with an entry for
// corners that name none, so that the file's indices apply as they are.
type pools struct {
	positions, normals []vec.Vec3
	uvs                []vec.Vec2
	// colors is empty, or as long as positions.
	colors []vec.Vec4
	// sharedNormals counts the normals before those made for single flat faces.
	sharedNormals uint32
}

// corner has an index into each list, or zero.
type corner [3]uint32

// shape is one element. Its corners in its chunk end where the next one's start.
type shape struct {
	end  uint32
	kind kind
	// bare says that some corner has no normal.
	bare bool
}

// cornersOf returns the corners of the elements from first up to end.
func (c *chunk) cornersOf(first, end int) []corner {
	corners := c.corners[:c.shapes[end-1].end]
	if first > 0 {
		return corners[c.shapes[first-1].end:]
	}
	return corners
}

func (f *file) parse(ctx context.Context) (*pools, error) {
	p := &pools{
		positions: make([]vec.Vec3, 1+f.totals[position]),
		uvs:       make([]vec.Vec2, 1+f.totals[uv]),
		normals:   make([]vec.Vec3, 1+f.totals[normal]),
	}
	f.source.Pool.For(len(f.chunks), func(i int) {
		c := &f.chunks[i]
		c.err = ctx.Err()
		if c.err == nil {
			c.err = (&parser{chunk: c, pools: p, seen: c.countsBefore, totals: f.totals}).parse()
		}
	})
	for i := range f.chunks {
		c := &f.chunks[i]
		if c.err != nil {
			return nil, c.err
		}
		if c.short > 0 {
			f.warnings.Add(codes.IncompleteFace, "faces and lines with too few corners are dropped", "line "+strconv.Itoa(c.short))
		}
	}
	p.addColors(f.chunks)
	return p, f.addPolypaint(p)
}

// parser reads the numbers of one chunk.
type parser struct {
	*chunk
	pools        *pools
	seen, totals counts
	line         int
	run          digitRun
}

func (p *parser) parse() error {
	p.shapes = make([]shape, 0, p.elements)
	p.line = p.linesBefore
	for at := 0; at < p.size; at++ {
		p.line++
		var kind kind
		var err error
		kind, at = classify(p.text, at)
		switch {
		case kind < faceLine:
			at, err = p.attribute(kind, at)
		case kind < otherLine:
			at, err = p.element(kind, at)
		}
		if err != nil {
			return problem.Problem{Line: p.line, Message: err.Error()}
		}
		if p.text[at] != '\n' {
			at += bytes.IndexByte(p.text[at:], '\n')
		}
	}
	return nil
}

func (p *parser) attribute(list kind, at int) (end int, err error) {
	var n [8]float32
	count, end, err := readNumbers(p.text, at, &n)
	if err != nil {
		return 0, err
	}
	p.seen[list]++
	index := p.seen[list]
	switch {
	case list == uv && count > 0:
		// OBJ's origin is the bottom left of a picture.
		p.pools.uvs[index] = vec.Vec2{n[0], 1 - n[1]}
	case list == uv:
		return 0, errors.New("a texture coordinate has no numbers")
	case count < 3:
		return 0, fmt.Errorf("a %s needs three numbers, and this has %d", listNames[list], count)
	case list == normal:
		p.pools.normals[index] = vec.Vec3{n[0], n[1], n[2]}
	case n[0]-n[0] != 0 || n[1]-n[1] != 0 || n[2]-n[2] != 0:
		return 0, errors.New("a vertex's position is not a finite number")
	default:
		p.pools.positions[index] = vec.Vec3{n[0], n[1], n[2]}
		if count >= 6 {
			p.colors = append(p.colors, vertexColor{uint32(index), vec.Vec4(n[3:7]), count > 6})
		}
	}
	return end, nil
}

var listNames = [3]string{position: "vertex", uv: "texture coordinate", normal: "normal"}

var fewestCorners = [otherLine]int{faceLine: 3, polyline: 2, pointsLine: 1}

func (p *parser) element(kind kind, at int) (end int, err error) {
	text, corners, bare := p.text, p.corners, false
	if corners == nil {
		// Most files have only triangles or only quads, and the first says which.
		line, _, _ := bytes.Cut(text[at:], []byte("\n"))
		corners = make([]corner, 0, min(len(bytes.Fields(line)), 4)*p.elements)
		p.corners = corners
	}
	for {
		corners, at = plainCorners(text, at, corners, &p.run, &p.totals)
		at = skipBlanks(text, at)
		if endsLine(text[at]) {
			break
		}
		var c corner
		if c, at, err = p.anyCorner(at); err != nil {
			return 0, err
		}
		corners = append(corners, c)
	}
	for i := len(p.corners); i < len(corners); i++ {
		bare = bare || corners[i][normal] == 0
	}
	if len(corners)-len(p.corners) < fewestCorners[kind] {
		corners, bare = p.corners, false
		if p.short == 0 {
			p.short = p.line
		}
	}
	p.corners, p.shapes = corners, append(p.shapes, shape{uint32(len(corners)), kind, bare})
	return at, nil
}

// anyCorner also reads a corner that is signed, very long or wrong.
func (p *parser) anyCorner(start int) (c corner, end int, err error) {
	for list, at := position, start; ; list, at = list+1, end+1 {
		var index uint64
		if index, end, err = p.index(list, at); err != nil {
			return c, 0, err
		}
		c[list] = uint32(index)
		if p.text[end] != '/' || list == normal {
			break
		}
	}
	if c[position] == 0 || !isBlank(p.text[end]) && !endsLine(p.text[end]) {
		return c, 0, fmt.Errorf("%.40q is not a corner, which is written v, v/vt, v//vn or v/vt/vn and counts from 1", wordAt(p.text, start))
	}
	return c, end, nil
}

// index returns zero where there is none.
func (p *parser) index(list, start int) (index uint64, end int, err error) {
	first, sign := start, p.text[start]
	if sign == '-' || sign == '+' {
		first++
	}
	index, end = digits(0, p.text, first)
	switch long := end-first > maxDigits; {
	case end == first:
		return 0, start, nil
	case sign != '-' && (long || index > uint64(p.totals[list])):
		return 0, 0, fmt.Errorf("there is no %s %.40s: the file has %d", listNames[list], p.text[start:end], p.totals[list])
	case sign != '-':
		return index, end, nil
	case long || index == 0 || index > uint64(p.seen[list]):
		return 0, 0, fmt.Errorf("there is no %s %.40s: %d come before this line", listNames[list], p.text[start:end], p.seen[list])
	}
	return uint64(p.seen[list]+1) - index, end, nil
}
