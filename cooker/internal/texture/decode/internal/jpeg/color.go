package jpeg

import (
	"bytes"
	"encoding/binary"
	"math"
	"sync"
)

// toRGBA converts one row. Adobe's header says whether the first three
// channels are YCbCr; without it they are, unless they are named R, G and B.
func (d *Decoder) toRGBA(pixels []byte, planes [4][]byte) {
	const transformAt = 11
	switch c := d.components; {
	case len(c) == 1:
		done := fromYCbCrVectors(pixels, planes[0], noChroma(), noChroma())
		interleave(pixels[4*done:], planes[0][done:], planes[0][done:], planes[0][done:])
	case len(c) == 3 && d.jfif,
		d.adobe != nil && d.adobe[transformAt] != 0,
		len(c) == 3 && d.adobe == nil && string([]byte{c[0].id, c[1].id, c[2].id}) != "RGB":
		done := fromYCbCrVectors(pixels, planes[0], planes[1], planes[2])
		fromYCbCr(pixels[4*done:], planes[0][done:], planes[1][done:], planes[2][done:])
	default:
		interleave(pixels, planes[0], planes[1], planes[2])
	}
	if len(d.components) < 4 {
		return
	}
	// Adobe's files store each ink inverted, but for those that went through YCbCr.
	var invertInks, invertBlack uint8
	if d.adobe == nil {
		invertInks, invertBlack = math.MaxUint8, math.MaxUint8
	} else if d.adobe[transformAt] != 0 {
		invertInks = math.MaxUint8
	}
	for x, black := range planes[3] {
		for i := 4 * x; i < 4*x+3; i++ {
			pixels[i] = uint8((uint32(pixels[i]^invertInks)*uint32(black^invertBlack) + 127) / 255)
		}
	}
}

// noChroma is a row of grey's chroma, as wide as a JPEG can be.
var noChroma = sync.OnceValue(func() []byte { return bytes.Repeat([]byte{128}, math.MaxUint16) })

func interleave(pixels, red, green, blue []byte) {
	green, blue = green[:len(red)], blue[:len(red)]
	for x := range red {
		binary.LittleEndian.PutUint32(pixels[4*x:4*x+4], uint32(red[x])|uint32(green[x])<<8|uint32(blue[x])<<16|0xff<<24)
	}
}

// fromYCbCrVectors converts as many pixels as this processor can faster than
// fromYCbCr, and returns how many.
var fromYCbCrVectors = func(_, _, _, _ []byte) int { return 0 }

// fromYCbCr has JFIF's factors, in 14 bits.
func fromYCbCr(pixels, luma, blue, red []byte) {
	for x, y := range luma {
		cb, cr := int32(blue[x])-128, int32(red[x])-128
		channel := func(change int32) uint32 { return uint32(min(max(int32(y)+(change+1<<13)>>14, 0), 255)) }
		binary.LittleEndian.PutUint32(pixels[4*x:], channel(22970*cr)|channel(-5638*cb-11700*cr)<<8|channel(29032*cb)<<16|0xff<<24)
	}
}
