package inflate

import "encoding/binary"

// decodePortable decodes symbols of a Huffman block, and says why it stopped.
func decodePortable(s *state) int {
	bit, written, stop := s.bit, s.written, atLimit
	for bit>>3 <= s.inputLimit && written < s.windowLimit {
		word := s.peek(bit)
		entry := lookUp(s.literals[:], literalRoot, word)
		bit += int(entry & 63)
		if entry&isLiteral != 0 {
			s.window[written] = uint8(entry >> 16)
			written++
			continue
		}
		if entry&isSpecial != 0 {
			stop = atBadCode
			if entry&isBlockEnd != 0 {
				stop = atBlockEnd
			}
			break
		}
		length := value(entry, word)
		word >>= entry & 63
		entry = lookUp(s.distances[:], distanceRoot, word)
		bit += int(entry & 63)
		distance := value(entry, word)
		if entry&isSpecial != 0 || distance > written {
			stop = atBadCode
			break
		}
		repeat(s.window[written-distance:], distance, length)
		written += length
	}
	s.bit, s.written = bit, written
	return stop
}

func lookUp(table []uint32, root uint, word uint64) uint32 {
	entry := table[word&(1<<root-1)]
	if entry&isSubtable != 0 {
		entry = table[uint64(entry>>16)+word&(1<<longestCode-1)>>root]
	}
	return entry
}

// value adds the extra bits that follow a code to its base.
func value(entry uint32, word uint64) int {
	return int(entry>>16) + int(word&(1<<(entry&63)-1)>>(entry>>8&63))
}

// repeat extends the first distance bytes of window by length more.
func repeat(window []byte, distance, length int) {
	if distance >= 8 && length <= 16 {
		binary.LittleEndian.PutUint64(window[distance:], binary.LittleEndian.Uint64(window))
		binary.LittleEndian.PutUint64(window[distance+8:], binary.LittleEndian.Uint64(window[8:]))
		return
	}
	for filled, end := distance, distance+length; filled < end; filled *= 2 {
		copy(window[filled:end], window[:filled])
	}
}

// decode is the fastest inner loop that this processor runs.
var decode = decodePortable
