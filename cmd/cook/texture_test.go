package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["pngsize"] = scriptPNGSize
	scriptCommands["flatpng"] = scriptFlatPNG
	scriptCommands["deeppng"] = scriptDeepPNG
}

func writePNG(ts *testscript.TestScript, name string, picture image.Image) {
	var encoded bytes.Buffer
	ts.Check(png.Encode(&encoded, picture))
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), encoded.Bytes(), 0o666))
}

// deeppng FILE writes a ramp of 16-bit greys.
func scriptDeepPNG(ts *testscript.TestScript, _ bool, args []string) {
	ramp := image.NewGray16(image.Rect(0, 0, 9, 7))
	for i := range ramp.Pix {
		ramp.Pix[i] = byte(3 * i)
	}
	writePNG(ts, args[0], ramp)
}

// flatpng FILE RRGGBBAA writes an image of one colour.
func scriptFlatPNG(ts *testscript.TestScript, _ bool, args []string) {
	texel, err := hex.DecodeString(args[1])
	ts.Check(err)
	writePNG(ts, args[0], &image.NRGBA{Pix: bytes.Repeat(texel, 64), Stride: 32, Rect: image.Rect(0, 0, 8, 8)})
}

// pngsize FILE WIDTHxHEIGHT decodes a file and checks its size.
func scriptPNGSize(ts *testscript.TestScript, _ bool, args []string) {
	picture, err := png.Decode(strings.NewReader(ts.ReadFile(args[0])))
	ts.Check(err)
	if size := picture.Bounds().Size(); fmt.Sprintf("%dx%d", size.X, size.Y) != args[1] {
		ts.Fatalf("%s is %v, want %s", args[0], size, args[1])
	}
}
