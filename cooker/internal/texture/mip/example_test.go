package mip_test

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"io"

	"github.com/galley/galley/cooker/internal/texture/mip"
)

func ExampleChain_Run() {
	// Opaque red beside transparent black.
	source := bytes.NewReader([]byte{255, 0, 0, 255, 0, 0, 0, 0})
	read := func(pixels []byte) error {
		_, err := io.ReadFull(source, pixels)
		return err
	}
	chain := mip.Chain{Source: image.Pt(2, 1), Top: image.Pt(2, 1), Levels: 2, Content: mip.Color}
	err := chain.Run(context.Background(), nil, read, func(band mip.Band) {
		fmt.Printf("level %d %d\n", band.Level, band.Pixels[:3])
	})
	fmt.Println(err)
	// Output:
	// level 0 [255 0 0]
	// level 1 [255 0 0]
	// <nil>
}
