package render_test

import (
	"bytes"
	"errors"
	"fmt"
	"image/color"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/model"
	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/runtime/game"
	"github.com/galley/galley/runtime/input"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/play"
	"github.com/galley/galley/runtime/render"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/runtime/render/scene"
	"github.com/galley/galley/runtime/sim"
	"github.com/galley/galley/vfs"
)

const (
	matte    = `"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1]}`
	textured = `"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorTexture": {"index": 0}}`
)

func TestTheSampleGame(t *testing.T) {
	s := newStudio(t)
	s.copy("../../assets", ".")
	s.cook()
	soldier := s.open("units/soldier.glb#clip/Attack")
	soldier.Seconds = 0.3
	golden(t, "soldier", s.show(soldier, 160, 160))

	g, err := game.Open(s.assets, "")
	check(t, err)
	m, err := g.Start(1, 0)
	check(t, err)
	session := play.New(s.assets, g, m, play.Options{})
	golden(t, "skirmish", s.draw(session.Scene(400, 224, scene.Stats{}), 400, 224))
	whole := play.New(s.assets, g, m, play.Options{Overlays: play.Reveal}).Scene(64, 36, scene.Stats{})
	s.draw(whole, 64, 36)
	if s.stats.Models == 0 || s.stats.Models > len(whole.Instances)/4 {
		t.Errorf("%d of %d models were drawn", s.stats.Models, len(whole.Instances))
	}
}

func TestTwoThousandEntitiesTakeUnderTwoHundredDraws(t *testing.T) {
	s := newSlowStudio(t)
	s.copy("../../assets", ".")
	s.cook()
	g, err := game.Open(s.assets, "")
	check(t, err)
	m, err := g.Start(1, 0)
	check(t, err)
	spawned := 0
	for cell := range m.World().Map().Bounds().Cells {
		// Units of every kind and both sides, with some buildings among them.
		kind := sim.Kind(spawned % 3)
		if spawned%41 == 0 {
			kind = sim.Kind(3 + spawned%6)
		}
		command := sim.Command{Verb: sim.Spawn, Player: sim.Player(spawned % 2), Kind: kind, At: cell.Centre()}
		if cell.X%3 == 0 && cell.Z%3 == 0 && m.World().Check(command) == sim.Accepted {
			m.Issue(command)
			spawned++
		}
	}
	m.Step()
	frame := play.New(s.assets, g, m, play.Options{Overlays: play.Reveal}).Scene(1280, 720, scene.Stats{})
	// A low camera is the worst, since it sees every LOD at once.
	frame.Camera = scene.Orbit{Target: vec.Vec3{96, 7, 96}, Yaw: 45, Pitch: 10, Distance: 100}.Camera()
	s.draw(frame, 1280, 720)
	t.Logf("%+v", s.stats)
	if s.stats.Models < 2000 || s.stats.Draws >= 200 {
		t.Errorf("%d models take %d draws", s.stats.Models, s.stats.Draws)
	}
}

const plain = `version = 1
[terrain]
size = [128, 128]
height = 8
flat = [{ at = [64, 64], radius = 200, height = 2 }]
ground = [{ name = "chalk", color = "#b0b0b0" }]
[[entity]]
id = 1
model = "wall.gltf"
position = [64, 3, 64]
`

func TestOpenGroundBeyondTheShadowMapIsLit(t *testing.T) {
	s := newSlowStudio(t)
	s.write("plain.level.toml", plain)
	s.write("white.png", solid(255, 255, 255))
	s.write("wall.gltf", square{image: "white.png", material: textured + `, "doubleSided": true`}.String())
	s.cook()
	// A low sun puts ground past the map's far plane, its near plane and its sides.
	frame := s.open("plain.level.toml").Scene(192, 192, scene.Stats{})
	frame.Sun.Toward, frame.Sun.Reach = vec.Vec3{0, 0.25, 1}.Normalize(), 10
	frame.Camera = scene.Camera{Eye: vec.Vec3{64, 60, 64}, Target: vec.Vec3{64, 2, 64}}
	shadowed, view := s.draw(frame, 192, 192), frame.Camera.View(192, 192)
	golden(t, "open-ground", shadowed)

	frame.Sun.Reach, frame.Instances = 1e-3, nil
	lit := s.draw(frame, 192, 192)
	frame.Sun.Intensity = 0
	dark := s.draw(frame, 192, 192)
	for z := float32(42); z <= 86; z += 2 {
		for _, x := range []float32{48, 64, 80} {
			pixel, _ := view.Project(vec.Vec3{x, 2, z})
			px, py, want := int(pixel[0]), int(pixel[1]), lit
			if x == 64 && (z == 56 || z == 64) {
				continue // These are the shadow's ends.
			} else if x == 64 && z > 56 && z < 64 {
				want = dark
			}
			if difference(lit.NRGBAAt(px, py), dark.NRGBAAt(px, py)) < 20 || difference(shadowed.NRGBAAt(px, py), want.NRGBAAt(px, py)) > 2 {
				t.Errorf("the ground at %v, %v is %v; lit is %v and shadow %v", x, z, shadowed.NRGBAAt(px, py), lit.NRGBAAt(px, py), dark.NRGBAAt(px, py))
			}
		}
	}
}

func TestCutOutsBandsAndWater(t *testing.T) {
	s := newSlowStudio(t)
	s.write("ring.png", paint(64, 64, func(x, y int) color.NRGBA {
		if r := (x-32)*(x-32) + (y-32)*(y-32); r > 200 && r < 900 {
			return color.NRGBA{220, 60, 40, 255}
		}
		return color.NRGBA{}
	}))
	s.write("tiles.png", paint(16, 16, func(x, y int) color.NRGBA { return color.NRGBA{255, 255, uint8(255 * ((x/8 + y/8) % 2)), 255} }))
	s.write("ring.gltf", square{image: "ring.png", material: textured + `, "alphaMode": "MASK", "doubleSided": true`}.String())
	s.write("hill.level.toml", `version = 1
[terrain]
size = [32, 32]
height = 8
water = 1
flat = [{ at = [16, 16], radius = 60, height = 0 }, { at = [16, 16], radius = 4, blend = 12, height = 6 }]
ground = [
  { name = "a", below = 1.6, color = "#d6c491" }, { name = "b", below = 2.6, color = "#40a040" }, { name = "c", below = 3.6, color = "#4060c0" },
  { name = "d", below = 4.6, color = "#c060c0" }, { name = "e", below = 5.6, color = "#ffffff", texture = "tiles.png" }, { name = "f", color = "#c0c0c0" },
]
[[entity]]
id = 1
model = "ring.gltf"
position = [14, 9, 18]
scale = 3
`)
	s.cook()
	frame := s.open("hill.level.toml").Scene(240, 160, scene.Stats{})
	frame.Camera = scene.Orbit{Target: vec.Vec3{16, 7, 16}, Yaw: 20, Pitch: 18, Distance: 26}.Camera()
	golden(t, "hill", s.draw(frame, 240, 160))
}

func TestANormalMapShadesLikeTheNormalItHolds(t *testing.T) {
	s := newSlowStudio(t)
	s.write("lean.png", solid(66, 173, 229)) // To the left and up.
	bumped := square{image: "lean.png", material: matte + `, "normalTexture": {"index": 0}`}
	mirroredUVs, mirroredNode := bumped, bumped
	mirroredUVs.mirroredUVs, mirroredNode.nodes = true, `{"mesh": 0, "scale": [-1, 1, 1]}`
	for name, q := range map[string]square{
		"bumped": bumped, "mirrored-uvs": mirroredUVs, "mirrored-node": mirroredNode,
		"left": {image: "lean.png", material: matte, normal: [3]float32{-0.48, 0.36, 0.8}}, "right": {image: "lean.png", material: matte, normal: [3]float32{0.48, 0.36, 0.8}},
	} {
		s.write(name+".gltf", q.String())
	}
	s.cook()
	left, right := s.middle("left.gltf"), s.middle("right.gltf")
	for name, want := range map[string]color.NRGBA{"bumped": left, "mirrored-uvs": right, "mirrored-node": right} {
		if got := s.middle(name + ".gltf"); difference(got, want) > 3 || difference(left, right) < 15 {
			t.Errorf("%s is %v; leaning left is %v, and right %v", name, got, left, right)
		}
	}
}

func TestEveryMipOfAnOddTextureIsWhatTheCPUDecodes(t *testing.T) {
	s := newStudio(t)
	wave := paint(37, 22, func(x, y int) color.NRGBA {
		return color.NRGBA{uint8(60 + 4*x), uint8(70 + 6*y), uint8(200 + x*y%50), 255}
	})
	settings := "[assets]\n"
	for i, role := range []string{"color", "normal", "mask"} {
		s.write(role+".png", wave)
		settings += fmt.Sprintf("\"%s.png\" = { uuid = \"00000000-0000-4000-8000-00000000000%d\", role = %[1]q }\n", role, i+1)
	}
	s.write("assets.toml", settings)
	s.cook()
	for _, name := range []string{"color.png", "normal.png", "mask.png"} {
		cooked, err := load.Texture(s.assets, name)
		check(t, err)
		for mip := range cooked.Levels {
			want, err := cooked.Image(mip)
			check(t, err)
			frame := s.open(name).Scene(40, 24, scene.Stats{})
			frame.Picture.Mip, frame.Picture.Place = mip, scene.Box(0, 0, float32(want.Rect.Dx()), float32(want.Rect.Dy()))
			got := s.draw(frame, 40, 24)
			for i := range len(want.Pix) / 4 {
				if x, y := i%want.Rect.Dx(), i/want.Rect.Dx(); difference(got.NRGBAAt(x, y), want.NRGBAAt(x, y)) > 3 {
					t.Fatalf("%s (%s), mip %d at %d, %d is %v, not %v", name, cooked.Format, mip, x, y, got.NRGBAAt(x, y), want.NRGBAAt(x, y))
				}
			}
		}
	}
}

func TestReloadingKeepsTheLastGoodAsset(t *testing.T) {
	s := newSlowStudio(t)
	s.write("paint.png", solid(255, 0, 0))
	s.write("wall.gltf", square{image: "paint.png", material: textured}.String())
	s.cook()
	viewer := s.open("wall.gltf")
	expect := func(what string, channel int, warning string) {
		t.Helper()
		for range 2 { // The second frame must not warn again.
			got := s.show(viewer, 32, 32).NRGBAAt(16, 16)
			if rgb := [3]int{int(got.R), int(got.G), int(got.B)}; 2*rgb[channel] < 3*(rgb[(channel+1)%3]+rgb[(channel+2)%3])/2+100 {
				t.Errorf("after %s the wall is %v", what, got)
			}
		}
		if got := fmt.Sprint(s.warnings); len(s.warnings) != min(len(warning), 1) || !strings.Contains(got, warning) {
			t.Errorf("after %s the warnings are %s", what, got)
		}
		s.warnings = nil
	}
	expect("the first build", 0, "")
	s.write("paint.png", solid(0, 255, 0))
	s.cook()
	expect("a new texture", 1, "")
	s.write("wall.gltf", square{image: "paint.png", material: `"pbrMetallicRoughness": {"metallicFactor": 0, "baseColorFactor": [0, 0, 1, 1]}`}.String())
	s.cook()
	expect("a new model", 2, "")
	junk := packtest.Raw("junk", "wall.gltf", "not a model")
	junk.Kind, junk.Version = asset.Model, model.Layout.Version
	s.write(".junk.pak", string(packtest.Pack(pack.Header{}, junk)))
	s.cook(vfs.Mount{Path: filepath.Join(s.dir, "assets", ".junk.pak")})
	expect("a broken model", 2, "wall.gltf")

	s.copy("builtin/assets/galley", "galley")
	source, err := os.ReadFile("builtin/assets/galley/model.wgsl")
	check(t, err)
	swizzled := strings.ReplaceAll(string(source), "finish(light,", "finish(light.bgr,")
	s.write("galley/model.wgsl", swizzled)
	s.cook()
	expect("a new shader", 0, "")
	for warning, broken := range map[string]string{
		"entry point named plain": strings.Replace(string(source), "fn plain", "fn simple", 1),
		"@group(1) @binding(9)":   strings.Replace(string(source), "@group(1) @binding(2)", "@group(1) @binding(9)", 1),
		"@location(15)":           strings.Replace(string(source), "@location(13)", "@location(15)", 1),
	} {
		s.write("galley/model.wgsl", broken)
		s.cook()
		expect("a shader that does not fit", 0, warning)
	}
}

func TestAMatchKeepsItsGroundUntilItStartsAgain(t *testing.T) {
	s := newSlowStudio(t)
	s.copy("../../assets", ".")
	s.cook()
	g, err := game.Open(s.assets, "")
	check(t, err)
	m, err := g.Start(1, 0)
	check(t, err)
	session := play.New(s.assets, g, m, play.Options{})
	ground := func() []byte {
		frame := session.Scene(64, 36, scene.Stats{})
		frame.Instances, frame.Canvas = nil, nil
		return s.draw(frame, 64, 36).Pix
	}
	before := ground()
	source, err := os.ReadFile("../../assets/" + game.DefaultLevel)
	check(t, err)
	s.write(game.DefaultLevel, strings.ReplaceAll(string(source), "height = 7.2", "height = 8.6"))
	s.cook()
	check(t, session.Reload(s.assets))
	if !bytes.Equal(ground(), before) {
		t.Error("the ground moved under the match")
	}
	for range 2 {
		session.Handle(input.Event{Kind: input.KeyDown, Key: "F12"})
	}
	if middle := 4 * (18*64 + 32); bytes.Equal(ground()[middle:middle+4], before[middle:middle+4]) || session.Scene(64, 36, scene.Stats{}).KeepsTerrain {
		t.Error("the new match has the old ground")
	}
}

func TestAFrameLooksAtOnlySoManyNodes(t *testing.T) {
	const nodes, copies = 2048, 4096
	s := newSlowStudio(t)
	// The model's bounds are in view, and none of its nodes.
	children, far := make([]string, nodes), ""
	for i := range children {
		children[i] = fmt.Sprint(i + 1)
		far += fmt.Sprintf(`, {"mesh": 0, "translation": [%d, %d, 0]}`, i%2*20000-10000, i)
	}
	s.write("white.png", solid(255, 255, 255))
	s.write("far.gltf", square{image: "white.png", material: matte, nodes: `{"children": [` + strings.Join(children, ",") + `]}` + far}.String())
	s.cook()
	frame := s.open("far.gltf").Scene(16, 16, scene.Stats{})
	frame.Instances[0].Tint = scene.Color{255, 255, 255, 128} // A ghost casts no shadow.
	frame.Camera, frame.Instances = scene.Camera{Eye: vec.Vec3{0, 0, 5}}, slices.Repeat(frame.Instances, copies)
	s.draw(frame, 16, 16)
	if s.stats.Models != copies/2 {
		t.Errorf("%d of %d models were looked at", s.stats.Models, copies)
	}
}

func TestSDLNeedsOneFolderThatWillDo(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the folders are named as Linux names them")
	}
	cache := t.TempDir()
	t.Setenv("TMPDIR", filepath.Join(cache, "missing"))
	t.Setenv("XDG_CACHE_HOME", os.DevNull)
	if _, err := gpu.Open(); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("with neither folder the error is %v", err)
	}
	t.Setenv("XDG_CACHE_HOME", cache)
	if device, err := gpu.Open(); !errors.Is(err, render.ErrNoDriver) {
		check(t, err)
		device.Close()
	}
	if left, err := os.ReadDir(filepath.Join(cache, "galley")); err != nil || len(left) > 0 || os.TempDir() != filepath.Join(cache, "missing") {
		t.Errorf("%v is left in the cache folder (%v), and the temporary folder is %s", left, err, os.TempDir())
	}
}

func TestAShaderThatNeverFittedGivesWayToTheBuiltInOne(t *testing.T) {
	s := newSlowStudio(t)
	s.write("paint.png", solid(255, 0, 0))
	s.write("galley/flat.wgsl", "// Nothing is here.")
	s.cook()
	if got := s.middle("paint.png"); difference(got, color.NRGBA{255, 0, 0, 255}) > 2 || len(s.warnings) != 1 {
		t.Errorf("the texture is %v, with warnings %v", got, s.warnings)
	}
	s.warnings = nil
}

func TestAModsShaderRunsOnlyIfTheGameTrustsIt(t *testing.T) {
	source, err := os.ReadFile("builtin/assets/galley/flat.wgsl")
	check(t, err)
	// painting writes a shader that shows every texture in one colour.
	painting := func(s *studio, rgb string) {
		s.copy("builtin/assets/galley", "galley")
		head, _, _ := strings.Cut(string(source), "fn show(")
		s.write("galley/flat.wgsl", head+"fn show() -> @location(0) vec4f { return vec4f("+rgb+", 1.0); }")
	}
	modder := &studio{t: t, dir: t.TempDir()}
	painting(modder, "0.0, 0.0, 1.0")
	modder.cook()
	mod := vfs.Mount{Path: filepath.Join(modder.dir, "build", "desktop"), Name: "mod"}
	for name, test := range map[string]struct {
		own   bool
		trust render.Trust
		want  color.NRGBA
	}{
		"over the built-in one": {want: color.NRGBA{255, 0, 0, 255}},
		"over the game's":       {own: true, want: color.NRGBA{0, 255, 0, 255}},
		"trusted":               {trust: func(l *vfs.Layer) bool { return l.Name == "mod" }, want: color.NRGBA{0, 0, 255, 255}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStudio(t)
			s.renderer.Trust = test.trust
			s.write("paint.png", solid(255, 0, 0))
			if test.own {
				painting(s, "0.0, 1.0, 0.0")
			}
			for range 2 { // A second snapshot must not warn again.
				s.cook(mod)
				if got := s.middle("paint.png"); difference(got, test.want) > 2 {
					t.Errorf("the texture is %v", got)
				}
			}
			if _, err := load.Shader(s.assets, "galley/flat.wgsl"); !errors.Is(err, load.ErrUntrustedShader) {
				t.Errorf("load.Shader gives %v", err)
			}
			if test.trust == nil && (len(s.warnings) != 1 || !errors.Is(s.warnings[0], load.ErrUntrustedShader)) {
				t.Errorf("the warnings are %v", s.warnings)
			} else if test.trust == nil {
				s.warnings = nil
			}
		})
	}
}
