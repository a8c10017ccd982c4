package decode

import (
	"errors"
	"io"

	"github.com/galley/galley/cooker/internal/inflate"
)

// pngRows inflates and unfilters one row at a time.
type pngRows struct {
	file     *pngFile
	stream   *inflate.Reader
	unread   []chunk
	convert  converter
	left     int // rows, over all passes
	row, top []byte
}

func (p *pngFile) rows() (Rows, error) { return p.rowsThrough(p.toRGBA()) }

func (p *pngFile) rowsThrough(convert converter) (Rows, error) {
	if !p.interlaced {
		return p.start(convert, p.height), nil
	}
	pixels, err := p.whole(4, convert)
	return (*decoded)(&pixels), err
}

func (p *pngFile) start(convert converter, rows int) *pngRows {
	size := p.rowSize(p.width) + rowSlack
	both := make([]byte, 2*size)
	r := &pngRows{file: p, unread: p.data, convert: convert, left: rows, row: both[:size], top: both[size:]}
	r.stream = inflate.NewReader(r.nextData)
	return r
}

// nextData feeds the inflater. The chunks' checksums cover every compressed
// byte, so the slower Adler-32 of the inflated bytes is not computed.
func (r *pngRows) nextData() ([]byte, error) {
	if len(r.unread) == 0 {
		return nil, io.EOF
	}
	c := r.unread[0]
	r.unread = r.unread[1:]
	return c.body(), c.verify()
}

func (r *pngRows) Read(pixels []byte) error {
	for stride := 4 * r.file.width; len(pixels) > 0; pixels = pixels[stride:] {
		if err := r.next(pixels[:stride], r.file.width); err != nil {
			return err
		}
	}
	return nil
}

// next decodes a row of count pixels.
func (r *pngRows) next(pixels []byte, count int) error {
	if r.left == 0 {
		return errPastEnd
	}
	size := r.file.rowSize(count)
	filtered, err := r.stream.Next(1 + size)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return cutShort("PNG")
	case errors.Is(err, inflate.ErrCorrupt):
		return damaged("PNG", "its pixel data is not a valid zlib stream")
	case err != nil:
		return err
	case filtered[0] > filterPaeth:
		return damaged("PNG", "a row has the unknown filter %d", filtered[0])
	}
	r.row, r.top = r.top, r.row
	unfilter(filtered[0], r.row[:size], filtered[1:], r.top[:size], r.file.rowSize(1))
	r.convert(pixels, r.row[:size])
	r.left--
	if r.left == 0 {
		r.stream.Close()
	}
	return nil
}

// pass is the grid of pixels that one interlace pass holds.
type pass struct{ x, y, stepX, stepY int }

var adam7 = []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}

// size returns a pass's columns and rows. One without columns has no rows.
func (g pass) size(p *pngFile) (columns, rows int) {
	if p.width <= g.x {
		return 0, 0
	}
	return (p.width - g.x + g.stepX - 1) / g.stepX, (p.height - g.y + g.stepY - 1) / g.stepY
}

// whole decodes every pass into one image, whose pixels convert writes in pixelSize bytes.
func (p *pngFile) whole(pixelSize int, convert converter) ([]byte, error) {
	passes := []pass{{0, 0, 1, 1}}
	if p.interlaced {
		passes = adam7
	}
	r := p.start(convert, 0)
	for _, grid := range passes {
		_, rows := grid.size(p)
		r.left += rows
	}
	stride := pixelSize * p.width
	pixels, line := make([]byte, stride*p.height), make([]byte, stride)
	for _, grid := range passes {
		clear(r.row)
		columns, rows := grid.size(p)
		for y := range rows {
			if err := r.next(line[:columns*pixelSize], columns); err != nil {
				return nil, err
			}
			target := pixels[(grid.y+y*grid.stepY)*stride:]
			for x := range columns {
				copy(target[(grid.x+x*grid.stepX)*pixelSize:], line[x*pixelSize:][:pixelSize])
			}
		}
	}
	return pixels, nil
}
