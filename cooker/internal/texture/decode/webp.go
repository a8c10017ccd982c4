package decode

import (
	"bytes"
	"encoding/binary"
	"image"
	"math"
	"slices"

	"golang.org/x/image/webp"
)

// webpFile is the first picture of a WebP container.
type webpFile struct {
	// canvas is zero in a file with no extended header.
	canvas, offset image.Point
	// alpha and picture are whole chunks.
	alpha, picture []byte
	frames         int
}

const riffHeaderSize, riffChunkHeaderSize = 12, 8

func openWebP(data []byte) (*File, error) {
	var w webpFile
	size := int64(binary.LittleEndian.Uint32(data[4:])) + riffChunkHeaderSize
	if size < riffHeaderSize || size > int64(len(data)) {
		return nil, cutShort("WebP")
	}
	if err := w.readChunks(data[riffHeaderSize:size]); err != nil {
		return nil, err
	}
	if w.picture == nil {
		return nil, damaged("WebP", "it has no pixel data")
	}
	config, err := webp.DecodeConfig(riff(w.picture))
	if err != nil {
		return nil, libraryError("WebP", err)
	}
	own := image.Pt(config.Width, config.Height)
	if w.canvas == (image.Point{}) {
		w.canvas = own
	}
	if !(image.Rectangle{Max: own}).Add(w.offset).In(image.Rectangle{Max: w.canvas}) {
		return nil, damaged("WebP", "its picture is larger than its canvas")
	}
	// A picture of one colour takes a few bytes at any size.
	file, err := newWhole("WebP", w.canvas.X, w.canvas.Y, math.MaxInt64, func() (image.Image, error) { return w.decode(own) })
	if err == nil {
		file.Lossy = w.isLossy()
		file.Animated = w.frames > 1
	}
	return file, err
}

func (w *webpFile) isLossy() bool { return bytes.HasPrefix(w.picture, []byte("VP8 ")) }

func uint24(data []byte) int { return int(data[0]) | int(data[1])<<8 | int(data[2])<<16 }

func (w *webpFile) readChunks(rest []byte) error {
	const extendedSize, frameHeaderSize = 10, 16
	for len(rest) >= riffChunkHeaderSize {
		size := int64(binary.LittleEndian.Uint32(rest[4:])) + riffChunkHeaderSize
		if size > int64(len(rest)) {
			return cutShort("WebP")
		}
		whole, body := rest[:size], rest[riffChunkHeaderSize:size]
		rest = rest[min(size+size%2, int64(len(rest))):]
		switch name := string(whole[:4]); {
		case name == "ANMF" && len(body) >= frameHeaderSize:
			w.frames++
			if w.frames == 1 {
				w.offset = image.Pt(2*uint24(body), 2*uint24(body[3:]))
				if err := w.readChunks(body[frameHeaderSize:]); err != nil {
					return err
				}
			}
		case w.picture != nil:
		case name == "VP8X" && len(body) >= extendedSize:
			w.canvas = image.Pt(uint24(body[4:])+1, uint24(body[7:])+1)
		case name == "ALPH":
			w.alpha = whole
		case name == "VP8 " || name == "VP8L":
			w.picture = whole
		}
	}
	return nil
}

// riff wraps chunks as a file of their own, since the library reads no animation.
func riff(chunks ...[]byte) *bytes.Reader {
	file := []byte("RIFF....WEBP")
	for _, c := range chunks {
		file = slices.Concat(file, c, make([]byte, len(c)%2))
	}
	binary.LittleEndian.PutUint32(file[4:], uint32(len(file)-riffChunkHeaderSize))
	return bytes.NewReader(file)
}

func (w *webpFile) decode(size image.Point) (image.Image, error) {
	chunks := [][]byte{w.picture}
	if w.alpha != nil && w.isLossy() {
		withAlpha := []byte("VP8X\x0a\x00\x00\x00\x10\x00\x00\x00")
		sides := binary.LittleEndian.AppendUint64(nil, uint64(size.X-1)|uint64(size.Y-1)<<24)
		chunks = [][]byte{append(withAlpha, sides[:6]...), w.alpha, w.picture}
	}
	decoded, err := webp.Decode(riff(chunks...))
	if err != nil {
		return nil, err
	}
	var picture *image.NRGBA
	switch decoded := decoded.(type) {
	case *image.NRGBA:
		picture = decoded
	case *image.YCbCr:
		picture = fromStudioRange(decoded)
	case *image.NYCbCrA:
		picture = fromStudioRange(&decoded.YCbCr)
		for i, alpha := range decoded.A[:len(picture.Pix)/4] {
			picture.Pix[4*i+3] = alpha
		}
	default:
		return nil, unsupported("WebP", "a form of pixels")
	}
	picture.Rect = picture.Rect.Add(w.offset)
	return picture, nil
}

// fromStudioRange converts planes whose luma runs from 16 to 235, by BT.601. The
// image package would take them for JPEG's, which use the whole range.
//
// A chroma sample lies between four pixels, so each pixel takes three quarters
// of the nearer sample and one of the farther, along each axis.
func fromStudioRange(planes *image.YCbCr) *image.NRGBA {
	// These are in 16.16 fixed point.
	const luma, redFromCr, greenFromCb, greenFromCr, blueFromCb = 76309, 104597, 25675, 53279, 132201
	width, height := planes.Rect.Dx(), planes.Rect.Dy()
	picture := image.NewNRGBA(planes.Rect)
	farther := func(at, side int) int { return min(max(at/2+2*(at%2)-1, 0), (side-1)/2) }
	toByte := func(value int) uint8 { return uint8(min(max((value+1<<15)>>16, 0), math.MaxUint8)) }
	blue, red := make([]int, (width+1)/2), make([]int, (width+1)/2)
	for y := range height {
		near, far := y/2*planes.CStride, farther(y, height)*planes.CStride
		for x := range blue {
			blue[x] = 3*int(planes.Cb[near+x]) + int(planes.Cb[far+x]) - 4*128
			red[x] = 3*int(planes.Cr[near+x]) + int(planes.Cr[far+x]) - 4*128
		}
		row := picture.Pix[y*picture.Stride:]
		for x, value := range planes.Y[y*planes.YStride:][:width] {
			other := farther(x, width)
			cb := (3*blue[x/2] + blue[other] + 8) >> 4
			cr := (3*red[x/2] + red[other] + 8) >> 4
			light := luma * (int(value) - 16)
			*(*[4]byte)(row[4*x:]) = [4]byte{
				toByte(light + redFromCr*cr),
				toByte(light - greenFromCb*cb - greenFromCr*cr),
				toByte(light + blueFromCb*cb),
				math.MaxUint8,
			}
		}
	}
	return picture
}
