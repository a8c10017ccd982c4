package report

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"golang.org/x/image/draw"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/clip"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/table"
	"github.com/galley/galley/internal/measure"
	"github.com/galley/galley/vfs"
)

// thumbnailSide is the longer side of a thumbnail, in pixels.
const thumbnailSide = 64

// facts are what the page says of one blob.
type facts struct {
	Size   int    `json:"size"`
	Detail string `json:"detail,omitempty"`
	// Error is the measured one of a model or a clip, in metres.
	Error *float32 `json:"error,omitempty"`
	// PSNR is in decibels, and absent where nothing was lost.
	PSNR float64 `json:"psnr,omitempty"`
	// Thumbnail is a PNG.
	Thumbnail []byte `json:"thumbnail,omitempty"`
}

func factsOf(entry vfs.Entry) (facts, error) {
	cooked, err := entry.VerifiedBytes()
	f := facts{Size: len(cooked)}
	if read := readers[entry.Kind()]; read != nil && err == nil {
		err = read(&f, cooked)
	}
	return f, err
}

var readers = map[asset.Kind]func(*facts, []byte) error{
	asset.Texture: (*facts).texture, asset.Model: (*facts).model, asset.Clip: (*facts).clip, asset.Table: (*facts).table,
}

func (f *facts) model(cooked []byte) error {
	m, err := model.Open(cooked)
	if err == nil {
		triangles, _ := m.Drawn(0)
		f.Detail, f.Error = fmt.Sprintf("%d triangles, %d LODs", triangles, m.Levels()-1), new(m.PositionError)
	}
	return err
}

func (f *facts) clip(cooked []byte) error {
	c, err := clip.Open(cooked)
	if err == nil {
		f.Detail, f.Error = fmt.Sprintf("%.2f s", c.Duration), new(c.Error)
	}
	return err
}

func (f *facts) table(cooked []byte) error {
	t, err := table.Open(cooked)
	if err == nil {
		f.Detail = fmt.Sprintf("%d rows, %d columns", t.Rows(), t.Columns())
	}
	return err
}

func (f *facts) texture(cooked []byte) error {
	if universal, err := ktx2.OpenUniversal(cooked); err == nil {
		f.Detail = fmt.Sprintf("%d×%d %s, for the engine's transcoder", universal.Width, universal.Height, universal)
		return nil
	}
	t, err := ktx2.Open(cooked)
	if err != nil {
		return err
	}
	f.Detail = fmt.Sprintf("%d×%d %s", t.Width, t.Height, t.Format)
	if t.Cube {
		f.Detail += " cube"
	}
	if loss := t.Loss().Color; loss > 0 {
		f.PSNR = measure.PSNRUpTo(t.Format.Peak(), loss, max(t.Origin().Measured, 1)*t.Format.Channels())
	}
	level := 0
	for level+1 < t.Levels && max(t.Width, t.Height)>>(level+1) >= thumbnailSide {
		level++
	}
	picture, err := t.Image(level)
	if err != nil {
		return err
	}
	if size := picture.Rect.Size(); max(size.X, size.Y) > thumbnailSide {
		size = size.Mul(thumbnailSide).Div(max(size.X, size.Y))
		small := image.NewNRGBA(image.Rect(0, 0, max(size.X, 1), max(size.Y, 1)))
		draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Rect, draw.Src, nil)
		picture = small
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, picture)
	f.Thumbnail = encoded.Bytes()
	return err
}
