//go:build ci

package decode

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/galley/galley/internal/corpus"
)

func TestAgainstPillow(t *testing.T) {
	folder := t.TempDir()
	for _, script := range []string{"testdata/encoders.py", "testdata/pillow.py"} {
		if output, err := exec.Command(os.Getenv("PYTHON"), script, corpus.Path(t, "."), folder).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	references, _ := filepath.Glob(filepath.Join(folder, "*.rgba"))
	if len(references) < 500 {
		t.Fatalf("only %d images", len(references))
	}
	for _, reference := range references {
		name := strings.TrimSuffix(reference, ".rgba")
		data, _ := os.ReadFile(name)
		want, _ := os.ReadFile(reference)
		got, err := decodeAll(data)
		if err != nil || len(got.Pix) != len(want) {
			t.Errorf("%s: %v", filepath.Base(name), err)
			continue
		}
		worst, allowed := 0, 0
		for i := range want {
			// A GIF's transparent pixels have no colour.
			if want[i|3] != 0 || i%4 == 3 || filepath.Ext(name) != ".gif" {
				worst = max(worst, difference(got.Pix[i], want[i]))
			}
		}
		switch {
		case bytes.HasPrefix(data, []byte("\xff\xd8")):
			allowed = 4 // JPEG leaves rounding to the decoder
		case bytes.Contains(data, []byte("VP8 ")):
			allowed = 1 // as does lossy WebP
		case bytes.HasPrefix(data, []byte(pngSignature)) && data[24] == 16, filepath.Ext(name) == ".tif":
			allowed = 1 // Pillow drops the low byte, and we round
		}
		if worst > allowed {
			t.Errorf("%s: a sample is off by %d", filepath.Base(name), worst)
		}
	}
	t.Logf("compared %d images", len(references))
}
