package obj

import (
	"bytes"
	"encoding/hex"
	"slices"

	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/paint"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/vec"
)

// ZBrush hides vertex colours in comments that start with this. They follow the
// vertices of each tool, with eight hexadecimal digits a vertex: a mask, which
// is only a selection, and then red, green and blue.
const polypaintMark = "#MRGB "

// paintLine is one such comment.
type paintLine struct {
	digits []byte
	// line and positions count those of its chunk up to it.
	line, positions int
}

func (c *chunk) notePolypaint(comment []byte, line, positions int) {
	if digits, found := bytes.CutPrefix(comment, []byte(polypaintMark)); found {
		c.paint = append(c.paint, paintLine{bytes.TrimSpace(digits), line, positions})
	}
}

// paintBlock is the colours between two runs of vertices.
type paintBlock struct {
	entries []byte
	// after counts the vertices before it.
	after int
}

const paintEntry = 4 // bytes

// addPolypaint colours the vertices, unless a texture covers them all: one that
// was made from the paint would be darkened by it.
func (f *file) addPolypaint(p *pools) error {
	bare := func(m modelbuild.Material) bool { return m.Maps[model.BaseColorMap].Slot == model.None }
	if !slices.ContainsFunc(f.materials, bare) {
		return nil
	}
	blocks, err := f.paintBlocks()
	if err != nil || len(blocks) == 0 {
		return err
	}
	if p.colors == nil {
		p.colors = slices.Repeat([]vec.Vec4{white}, len(p.positions))
	}
	painted := 0
	for _, block := range blocks {
		// A tool before this one may have had no paint.
		painted = max(painted, block.after-len(block.entries)/paintEntry)
		for entry := range slices.Chunk(block.entries, paintEntry) {
			painted++
			if painted >= len(p.colors) {
				return nil
			}
			for lane, value := range entry[1:] {
				p.colors[painted][lane] = paint.Linear(float32(value) / 255)
			}
		}
	}
	return nil
}

func (f *file) paintBlocks() (blocks []paintBlock, err error) {
	for i := range f.chunks {
		c := &f.chunks[i]
		for _, paint := range c.paint {
			after := c.countsBefore[position] + paint.positions
			if len(blocks) == 0 || blocks[len(blocks)-1].after != after {
				blocks = append(blocks, paintBlock{after: after})
			}
			last := &blocks[len(blocks)-1]
			last.entries, err = hex.AppendDecode(last.entries, paint.digits)
			if err != nil || len(last.entries)%paintEntry != 0 {
				return nil, problem.Problem{Line: c.linesBefore + paint.line, Message: "ZBrush's colours need eight hexadecimal digits for each vertex"}
			}
		}
	}
	return blocks, nil
}
