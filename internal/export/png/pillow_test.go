//go:build ci

package png_test

import (
	"bytes"
	"image"
	"os"
	"os/exec"
	"testing"

	"github.com/galley/galley/internal/export/png"
)

func TestAgainstPillow(t *testing.T) {
	const script = `import io, sys, PIL.Image
file = sys.stdin.buffer.read()
PIL.Image.open(io.BytesIO(file)).verify()
sys.stdout.buffer.write(PIL.Image.open(io.BytesIO(file)).convert("RGBA").tobytes())`
	for _, format := range formats {
		texture := noise(t, format, image.Pt(1001, 701))
		want, _ := texture.Image(0)
		file, err := png.Mip(nil, texture, 0)
		if err != nil {
			t.Fatal(err)
		}
		python := exec.Command(os.Getenv("PYTHON"), "-c", script)
		python.Stdin, python.Stderr = bytes.NewReader(file), os.Stderr
		if got, err := python.Output(); err != nil || !bytes.Equal(got, want.Pix) {
			t.Errorf("%v: Pillow reads other pixels; %v", format, err)
		}
	}
}
