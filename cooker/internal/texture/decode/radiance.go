package decode

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

const radianceName = "Radiance image"

// radianceFile is decoded here because mdouchement/hdr takes a file that is cut
// short for a whole one, and panics on a run that is too long.
type radianceFile struct {
	width, height    int
	upward, leftward bool
	xyz              bool
	body             []byte
}

func openRadiance(data []byte) (*File, error) {
	var r radianceFile
	nextLine := func() (string, bool) {
		line, rest, ended := bytes.Cut(data, []byte("\n"))
		data = rest
		return string(bytes.TrimSpace(line)), ended
	}
	for line, ended := nextLine(); line != "" && ended; line, ended = nextLine() {
		r.xyz = r.xyz || line == "FORMAT=32-bit_rle_xyze"
	}
	size, ended := nextLine()
	if !ended {
		return nil, cutShort(radianceName)
	}
	var down, across string
	_, err := fmt.Sscanf(size, "%s %d %s %d", &down, &r.height, &across, &r.width)
	switch axes := strings.NewReplacer("+", "", "-", "").Replace(down + across); {
	case err == nil && axes == "XY":
		return nil, foreign(radianceName, "is stored in columns")
	case err != nil || axes != "YX" || r.width < 0 || r.height < 0:
		return nil, damaged(radianceName, "its size is given as %.40q", size)
	}
	r.upward, r.leftward, r.body = down == "+Y", across == "-X", data
	// A row takes at least one pixel, and a repeat of it.
	file, err := newHDR(radianceName, r.width, r.height, int64(len(data)/4)*MaxSide, r.decode)
	if err == nil {
		file.Opaque = true
	}
	return file, err
}

// decode leaves EXPOSURE alone, as engines and image editors do.
func (r *radianceFile) decode() ([]float32, error) {
	var scales [256]float32
	for exponent := 1; exponent < len(scales); exponent++ {
		scales[exponent] = float32(math.Ldexp(1, exponent-136))
	}
	values := make([]float32, 4*r.width*r.height)
	row, body := make([][4]byte, r.width), r.body
	for y := range r.height {
		var err error
		if body, err = readRadianceRow(row, body); err != nil {
			return nil, err
		}
		if r.leftward {
			slices.Reverse(row)
		}
		if r.upward {
			y = r.height - 1 - y
		}
		for x, rgbe := range row {
			scale := scales[rgbe[3]]
			rgba := [4]float32{float32(rgbe[0]) * scale, float32(rgbe[1]) * scale, float32(rgbe[2]) * scale, 1}
			if r.xyz {
				rgba = fromXYZ(rgba)
			}
			*(*[4]float32)(values[4*(y*r.width+x):]) = rgba
		}
	}
	return values, nil
}

// fromXYZ converts to the primaries of BT.709.
func fromXYZ(xyz [4]float32) [4]float32 {
	mix := func(x, y, z float32) float32 { return float32(x*xyz[0]) + float32(y*xyz[1]) + float32(z*xyz[2]) }
	return [4]float32{mix(3.2406, -1.5372, -0.4986), mix(-0.9689, 1.8758, 0.0415), mix(0.0557, -0.2040, 1.0570), 1}
}

// readRadianceRow returns what follows the row.
func readRadianceRow(row [][4]byte, body []byte) ([]byte, error) {
	const repeat = 128
	if len(row) < 8 || len(body) < 4 || body[0] != 2 || body[1] != 2 || body[2] >= repeat {
		return readRadiancePixels(row, body)
	}
	if width := int(body[2])<<8 | int(body[3]); width != len(row) {
		return nil, damaged(radianceName, "a row has %d pixels, and not %d", width, len(row))
	}
	body = body[4:]
	for channel := range 4 {
		for rest := row; len(rest) > 0; {
			if len(body) < 2 {
				return nil, cutShort(radianceName)
			}
			count, size, step := int(body[0]), int(body[0]), 1
			if count > repeat {
				count, size, step = count-repeat, 1, 0
			}
			switch {
			case count == 0 || count > len(rest):
				return nil, errRadianceRun
			case size >= len(body):
				return nil, cutShort(radianceName)
			}
			for i := range rest[:count] {
				rest[i][channel] = body[1+i*step]
			}
			rest, body = rest[count:], body[1+size:]
		}
	}
	return body, nil
}

var errRadianceRun = damaged(radianceName, "a run does not fit its row")

// readRadiancePixels reads whole pixels. One whose colours are all 1 repeats the
// one before, and several in a row are the bytes of one count.
func readRadiancePixels(row [][4]byte, body []byte) ([]byte, error) {
	shift := 0
	for x := 0; x < len(row); body = body[4:] {
		if len(body) < 4 {
			return nil, cutShort(radianceName)
		}
		if [3]byte(body) != [3]byte{1, 1, 1} {
			row[x] = [4]byte(body)
			x++
			shift = 0
			continue
		}
		count := int(body[3]) << shift
		if x == 0 || shift > 8 || count > len(row)-x {
			return nil, errRadianceRun
		}
		for range count {
			row[x] = row[x-1]
			x++
		}
		shift += 8
	}
	return body, nil
}
