package decode_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"

	"github.com/galley/galley/cooker/internal/texture/decode"
)

func ExampleOpen() {
	var data bytes.Buffer
	_ = png.Encode(&data, &image.Gray{Pix: []byte{10, 200}, Stride: 1, Rect: image.Rect(0, 0, 1, 2)})

	file, err := decode.Open(data.Bytes())
	if err != nil {
		fmt.Println(err)
		return
	}
	rows, err := file.Rows()
	if err != nil {
		fmt.Println(err)
		return
	}
	pixels := make([]byte, 4*file.Width*file.Height)
	err = rows.Read(pixels)
	fmt.Printf("%v %d\n", err, pixels)
	// Output: <nil> [10 10 10 255 200 200 200 255]
}
