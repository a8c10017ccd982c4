package export

import (
	"errors"
	"runtime"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/internal/export/png"
)

func exportPNG(s subject) ([]byte, error) {
	return mipAsPNG(s.data, s.Mip)
}

// mipAsPNG decodes one level of a cooked texture.
func mipAsPNG(cooked []byte, mip int) ([]byte, error) {
	texture, err := ktx2.Open(cooked)
	if err != nil {
		return nil, err
	}
	if err := texture.CheckLevel(mip); err != nil {
		return nil, RequestError{err}
	}
	return png.Mip(work.NewPool(runtime.GOMAXPROCS(0)), texture, mip)
}

func exportKTX2(s subject) ([]byte, error) {
	if s.Mip != 0 {
		return nil, RequestError{errors.New("a .ktx2 file holds every mip; export to .png to get one")}
	}
	return s.data, nil
}
