//go:build ci

package decode_test

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/png"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley/galley/cooker/internal/texture/decode"
)

// OpenImageIO writes each kind of file, and reads it back with OpenEXR's own library.
func TestAgainstOpenImageIO(t *testing.T) {
	const width, height = 75, 290
	if _, err := exec.LookPath("oiiotool"); err != nil {
		t.Skip(err)
	}
	folder := t.TempDir()
	oiiotool := func(args string) {
		t.Helper()
		command := exec.Command("oiiotool", strings.Fields(args)...)
		command.Dir = folder
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
	}
	oiiotool("--pattern fill:top=0.01,2,30,1:bottom=9,0.5,0,0 75x290 4 --noise:type=uniform:min=0:max=0.3 -d float -o source.exr")
	cases := []string{"--ch R,G,B -o x.hdr", "--ch Y=R -d half --compression dwaa -o x.exr", "--ch R --chnames Z -d float --compression dwaa -o x.exr"}
	for _, compression := range []string{"none", "rle", "zips", "zip", "piz", "pxr24", "b44", "b44a", "dwaa", "dwab"} {
		for _, form := range []string{"-d half", "-d float", "-d half --tile 32 32", "--ch R,G,B -d half --origin +3-5 --fullsize 75x290+3-5"} {
			cases = append(cases, form+" --compression "+compression+" -o x.exr")
		}
	}
	for _, args := range cases {
		oiiotool("source.exr " + args)
		name := args[strings.LastIndex(args, " ")+1:]
		channels := "R,G,B,A"
		if strings.HasPrefix(args, "--ch R,G,B") {
			channels = "R,G,B,A=1.0"
		} else if strings.HasPrefix(args, "--ch") {
			channels = "0,0,0,A=1.0"
		}
		oiiotool(name + " --ch " + channels + " --chnames R,G,B,A -d float --scanline --compression none -o plain.exr")
		got, want := floatsOf(t, filepath.Join(folder, name)), floatsOf(t, filepath.Join(folder, "plain.exr"))
		if len(got) != 4*width*height || len(want) != len(got) {
			t.Fatalf("%s: %d and %d values", args, len(got), len(want))
		}
		differing := 0
		for i := range got {
			if got[i] == want[i] {
				continue
			}
			differing++
			// OpenEXR's own transform for DWA rounds differently with each instruction set.
			if !strings.Contains(args, "dwa") || math.Abs(float64(got[i]-want[i])) > 0.006*math.Abs(float64(want[i]))+1e-6 {
				t.Fatalf("%s: value %d is %v, want %v", args, i, got[i], want[i])
			}
		}
		if differing > len(got)/200 {
			t.Errorf("%s: %d values differ", args, differing)
		}
	}
}

func floatsOf(t *testing.T, path string) []float32 {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return floats(t, data)
}

// Pillow gives BC6H as linear bytes, and BC5 without its Z.
func TestRandomBlocksAgainstPillow(t *testing.T) {
	const side = 256
	const script = "import sys, io; from PIL import Image; Image.open(io.BytesIO(sys.stdin.buffer.read())).convert('RGBA').save(sys.stdout.buffer, 'PNG')"
	noise := make([]byte, side*side)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise) // It never fails.
	bc6h := binary.LittleEndian.AppendUint32(nil, 95)
	for name, data := range map[string][]byte{
		"DXT1": dds("DXT1", side, side, 1, noise), "DXT3": dds("DXT3", side, side, 1, noise), "DXT5": dds("DXT5", side, side, 1, noise),
		"BC6H": dds("DX10", side, side, 1, bc6h, words(3, 0, 1, 0), noise),
	} {
		python := exec.Command("/usr/bin/python3", "-c", script)
		python.Stdin, python.Stderr = bytes.NewReader(data), os.Stderr
		output, err := python.Output()
		if err != nil {
			t.Fatal(err)
		}
		theirs, err := png.Decode(bytes.NewReader(output))
		if err != nil {
			t.Fatal(err)
		}
		file, err := decode.Open(data)
		if err != nil {
			t.Fatal(err)
		}
		slack := 0.0
		if file.HDR != nil {
			file, slack = file.AsBytes(false), 1
		}
		ours, _ := file.Pixels()
		for i, want := range theirs.(*image.NRGBA).Pix {
			if math.Abs(float64(ours[i])-float64(want)) > slack {
				t.Fatalf("%s: byte %d is %d, and Pillow's %d", name, i, ours[i], want)
			}
		}
	}
}
