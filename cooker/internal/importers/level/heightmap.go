package level

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"strings"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/codes"
	"github.com/galley/galley/cooker/internal/texture/decode"
	"github.com/galley/galley/cooker/problem"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/grid"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/formats/level"
	"github.com/galley/galley/formats/leveldoc"
)

// heightmap is a picture that waits to be decoded. The zero value is none.
type heightmap struct {
	decode         func() (*image.Gray16, error)
	pixels, memory int64
	// lossy marks a texture of a mod's base that cooking has compressed or resized.
	lossy bool
	// sized says that the picture is known to have its source's size.
	sized bool
}

// openHeightmap looks among the project's sources, and then in a mod's base.
func openHeightmap(source *importer.Source, terrain *leveldoc.TerrainSpec) (heightmap, error) {
	if terrain == nil || terrain.Heightmap.Name == "" {
		return heightmap{}, nil
	}
	name := terrain.Heightmap.Name
	opened, err := openPicture(source, name)
	// The name of a level of the base may be that of the mod's own source too.
	if errors.Is(err, fs.ErrNotExist) || strings.HasSuffix(strings.ToLower(name), extension) {
		if data, baseErr := source.ReadBase(strings.TrimPrefix(name, "/")); baseErr == nil {
			opened, err = openCooked(data)
		} else if !errors.Is(baseErr, fs.ErrNotExist) {
			err = baseErr
		}
	}
	failure := problem.Problem{Line: terrain.Heightmap.Line}
	switch {
	case err == nil:
		return opened, nil
	case errors.Is(err, fs.ErrNotExist):
		failure.Message = fmt.Sprintf("heightmap %q not found", name)
		failure.Fix = "name an image by its path under assets/ or its uuid; a mod may also name a texture or a level of its base"
	default:
		failure.Message = fmt.Sprintf("heightmap %q: %v", name, err)
	}
	return heightmap{}, failure
}

func openPicture(source *importer.Source, name string) (heightmap, error) {
	data, err := read(source, name)
	if err != nil {
		return heightmap{}, err
	}
	return openFile(data)
}

func openFile(data []byte) (heightmap, error) {
	file, err := decode.Open(data)
	if err != nil {
		return heightmap{}, err
	}
	return heightmap{decode: file.Gray16, pixels: int64(file.Width) * int64(file.Height), memory: file.Memory}, nil
}

func read(source *importer.Source, name string) ([]byte, error) {
	if id, err := asset.ParseID(name); err == nil && !id.IsZero() {
		return source.ReadID(id)
	}
	return source.Read(rooted(name))
}

// openCooked takes a texture, a level with a terrain, or a picture that shipped raw.
func openCooked(data []byte) (heightmap, error) {
	if l, err := level.Open(data); err == nil && l.Validate() == nil && l.Width > 0 {
		picture := func() (*image.Gray16, error) { return gray16(l.Heights, int(l.Width+1), int(l.Depth+1)), nil }
		return heightmap{decode: picture, pixels: int64(len(l.Heights))}, nil
	}
	if texture, err := ktx2.Open(data); err == nil {
		return openTexture(texture), nil
	}
	opened, err := openFile(data)
	if err != nil {
		return heightmap{}, errors.New("in the base it is neither a picture nor a level with a terrain")
	}
	return opened, nil
}

func openTexture(texture ktx2.Texture) heightmap {
	origin := texture.Origin()
	h := heightmap{pixels: int64(texture.Width) * int64(texture.Height), sized: origin.Width > 0 && origin.Height > 0}
	resized := h.sized && (origin.Width != texture.Width || origin.Height != texture.Height)
	_, compressed := texture.Format.Blocks()
	h.lossy = compressed || resized || origin.Bits > 8 && texture.Format != ktx2.R16
	h.memory = 4 * h.pixels
	h.decode = func() (*image.Gray16, error) {
		picture, err := textureHeights(texture)
		if err == nil && resized && max(origin.Width, origin.Height) <= grid.MaxSize+1 {
			picture = resize(picture, origin.Width, origin.Height)
		}
		return picture, err
	}
	return h
}

func gray16(values []uint16, width, height int) *image.Gray16 {
	picture := image.NewGray16(image.Rect(0, 0, width, height))
	for i, value := range values[:width*height] {
		binary.BigEndian.PutUint16(picture.Pix[2*i:], value)
	}
	return picture
}

func textureHeights(texture ktx2.Texture) (*image.Gray16, error) {
	if texture.Format == ktx2.R16 {
		return gray16(blob.Cast[uint16](blob.Clone(texture.Level(0))), texture.Width, texture.Height), nil
	}
	picture, err := texture.Image(0)
	if err != nil {
		return nil, err
	}
	values := make([]uint16, len(picture.Pix)/4)
	for i := range values {
		values[i] = decode.Height(picture.Pix[4*i:])
	}
	return gray16(values, texture.Width, texture.Height), nil
}

// shape returns the terrain's surface.
func (h heightmap) shape(terrain *leveldoc.TerrainSpec, base *base) (level.Heightfield, problem.List, error) {
	var picture *image.Gray16
	if h.decode != nil {
		var err error
		picture, err = h.decode()
		if err != nil {
			return level.Heightfield{}, nil, fmt.Errorf("heightmap %q: %w", terrain.Heightmap.Name, err)
		}
	}
	overrides := h.lossy && base != nil && base.Width > 0
	if overrides && !h.sized {
		picture = unpad(picture, int(base.Width+1), int(base.Depth+1))
	}
	surface, err := terrain.Heightfield(picture)
	if err != nil || !h.lossy {
		return surface, nil, err
	}
	if overrides && base.Width == surface.Width && base.Depth == surface.Depth {
		if exact, found := restore(*terrain, picture, base.Heights); found {
			return exact, nil, nil
		}
	}
	return surface, problem.List{{
		Code: codes.LossyHeightmap, Line: terrain.Heightmap.Line,
		Message: fmt.Sprintf("the base has only a compressed or resized copy of %q, so the heights are not exactly its source's", terrain.Heightmap.Name),
		Fix:     "for the exact heights of one of the base's levels, name that level as the heightmap",
	}}, nil
}
