package inflate

import "math/bits"

const (
	literalSymbols  = 288
	distanceSymbols = 32
	longestCode     = 15

	// A code of more than the root's bits continues in a subtable, which is
	// indexed by all of the bits that a code may have left.
	literalRoot       = 11
	distanceRoot      = 8
	literalTableSize  = 1<<literalRoot + literalSymbols/2<<(longestCode-literalRoot)
	distanceTableSize = 1<<distanceRoot + distanceSymbols/2<<(longestCode-distanceRoot)
)

// A table entry has, from its low byte up: the bits of the code together with
// its extra bits; the bits of the code alone, under the flags; and in 16 bits
// a literal, the base of a length or distance, or the place of a subtable.
const (
	isLiteral  = 1 << 15
	isSpecial  = 1 << 14 // a subtable, the end of the block, or no valid code
	isSubtable = 1 << 7
	isBlockEnd = 1 << 6
)

// The entries for each symbol, before a code's length is added.
var (
	literalEntries  [literalSymbols]uint32
	distanceEntries [distanceSymbols]uint32
	lengthEntries   [len(lengthOrder)]uint32
	fixedLengths    [literalSymbols + distanceSymbols]uint8
)

// lengthOrder is the order in which a header gives the code of code lengths.
var lengthOrder = [...]uint8{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

func init() {
	for symbol := range 256 {
		literalEntries[symbol] = uint32(symbol)<<16 | isLiteral
	}
	literalEntries[256] = isSpecial | isBlockEnd
	fillRanges(literalEntries[257:285], 3, 4)
	literalEntries[285], literalEntries[286], literalEntries[287] = 258<<16, isSpecial, isSpecial
	fillRanges(distanceEntries[:30], 1, 2)
	distanceEntries[30], distanceEntries[31] = isSpecial, isSpecial
	for symbol := range lengthEntries {
		lengthEntries[symbol] = uint32(symbol) << 16
	}
	from := 0
	for _, span := range [][2]int{{144, 8}, {256, 9}, {280, 7}, {literalSymbols, 8}, {len(fixedLengths), 5}} {
		for ; from < span[0]; from++ {
			fixedLengths[from] = uint8(span[1])
		}
	}
}

// fillRanges gives symbols adjoining ranges from base up. After the first two
// groups of symbols, each group has one more extra bit.
func fillRanges(entries []uint32, base uint32, group int) {
	for i := range entries {
		extra := uint32(max(i/group-1, 0))
		entries[i] = base<<16 | extra
		base += 1 << extra
	}
}

// readTables reads a dynamic block's header.
func (s *state) readTables() error {
	const lengthRoot, repeatLast, fewZeros = 7, 16, 17
	literals, distances, given := s.take(5)+257, s.take(5)+1, s.take(4)+4
	var codeLengths [len(lengthOrder)]uint8
	for _, symbol := range lengthOrder[:given] {
		codeLengths[symbol] = uint8(s.take(3))
	}
	var table [1 << lengthRoot]uint32
	if !build(table[:], lengthRoot, codeLengths[:], lengthEntries[:]) {
		return ErrCorrupt
	}
	lengths := make([]uint8, 0, literalSymbols+distanceSymbols)
	for len(lengths) < literals+distances {
		entry := table[s.peek(s.bit)%uint64(len(table))]
		s.bit += int(entry & 63)
		length, count := uint8(entry>>16), 1
		switch {
		case entry&isSpecial != 0, length == repeatLast && len(lengths) == 0:
			return ErrCorrupt
		case length == repeatLast:
			length, count = lengths[len(lengths)-1], 3+s.take(2)
		case length == fewZeros:
			length, count = 0, 3+s.take(3)
		case length > fewZeros:
			length, count = 0, 11+s.take(7)
		}
		if len(lengths)+count > literals+distances {
			return ErrCorrupt
		}
		for range count {
			lengths = append(lengths, length)
		}
	}
	return s.buildTables(lengths[:literals], lengths[literals:])
}

func (s *state) buildTables(literals, distances []uint8) error {
	if !build(s.literals[:], literalRoot, literals, literalEntries[:]) || !build(s.distances[:], distanceRoot, distances, distanceEntries[:]) {
		return ErrCorrupt
	}
	return nil
}

// build fills a table for the canonical code with those lengths. It refuses a
// code that is over-subscribed or, unless it has at most one symbol, incomplete.
func build(table []uint32, root int, lengths []uint8, entries []uint32) bool {
	var starts [longestCode + 2]int
	space := 0
	for _, length := range lengths {
		starts[length+1]++
	}
	for length := 1; length <= longestCode; length++ {
		space += starts[length+1] << (longestCode - length)
		starts[length+1] += starts[length]
	}
	if used := len(lengths) - starts[1]; space != 1<<longestCode && (used > 1 || space != used<<(longestCode-1)) {
		return false
	}
	var sorted [literalSymbols]uint16
	next := starts
	for symbol, length := range lengths {
		sorted[next[length]] = uint16(symbol)
		next[length]++
	}

	// Codes arrive low bit first, so doubling the table repeats the shorter ones.
	table[0] = isSpecial
	code, subtable, subtableSize := uint16(0), 0, 1<<(longestCode-root)
	for length, end := 1, 1<<root; length <= longestCode; length++ {
		if length <= root {
			copy(table[1<<(length-1):], table[:1<<(length-1)])
		}
		for _, symbol := range sorted[starts[length]:starts[length+1]] {
			entry, index := entries[symbol]+uint32(length)*0x101, int(bits.Reverse16(code))
			code += 1 << (16 - length)
			if length <= root {
				table[index] = entry
				continue
			}
			if index>>root == 0 {
				subtable, end = end, end+subtableSize
				table[index] = uint32(subtable)<<16 | isSpecial | isSubtable
			}
			for i := index >> root; i < subtableSize; i += 1 << (length - root) {
				table[subtable+i] = entry
			}
		}
	}
	return true
}
