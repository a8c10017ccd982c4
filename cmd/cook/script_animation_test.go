package main

import (
	"bytes"
	"image"
	"image/color/palette"
	"image/gif"
	"os"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/galley/galley/internal/asepritetest"
)

func init() {
	scriptCommands["aseprite"] = scriptAseprite
	scriptCommands["gif"] = scriptGIF
}

// aseprite FILE SEED writes a frame for each byte of the seed.
func scriptAseprite(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), asepritetest.Walk([]byte(args[1])...), 0o666))
}

// gif FILE SEED does the same.
func scriptGIF(ts *testscript.TestScript, _ bool, args []string) {
	var animation gif.GIF
	for _, index := range []byte(args[1]) {
		frame := image.NewPaletted(image.Rect(0, 0, 4, 4), palette.Plan9)
		frame.Pix[0] = index
		animation.Image = append(animation.Image, frame)
		animation.Delay = append(animation.Delay, 10)
	}
	var file bytes.Buffer
	ts.Check(gif.EncodeAll(&file, &animation))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), file.Bytes(), 0o666))
}
