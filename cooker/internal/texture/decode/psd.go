package decode

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/galley/galley/cooker/problem"
)

// The colour modes that are read.
const (
	psdGray    = 1
	psdIndexed = 2
	psdRGB     = 3
)

var psdOtherModes = map[int]string{0: "bitmap", 4: "CMYK", 7: "multichannel", 8: "duotone", 9: "Lab"}

// psdFile is a Photoshop document, of which only the merged image is read.
type psdFile struct {
	width, height, channels, depth, mode int
	// large marks a PSB, where some lengths are twice as wide.
	large   bool
	palette []byte
	// clearIndex is the palette's transparent entry, or -1.
	clearIndex int
	// transparent says that the first spare channel is the document's own
	// transparency, and not an alpha channel that the artist painted.
	transparent bool
	data        []byte
}

func openPSD(data []byte) (*File, error) {
	const headerSize = 26
	if len(data) < headerSize {
		return nil, cutShort("PSD")
	}
	short := func(at int) int { return int(binary.BigEndian.Uint16(data[at:])) }
	p := &psdFile{
		large:      short(4) == 2,
		channels:   short(12),
		height:     int(binary.BigEndian.Uint32(data[14:])),
		width:      int(binary.BigEndian.Uint32(data[18:])),
		depth:      short(22),
		mode:       short(24),
		clearIndex: -1,
	}
	if err := p.readSections(data[headerSize:]); err != nil {
		return nil, err
	}
	if err := p.checkForm(); err != nil {
		return nil, err
	}
	const bestRunRatio = 64
	file, err := newWhole("PSD", p.width, p.height, int64(len(p.data))*bestRunRatio, p.decode)
	if err == nil {
		file.Bits = uint8(p.depth)
		file.Memory = file.Memory * 3 / 2
	}
	return file, err
}

func (p *psdFile) colorChannels() int {
	if p.mode == psdRGB {
		return 3
	}
	return 1
}

func (p *psdFile) checkForm() error {
	const paletteSize = 3 * 256
	switch {
	case !slices.Contains([]int{psdGray, psdIndexed, psdRGB}, p.mode):
		return unsupported("PSD", fmt.Sprintf("colour mode %d (%s)", p.mode, psdOtherModes[p.mode]))
	case p.depth != 8 && (p.depth != 16 || p.mode == psdIndexed):
		return unsupported("PSD", fmt.Sprintf("%d bits a channel", p.depth))
	case p.channels < p.colorChannels():
		return damaged("PSD", "it has %d channels", p.channels)
	case p.mode == psdIndexed && len(p.palette) < paletteSize:
		return damaged("PSD", "its palette is missing or incomplete")
	}
	return nil
}

// cutSection cuts off a block that follows its length. Both results are nil if
// it does not fit.
func cutSection(data []byte, wide bool) (section, rest []byte) {
	var length [8]byte
	lengthSize := 4
	if wide {
		lengthSize = 8
	}
	if len(data) < lengthSize {
		return nil, nil
	}
	copy(length[8-lengthSize:], data[:lengthSize])
	size, body := binary.BigEndian.Uint64(length[:]), data[lengthSize:]
	if size > uint64(len(body)) {
		return nil, nil
	}
	return body[:size], body[size:]
}

func (p *psdFile) readSections(rest []byte) error {
	p.palette, rest = cutSection(rest, false)
	resources, rest := cutSection(rest, false)
	layersAndMasks, rest := cutSection(rest, p.large)
	if len(rest) < 2 {
		return cutShort("PSD")
	}
	p.data = rest
	p.transparent = p.hasTransparency(layersAndMasks)
	return p.readResources(resources)
}

// hasTransparency looks at the count of layers, which is then negative. A document
// of 16 bits keeps its layers in a tagged block.
func (p *psdFile) hasTransparency(layersAndMasks []byte) bool {
	layers, rest := cutSection(layersAndMasks, p.large)
	if _, tagged, found := bytes.Cut(rest, []byte("8BIMLr16")); found && len(layers) == 0 {
		layers, _ = cutSection(tagged, p.large)
	}
	return len(layers) > 0 && layers[0] >= 0x80
}

func (p *psdFile) readResources(rest []byte) error {
	const transparencyIndex, versionInfo, nameAt, hasMergedAt = 1047, 1057, 6, 4
	for len(rest) > nameAt {
		id := binary.BigEndian.Uint16(rest[4:])
		nameSize := (int(rest[nameAt]) + 2) &^ 1
		var body []byte
		body, rest = cutSection(rest[min(nameAt+nameSize, len(rest)):], false)
		rest = rest[min(len(body)%2, len(rest)):]
		switch {
		case id == transparencyIndex && len(body) == 2:
			p.clearIndex = int(binary.BigEndian.Uint16(body))
		case id == versionInfo && len(body) > hasMergedAt && body[hasMergedAt] == 0:
			return problem.Problem{
				Message: "the PSD has no merged image, and Galley does not blend layers",
				Fix:     `save it with "Maximize Compatibility", or as PNG`,
			}
		}
	}
	return nil
}
