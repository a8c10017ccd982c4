package jpeg

import "encoding/binary"

const (
	longestCode = 16
	quickBits   = 10
)

// symbol is a decoded code: a run of zeros, and the size of the value after it.
// Bits counts the code and the value together, and is zero for no code.
type symbol struct{ bits, length, run, size uint8 }

// huffman is one code table.
type huffman struct {
	// quick is indexed by the next bits.
	quick [1 << quickBits]symbol
	// A longer code has the first length whose end lies above the next 16 bits.
	ends    [longestCode + 1]int
	offsets [longestCode + 1]int
	values  []byte
}

func newSymbol(length int, value byte) symbol {
	return symbol{bits: uint8(length) + value&15, length: uint8(length), run: value >> 4, size: value & 15}
}

func (d *Decoder) readHuffmanTables(body []byte) error {
	const invalid = FormatError("a Huffman table is invalid")
	for len(body) > 0 {
		if len(body) <= longestCode || body[0]&^0x13 != 0 {
			return invalid
		}
		h := &huffman{values: body[1+longestCode:]}
		code, count := 0, 0 // code is aligned to the top of 16 bits
		for length := 1; length <= longestCode; length++ {
			h.offsets[length] = count - code>>(longestCode-length)
			for range body[length] {
				next := code + 1<<(longestCode-length)
				if next > 1<<longestCode || count == len(h.values) {
					return invalid
				}
				for i := code >> (longestCode - quickBits); length <= quickBits && i < next>>(longestCode-quickBits); i++ {
					h.quick[i] = newSymbol(length, h.values[count])
				}
				code, count = next, count+1
			}
			h.ends[length] = code
		}
		d.tables[body[0]>>4][body[0]&3], body = h, h.values[count:]
	}
	return nil
}

// long finds a code that the quick table does not hold.
func (h *huffman) long(bits uint64) symbol {
	next := int(bits >> (64 - longestCode))
	for length := quickBits + 1; length <= longestCode; length++ {
		if next < h.ends[length] {
			return newSymbol(length, h.values[h.offsets[length]+next>>(longestCode-length)])
		}
	}
	return symbol{}
}

// reader takes bits from the top down. It is passed by value, so that it stays in registers.
type reader struct {
	bits  uint64
	count uint
	at    int
}

// fill loads at least 56 bits from coded, which has padding for it.
func (r reader) fill(coded []byte) reader {
	return reader{r.bits | binary.BigEndian.Uint64(coded[r.at:r.at+8])>>(r.count&63), r.count | 56, r.at + int((63-r.count)>>3)}
}

func (r reader) skip(count uint8) reader {
	return reader{r.bits << (count & 63), r.count - uint(count), r.at}
}

// peek returns the symbol that comes next.
func (r reader) peek(h *huffman) symbol {
	if s := h.quick[r.bits>>(64-quickBits)]; s.bits != 0 {
		return s
	}
	return h.long(r.bits)
}

// value returns the signed number after a symbol's code, whose size is not
// zero. A negative one is stored as its ones' complement.
func (r reader) value(s symbol) int16 {
	field := int64(r.bits << (s.length & 63))
	negative := ^field >> 63
	magnitude := int64(uint64(field^negative) >> (-s.size & 63))
	return int16(magnitude ^ negative - negative)
}

// unsigned takes a number of count bits, which may be none.
func (r reader) unsigned(count uint8) (int, reader) {
	return int(r.bits >> 1 >> ((63 - count) & 63)), r.skip(count)
}
