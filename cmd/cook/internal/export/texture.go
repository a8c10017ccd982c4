package export

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/export/png"
	"github.com/galley/galley/internal/export/radiance"
)

func exportPNG(s subject) ([]byte, error) {
	return mipAsPNG(s.data, s.Mip)
}

// mipAsPNG decodes one level of a cooked texture.
func mipAsPNG(cooked []byte, mip int) ([]byte, error) {
	texture, err := openMip(cooked, mip)
	if err != nil {
		return nil, err
	}
	return png.Mip(work.NewPool(runtime.GOMAXPROCS(0)), texture, mip)
}

// openMip opens a texture whose level is to be decoded.
func openMip(cooked []byte, mip int) (ktx2.Texture, error) {
	texture, err := ktx2.Open(cooked)
	if errors.Is(err, ktx2.ErrNeedsTranscoder) {
		return texture, RequestError{fmt.Errorf("%w; export it to .ktx2", err)}
	}
	if err != nil {
		return texture, err
	}
	if err := texture.CheckLevel(mip); err != nil {
		return texture, RequestError{err}
	}
	return texture, nil
}

func exportHDR(s subject) ([]byte, error) {
	texture, err := openMip(s.data, s.Mip)
	if err != nil {
		return nil, err
	}
	if !texture.Format.HDR() {
		return nil, RequestError{fmt.Errorf("%s is %s, which is not HDR; export it to .png", s.entry.Path(), texture.Format)}
	}
	return radiance.Mip(texture, s.Mip)
}

func exportKTX2(s subject) ([]byte, error) {
	if s.Mip != 0 {
		return nil, RequestError{errors.New("a .ktx2 file holds every mip; export to .png to get one")}
	}
	return s.data, nil
}
