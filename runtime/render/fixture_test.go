package render_test

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/runtime/render"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/view"
	"github.com/galley/galley/vfs"
)

var (
	update   = flag.Bool("update", false, "write the golden images")
	needsGPU = flag.Bool("gpu", false, "run the slow tests too, and fail where there is no driver")
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// studio is a project, and a renderer that draws its build.
type studio struct {
	t        *testing.T
	dir      string
	device   *gpu.Device
	renderer *render.Renderer
	assets   *vfs.Snapshot
	warnings []error
	stats    scene.Stats
}

func newStudio(t *testing.T) *studio {
	device, err := gpu.Open()
	if errors.Is(err, render.ErrNoDriver) && !*needsGPU {
		t.Skip(err)
	}
	check(t, err)
	t.Cleanup(device.Close)
	s := &studio{t: t, dir: t.TempDir(), device: device}
	s.renderer, err = render.New(device, func(err error) { s.warnings = append(s.warnings, err) })
	check(t, err)
	t.Cleanup(func() {
		s.renderer.Close()
		if len(s.warnings) > 0 {
			t.Errorf("warnings: %v", s.warnings)
		}
	})
	return s
}

func newSlowStudio(t *testing.T) *studio {
	if !*needsGPU {
		t.Skip("a software driver takes seconds over this; pass -gpu to run it")
	}
	return newStudio(t)
}

func (s *studio) write(name, text string) {
	name = filepath.Join(s.dir, "assets", name)
	check(s.t, os.MkdirAll(filepath.Dir(name), 0o777))
	check(s.t, os.WriteFile(name, []byte(text), 0o666))
}

func (s *studio) copy(from, to string) {
	check(s.t, os.CopyFS(filepath.Join(s.dir, "assets", to), os.DirFS(from)))
}

// cook builds the project, and mounts it under any others in place of the last build.
func (s *studio) cook(above ...vfs.Mount) {
	_, err := cooker.Build(s.t.Context(), cooker.Options{Dir: s.dir})
	check(s.t, err)
	stack, err := vfs.New(append([]vfs.Mount{{Path: filepath.Join(s.dir, "build", "desktop")}}, above...)...)
	check(s.t, err)
	if s.assets != nil {
		s.assets.Release()
	}
	s.assets = stack.Snapshot()
	s.t.Cleanup(s.assets.Release)
	check(s.t, stack.Close())
}

func (s *studio) open(name string) *view.Viewer {
	viewer, err := view.Open(s.assets, name)
	check(s.t, err)
	viewer.Bare = true
	return viewer
}

func (s *studio) draw(frame *scene.Scene, width, height int) *image.NRGBA {
	target, stats, err := s.renderer.Draw(s.assets, frame, width, height)
	check(s.t, err)
	picture, err := s.device.Read(target)
	check(s.t, err)
	s.stats = stats
	return picture
}

func (s *studio) show(viewer *view.Viewer, width, height int) *image.NRGBA {
	return s.draw(viewer.Scene(width, height, scene.Stats{}), width, height)
}

// middle returns the colour at the middle of an asset.
func (s *studio) middle(name string) color.NRGBA { return s.show(s.open(name), 32, 32).NRGBAAt(16, 16) }

func difference(a, b color.NRGBA) (most int) {
	for _, d := range []int{int(a.R) - int(b.R), int(a.G) - int(b.G), int(a.B) - int(b.B), int(a.A) - int(b.A)} {
		most = max(most, d, -d)
	}
	return most
}

// golden allows for drivers that round, filter and cover edges a little differently.
func golden(t *testing.T, name string, got *image.NRGBA) {
	t.Helper()
	const visible, mostVisible, mostMean = 24, 0.006, 1.5
	file := filepath.Join("testdata", name+".png")
	if *update {
		check(t, os.WriteFile(file, []byte(encode(got)), 0o666))
	}
	data, err := os.ReadFile(file)
	check(t, err)
	want, err := png.Decode(bytes.NewReader(data))
	check(t, err)
	var sum, differing float64
	for y := range got.Rect.Dy() {
		for x := range got.Rect.Dx() {
			d := difference(got.NRGBAAt(x, y), color.NRGBAModel.Convert(want.At(x, y)).(color.NRGBA))
			sum += float64(d)
			if d > visible {
				differing++
			}
		}
	}
	if pixels := float64(len(got.Pix) / 4); want.Bounds() != got.Rect || differing/pixels > mostVisible || sum/pixels > mostMean {
		t.Errorf("%s: %.2f%% of pixels differ, and the mean is off by %.2f; if that is meant, run with -update and look", file, 100*differing/pixels, sum/pixels)
	}
}

func encode(picture image.Image) string {
	var file bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&file, picture)
	return file.String()
}

func paint(width, height int, at func(x, y int) color.NRGBA) string {
	picture := image.NewNRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		for x := range width {
			picture.SetNRGBA(x, y, at(x, y))
		}
	}
	return encode(picture)
}

func solid(r, g, b uint8) string {
	return paint(8, 8, func(int, int) color.NRGBA { return color.NRGBA{r, g, b, 255} })
}

// square is a glTF of a square that faces +Z. Its image is texture 0, and its nodes are mesh 0's.
type square struct {
	image, material, nodes string
	normal                 [3]float32
	mirroredUVs            bool
}

func (q square) String() string {
	numbers := []float32{-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 0}
	if q.mirroredUVs {
		copy(numbers[12:], []float32{1, 1, 0, 1, 1, 0, 0, 0})
	}
	if q.normal == [3]float32{} {
		q.normal[2] = 1
	}
	for range 4 {
		numbers = append(numbers, q.normal[:]...)
	}
	return fmt.Sprintf(`{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [%s],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1, "NORMAL": 2}, "mode": 5, "material": 0}]}],
		"materials": [{%s}], "textures": [{"source": 0}], "images": [{"uri": %q}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]},
			{"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"},
			{"bufferView": 0, "byteOffset": 80, "componentType": 5126, "count": 4, "type": "VEC3"}],
		"bufferViews": [{"buffer": 0, "byteLength": 128}], "buffers": [{"byteLength": 128, "uri": "data:application/octet-stream;base64,%s"}]}`,
		cmp.Or(q.nodes, `{"mesh": 0}`), q.material, q.image, base64.StdEncoding.EncodeToString(blob.Bytes(numbers)))
}
