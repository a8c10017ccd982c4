package scene

import (
	"image"
	"image/draw"
	"math"
	"sync"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/galley/galley/formats/vec"
)

const (
	atlasSide = 1024
	// longestText is the most characters of a line that are drawn.
	longestText = 200
)

var typeface = sync.OnceValue(func() *opentype.Font {
	parsed, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		panic(err)
	}
	return parsed
})

// font draws each glyph into an atlas when it is first used, in rows.
type font struct {
	atlas     *image.Alpha
	glyphs    map[glyphKey]glyph
	pen       image.Point
	rowBottom int
}

type glyphKey struct {
	character rune
	pixels    int
}

type glyph struct {
	// offset is from the top left of the text to that of texels.
	offset  image.Point
	texels  image.Rectangle
	advance float32
}

// makeRoom starts afresh, between frames, once the atlas is nearly full.
func (f *font) makeRoom() {
	if f.rowBottom > atlasSide*3/4 {
		*f = font{}
	}
}

func (f *font) glyph(key glyphKey) glyph {
	if f.atlas == nil {
		f.atlas, f.glyphs = image.NewAlpha(image.Rect(0, 0, atlasSide, atlasSide)), map[glyphKey]glyph{}
	}
	g, known := f.glyphs[key]
	if known {
		return g
	}
	face, _ := opentype.NewFace(typeface(), &opentype.FaceOptions{Size: float64(key.pixels), DPI: 72, Hinting: xfont.HintingNone})
	bounds, mask, start, advance, _ := face.Glyph(fixed.P(0, key.pixels*9/10), key.character)
	if f.pen.X+bounds.Dx() > atlasSide {
		f.pen = image.Pt(0, f.rowBottom+1)
	}
	g = glyph{offset: bounds.Min, texels: image.Rectangle{f.pen, f.pen.Add(bounds.Size())}, advance: float32(advance) / 64}
	if mask != nil {
		draw.Draw(f.atlas, g.texels, mask, start, draw.Src)
	}
	f.pen.X, f.rowBottom = g.texels.Max.X+1, max(f.rowBottom, g.texels.Max.Y)
	f.glyphs[key] = g
	return g
}

// Glyphs returns the rows of the atlas that are in use. The UVs of text count its texels.
func (c *Canvas) Glyphs() *image.Alpha {
	c.font.glyph(glyphKey{'0', TextSize})
	return c.font.atlas.SubImage(image.Rect(0, 0, atlasSide, c.font.rowBottom+1)).(*image.Alpha)
}

// layOut calls place with each glyph and its distance from the start, and returns the width.
func (c *Canvas) layOut(text string, size float32, place func(g glyph, x float32)) (width float32) {
	count := 0
	for _, character := range text {
		count++
		if count > longestText {
			break
		}
		g := c.font.glyph(glyphKey{max(character, ' '), max(int(size*c.Scale+0.5), 1)})
		place(g, width)
		width += g.advance
	}
	return width
}

// Width returns that of a line of text, in pixels.
func (c *Canvas) Width(text string, size float32) float32 {
	return c.layOut(text, size, func(glyph, float32) {})
}

// Text draws one line from its top left corner, and returns its width.
func (c *Canvas) Text(at vec.Vec2, text string, size float32, color Color) float32 {
	round := func(x float32) float32 { return float32(math.Round(float64(x))) }
	return c.layOut(text, size, func(g glyph, x float32) {
		width, height := float32(g.texels.Dx()), float32(g.texels.Dy())
		place := Box(round(at[0]+x)+float32(g.offset.X), round(at[1])+float32(g.offset.Y), width, height)
		c.quad(place.Corners(), FromGlyphs, Box(float32(g.texels.Min.X), float32(g.texels.Min.Y), width, height), color)
	})
}
