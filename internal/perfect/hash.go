package perfect

import (
	"encoding/binary"
	"math/bits"
)

// These hashes and constants are part of the pack format.
const (
	golden  = 0x9e3779b97f4a7c15
	stirrer = 0xd6e8feb86659fd93

	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
	// caseBits is, in each byte, the one bit by which a lower-case letter differs from its capital.
	caseBits = 0x20 * eachByte
)

// mix folds the 128-bit product of two words into one.
func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

// HashID hashes sixteen bytes.
func HashID(id *[16]byte, seed uint64) uint64 {
	return mix(binary.LittleEndian.Uint64(id[:8])^seed^golden, binary.LittleEndian.Uint64(id[8:])^seed^stirrer) * golden
}

// HashPath hashes text without regard to ASCII letter case, so that most paths
// need no folding. Seed 0 saves work on a long name by ignoring bit 5 of every
// byte, and so also confuses "[" with "{". Keys that it confuses get another seed.
func HashPath(name string, seed uint64) uint64 {
	if seed != 0 || len(name) < 16 {
		return hashExactly([]byte(name), seed)
	}
	text := []byte(name)
	return HashEnd(text, HashStart(text))
}

// HashStart hashes as many pairs of words as start before a name's last 16 bytes.
// It and HashEnd are HashPath for seed 0 and 16 bytes or more, in two halves that
// are each small enough to be inlined.
func HashStart(name []byte) uint64 {
	hash := uint64(len(name)) * stirrer
	for at := 0; at < len(name)-16; at += 16 {
		hash = absorb((*[16]byte)(name[at:at+16]), hash)
	}
	return hash
}

// HashEnd adds a name's last 16 bytes to its HashStart.
func HashEnd(name []byte, start uint64) uint64 {
	return absorb((*[16]byte)(name[len(name)-16:]), start) * golden
}

// absorb mixes two words into a hash. It spells out mix, which would make its
// callers too large to be inlined.
func absorb(pair *[16]byte, hash uint64) uint64 {
	high, low := bits.Mul64((binary.LittleEndian.Uint64(pair[:])|caseBits)^golden, (binary.LittleEndian.Uint64(pair[8:])|caseBits)^hash)
	return high ^ low
}

func hashExactly(name []byte, seed uint64) uint64 {
	hash := (uint64(len(name))+1)*stirrer ^ seed
	seed ^= golden
	for ; len(name) > 8; name = name[8:] {
		hash = mix(lower(binary.LittleEndian.Uint64(name))^hash, seed)
	}
	var last uint64
	for i := len(name) - 1; i >= 0; i-- {
		last = last<<8 | uint64(name[i])
	}
	return mix(lower(last)^hash, seed) * golden
}

// lower turns A to Z into a to z in each of eight bytes. A loop over them would
// make the look-up of a short path over half as slow again.
//
// The capitals are the bytes that are at least 'A', not past 'Z', and ASCII. Each
// is marked by its top bit, which two places down is its case bit.
func lower(bytes uint64) uint64 {
	ascii := bytes &^ highBits
	capitals := atLeast(ascii, 'A') &^ atLeast(ascii, 'Z'+1) &^ bytes & highBits
	return bytes | capitals>>2
}

// atLeast sets the top bit of each of eight seven-bit bytes that is least or more.
// Adding 128-least reaches 128 for just those, and never carries into the next byte.
func atLeast(ascii, least uint64) uint64 { return ascii + (0x80-least)*eachByte }
