package decode

import (
	"bytes"
	"encoding/binary"
)

// What an extension area may say of the bits beside a colour. Type 2 is data
// that is to be kept, and so is read as if nothing were said.
const (
	undeclaredAlpha    = -1
	noAlpha            = 0
	ignoredAlpha       = 1
	straightAlpha      = 3
	premultipliedAlpha = 4
)

// tgaAlphaType follows a TGA 2.0 footer to the attributes type of its extension area.
func tgaAlphaType(data []byte) int {
	const signature, footerSize, areaSize = "TRUEVISION-XFILE.\x00", 26, 495
	if len(data) < tgaHeaderSize+areaSize+footerSize || !bytes.HasSuffix(data, []byte(signature)) {
		return undeclaredAlpha
	}
	footerAt := len(data) - footerSize
	at := int64(binary.LittleEndian.Uint32(data[footerAt:]))
	if at < tgaHeaderSize || at+areaSize > int64(footerAt) || binary.LittleEndian.Uint16(data[at:]) < areaSize {
		return undeclaredAlpha
	}
	return int(data[at+areaSize-1])
}

// settleAlpha leaves the pixels with the straight alpha that the file means.
func (t *tgaFile) settleAlpha(pixels []byte) {
	switch {
	case t.alphaType == premultipliedAlpha:
		unpremultiply(pixels)
	case t.alphaType == straightAlpha:
	case t.alphaType == noAlpha || t.alphaType == ignoredAlpha || t.isPadding(pixels):
		makeOpaque(pixels)
	}
}

// isPadding reports whether the spare bits mean nothing, in a file that does not
// say. Writers often declare no alpha bits and store alpha all the same, so a
// fourth byte is padding only if it is undeclared and zero throughout. The top
// bit of 16-bit colour is padding if it is either.
func (t *tgaFile) isPadding(pixels []byte) bool {
	colorSize := t.pixelSize
	if t.kind == tgaIndexed {
		colorSize = t.entrySize
	}
	blank := isBlank(pixels)
	undeclared := t.descriptor&tgaAlphaBits == 0
	oneBit := t.kind != tgaGray && colorSize == 2
	return undeclared && blank || oneBit && (undeclared || blank)
}
