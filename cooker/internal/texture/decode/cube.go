package decode

import (
	"image"
	"sync"

	"github.com/galley/galley/cooker/internal/texture/cube"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/ktx2"
)

// AsCube returns a view of a panorama, a cross or a strip as the faces of a cube map.
// Light says that the bytes of an ordinary image are sRGB.
func (f *File) AsCube(pool *work.Pool, light bool) (*File, error) {
	if f.Cube {
		return f, nil
	}
	layout, err := cube.LayoutOf(image.Pt(f.Width, f.Height))
	if err != nil {
		return nil, err
	}
	faces := *f
	faces.Width, faces.Height = layout.Side, layout.Side*ktx2.CubeFaces
	faces.Cube = true
	faces.Stored = nil
	faces.exif = nil
	if f.HDR != nil {
		faces.setFloats(func() ([]float32, error) {
			values, err := f.HDR.Values()
			if err != nil {
				return nil, err
			}
			return layout.Floats(pool, values), nil
		})
		faces.Memory += f.Memory
		return &faces, nil
	}
	pixels := sync.OnceValues(func() ([]byte, error) {
		pixels, err := f.Pixels()
		if err != nil {
			return nil, err
		}
		return layout.Bytes(pool, pixels, light), nil
	})
	faces.Memory += 8 * int64(f.Width) * int64(f.Height)
	faces.codec = rowsFunc(func() (Rows, error) {
		rest, err := pixels()
		return (*decoded)(&rest), err
	})
	return &faces, nil
}
