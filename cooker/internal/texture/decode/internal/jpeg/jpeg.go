// Package jpeg decodes the 8-bit Huffman-coded processes of ITU-T T.81,
// sequential and progressive, a row at a time.
//
// A file whose one scan holds everything streams through a single row of
// blocks. Any other is read whole into coefficients first.
//
// It is here in place of image/jpeg because that takes about twice as long even
// without converting to RGBA (see decode's BenchmarkDecode), returns only
// whole images, so that no other core can start, and leaves subsampled colour
// to be repeated and not interpolated.
package jpeg

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

// UnsupportedError names a kind of JPEG that this package does not read.
type UnsupportedError string

func (e UnsupportedError) Error() string { return string(e) }

// FormatError says how a file breaks the standard. One that ends early gives
// io.ErrUnexpectedEOF instead.
type FormatError string

func (e FormatError) Error() string { return string(e) }

// The markers.
const (
	frameBaseline    = 0xc0
	frameProgressive = 0xc2
	huffmanTables    = 0xc4
	frameLast        = 0xcf
	restartFirst     = 0xd0
	imageStart       = 0xd8
	imageEnd         = 0xd9
	scanStart        = 0xda
	quantizerTables  = 0xdb
	restartInterval  = 0xdd
	jfifHeader       = 0xe0
	exifHeader       = 0xe1
	adobeHeader      = 0xee
)

const exifSignature = "Exif\x00\x00"

// mostScans bounds the time that a file can take, since each scan may visit
// every block in a few bytes. Encoders write about ten.
const mostScans = 100

// Decoder reads one image.
type Decoder struct {
	Width, Height int
	// Exif is the metadata, as a TIFF structure, or nil.
	Exif []byte

	data        []byte // from the next marker on
	components  []component
	progressive bool
	// units is the image's size in minimum coded units.
	unitsAcross, unitsDown int

	quantizers [4]*[64]uint16
	tables     [2][4]*huffman // DC and AC
	interval   int
	jfif       bool
	adobe      []byte

	scan      scan
	streaming bool
	// unitRows counts those that are reconstructed, and y the rows handed out.
	unitRows, y int
}

// NewDecoder reads as far as the first scan, and allocates nothing for pixels.
func NewDecoder(data []byte) (*Decoder, error) {
	d := &Decoder{data: data}
	found, err := d.nextScan()
	if err == nil && !found {
		err = FormatError("it has no pixel data")
	}
	d.streaming = !d.progressive && len(d.scan.parts) == len(d.components)
	return d, err
}

// Memory estimates the bytes that decoding holds.
func (d *Decoder) Memory() int64 {
	size := int64(len(d.data))
	for i := range d.components {
		if c := &d.components[i]; !d.streaming {
			size += 2 * int64(c.width) * int64(c.height)
		}
	}
	return size
}

// nextMarker skips any stray bytes and padding.
func (d *Decoder) nextMarker() (byte, error) {
	for {
		at := bytes.IndexByte(d.data, 0xff)
		if at < 0 || at+1 == len(d.data) {
			return 0, io.ErrUnexpectedEOF
		}
		d.data = d.data[at+1:]
		if d.data[0] != 0 && d.data[0] != 0xff {
			marker := d.data[0]
			d.data = d.data[1:]
			return marker, nil
		}
	}
}

// nextScan reads segments up to a scan's coded data, or the end of the image.
func (d *Decoder) nextScan() (found bool, err error) {
	for {
		marker, err := d.nextMarker()
		switch {
		case err != nil || marker == imageEnd:
			return false, err
		case marker >= restartFirst && marker <= imageStart:
			continue
		case len(d.data) < 2 || int(binary.BigEndian.Uint16(d.data)) > len(d.data):
			return false, io.ErrUnexpectedEOF
		}
		size := max(binary.BigEndian.Uint16(d.data), 2)
		body := d.data[2:size]
		d.data = d.data[size:]
		if err := d.readSegment(marker, body); err != nil || marker == scanStart {
			return err == nil, err
		}
	}
}

func (d *Decoder) readSegment(marker byte, body []byte) error {
	switch {
	case marker == scanStart:
		return d.readScanHeader(body)
	case marker == huffmanTables:
		return d.readHuffmanTables(body)
	case marker == quantizerTables:
		return d.readQuantizers(body)
	case marker >= frameBaseline && marker <= frameLast:
		return d.readFrame(marker, body)
	case marker == restartInterval && len(body) == 2:
		d.interval = int(binary.BigEndian.Uint16(body))
	case marker == jfifHeader && bytes.HasPrefix(body, []byte("JFIF\x00")):
		d.jfif = true
	case marker == exifHeader && d.Exif == nil && bytes.HasPrefix(body, []byte(exifSignature)):
		d.Exif = body[len(exifSignature):]
	case marker == adobeHeader && bytes.HasPrefix(body, []byte("Adobe")) && len(body) >= 12:
		d.adobe = body
	}
	return nil
}

func (d *Decoder) readQuantizers(body []byte) error {
	for len(body) > 0 {
		size, slot := 1+int(body[0]>>4), body[0]&15
		if size > 2 || slot > 3 || len(body) <= 64*size {
			return FormatError("a quantisation table is invalid")
		}
		table := new([64]uint16)
		for i, place := range zigzag {
			for _, b := range body[1+i*size:][:size] {
				table[place] = table[place]<<8 | uint16(b)
			}
		}
		d.quantizers[slot], body = table, body[1+64*size:]
	}
	return nil
}

func (d *Decoder) readFrame(marker byte, body []byte) error {
	switch {
	case marker > frameProgressive:
		return UnsupportedError("arithmetic, lossless or hierarchical coding")
	case d.components != nil || len(body) < 6 || len(body) != 6+3*int(body[5]):
		return FormatError("its frame header is invalid")
	case body[0] != 8:
		return UnsupportedError(fmt.Sprintf("%d-bit samples", body[0]))
	case body[5] != 1 && body[5] != 3 && body[5] != 4:
		return UnsupportedError(fmt.Sprintf("%d channels", body[5]))
	}
	d.progressive = marker == frameProgressive
	d.Height, d.Width = int(binary.BigEndian.Uint16(body[1:])), int(binary.BigEndian.Uint16(body[3:]))
	d.components = make([]component, body[5])
	mostAcross, mostDown := 1, 1
	for i := range d.components {
		c, field := &d.components[i], body[6+3*i:]
		c.id, c.across, c.down, c.quantizer = field[0], int(field[1]>>4), int(field[1]&15), field[2]
		if min(c.across, c.down) < 1 || max(c.across, c.down) > 4 || c.quantizer > 3 {
			return FormatError("its frame header is invalid")
		}
		if len(d.components) == 1 {
			c.across, c.down = 1, 1
		}
		mostAcross, mostDown = max(mostAcross, c.across), max(mostDown, c.down)
	}
	d.unitsAcross, d.unitsDown = divideUp(d.Width, 8*mostAcross), divideUp(d.Height, 8*mostDown)
	for i := range d.components {
		c := &d.components[i]
		if mostAcross%c.across != 0 || mostDown%c.down != 0 {
			return UnsupportedError("fractional subsampling")
		}
		c.scaleX, c.scaleY = mostAcross/c.across, mostDown/c.down
		c.width, c.height = divideUp(d.Width, c.scaleX), divideUp(d.Height, c.scaleY)
	}
	return nil
}

func divideUp(a, b int) int { return (a + b - 1) / b }

// Row writes the next row as RGBA8. After the last it returns io.EOF.
func (d *Decoder) Row(pixels []byte) error {
	if d.y == d.Height {
		return io.EOF
	}
	if d.y == 0 {
		if err := d.start(); err != nil {
			return err
		}
	}
	var planes [4][]byte
	for i := range d.components {
		for c := &d.components[i]; 8*c.down*d.unitRows <= c.lastRowFor(d.y); d.unitRows++ {
			if err := d.reconstruct(); err != nil {
				return err
			}
		}
	}
	for i := range d.components {
		planes[i] = d.components[i].fullRow(d.y)[:d.Width]
	}
	d.toRGBA(pixels[:4*d.Width], planes)
	d.y++
	return nil
}

// start allocates and, unless streaming, reads every scan.
func (d *Decoder) start() error {
	held := d.unitsDown
	if d.streaming {
		held = 1
	}
	for i := range d.components {
		d.components[i].allocate(d.unitsAcross, held)
	}
	for scans, found := 1, !d.streaming; found; scans++ {
		if scans > mostScans {
			return UnsupportedError(fmt.Sprintf("more than %d scans", mostScans))
		}
		for y := range d.scan.down {
			if err := d.decodeUnits(y); err != nil {
				return err
			}
		}
		var err error
		if found, err = d.nextScan(); err != nil {
			return err
		}
	}
	for i := range d.components {
		if d.components[i].transform == nil {
			return FormatError("a channel has no pixel data")
		}
	}
	return nil
}

// reconstruct turns the next row of units into samples.
func (d *Decoder) reconstruct() error {
	if d.streaming {
		if err := d.decodeUnits(d.unitRows); err != nil {
			return err
		}
	}
	for i := range d.components {
		d.components[i].reconstruct(d.unitRows)
	}
	return nil
}
