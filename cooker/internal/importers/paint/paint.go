// Package paint gives a metallic-roughness material its maps, from the loose
// images that OBJ and FBX name. Those formats say little of an image, so it looks
// at the pixels, and it makes the maps that glTF has in another form.
package paint

import (
	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/geometry/modelbuild"
	"github.com/galley/galley/cooker/internal/importers/paint/internal/picture"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/formats/model"
)

// Painter serves all the materials of a model.
type Painter struct {
	Source *importer.Source
	// Materials has the name of each, and Embedded the images inside the source.
	// Both are complete before the first Brush is used.
	Materials []string
	Embedded  []Embedded

	// Slots.Refs and Images are for importer.Job.
	Slots  modelbuild.Slots
	Images []importer.Image

	parts     []string
	extracted map[int]bool
	made      map[order]importer.Image
	texels    int64
}

// Embedded is an image file inside a source.
type Embedded struct {
	Name string
	Data []byte
}

// Image is a file of the project or an embedded one. Its zero value is neither.
type Image struct {
	Path string
	// Embedded counts Painter.Embedded from 1.
	Embedded int
}

// Texture is an image and how it is read. One with no image is absent.
type Texture struct {
	Image
	Sampling model.Map
	// Strength is that of normals or heights.
	Strength float32
	Channel  Channel
}

// Exists reports whether there is an image.
func (i Image) Exists() bool { return i != Image{} }

// Channel says where a map of one number is.
type Channel int

// The channels. Unstated is brightness, or for opacity the alpha if there is any.
const (
	Unstated Channel = iota
	Red
	Green
	Blue
	Alpha
	Brightness
	Darkness
)

var channels = [...]picture.Channel{
	Unstated: picture.Brightness, Red: picture.Red, Green: picture.Green, Blue: picture.Blue,
	Alpha: picture.Alpha, Brightness: picture.Brightness, Darkness: picture.Darkness,
}

func (t Texture) layer() layer { return layer{t.Image, channels[t.Channel]} }

func (p *Painter) read(image Image) ([]byte, error) {
	if image.Embedded > 0 {
		return p.Embedded[image.Embedded-1].Data, nil
	}
	return p.Source.Read(image.Path)
}

func (p *Painter) name(image Image) string {
	if image.Embedded > 0 {
		return p.Embedded[image.Embedded-1].Name
	}
	return image.Path
}

// refTo makes a sub-asset of an embedded image, the first time.
func (p *Painter) refTo(image Image) importer.Ref {
	if image.Embedded == 0 {
		return importer.Ref{Path: image.Path}
	}
	index := image.Embedded - 1
	part := p.partNames()[index]
	if !p.extracted[index] {
		if p.extracted == nil {
			p.extracted = map[int]bool{}
		}
		p.extracted[index] = true
		p.Images = append(p.Images, importer.Image{Part: part, Data: p.Embedded[index].Data})
	}
	return importer.Ref{Part: part}
}

// lookAt reports false for an image that is missing or damaged. That is for the
// reference to it to say, which may yet find it in a mod's base.
func (p *Painter) lookAt(t Texture) (picture.Look, bool) {
	if !t.Exists() {
		return picture.Look{}, false
	}
	data, err := p.read(t.Image)
	if err != nil {
		return picture.Look{}, false
	}
	look, err := picture.LookAt(data)
	return look, err == nil
}

// LooksLikeNormals reports whether a texture's colours are those of a normal map.
func (p *Painter) LooksLikeNormals(t Texture) bool {
	look, _ := p.lookAt(t)
	return look.Normals
}

// open reads no more than a header, and returns nil where lookAt is false.
func (p *Painter) open(t Texture) *decode.File {
	if !t.Exists() {
		return nil
	}
	data, err := p.read(t.Image)
	if err != nil {
		return nil
	}
	file, _ := decode.Open(data)
	return file
}

func (p *Painter) canRead(t Texture) bool { return p.open(t) != nil }
