package editor

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"path/filepath"
	"slices"
	"strings"

	"github.com/galley/galley/editor/internal/param"
	"github.com/galley/galley/editor/internal/world"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/layout"
	"github.com/galley/galley/runtime/render/scene"
)

// The sizes of a screenshot, in pixels.
const (
	usualWidth, usualHeight = 1280, 720
	longestSide             = 4096
)

type screenshotItem struct {
	File   string      `json:"file,omitempty" jsonschema:"a .png outside assets/; by default, one under .cook/screenshots/ that the next call replaces"`
	Width  uint16      `json:"width,omitempty" jsonschema:"in pixels; default 1280"`
	Height uint16      `json:"height,omitempty" jsonschema:"in pixels; default 720"`
	Camera *cameraItem `json:"camera,omitempty" jsonschema:"for this picture alone, as for the camera verb"`
}

func (*screenshotItem) cost() (*limit, int) { return shotLimit, 1 }

type shot struct {
	File   string      `json:"file"`
	Camera cameraState `json:"camera"`
}

// picture is a screenshot that waits for the rest of its call.
type picture struct {
	file string
	png  []byte
	view scene.View
}

func (c *call) screenshot(item *screenshotItem) (shot, error) {
	width, height := int(cmp.Or(item.Width, usualWidth)), int(cmp.Or(item.Height, usualHeight))
	switch {
	case c.options.Draw == nil:
		return shot{}, errors.New("this editor has no renderer")
	case max(width, height) > longestSide:
		return shot{}, fmt.Errorf("a side is at most %d pixels", longestSide)
	}
	file, err := c.pictureFile(item.File)
	if err != nil {
		return shot{}, err
	}
	camera := param.Or(c.camera, scene.Camera{})
	if item.Camera != nil || c.camera == nil {
		if camera, err = c.aimCamera(new(param.Or(item.Camera, cameraItem{})), width, height); err != nil {
			return shot{}, err
		}
	}
	if err := c.cookTerrain(); err != nil {
		return shot{}, err
	}
	data, err := c.draw(c.frame(camera), width, height)
	if err != nil {
		return shot{}, err
	}
	c.pictures = append(c.pictures, picture{file, data, camera.View(width, height)})
	return shot{file, stateOf(camera)}, nil
}

func (c *call) pictureFolder() string {
	return filepath.Join(c.source.root, layout.StateName, "screenshots")
}

func (c *call) pictureFile(name string) (string, error) {
	if name == "" {
		stem, _, _ := strings.Cut(filepath.Base(c.source.file), ".")
		return filepath.Join(c.pictureFolder(), fmt.Sprintf("%s-%d.png", stem, len(c.pictures)+1)), nil
	}
	file, err := filepath.Abs(layout.Place(c.options.Dir, name))
	if err != nil || !hasExtension(file, ".png") {
		return "", errors.New("a screenshot's file ends in .png")
	}
	for _, path := range []func(string) (string, error){filepath.Abs, filepath.EvalSymlinks} {
		assets, _ := path(c.source.under(""))
		for _, name := range []string{file, filepath.Dir(file)} {
			target, _ := path(name)
			if inside, err := filepath.Rel(assets, target); err == nil && filepath.IsLocal(inside) {
				return "", errors.New("a screenshot under assets/ would be shipped, or replace a texture; put it elsewhere")
			}
		}
	}
	return file, nil
}

// writePictures comes last, so that a call that is refused replaces no file.
func (c *call) writePictures() (files [][]byte, err error) {
	for _, p := range c.pictures {
		if err := c.writePicture(p.file, p.png); err != nil {
			return nil, err
		}
		files = append(files, p.png)
	}
	if len(files) > 0 {
		c.picture = new(c.pictures[len(files)-1].view)
	}
	return files, nil
}

func (c *call) writePicture(file string, data []byte) error {
	var d disk.Disk
	if filepath.Dir(file) == c.pictureFolder() {
		if err := d.MakeIgnored(filepath.Dir(c.pictureFolder()), "*"); err != nil {
			return err
		}
	}
	return d.Output(file, disk.Bytes(data))
}

// cookTerrain brings the build's terrain up to date, since that is the one that
// is drawn. No verb changes the terrain, so this needs no save.
func (c *call) cookTerrain() error {
	if c.terrainIsCooked() {
		return nil
	}
	_, err := c.cookAside()
	if c.closed {
		return err
	}
	if !c.terrainIsCooked() {
		cause := cmp.Or(err, errors.New("the file changed on disk; call reload"))
		c.warnings.add(fmt.Sprintf("the picture's terrain is missing or not the level's: %v", cause))
	}
	return nil
}

func (r *reading) terrainIsCooked() bool {
	spec, cooked := r.Doc.Terrain, r.Library.Level
	if spec == nil || cooked == nil {
		return spec == nil
	}
	sameGround := func(a leveldoc.GroundSpec, b level.Ground) bool { return a.Below == b.Below && a.Color == b.Color }
	return cooked.Width == r.Terrain.Width && cooked.Height == r.Terrain.Height && cooked.Water == spec.Water &&
		slices.Equal(cooked.Heights, r.Terrain.Values) && slices.EqualFunc(spec.Grounds, cooked.Grounds, sameGround)
}

// frame is made of the entities as they are now, and not of the cooked level's.
func (c *call) frame(camera scene.Camera) *scene.Scene {
	frame, sunlit := &scene.Scene{Camera: camera, Sun: scene.DefaultSun}, false
	if c.Doc.Terrain != nil {
		frame.Terrain = c.Library.LevelID
	}
	for entity := range c.Doc.Entities() {
		n := c.ByID[entity.ID]
		if world.IsSun(entity) && !sunlit {
			frame.Sun, sunlit = scene.Sun{Toward: n.Forward().Scale(-1), Color: entity.Light.Color, Intensity: entity.Light.Intensity}, true
		}
		if n.Look == nil {
			if entity.Model.Name != "" {
				c.warnings.add("its model is not in the build, so it is not in the picture", n.ID)
			}
			continue
		}
		instance := scene.Instance{Model: n.Look.ID, Transform: n.Transform.Matrix()}
		if entity.Owner != 0 {
			instance.Team = c.Doc.Players[entity.Owner-1].Color
		}
		frame.Instances = append(frame.Instances, instance)
	}
	return frame
}

// draw returns a PNG file. Other callers go on meanwhile.
func (c *call) draw(frame *scene.Scene, width, height int) ([]byte, error) {
	assets := c.snapshot()
	defer assets.Release()
	var file bytes.Buffer
	err := c.unlocked(func() error {
		c.drawing.Lock()
		defer c.drawing.Unlock()
		drawn, err := c.options.Draw(assets, frame, width, height)
		if err != nil {
			return err
		}
		return (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, drawn)
	})
	return file.Bytes(), err
}
