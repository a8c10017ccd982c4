package ktx2

import "encoding/binary"

// Reason says why a texture has its format.
type Reason uint8

// The reasons. A texture of the first release has NoReason.
const (
	NoReason      Reason = iota
	BySetting            // the format setting
	Small                // exact: no side is over 128
	Nearest              // exact: a material samples it with NEAREST
	LookUp               // exact: a look-up table or a distance field
	FewColors            // exact: it has few colours, and no material uses it
	OddSize              // exact: a side is not a multiple of four, and no material uses it
	DeepGray             // exact: grey of 16 bits
	TooLossy             // exact: blocks fell under the floor
	Compressible         // blocks, which are over the floor
	Searched             // blocks, which are over the floor after a longer search
	AtlasPage            // exact: a page of an atlas
	Kept                 // the source's own format and levels
	NotLight             // exact floats: data, or with alpha or negative values
	Light                // BC6H, which is over the floor for HDR
	LightTooLossy        // exact floats: BC6H fell under that floor
)

// Origin is what a texture was made from, and how.
type Origin struct {
	// Width and Height are the source's. They differ from the texture's if it was
	// scaled down, or resampled to whole blocks.
	Width, Height int
	// Measured counts the texels that Loss covers: those of level 0, less any
	// that alpha hides.
	Measured int
	Reason   Reason
	// Bits is the depth of the source's samples.
	Bits uint8
	// Dropped says that the source had a channel that the format leaves out.
	Dropped bool
	// Clamped says that the source had values that the format cannot hold.
	Clamped bool
}

const (
	originKey  = ownPrefix + "origin\x00"
	originSize = 15

	droppedFlag = 1
	clampedFlag = 2
)

// Origin returns what the cooker recorded. If the file does not say, only
// Measured is set.
func (t Texture) Origin() Origin {
	value := t.value(originKey, originSize)
	if value == nil {
		return Origin{Measured: t.Width * t.Height}
	}
	word := func(i int) int { return int(binary.LittleEndian.Uint32(value[4*i:])) }
	return Origin{Width: word(0), Height: word(1), Measured: word(2), Reason: Reason(value[12]), Bits: value[13], Dropped: value[14]&droppedFlag != 0, Clamped: value[14]&clampedFlag != 0}
}

func (o Origin) append(data []byte) []byte {
	var flags byte
	if o.Dropped {
		flags |= droppedFlag
	}
	if o.Clamped {
		flags |= clampedFlag
	}
	data = appendWords(data, uint32(o.Width), uint32(o.Height), uint32(o.Measured))
	return append(data, byte(o.Reason), o.Bits, flags)
}
